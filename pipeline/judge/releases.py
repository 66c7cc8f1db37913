"""Changelog entries, newer than the sheet, that name a row's subject."""

from collections.abc import Iterator

from pipeline.judge.case import Case, Text
from pipeline.judge.drafts import Draft, clip
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Kind
from pipeline.model.source import Role
from pipeline.model.urls import source_name
from pipeline.model.versions import is_older, parse_version
from pipeline.read.mentions import mentions
from pipeline.read.names import Type, is_distinctive
from pipeline.read.releases import Entry, entries_of
from pipeline.read.statements import Statement
from pipeline.read.words import squash


class Changelog:
    def __init__(self, case: Case) -> None:
        source = case.sources.get(source_name(case.tool.changelog)) if case.tool.changelog else None
        self.case = case
        self.text: Text | None = source.now if source and source.role is not Role.INDEX else None
        self.entries = entries_of(self.text.page, case.tool.changelog_heading) if self.text else []
        self.versions = sorted({entry.version for entry in self.entries if parse_version(entry.version)}, key=_order)

    @property
    def newest(self) -> str | None:
        return self.versions[-1] if self.versions else None

    def notices(self, traces: list[Trace]) -> Iterator[tuple[Draft, list[Trace]]]:
        later = {version: n for n, version in enumerate(self.versions) if is_older(self.case.sheet.version, version)}
        for entry in self.entries:
            named = [trace for trace in traces if entry.version in later and trace.claim.place and _names(entry, trace)]
            if named and self.text:
                message = f'Release {entry.version} says: "{clip(entry.text, 240)}"'
                evidence = [self.text.cite(entry.line, entry.text)]
                weight = later[entry.version] / len(self.versions) - entry.is_fix  # changes first, newest first
                draft = Draft(
                    Kind.RELEASE_NOTE,
                    str(named[0].subject),
                    (entry.version, squash(entry.text)),
                    message,
                    evidence,
                    weight,
                )
                yield draft, named


def _order(version: str) -> tuple[object, str]:
    return parse_version(version), version


def _names(entry: Entry, trace: Trace) -> bool:
    subject = trace.subject
    name = subject.name
    if name.type is Type.CONCEPT or name.text in trace.shelf.programs:
        return False
    if name.type is Type.KEY and not is_distinctive(name):
        return False  # nearly every entry about a panel names Enter or Esc
    if " " in subject.scope and subject.scope.partition(" ")[2] not in entry.text:
        return False
    return mentions(Statement(entry.line, entry.text), name, [])
