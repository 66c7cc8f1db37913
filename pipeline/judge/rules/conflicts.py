"""Two sources state different facts now."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from pipeline.judge.accounts import Account, Said, Stated, accounts
from pipeline.judge.changes import Pair
from pipeline.judge.drafts import QUOTED, Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Kind
from pipeline.read.facts.choices import Choices, Firmness
from pipeline.read.facts.standing import Standing
from pipeline.read.facts.values import agree, contradict, value_of
from pipeline.read.names import Type

OUTRIGHT = 2  # the weight of a conflict between stated facts; one inferred from an absence weighs less


@dataclass
class Camp:
    """One side of a conflict."""

    values: tuple[str, ...]  # as its first source writes them
    said: list[Said]

    @property
    def stance(self) -> str:
        return ", ".join(self.values)


def _rivals(trace: Trace) -> list[list[Account]]:
    """Groups of accounts that speak of the same thing."""
    excerpts = [*trace.now.live, *trace.now.remarks]
    if len({excerpt.source for excerpt in excerpts}) < 2:
        return []
    found = accounts(excerpts)
    scopes = sorted({home.scope for home in found} - {""})
    if len(scopes) < 2 or trace.subject.name.type is not Type.FLAG:
        return [list(found.values())]
    return [[account for home, account in found.items() if home.scope == scope] for scope in scopes]


def plain_defaults(account: Account) -> list[Stated[str]]:
    """Its defaults, if they always hold and are not empty."""
    if any(default.condition for default, _ in account.defaults):
        return []
    written = [Stated(default.written, said) for default, said in account.defaults]
    return [stated for stated in written if value_of(stated.fact)]


def closed_list(account: Account) -> Stated[Choices] | None:
    return account.choices if account.choices and account.choices.fact.firmness > Firmness.LOOSE else None


def rival_defaults(trace: Trace) -> list[Camp]:
    def disagree(one: Account, other: Account) -> bool:
        both = [(a.fact, b.fact) for a in plain_defaults(one) for b in plain_defaults(other)]
        return one.source != other.source and bool(both) and all(contradict(a, b) for a, b in both)

    for group in _rivals(trace):
        if any(disagree(*two) for two in combinations(group, 2)):
            camps: dict[str, Camp] = {}
            for value, said in (stated for account in group for stated in plain_defaults(account)[:1]):
                known = next((other for other in camps if agree(other, value)), value)
                camps.setdefault(known, Camp((value,), [])).said.append(said)
            return list(camps.values())
    return []


def rival_choices(trace: Trace) -> list[Camp]:
    def disagree(one: Account, other: Account) -> bool:
        first, second = closed_list(one), closed_list(other)
        if not first or not second or one.source == other.source:
            return False
        mine, theirs = first.fact.lowered, second.fact.lowered
        each_knows_all = all(map(other.has, mine - theirs - {""})) and all(map(one.has, theirs - mine - {""}))
        return not mine.isdisjoint(theirs) and not each_knows_all  # lists with nothing in common are of two things

    for group in _rivals(trace):
        if any(disagree(*two) for two in combinations(group, 2)):
            camps: dict[frozenset[str], Camp] = {}
            for choices, said in filter(None, map(closed_list, group)):
                camps.setdefault(choices.lowered - {""}, Camp(choices.values, [])).said.append(said)
            return list(camps.values())
    return []


def facts_conflict(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    for fact, verb, camps in (("default", "is", rival_defaults(trace)), ("choices", "are", rival_choices(trace))):
        if camps:
            sides = [f"{clip(camp.stance, 120)} in {places(said.source for said in camp.said)}" for camp in camps]
            message = f"The {fact} of {trace.title} {verb} {sides[0]}, but {listed(sides[1:])}."
            basis = sorted(",".join(sorted(map(value_of, camp.values))) for camp in camps)
            evidence = [said.cite().model_copy(update={"stance": camp.stance}) for camp in camps for said in camp.said]
            yield Draft(Kind.CONFLICT, trace.title, (fact, *basis), message, evidence, OUTRIGHT)


def defined_but_removed(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    told = trace.now.tombstones
    if told and (live := [excerpt for excerpt in trace.now.live if not excerpt.is_deprecated]):
        message = (
            f"{trace.title} is defined in {places(excerpt.source for excerpt in live)}, "
            f"but {places(excerpt.source for excerpt in told)} says that it was removed."
        )
        evidence = [excerpt.cite() for excerpt in live[:QUOTED]]
        evidence += [excerpt.cite(excerpt.facts.standing[Standing.REMOVED]) for excerpt in told[:QUOTED]]
        yield Draft(Kind.CONFLICT, trace.title, ("removed",), message, evidence, OUTRIGHT)
