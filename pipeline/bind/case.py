"""Everything that judging may look at. The same case always gives the same report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from pipeline.model.config import Tool
from pipeline.model.finding import Decision
from pipeline.model.sheet import Section, Sheet
from pipeline.model.source import Role, Status
from pipeline.model.versions import find_version, is_older
from pipeline.read.commands import Program
from pipeline.read.document import Document


@dataclass(frozen=True)
class Source:
    name: str
    role: Role
    status: Status = Status.OK
    then: Document | None = None  # the very same object as `now`, if nothing has changed
    now: Document | None = None  # the last good reading, however old
    listed: bool = True  # false once the sheet or the config has dropped it
    since: date | None = None
    reason: str | None = None
    detail: str = ""
    moved_to: str | None = None
    version: str | None = None  # of the program that printed this help


def listed_then(baseline: Mapping[str, list[str]], sheet: Sheet, section: Section) -> list[str]:
    """A section with no past may be an old one renamed, so it inherits the sources that vanished with another."""
    if section.id in baseline:
        return baseline[section.id]
    sections = {each.id for each in sheet.sections}
    vanished = [name for old, names in baseline.items() if old not in sections for name in names]
    if not (dropped := [name for name in vanished if name not in sheet.urls]):
        return section.source_names
    known = {name for names in baseline.values() for name in names}
    return [*(name for name in section.source_names if name in known), *dropped]


@dataclass(frozen=True)
class Case:
    sheet: Sheet
    sources: Mapping[str, Source]
    today: date
    program: Program
    tool: Tool = field(default_factory=Tool)
    max_age_days: int = 90
    baseline: Mapping[str, list[str]] = field(default_factory=dict)  # each section's sources at the last review
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    first_seen: Mapping[str, date] = field(default_factory=dict)

    def having(self, role: Role) -> list[Source]:
        return [source for source in self.sources.values() if source.role is role and source.listed]

    def is_outdated(self, source: Source) -> bool:
        """Help from a program older than the sheet proves nothing."""
        return source.role is Role.HELP and is_older(source.version, self.sheet.version)

    def listed_then(self, section: Section) -> list[str]:
        return listed_then(self.baseline, self.sheet, section)

    @property
    def installed(self) -> str | None:
        texts = (source.now.page.text for source in self.having(Role.VERSION) if source.now)
        return next(map(find_version, texts), None)
