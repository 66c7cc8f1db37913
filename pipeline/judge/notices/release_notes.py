"""Changelog entries, newer than the sheet, that name a row's subject."""

import re
from collections.abc import Iterator
from functools import cached_property

from pipeline.bind.binding import Binding
from pipeline.bind.grounds import Grounds
from pipeline.bind.subjects import Subject
from pipeline.judge.drafts import QUOTED, Draft, places
from pipeline.judge.findings import PendingFindings
from pipeline.judge.judged import JudgedRow
from pipeline.model.finding import Kind
from pipeline.model.source import Role, Side
from pipeline.model.urls import source_name
from pipeline.model.versions import is_older, parse_version
from pipeline.read.commands import subcommand
from pipeline.read.facts.stated import removed_by
from pipeline.read.mentions import mentions
from pipeline.read.names import Name, Type, is_distinctive
from pipeline.read.releases import Release, releases_in
from pipeline.read.statements import Statement
from pipeline.read.words import squash, stems

# How a release note speaks of each kind of finding
SPEAKS_OF = {
    Kind.REMOVED: re.compile(r"\b(?:remov|drop|delet|retir|no longer|replac|renam)", re.IGNORECASE),
    Kind.RENAMED: re.compile(r"\b(?:renam|replac|instead of|in favou?r)", re.IGNORECASE),
    Kind.DEPRECATED: re.compile(r"\b(?:deprecat|obsolet)", re.IGNORECASE),
    Kind.DEFAULT: re.compile(r"\bdefault", re.IGNORECASE),
    Kind.ALIAS: re.compile(r"\b(?:alias|short(?:hand| form))", re.IGNORECASE),
}
SHARE = 2  # of the changed words, or all if there are fewer, must be in a note that speaks of a change


class Changelog:
    def __init__(self, grounds: Grounds) -> None:
        source = grounds.sources.get(source_name(grounds.tool.changelog)) if grounds.tool.changelog else None
        self._grounds = grounds
        self._document = source.now if source and source.role is not Role.INDEX else None
        self._notes = releases_in(self._document.page, grounds.tool.changelog_heading) if self._document else []
        self._versions = sorted({note.version for note in self._notes if parse_version(note.version)}, key=_order)

    @property
    def newest(self) -> str | None:
        return self._versions[-1] if self._versions else None

    def add_notices(self, pending: PendingFindings, rows: list[JudgedRow]) -> None:
        """Each is also a likely reason for those findings of its rows whose change it speaks of."""
        grounds = self._grounds
        later = {version: n for n, version in enumerate(self._versions) if is_older(grounds.terms.version, version)}
        about_rows = [each for each in pending.by_id.values() if each.draft.kind.verdict]
        for note in sorted((note for note in self._notes if note.version in later), key=lambda note: note.is_fix):
            named = {
                row: s for row in rows for s in row.claim.subjects if row.is_looked_up and _names(note, s, grounds)
            }
            if not named or not self._document:
                continue
            notice = Draft(
                Kind.RELEASE_NOTE,
                str(next(iter(named.values()))),
                (note.version, squash(note.text)),
                f'Release {note.version} says: "{note.text}"',
                [self._document.origin.cite(note.line, note.text)],
                later[note.version] / len(self._versions) - note.is_fix,  # changes first, newest first
            )
            pending.add(notice, *named)
            for each in about_rows:
                if not named.keys().isdisjoint(each.rows) and _speaks_of(note, each.draft):
                    each.draft.reasons.append(notice.id(grounds.known_as))

    def removals(self, row: Binding) -> Iterator[Draft]:
        """The last word of the changelog on a subject is that it was removed, and yet a source defines it."""
        for lookup in row.judged if self._document else ():
            note = self._removals.get(lookup.subject.name)
            if note and self._document and lookup.now.live and not row.claim.admitted(lookup.subject):
                later = (other for other in self._notes if is_older(note.version, other.version))
                if _names(note, lookup.subject, self._grounds) and not any(
                    _names(n, lookup.subject, self._grounds) for n in later
                ):
                    where = places(definition.source for definition in lookup.now.live)
                    message = f"{lookup.title} is defined in {where}, but release {note.version} removed it."
                    evidence = [*lookup.now.cite(QUOTED), self._document.origin.cite(note.line, note.text)]
                    yield Draft(Kind.CONFLICT, lookup.title, ("removed",), message, evidence)

    @cached_property
    def _removals(self) -> dict[Name, Release]:
        notes = sorted(
            (note for note in self._notes if note.version in self._versions), key=lambda n: _order(n.version)
        )
        return {name: note for note in notes if (name := removed_by(note.text))}


def _order(version: str) -> tuple[object, str]:
    return parse_version(version), version


def _names(note: Release, subject: Subject, grounds: Grounds) -> bool:
    name = subject.name
    if name.type is Type.CONCEPT or name.text in grounds.program.names:
        return False
    if name.type is Type.KEY and not is_distinctive(name):
        return False  # nearly every note about a panel names Enter or Esc
    return subcommand(subject.scope) in note.text and mentions(Statement(note.line, note.text), name)


def _speaks_of(note: Release, draft: Draft) -> bool:
    kind = draft.kind
    if kind is Kind.CONFLICT and draft.basis:
        kind = Kind(draft.basis[0]) if draft.basis[0] in (Kind.DEFAULT, Kind.CHOICES) else Kind.REMOVED
    if kind in SPEAKS_OF and SPEAKS_OF[kind].search(note.text):
        return True
    sides = [stems(" ".join(e.quote for e in draft.evidence if e.snapshot is side)) for side in Side]
    changed = (sides[0] ^ sides[1]) - stems(draft.subject)
    is_a_change = kind not in (Kind.REMOVED, Kind.DEPRECATED) and any(e.change is not None for e in draft.evidence)
    return is_a_change and bool(changed) and len(changed & stems(note.text)) >= min(SHARE, (len(changed) + 1) // 2)
