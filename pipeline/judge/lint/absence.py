"""A name that no source has: the row's subject, or one in its description."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject, names_in_prose
from pipeline.judge import edits
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.rule_findings import QUOTED, Finding, listed, places
from pipeline.model.finding import Evidence, Kind
from pipeline.patterns import regex
from pipeline.read.definitions import definitions_in
from pipeline.read.facts.deprecation import Standing, successor_in
from pipeline.read.mentions import mentions_in, quoting
from pipeline.read.names import Name, Type, names_in
from pipeline.read.sources import Source, Sources

FIXED_PLACE = regex(r"(?:~|\$\w+|%\w+%)[/\\]|/etc/")  # any other path may be the reader's own
SETTING = regex(r"[a-z]\w*(?:\.[a-z][\w-]*)*\.[a-z][\w-]{4,}")  # ui.theme, but not plan.toml
NAMED = ("named",)  # the basis of these findings


def missing_subjects(row: Row, subjects: list[Backing], sources: Sources) -> Iterator[Finding]:
    for now in (each for each in subjects if each.is_missing and not says_it_is_gone(row, each)):
        if now.tombstones:
            told = removal_quotes(now)
            message = f"The sheet lists {now.subject}, but {places(e.source for e in told)} says that it was removed."
            drop = edits.drop(row, now.subject, all(each.is_missing for each in subjects))
            yield Finding(Kind.MISMATCH, str(now.subject), ("removed",), message, told, hint=pointer(now), edits=drop)
        elif not sources.is_blind:
            yield _misplaced(now) if now.elsewhere else _unsupported(now.subject)


def removal_quotes(now: Backing) -> list[Evidence]:
    return [definition.standing[Standing.REMOVED].cite_with_head() for definition in now.tombstones]


def pointer(now: Backing) -> str | None:
    """A hint that names the successor of a removed subject, if the docs do."""
    successor = successor_in(" ".join(statement.text for found in now.tombstones for statement in found.statements))
    return successor and f"The docs point to {successor}."


def _misplaced(now: Backing) -> Finding:
    subject, found = now.subject, now.elsewhere
    if subject.name.type is Type.FLAG:
        owners = listed(definition.scope for definition in found)
        message = f"The help of {subject.scope} has no {subject.name.text}; that is a flag of {owners}."
    else:
        where = places([found[0].source])
        message = f"{subject} is set on its own only in an example; {where} defines {found[0].name.text}."
    return Finding(Kind.MISMATCH, str(subject), ("misplaced",), message, [each.cite() for each in found[:QUOTED]])


def _unsupported(subject: Subject) -> Finding:
    if subject.name.type is Type.CONCEPT:
        hint = "Add a source that covers it, or pin the row to a phrase or heading in config.yaml."
        return Finding(Kind.UNSUPPORTED, str(subject), (), f'No source has text that backs "{subject}".', hint=hint)
    hint = "Check its spelling, or add a source that documents it."
    return Finding(Kind.UNSUPPORTED, str(subject), (), f"No source says anything about {subject}.", hint=hint)


def unknown_names(binding: Binding, now: Sources) -> Iterator[Finding]:
    row, programs = binding.row, now.program.names
    is_backed = binding.subjects and not any(subject.is_missing for subject in binding.subjects)
    if row.is_prose or row.is_note or not is_backed or now.is_blind:
        return
    own = {text for subject in row.subjects for text in (subject.name.text, *row.facts(subject).aliases)}
    for subject in names_in_prose(row.desc, programs):
        name, is_ours = subject.name, subject.scope.partition(" ")[0] in ("", *programs)
        if (
            is_ours
            and _must_be_documented(name)
            and name.text not in own
            and not any(has_anywhere(s, name) for s in now)
        ):
            message = f"The row for {binding.subjects[0].title} names {name.text}, but no source has that."
            hint = "Check its spelling, or add a source that documents it."
            yield Finding(Kind.MISMATCH, name.text, NAMED, message, binding.subjects[0].cite(QUOTED), hint=hint)


def is_known_in(sources: Sources, subject: str) -> bool:
    """Whether these sources have a name, or may have it."""
    return sources.is_blind or any(has_anywhere(source, name) for name in names_in(subject) for source in sources)


def _must_be_documented(name: Name) -> bool:
    if name.type is Type.PATH:
        return bool(FIXED_PLACE.match(name.text))
    if name.type is Type.WORD:
        return bool(SETTING.fullmatch(name.text))
    return name.type is Type.VARIABLE or (name.type is Type.FLAG and name.text.startswith("--"))


def has_anywhere(source: Source, name: Name) -> bool:
    """Whether the source has the name anywhere.

    `--x` counts for `--no-x`. A path counts without its home folder, which has many spellings.
    """
    return bool(
        (name.type is Type.PATH and source.page.holding(FIXED_PLACE.sub("", name.text).rstrip("/")))
        or quoting(source, name.text.replace("--no-", "--", 1))
        or quoting(source, name.text)
        or definitions_in(source, name)
        or mentions_in(source, name)
    )
