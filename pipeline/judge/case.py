"""Everything that judging may look at. The same case always gives the same report."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
    def silenced(self) -> list[Source]:
        """Sources that had changed since the baseline when they ceased to count: gone, outdated, or help dropped."""
        return [
            source
            for source in self.sources.values()
            if source.status is Status.GONE
            or self.is_outdated(source)
            or (source.role is Role.HELP and not source.listed)
            if source.then and source.now and source.then.page != source.now.page and not source.role.is_aid
        ]

    def hearing(self, silenced: list[Source]) -> "Case":
        """The case as it would be if these still counted, with their last readings."""
        heard = {source.name: replace(source, status=Status.OK, listed=True, version=None) for source in silenced}
        return replace(self, sources={**self.sources, **heard})

    @property
    def installed(self) -> str | None:
        texts = (source.now.page.text for source in self.having(Role.VERSION) if source.now)
        return next(map(find_version, texts), None)
