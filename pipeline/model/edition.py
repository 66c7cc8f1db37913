"""What a sheet's readers are told: how it changed from one verified date to the next."""

from datetime import date
from typing import Literal

from pydantic import BaseModel


class RowChange(BaseModel):
    kind: Literal["added", "renamed", "changed", "removed"]
    section: str
    cmd: str
    desc: str
    old_cmd: str | None = None
    old_desc: str | None = None
    text: str  # for a reader, with code between backticks


class Edition(BaseModel):
    since: date  # of the edition before, or of the first check
    date: date
    version: str | None
    previous_version: str | None
    changes: list[RowChange]
