"""A subject that no source backs."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.judge import edits
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.messages import listed, places
from pipeline.model.finding import Evidence, Kind
from pipeline.read.facts.deprecation import Standing, successor_in
from pipeline.read.names import Type
from pipeline.read.sources import Sources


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
