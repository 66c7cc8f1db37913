"""Two sources disagree now."""

from collections.abc import Iterator
from itertools import combinations

from pipeline.judge.changes import Account, Pair, Said, accounts
from pipeline.judge.drafts import Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.judge.renames import find_rename
from pipeline.judge.rules.presence import renamed
from pipeline.model.finding import Kind
from pipeline.read.choices import Firmness
from pipeline.read.names import Type
from pipeline.read.standing import Standing
from pipeline.read.values import agree, value_of

Camps = dict[str, list[Said]]  # what is said, and who says it


def _rivals(trace: Trace) -> list[list[Account]]:
    """Accounts from different sources that speak of the same thing."""
    excerpts = [*trace.now.live, *trace.now.remarks]
    if len({excerpt.source for excerpt in excerpts}) < 2:
        return []
    found = accounts(excerpts)
    scopes = sorted({scope for _, scope in found if scope})
    if len(scopes) < 2 or trace.subject.name.type is not Type.FLAG:
        return [list(found.values())]
    return [[account for (_, scope), account in found.items() if scope == wanted] for wanted in scopes]


def plain_defaults(account: Account) -> list[tuple[str, Said]]:
    """Defaults that always hold and are one plain value. A path has too many spellings to contradict another."""
    if any(default.condition for default, _ in account.defaults):
        return []
    values = [(default.written, said) for default, said in account.defaults]
    return [
        (value, said)
        for value, said in values
        if value_of(value) and not any(mark in value for mark in "/\\$<[{~")
    ]


def rival_defaults(trace: Trace) -> Camps:
    for group in _rivals(trace):
        stated = [found for account in group if (found := plain_defaults(account))]
        if any(
            one[0][1][0].source != other[0][1][0].source
            and not any(agree(a, b) for a, _ in one for b, _ in other)
            for one, other in combinations(stated, 2)
        ):
            camps: Camps = {}
            for value, said in (found[0] for found in stated):
                camps.setdefault(next((known for known in camps if agree(known, value)), value), []).append(
                    said
                )
            return camps
    return {}


def rival_choices(trace: Trace) -> Camps:
    for group in _rivals(trace):
        stated = [(a, {v.lower() for v in a.choices[0].values} - {""}, a.choices) for a in group if a.choices]
        stated = [item for item in stated if item[2][0].firmness > Firmness.LOOSE]
        for (one, first, _), (other, second, _) in combinations(stated, 2):
            unknown = [v for v in first - second if not other.has(v)] + [
                v for v in second - first if not one.has(v)
            ]
            if one.source != other.source and unknown and first & second:
                camps: Camps = {}
                spelled: dict[frozenset[str], str] = {}
                for _, values, (choices, said) in stated:
                    camps.setdefault(
                        spelled.setdefault(frozenset(values), ", ".join(choices.values)), []
                    ).append(said)
                return camps
    return {}


def facts_conflict(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    for fact, verb, camps in (
        ("default", "is", rival_defaults(trace)),
        ("choices", "are", rival_choices(trace)),
    ):
        if camps:
            sides = [
                f"{clip(value, 120)} in {places(e.source for e, _ in said)}" for value, said in camps.items()
            ]
            message = f"The {fact} of {trace.title} {verb} {sides[0]}, but {listed(sides[1:])}."
            basis = sorted(",".join(sorted(map(value_of, value.split(", ")))) for value in camps)
            evidence = [
                e.cite(statement).model_copy(update={"stance": value})
                for value, said in camps.items()
                for e, statement in said
            ]
            yield Draft(Kind.CONFLICT, trace.title, (fact, *basis), message, evidence, weight=2)


def defined_but_removed(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    live = (
        [excerpt for excerpt in trace.now.live if Standing.DEPRECATED not in excerpt.facts.standing]
        if trace.now.tombstones
        else []
    )
    if live:
        told = trace.now.tombstones
        message = (
            f"{trace.title} is defined in {places(e.source for e in live)}, "
            f"but {places(e.source for e in told)} says that it was removed."
        )
        evidence = [
            *(e.cite() for e in live[:3]),
            *(e.cite(e.facts.standing[Standing.REMOVED]) for e in told[:3]),
        ]
        yield Draft(Kind.CONFLICT, trace.title, ("removed",), message, evidence, weight=2)


def left_one_source(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    """It left the help, or was renamed in one source, while another still defines it."""
    shelf, live = trace.shelf, trace.now.live
    if trace.subject.name.type not in (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH) or not live:
        return
    helps = {catalog.text.source for catalog in shelf.now if catalog.is_help}
    holders = {excerpt.source for excerpt in live}
    readable = (
        {catalog.text.source for catalog in shelf.now} - holders - {e.source for e in trace.now.tombstones}
    )
    departed = [excerpt for excerpt in trace.then.live if excerpt.source in readable]
    from_help = [] if helps & holders else [excerpt for excerpt in departed if excerpt.source in helps]
    subject, still = str(trace.subject), places(excerpt.source for excerpt in live)
    draft = Draft(Kind.CONFLICT, subject, ("left",), "", [excerpt.cite() for excerpt in live[:3]], weight=1)
    draft.departed_from = sorted({excerpt.source for excerpt in departed})
    rename = find_rename(trace, departed) if departed else None
    if rename and any(rename.name == name.text for excerpt in live for name in excerpt.passage.names):
        yield renamed(trace, departed, rename)  # the sources agree: the old name is an alias of the new
    elif departed and any(Standing.DEPRECATED in excerpt.facts.standing for excerpt in live):
        return  # hidden from help because it is deprecated, and the page says so
    elif rename and rename.excerpt.source in readable:
        draft.message = f"{subject} is now {rename.name} in {places([rename.excerpt.source])}, but {still} still defines it."
        draft.evidence = [departed[0].cite(), rename.excerpt.cite(), *draft.evidence]
        yield draft
    elif from_help:
        draft.message = (
            f"{subject} has left {places(e.source for e in from_help)}, but {still} still defines it."
        )
        draft.evidence.insert(0, from_help[0].cite())
        yield draft
    elif known := shelf.case.decisions and shelf.case.decisions.get(draft.id(shelf.case.sheet.id)):
        # After `verify` the baseline has forgotten the departure; the decision has not.
        if known.departed_from and holders.isdisjoint(known.departed_from):
            draft.message, draft.departed_from = known.message, known.departed_from
            yield draft
