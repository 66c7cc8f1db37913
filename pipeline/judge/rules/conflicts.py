"""Two sources state different facts now."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge import edits
from pipeline.judge.drafts import QUOTED, Draft, few, listed, places
from pipeline.model.finding import Edit, Kind
from pipeline.read.definitions import Definition
from pipeline.read.facts.standing import Standing
from pipeline.read.facts.values import agree, contradict, value_of
from pipeline.read.statements import Statement, padded
from pipeline.read.words import words

OUTRIGHT = 2  # the weight of a conflict between stated facts; one inferred from a change weighs less


@dataclass
class Camp:
    """One side of a conflict."""

    values: tuple[str, ...]  # as its first source writes them
    statements: list[Statement]


def _rivals(lookup: Lookup, disagree: Callable[[Definition, Definition], bool]) -> list[Definition]:
    """Definitions that speak of the same thing, if two sources among them disagree."""
    found = [definition for definition in lookup.now.definitions if not definition.is_tombstone]
    if len({definition.source for definition in found}) < 2:
        return []
    scopes = sorted({definition.scope for definition in found} - {""})
    groups = [found] if len(scopes) < 2 else [[d for d in found if d.scope == scope] for scope in scopes]
    return next((g for g in groups if any(a.source != b.source and disagree(a, b) for a, b in combinations(g, 2))), [])


def rival_defaults(lookup: Lookup) -> list[Camp]:
    def disagree(one: Definition, other: Definition) -> bool:
        both = [(a, b) for a, _ in one.plain_defaults for b, _ in other.plain_defaults]
        return bool(both) and all(contradict(a, b) for a, b in both)

    camps: dict[str, Camp] = {}
    for value, statement in (stated for found in _rivals(lookup, disagree) for stated in found.plain_defaults[:1]):
        known = next((other for other in camps if agree(other, value)), value)
        camps.setdefault(known, Camp((value,), [])).statements.append(statement)
    return list(camps.values())


def rival_choices(lookup: Lookup) -> list[Camp]:
    def disagree(one: Definition, other: Definition) -> bool:
        if not one.closed_list or not other.closed_list:
            return False
        mine, theirs = one.closed_list[0].lowered, other.closed_list[0].lowered
        each_knows_all = all(map(other.has, mine - theirs - {""})) and all(map(one.has, theirs - mine - {""}))
        return not mine.isdisjoint(theirs) and not each_knows_all  # lists with nothing in common are of two things

    camps: dict[frozenset[str], Camp] = {}
    for choices, statement in filter(None, (found.closed_list for found in _rivals(lookup, disagree))):
        camps.setdefault(choices.lowered - {""}, Camp(choices.values, [])).statements.append(statement)
    return list(camps.values())


def _takes_a_side(claim: Claim, camps: list[Camp]) -> bool:
    """A sentence that gives no side's value, or every side's, is not wrong for their conflict."""
    said = padded(words(claim.prose))
    shared = set.intersection(*(set(camp.values) for camp in camps))
    given = [all(padded(words(value)) in said for value in set(camp.values) - shared or shared) for camp in camps]
    return any(given) and not all(given)


def facts_conflict(claim: Claim, lookup: Lookup, _: Diff) -> Iterator[Draft]:
    for fact, verb, camps in (("default", "is", rival_defaults(lookup)), ("choices", "are", rival_choices(lookup))):
        if camps and (not claim.is_prose or _takes_a_side(claim, camps)):
            sides = [f"{few(camp.values, 12)} in {places(s.source for s in camp.statements)}" for camp in camps]
            message = f"The {fact} of {lookup.title} {verb} {sides[0]}, but {listed(sides[1:])}."
            basis = sorted(",".join(sorted(map(value_of, camp.values))) for camp in camps)
            evidence = [
                statement.cite_with_head().model_copy(update={"stance": ", ".join(camp.values)})
                for camp in camps
                for statement in camp.statements
            ]
            options = (_default_options if fact == "default" else _choices_options)(claim, lookup, camps)
            yield Draft(Kind.CONFLICT, lookup.title, (fact, *basis), message, evidence, OUTRIGHT, options=options)


def _default_options(claim: Claim, lookup: Lookup, camps: list[Camp]) -> dict[str, list[Edit]]:
    """For each side's default, the edit that makes the row state it; none if it does already."""
    stated = [default.written for default, _ in claim.facts(lookup.subject).defaults]
    if len(stated) != 1:
        return {}
    sides = {camp.values[0]: agree(stated[0], camp.values[0]) for camp in camps}
    options = {value: [] if is_stated else edits.set_default(claim, value) for value, is_stated in sides.items()}
    return {value: found for value, found in options.items() if found or sides[value]}


def _choices_options(claim: Claim, lookup: Lookup, camps: list[Camp]) -> dict[str, list[Edit]]:
    if not (stated := claim.choices(lookup.subject)):
        return {}
    options = {}
    for values in (camp.values for camp in camps):
        is_stated = stated.lowered == {value.lower() for value in values}
        if (found := [] if is_stated else edits.set_choices(claim, lookup.subject, values)) or is_stated:
            options[",".join(values)] = found
    return options


def defined_but_removed(_: Claim, lookup: Lookup, __: Diff) -> Iterator[Draft]:
    told = lookup.now.tombstones
    if told and (live := [definition for definition in lookup.now.live if not definition.is_deprecated]):
        message = (
            f"{lookup.title} is defined in {places(definition.source for definition in live)}, "
            f"but {places(definition.source for definition in told)} says that it was removed."
        )
        evidence = [definition.cite() for definition in live[:QUOTED]]
        evidence += [definition.standing[Standing.REMOVED].cite_with_head() for definition in told[:QUOTED]]
        yield Draft(Kind.CONFLICT, lookup.title, ("removed",), message, evidence, OUTRIGHT)
