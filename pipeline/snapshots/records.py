"""The JSON files in snapshots/. docs/formats.md describes them."""

import json
from datetime import date
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pipeline.errors import DocfreshError
from pipeline.model.finding import Decision
from pipeline.model.source import Format, Role, Status
from pipeline.snapshots.state import Review

FORMAT = 1


class Damaged(DocfreshError):
    """A stored file is not what docfresh wrote."""


class Record(BaseModel):
    format: int = FORMAT

    def text(self) -> str:
        data = self.model_dump(mode="json", exclude_none=True)
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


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
    latest: Stored | None = None
    verified: Stored | None = None


class Sources(Record):
    baseline: dict[str, list[str]]
    sources: dict[str, SourceRecord]


class Decisions(Record):
    decisions: dict[str, Decision]


class Reviews(Record):
    reviews: list[Review]


class Findings(Record):
    first_seen: dict[str, date]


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
        raise Damaged(f"{label} is damaged ({cause})") from error
