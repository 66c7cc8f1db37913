"""Findings, their evidence, and what a maintainer can do about them."""

import hashlib
from datetime import date
from enum import StrEnum
from itertools import chain, pairwise
from operator import not_
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field

from pipeline.model.sheet import Place
from pipeline.model.source import Side


class Verdict(StrEnum):
    """In order: the first that applies to a row wins."""

    CONTRADICTED = "contradicted"
    STALE = "stale"
    TOUCHED = "touched"
    UNCHECKED = "unchecked"
    UNSUPPORTED = "unsupported"
    FRESH = "fresh"


class Kind(StrEnum):
    """In reading order: most likely to need an edit first, notices last."""

    CONFLICT = "conflict"
    RENAMED = "renamed"
    REMOVED = "removed"
    DEFAULT = "default"
    CHOICES = "choices"
    DEPRECATED = "deprecated"
    ALIAS = "alias"
    MISMATCH = "mismatch"
    DISPUTED = "disputed"
    SOURCE_GONE = "source-gone"
    REWORDED = "reworded"
    TOUCHED = "touched"
    UNSUPPORTED = "unsupported"
    UNCONFIRMED = "unconfirmed"
    SOURCE_UNREADABLE = "source-unreadable"
    OVERDUE = "overdue"
    VERSION = "version"
    SOURCE_MOVED = "source-moved"
    RELEASE_NOTE = "release-note"
    NEW = "new"
    UNDEFINED_FLAG = "undefined-flag"
    NEW_PAGE = "new-page"
    OTHER_CHANGE = "other-change"

    @property
    def is_notice(self) -> bool:
        return READING_ORDER[self] >= READING_ORDER[Kind.VERSION]

    @property
    def can_be_accepted(self) -> bool:
        return self not in (Kind.SOURCE_UNREADABLE, Kind.OVERDUE)

    @property
    def is_a_change(self) -> bool:
        """Whether findings of this kind come from comparing then with now."""
        return self.verdict in (Verdict.STALE, Verdict.TOUCHED) and self is not Kind.SOURCE_GONE

    @property
    def is_absence(self) -> bool:
        """Whether this kind says that a subject is missing, so that it may be documented somewhere else."""
        return self in (Kind.REMOVED, Kind.UNSUPPORTED, Kind.SOURCE_GONE)

    @property
    def verdict(self) -> Verdict | None:
        """The worst that an open finding of this kind can make of a row."""
        if self in (Kind.CONFLICT, Kind.MISMATCH, Kind.DISPUTED):
            return Verdict.CONTRADICTED
        if self in (Kind.TOUCHED, Kind.UNSUPPORTED):
            return Verdict(self)
        return Verdict.STALE if READING_ORDER[self] <= READING_ORDER[Kind.REWORDED] else None


READING_ORDER = {kind: number for number, kind in enumerate(Kind)}
KEY_PREFIX = "all-"  # so that nobody takes a key, which settles a cause in all sheets, for one sheet's id


class Evidence(BaseModel, frozen=True):
    source: str
    snapshot: Side
    file: str = Field(description="The stored text, from the workspace; `line` counts in it.")
    line: int
    quote: str
    stance: str | None = Field(default=None, description="In a conflict, the side that it takes.")
    change: int | None = Field(default=None, description="Quotes with one number are the two sides of one change.")
    under: str | None = Field(default=None, description="The entry or heading that a changed quote stands under.")
    whole: tuple[tuple[str, str], ...] = Field(
        default=(),
        exclude_if=not_,
        description="If the quote is a cell or no sentence, what it is part of: pairs of a column's label and a text.",
    )
    lead_in: str = Field(default="", exclude_if=not_, description="If the quote is in a list, what leads in to that.")
    items: tuple[str, ...] = Field(default=(), exclude_if=not_, description="The list that the quote leads in to.")

    @property
    def spot(self) -> tuple[str, Side, int]:
        return self.source, self.snapshot, self.line

    @property
    def is_in_a_table(self) -> bool:
        return any(label for label, _ in self.whole)

    def shows(self, text: str) -> bool:
        """Whether one who is shown this quote, with what it is part of, reads that text."""
        return text in " ".join([self.quote, *chain(*self.whole)])


