"""Two sources disagree now: on a fact, or on whether the subject exists."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.judge import restate
from pipeline.judge.notices.release_notes import names, notes_in, removals_in
from pipeline.judge.rule_findings import QUOTED, Finding, few, listed, places
from pipeline.model.finding import Edit, Kind
from pipeline.model.versions import is_older
from pipeline.read.definitions import Definition
from pipeline.read.facts.deprecation import Standing
from pipeline.read.facts.values import agree, contradict, value_of
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement, padded
from pipeline.read.words import words

OUTRIGHT = 2  # the weight of a conflict between stated facts; one inferred from a change weighs less


@dataclass
class Stance:
    """One side of a conflict."""

    values: tuple[str, ...]  # as its first source writes them
    statements: list[Statement]


def _rivals(now: Backing, disagree: Callable[[Definition, Definition], bool]) -> list[Definition]:
    """The subject's definitions for one command, if two sources among them disagree. Otherwise none."""
    found = [definition for definition in now.definitions if not definition.is_tombstone]
    if len({definition.source for definition in found}) < 2:
        return []
    scopes = sorted({definition.scope for definition in found} - {""})
    groups = [found] if len(scopes) < 2 else [[d for d in found if d.scope == scope] for scope in scopes]
    return next((g for g in groups if any(a.source != b.source and disagree(a, b) for a, b in combinations(g, 2))), [])


def rival_defaults(now: Backing) -> list[Stance]:
    def disagree(one: Definition, other: Definition) -> bool:
        both = [(a, b) for a, _ in one.plain_defaults for b, _ in other.plain_defaults]
        return bool(both) and all(contradict(a, b) for a, b in both)

    stances: dict[str, Stance] = {}
    for value, statement in (stated for found in _rivals(now, disagree) for stated in found.plain_defaults[:1]):
        known = next((other for other in stances if agree(other, value)), value)
        stances.setdefault(known, Stance((value,), [])).statements.append(statement)
    return list(stances.values())


def rival_choices(now: Backing) -> list[Stance]:
    def disagree(one: Definition, other: Definition) -> bool:
        if not one.closed_list or not other.closed_list:
            return False
        mine, theirs = one.closed_list[0].lowered, other.closed_list[0].lowered
        each_knows_all = all(map(other.has, mine - theirs - {""})) and all(map(one.has, theirs - mine - {""}))
        return not mine.isdisjoint(theirs) and not each_knows_all  # lists with nothing in common are of two things

    stances: dict[frozenset[str], Stance] = {}
    for choices, statement in filter(None, (found.closed_list for found in _rivals(now, disagree))):
        stances.setdefault(choices.lowered - {""}, Stance(choices.values, [])).statements.append(statement)
    return list(stances.values())


def _takes_a_side(row: Row, stances: list[Stance]) -> bool:
    """Whether the row gives the values of some sides of a conflict, but not of all.

    A sentence that gives no side's value, or every side's, is not wrong for their conflict.
    """
    said = padded(words(row.prose))
    shared = set.intersection(*(set(stance.values) for stance in stances))
    given = [all(padded(words(value)) in said for value in set(stance.values) - shared or shared) for stance in stances]
    return any(given) and not all(given)


def facts_conflict(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    for fact, verb, stances in (("default", "is", rival_defaults(now)), ("choices", "are", rival_choices(now))):
        if stances and (not row.is_prose or _takes_a_side(row, stances)):
            sides = [f"{few(stance.values, 12)} in {places(s.source for s in stance.statements)}" for stance in stances]
            message = f"The {fact} of {now.title} {verb} {sides[0]}, but {listed(sides[1:])}."
            basis = sorted(",".join(sorted(map(value_of, stance.values))) for stance in stances)
            evidence = [
                statement.cite_with_head().model_copy(update={"stance": ", ".join(stance.values)})
                for stance in stances
                for statement in stance.statements
            ]
            options = _options(row, now.subject, fact, stances)
            yield Finding(Kind.CONFLICT, now.title, (fact, *basis), message, evidence, OUTRIGHT, options=options)


def _options(row: Row, subject: Subject, fact: str, stances: list[Stance]) -> dict[str, list[Edit]]:
    """For each side, the edits that make the row state its values; none if it does already."""
    defaults, choices = [default.written for default, _ in row.facts(subject).defaults], row.choices(subject)
    options = {}
    for values in (stance.values for stance in stances):
        if fact == "default" and len(defaults) == 1:
            is_stated, found = agree(defaults[0], values[0]), restate.set_default(row, values[0])
        elif fact == "choices" and choices:
            is_stated, found = choices.lowered == set(map(str.lower, values)), restate.set_choices(row, subject, values)
        else:
            continue
        if is_stated or found:
            options[",".join(values)] = [] if is_stated else found
    return options


def defined_but_removed(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    told = now.tombstones
    if told and (live := [definition for definition in now.live if not definition.is_deprecated]):
        message = (
            f"{now.title} is defined in {places(definition.source for definition in live)}, "
            f"but {places(definition.source for definition in told)} says that it was removed."
        )
        evidence = [definition.cite() for definition in live[:QUOTED]]
        evidence += [definition.standing[Standing.REMOVED].cite_with_head() for definition in told[:QUOTED]]
        yield Finding(Kind.CONFLICT, now.title, ("removed",), message, evidence, OUTRIGHT)


def removed_by_a_release(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A conflict if a source defines the subject, though the last release note on it says that it was removed."""
    log, subject = sources.changelog, now.subject
    note = log and now.live and removals_in(log).get(subject.name)
    if log and note and not row.admitted(subject) and names(note, subject, sources.program):
        later = (other for other in notes_in(log) if is_older(note.version, other.version))
        if not any(names(other, subject, sources.program) for other in later):
            where = places(definition.source for definition in now.live)
            message = f"{now.title} is defined in {where}, but release {note.version} removed it."
            evidence = [*now.cite(QUOTED), log.origin.cite(note.line, note.text)]
            yield Finding(Kind.CONFLICT, now.title, ("removed",), message, evidence)
