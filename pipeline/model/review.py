"""What people did, and what each row was last seen with. Reviews are only ever added, so branches merge."""

import hashlib
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache

from pydantic import BaseModel, Field

from pipeline.model.finding import Decision


class Action(StrEnum):
    CHECK = "check"  # it met rows that it did not know
    ACCEPT = "accept"
    UNDO = "undo"
    FIX = "fix"
    EDIT = "edit"
    VERIFY = "verify"
    PROOFREAD = "proofread"


@lru_cache(2**15)
def row_digest(cmd: str, desc: str) -> str:
    """A digest of a row's text, which is the same wherever the row stands and however its lines are wrapped."""
    return hashlib.sha256("\0".join(" ".join(text.split()) for text in (cmd, desc)).encode()).hexdigest()[:8]


class RowRecord(BaseModel, frozen=True):
    section: str
    cmd: str
    desc: str
    confirmed: date | None = Field(default=None, description="Unset while nobody has confirmed this text.")
    cleared: str | None = Field(default=None, description="The quote on which the proofreader has cleared it since.")

    @property
    def digest(self) -> str:
        return row_digest(self.cmd, self.desc)


class Seen(BaseModel, frozen=True):
    """Rows, and the text of each source that they are to be compared with from now on."""

    readings: dict[str, str] = Field(description="By source, its text's digest; empty if it had none.")
    rows: list[RowRecord]


class Review(BaseModel):
    at: datetime
    date: date
    action: Action
    by: str | None = None
    note: str = Field(default="", description="Given with a fix or an edit.")
    accepted: dict[str, Decision] = {}
    undone: list[str] = Field(default=[], description="Ids of findings that are open again.")
    retired: list[str] = Field(default=[], description="Ids of decisions that `verify` has made history.")
    version: str | None = None
    not_read: list[str] = []
    waiting: dict[str, str] = Field(default={}, description="The new subjects that `verify` left, with their sources.")
    read: dict[str, list[str]] = Field(default={}, description="By finding or question, the changes that it showed.")
    seen: list[Seen] = Field(
        default=[], description="With `read`, one that has no rows gives the texts that were read."
    )
