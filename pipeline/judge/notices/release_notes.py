"""Changelog entries, newer than the sheet, that name a row's subject."""

import re
from collections.abc import Iterator, Sequence

from pipeline.bind.subjects import Subject
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.source import Side
from pipeline.model.versions import is_older, parse_version
from pipeline.patterns import regex
from pipeline.read.commands import subcommand
from pipeline.read.facts.stated import removed_by
from pipeline.read.lazy import indexed
from pipeline.read.mentions import mentions
from pipeline.read.names import Name, Type, is_distinctive
from pipeline.read.releases import Release, releases_in
from pipeline.read.sources import Program, Source
from pipeline.read.statements import Statement
from pipeline.read.words import squash, stems

# How a release note speaks of each kind of finding
SPEAKS_OF = {
    Kind.REMOVED: regex(r"\b(?:remov|drop|delet|retir|no longer|replac|renam)", re.IGNORECASE),
    Kind.RENAMED: regex(r"\b(?:renam|replac|instead of|in favou?r)", re.IGNORECASE),
    Kind.DEPRECATED: regex(r"\b(?:deprecat|obsolet)", re.IGNORECASE),
    Kind.DEFAULT: regex(r"\bdefault", re.IGNORECASE),
    Kind.ALIAS: regex(r"\b(?:alias|short(?:hand| form))", re.IGNORECASE),
}
SHARE = 2  # of the changed words, or all if there are fewer, must be in a note that speaks of a change


@indexed
def notes_in(changelog: Source) -> list[Release]:
    """The notes that have a version, oldest first."""
    notes = (note for note in releases_in(changelog.page, changelog.program.heading) if parse_version(note.version))
    return sorted(notes, key=lambda note: (parse_version(note.version), note.version))


def versions_in(changelog: Source) -> list[str]:
    return list(dict.fromkeys(note.version for note in notes_in(changelog)))


@indexed
def removals_in(changelog: Source) -> dict[Name, Release]:
    """For each name, the last note that says that it was removed."""
    return {name: note for note in notes_in(changelog) if (name := removed_by(note.text))}


def release_notes(
    changelog: Source, since: str | None, subjects: Sequence[Sequence[Subject]]
) -> Iterator[tuple[Finding, list[int]]]:
    """A notice for each note after that version which names some rows' subjects, with the numbers of those rows."""
    versions = versions_in(changelog)
    later = {version: number for number, version in enumerate(versions) if is_older(since, version)}
    for note in sorted((note for note in notes_in(changelog) if note.version in later), key=lambda note: note.is_fix):
        if named := {n: each for n, own in enumerate(subjects) for each in own if names(note, each, changelog.program)}:
            basis, message = (note.version, squash(note.text)), f'Release {note.version} says: "{note.text}"'
            weight = later[note.version] / len(versions) - note.is_fix  # changes first, newest first
            subject, quote = str(next(iter(named.values()))), changelog.origin.cite(note.line, note.text)
            yield Finding(Kind.RELEASE_NOTE, subject, basis, message, [quote], weight), list(named)


def names(note: Release, subject: Subject, program: Program) -> bool:
    name = subject.name
    if name.type is Type.CONCEPT or name.text in program.names:
        return False
    if name.type is Type.KEY and not is_distinctive(name):
        return False  # nearly every note about a panel names Enter or Esc
    return subcommand(subject.scope) in note.text and mentions(Statement(note.line, note.text), name)


def speaks_of(note: str, finding: FindingReport) -> bool:
    """Whether a release note that names a finding's row is a likely reason for that finding."""
    kind = (finding.fact or Kind.REMOVED) if finding.kind is Kind.CONFLICT else finding.kind
    if kind in SPEAKS_OF and SPEAKS_OF[kind].search(note):
        return True
    sides = [stems(" ".join(e.quote for e in finding.evidence if e.snapshot is side)) for side in Side]
    changed = (sides[0] ^ sides[1]) - stems(finding.subject)
    is_a_change = kind not in (Kind.REMOVED, Kind.DEPRECATED) and any(e.change is not None for e in finding.evidence)
    return is_a_change and bool(changed) and len(changed & stems(note)) >= min(SHARE, (len(changed) + 1) // 2)
