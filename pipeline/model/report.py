"""The report of one check: reports/latest.json, and the input of every other format."""

from collections import Counter
from datetime import date
from enum import IntEnum
from operator import not_
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from pipeline.model.answer import Opinion
from pipeline.model.finding import Evidence, FindingReport, Kind, RowRef, Verdict
from pipeline.model.source import Role, Status


class Exit(IntEnum):
    CLEAN = 0
    REVIEW = 1
    FAILED = 2
    UNREADABLE = 3


class SourceReport(BaseModel):
    source: str
    role: Role
    status: Status
    since: date | None = None
    reason: str | None = None
    moved_to: str | None = None
    digest: str | None = Field(default=None, description="Of its latest snapshot.")
    outdated: bool = Field(default=False, description="Help from a version older than the sheet's.")
    first_reading: bool = Field(default=False, description="This check started its baseline.")


class RowReport(BaseModel):
    line: int | None = Field(default=None, description="Where its cmd or sentence stands in the sheet's file.")
    id: str = Field(description="From its text, so it stays when the row is moved.")
    section: str
    cmd: str
    desc: str
    verdict: Verdict
    findings: list[str]
    evidence: list[Evidence]
    backing: list[Evidence] = Field(default=[], description="Today's statements that cover its words, the best first.")
    unbacked: list[str] = Field(default=[], description="Its words that none of those statements has.")
    cells: dict[str, str] = Field(default={}, exclude_if=not_, description="As in a finding's rows.")
    exempt: str | None = None
    not_read: list[str] = Field(default=[], description="The sources for want of which it could not be checked.")
    proofread: Opinion | None = Field(default=None, description="A language model's opinion.")
    cleared: str | None = Field(default=None, description="The quote on which the proofreader let it stand.")
    mentioned_only: bool = Field(default=False, description="It is backed, but no source has an entry for it.")
    confirmed: date | None = Field(default=None, description="When this text was last confirmed; null if never.")


class Versions(BaseModel):
    sheet: str | None = None
    installed: str | None = None
    changelog: str | None = None


class RowChange(BaseModel):
    kind: Literal["added", "renamed", "changed", "removed"]
    section: str
    cmd: str
    desc: str
    old_cmd: str | None = None
    old_desc: str | None = None
    text: str  # for a reader, with code between backticks


# What a sheet's readers are told: how it changed from one verified date to the next
class Edition(BaseModel):
    since: date  # of the edition before, or of the first check
    date: date
    version: str | None
    previous_version: str | None
    changes: list[RowChange]


class SheetReport(BaseModel):
    id: str
    name: str
    file: str = ""
    last_verified: date | None
    age_days: int | None
    versions: Versions
    sources: list[SourceReport]
    aids: list[SourceReport] = Field(description="The index and the changelog.")
    rows: list[RowReport]
    findings: list[FindingReport]
    unread: int = Field(default=0, description="How many changes that no row's finding shows wait for a reader.")
    summary: str = Field(default="", description="What the proofreader last said of it, in a language model's words.")
    editions: list[Edition] | None = Field(default=None, exclude=True)  # for the feed alone
    closed: int = Field(default=0, description="How many findings of the previous report are gone.")
    notes: list[str] = Field(default=[], description="What else this check did that a person should know.")

    @property
    def counts(self) -> dict[Verdict, int]:
        tally = Counter(row.verdict for row in self.rows)
        return {verdict: tally[verdict] for verdict in Verdict}

    @property
    def to_review(self) -> list[FindingReport]:
        return [finding for finding in self.findings if finding.needs_review]

    @property
    def to_settle(self) -> list[FindingReport]:
        """What a reviewer can act on: not an outage, or the sheet's age."""
        return [finding for finding in self.findings if finding.blocks]

    @property
    def notices(self) -> list[FindingReport]:
        return [each for each in self.findings if each.state == "open" and each.kind.is_notice and not each.blocks]

    @property
    def queue(self) -> list[FindingReport]:
        """The new subjects that wait for a row, the best first."""
        return [finding for finding in self.findings if finding.kind is Kind.NEW and finding.state == "open"]

    @property
    def accepted(self) -> list[FindingReport]:
        return [finding for finding in self.findings if finding.state == "accepted"]

    @property
    def not_read(self) -> list[SourceReport]:
        """The sources that say nothing of today: they could not be read, or are the help of an older version."""
        return [source for source in self.sources if source.outdated or source.status is Status.UNREADABLE]

    def ref(self, number: int) -> RowRef:
        own = self.rows[number].model_dump(include={"id", "section", "cmd", "desc", "line", "cells"})
        return RowRef(sheet=self.id, number=number, **own)

    def place_of(self, row: RowRef) -> str:
        return f"{self.file}:{row.line}"


class Report(BaseModel):
    format: Literal[1] = 1
    date: date
    offline: bool = False
    errors: list[str] = Field(default=[], description="Why a sheet could not be checked.")
    failed: dict[str, str] = Field(default={}, description="Of those errors, each sheet's own, by the sheet's id.")
    sheets: list[SheetReport]

    @field_validator("sheets")
    @classmethod
    def _each_outage_once(cls, sheets: list[SheetReport]) -> list[SheetReport]:
        """Keep the finding for an unreadable source in the first sheet that has it, and give the others a note."""
        first: dict[tuple[str, str], str] = {}
        shown = []
        for sheet in sheets:
            outages = (f for f in sheet.findings if f.kind is Kind.SOURCE_UNREADABLE)
            told = {f.id: by for f in outages if (by := first.setdefault((f.subject, f.message), sheet.id)) != sheet.id}
            notes = [*sheet.notes, *(f"A source could not be read; see {by}." for by in told.values())]
            rest = {"findings": [f for f in sheet.findings if f.id not in told], "notes": list(dict.fromkeys(notes))}
            shown.append(sheet.model_copy(update=rest) if told else sheet)
        return shown

    @property
    def has_changes(self) -> bool:
        """Whether any finding has come or gone since the previous report."""
        return any(sheet.closed or any(finding.new for finding in sheet.findings) for sheet in self.sheets)

    @property
    def has_news(self) -> bool:
        """Whether there is a new finding, a first reading or an outage. An outage counts each night that it lasts."""
        findings = (finding for sheet in self.sheets for finding in sheet.findings)
        is_new = ((each.new and not each.is_unread) or each.kind is Kind.SOURCE_UNREADABLE for each in findings)
        return any(is_new) or any(source.first_reading for sheet in self.sheets for source in sheet.sources)

    @property
    def exit_code(self) -> Exit:
        kinds = {finding.kind for sheet in self.sheets for finding in sheet.to_review}
        if self.errors:
            return Exit.FAILED
        if Kind.SOURCE_UNREADABLE in kinds:
            return Exit.UNREADABLE
        return Exit.REVIEW if kinds else Exit.CLEAN
