"""Everything that judging may look at. The same case always gives the same report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from pipeline.model.config import Tool
from pipeline.model.finding import Decision, Evidence
from pipeline.model.sheet import Section, Sheet
from pipeline.model.source import Role, Side, Status
from pipeline.model.versions import find_version, is_older
from pipeline.read.page import Page

LONGEST_QUOTE = 600  # characters


@dataclass(frozen=True, eq=False)
class Text:
    """One stored snapshot, read."""

    source: str
    side: Side
    file: str
    page: Page

    def cite(self, line: int, quote: str) -> Evidence:
        clipped = quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE] + "…"
        return Evidence(source=self.source, snapshot=self.side, file=self.file, line=line, quote=clipped)


@dataclass(frozen=True)
class Source:
    name: str
    role: Role
    status: Status = Status.OK
    then: Text | None = None
    now: Text | None = None  # the last good reading, however old
    listed: bool = True  # false once the sheet or the config has dropped it
    since: date | None = None
    reason: str | None = None
    detail: str = ""
    moved_to: str | None = None
    version: str | None = None  # of the program that printed this help


@dataclass(frozen=True)
class Case:
    sheet: Sheet
    sources: Mapping[str, Source]
    today: date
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
        return self.baseline.get(section.id, section.source_names)

    @property
    def installed(self) -> str | None:
        texts = (source.now.page.text for source in self.having(Role.VERSION) if source.now)
        return next(map(find_version, texts), None)