class RowRef(BaseModel, frozen=True):
    id: str
    sheet: str = Field(default="", description="The id of its sheet.")
    section: str
    cmd: str
    desc: str
    number: int = Field(description="Its index in the report's `rows`.")
    line: int | None = Field(default=None, description="Where its cmd or sentence stands in the sheet's file.")
    cells: dict[str, str] = Field(
        default={}, exclude_if=not_, description="By heading, the cells of a table of which its desc is made."
    )

    def __hash__(self) -> int:
        return hash((self.sheet, self.id))

    @property
    def fields(self) -> dict[str, str]:
        """The texts that can be edited, each by its name: the cmd, and the description or each of its cells."""
        return {"cmd": self.cmd, **(self.cells or {"desc": self.desc})}


class Edit(BaseModel, frozen=True):
    """One mechanical change to a sheet. Its path leads through sections, groups and rows, whatever the format."""

    action: Literal["set", "drop", "append"]
    path: list[str | int]
    value: str | dict[str, str] | None = None
    summary: str = ""
    of: tuple[str, str] | None = Field(default=None, description="The ids of the sheet and the row that it changes.")
    needs_reading: bool = Field(default=False, description="The rest of the row may still describe the old fact.")

    @classmethod
    def of_row(cls, place: Place, field: str, value: str) -> Self:
        return cls(action="set", path=[*place.path, field], value=value)

    @classmethod
    def dropping(cls, place: Place) -> Self:
        return cls(action="drop", path=place.path, summary="Drop the row.")

    @classmethod
    def adding(cls, beside: Place, cmd: str, desc: str, summary: str) -> Self:
        return cls(action="append", path=beside.path[:-1], value={"cmd": cmd, "desc": desc}, summary=summary)

    @classmethod
    def citing(cls, section: int, url: str, summary: str, instead_of: int | None = None) -> Self:
        path: list[str | int] = ["sections", section, "sources", *([] if instead_of is None else [instead_of])]
        return cls(action="append" if instead_of is None else "set", path=path, value=url, summary=summary)

    def at(self, place: Place, row: RowRef) -> Self:
        """An edit whose path starts at a row, for this row."""
        return self.model_copy(update={"path": [*place.path, *self.path], "of": (row.sheet, row.id)})

    @property
    def section(self) -> int:
        return int(self.path[1])

    @property
    def row(self) -> int | None:
        return self._after("rows")

    @property
    def source(self) -> int | None:
        return self._after("sources")

    @property
    def field(self) -> str:
        return str(self.path[-1])

    def _after(self, key: str) -> int | None:
        return next((int(number) for step, number in pairwise(self.path) if step == key), None)


class Decision(BaseModel, frozen=True):
    """A maintainer has read a finding, and the row stands."""

    date: date
    kind: Kind
    subject: str
    message: str
    note: str = ""
    by: str | None = None
    departed_from: list[str] = []
    changes: list[str] = Field(default=[], description="Digests of the changes that were shown.")
    rows: list[str] = Field(default=[], description="The cmd of each row that it was shown for.")
    evidence: list[Evidence] = []
    follows: str | None = Field(default=None, description="The id of the finding with which it was accepted.")
    cleared: bool = Field(default=False, description="It is the proofreader's, and no person's.")

    @property
    def is_about_a_change(self) -> bool:
        """Whether it settles a change, or anything else that is not found again once its rows are confirmed."""
        is_still_true = self.kind is Kind.DEPRECATED and all(quote.snapshot is Side.LATEST for quote in self.evidence)
        is_a_change = self.changes or self.departed_from or (self.kind.is_a_change and not is_still_true)
        return bool(is_a_change) or self.kind in (Kind.UNCONFIRMED, Kind.OTHER_CHANGE)


