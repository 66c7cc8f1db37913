"""The JSON files in snapshots/. docs/formats.md describes them."""

import re
from datetime import date
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from pipeline.errors import DocfreshError
from pipeline.model.answer import Answer
from pipeline.model.review import Review
from pipeline.model.source import Format, Role, Status
from pipeline.snapshots.cache import Run

FORMAT = 2
CONFLICT_MARK = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)  # as git leaves it: "<<<<<<< HEAD"


class Damaged(DocfreshError):
    """A stored file is not what docfresh wrote."""


class Record(BaseModel):
    format: int = FORMAT

    def text(self) -> str:
        data = {"format": FORMAT} | self.model_dump(mode="json", exclude_defaults=True, exclude={"format"})
        return to_json(data, indent=2).decode() + "\n"


class Stored(BaseModel):
    format: Format
    digest: str


class SourceRecord(BaseModel):
    role: Role
    status: Status
    since: date
    reason: str | None = None
    moved_to: str | None = None
    version: str | None = None
    installed: str | None = None
    latest: Stored | None = None


class SourceRecords(Record):
    """What `check` last found. Reviews leave this file alone, and a check the next one, so that the two merge."""

    sources: dict[str, SourceRecord]


class Baseline(Record):
    known_as: str
    sources: dict[str, Stored]


class Checked(Record):
    """From `check --record`, so that a fresh clone can verify."""

    run: Run


class AnswerRecord(Record):
    said: Answer


class ReviewRecord(Record, Review):
    pass


class Index(Record):
    """Which sheets have a baseline, so that a lost folder is not taken for a first night."""

    sheets: list[str]


class Told(BaseModel):
    """What one notification target has heard, and failures that it has yet to hear of."""

    keys: list[str] = []
    owed: dict[str, str] = {}


class Notified(Record):
    targets: dict[str, Told]


R = TypeVar("R", bound=Record)


def parse(kind: type[R], text: str, label: str) -> R:
    try:
        stated = Record.model_validate_json(text).format
        if stated > FORMAT:
            raise DocfreshError(f"{label} has format {stated}; this docfresh reads up to {FORMAT}. Upgrade docfresh.")
        return kind.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"][-1:]), first["msg"].lower()])
        fault = "has a merge conflict" if CONFLICT_MARK.search(text) else f"is damaged ({cause})"
        raise Damaged(f"{label} {fault}") from error


def read_record(kind: type[R], text: str, label: str) -> R:
    """Parse a stored file, or raise an error that says how to restore it.

    This is for a file that stands alone, so that either side of a merge will do.
    """
    try:
        return parse(kind, text, label)
    except Damaged as error:
        raise DocfreshError(f"{error}. Correct it, or bring it back with `git checkout HEAD -- {label}`.") from error