class HunkReport(BaseModel, frozen=True):
    """Changes that stand together in a source."""

    source: str
    under: str
    changes: list[int] = Field(description="Their numbers in the finding's evidence.")
    near: list[int] = Field(description="The rows that they are nearest to, as indexes in the report's `rows`.")


def _with_blocks(schema: dict[str, Any]) -> None:
    """Add `blocks` to the JSON schema, which leaves out computed fields."""
    schema["properties"]["blocks"] = {"type": "boolean", "description": "It must be settled before `verify`."}


class FindingReport(BaseModel):
    """A finding with its rows, and with what people have decided about it."""

    model_config = ConfigDict(json_schema_extra=_with_blocks)

    id: str
    sheet: str = Field(default="", description="The id of its sheet.")
    key: str | None = Field(default=None, description="The same for the open findings of one cause in all sheets.")
    kind: Kind
    state: Literal["open", "accepted"] = "open"
    verdict: Verdict | None = Field(default=None, description="The worst that it makes of any of its rows.")
    subject: str
    message: str
    evidence: list[Evidence] = []
    rows: list[RowRef] = []
    sections: list[str] = []
    hint: str | None = None
    fact: Kind | None = Field(default=None, description="`default` or `choices`, if that is what sources disagree on.")
    renamed_to: str | None = Field(default=None, exclude_if=not_, description="The subject's new name.")
    found_at: str | None = Field(default=None, description="Another page that defines the subject.")
    departed_from: list[str] = Field(default=[], description="In a conflict, the sources that dropped the subject.")
    changes: list[str] = Field(default=[], description="Digests of the changes that it shows, as numbered.")
    reads: list[str] = Field(default=[], description="Digests of the changes that count as read once it is settled.")
    hunks: list[HunkReport] = Field(default=[], exclude_if=not_, description="How an `other-change` is laid out.")
    edits: list[Edit] = Field(default=[], description="What `fix` would do.")
    options: dict[str, list[Edit]] = Field(default={}, description="In a conflict, what would take each side's value.")
    reasons: list[str] = Field(default=[], description="Ids of release notes that may explain it.")
    since: date = Field(description="The first night it was seen.")
    new: bool = Field(default=False, description="The previous report did not have it.")
    decision: Decision | None = None

    def for_rows(self, rows: list[RowRef]) -> Self:
        """An `unconfirmed` finding narrowed to these rows, under an id of its own. Any other is returned as it is.

        So unconfirmed rows can be accepted a few at a time.
        """
        if self.kind is not Kind.UNCONFIRMED or rows == self.rows:
            return self
        own = hashlib.sha256(" ".join([self.id, *(row.id for row in rows)]).encode()).hexdigest()[: len(self.id)]
        message = f"Nobody had confirmed {rows[0].cmd if len(rows) == 1 else f'these {len(rows)} rows'}."
        return self.model_copy(update={"id": own, "rows": rows, "message": message})

    @property
    def needs_review(self) -> bool:
        return self.state == "open" and not self.kind.is_notice

    @property
    def is_unread(self) -> bool:
        """Whether it is a page of changes that wait for a reader. They give no row a verdict."""
        return self.state == "open" and self.kind is Kind.OTHER_CHANGE

    @property
    def under(self) -> str:
        """The heading under which its first quote stands."""
        return next((quote.under or "" for quote in self.evidence), "")

    @property
    def urgency(self) -> int:
        """Its place in the reading order, lowest first.

        A changed fact that no row states is read with the `touched` rows.
        """
        return READING_ORDER[Kind.TOUCHED if self.verdict is Verdict.TOUCHED else self.kind]

    def is_recent(self, today: date) -> bool:
        """Whether no earlier night has reported the finding."""
        return self.new or self.since >= today

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blocks(self) -> bool:
        """It must be mended or accepted before `verify`."""
        return self.is_unread or (self.needs_review and self.kind.can_be_accepted)
