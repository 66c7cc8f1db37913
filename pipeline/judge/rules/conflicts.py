"""Two sources disagree now."""

import re
from collections.abc import Iterator
from itertools import combinations

from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Account, Pair, Said, accounts
from pipeline.judge.drafts import Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.judge.renames import Rename, find_rename, is_negation, subcommand
from pipeline.judge.rules.presence import renamed
from pipeline.model.finding import Kind
from pipeline.read.choices import Firmness
from pipeline.read.names import Type
from pipeline.read.standing import Standing
from pipeline.read.values import agree, value_of
from pipeline.read.words import stems

COMPUTED = re.compile(r"[\\$%<\[{]|^(?!~/|https?://).*/")  # $XDG_HOME/x, <cwd>, ./out
TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)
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
    """Defaults that always hold and are one plain value. Of paths, only those in the home folder have one spelling."""
    if any(default.condition for default, _ in account.defaults):
        return []
    values = [(default.written, said) for default, said in account.defaults]
    return [(value, said) for value, said in values if value_of(value) and not COMPUTED.search(value_of(value))]


def rival_defaults(trace: Trace) -> Camps:
    for group in _rivals(trace):
        stated = [found for account in group if (found := plain_defaults(account))]
        if any(
            one[0][1][0].source != other[0][1][0].source and not any(agree(a, b) for a, _ in one for b, _ in other)
            for one, other in combinations(stated, 2)
        ):
            camps: Camps = {}
            for value, said in (found[0] for found in stated):
                camps.setdefault(next((known for known in camps if agree(known, value)), value), []).append(said)
            return camps
    return {}


def rival_choices(trace: Trace) -> Camps:
    for group in _rivals(trace):
        stated = [(a, {v.lower() for v in a.choices[0].values} - {""}, a.choices) for a in group if a.choices]
        stated = [item for item in stated if item[2][0].firmness > Firmness.LOOSE]
        for (one, first, _), (other, second, _) in combinations(stated, 2):
            unknown = [v for v in first - second if not other.has(v)] + [v for v in second - first if not one.has(v)]
            if one.source != other.source and unknown and first & second:
                camps: Camps = {}
                spelled: dict[frozenset[str], str] = {}
                for _, values, (choices, said) in stated:
                    camps.setdefault(spelled.setdefault(frozenset(values), ", ".join(choices.values)), []).append(said)
                return camps
    return {}


def facts_conflict(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    for fact, verb, camps in (
        ("default", "is", rival_defaults(trace)),
        ("choices", "are", rival_choices(trace)),
    ):
        if camps:
            sides = [f"{clip(value, 120)} in {places(e.source for e, _ in said)}" for value, said in camps.items()]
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
    holders = {excerpt.source for excerpt in live}
    others = {catalog.text.source for catalog in shelf.now} - holders - {e.source for e in trace.now.tombstones}
    departed = [excerpt for excerpt in trace.then.live if excerpt.source in others]
    if not live or not departed:
        return
    rename = find_rename(trace, departed)
    if rename and _sources_agree(rename, departed, live):
        yield renamed(trace, departed, rename)
        return
    helps = {catalog.text.source for catalog in shelf.now if catalog.is_help}
    from_help = [] if helps & holders else [excerpt for excerpt in departed if excerpt.source in helps]
    if rename and any(e.source == rename.excerpt.source for e in departed) and _same_command(rename.excerpt, live):
        what, evidence = (
            f"is now {rename.name} in {places([rename.excerpt.source])}",
            [departed[0], rename.excerpt],
        )
    elif from_help:
        what, evidence = f"has left {places(e.source for e in from_help)}", from_help[:1]
    else:
        return
    # Help hides what is deprecated; a page that says so does not disagree.
    if trace.subject.name.type in TYPED_AT_A_PROMPT and not any(Standing.DEPRECATED in e.facts.standing for e in live):
        draft = _departure(trace, f"{trace.subject} {what}, but {places(e.source for e in live)} still defines it.")
        draft.evidence[:0] = [excerpt.cite() for excerpt in evidence]
        draft.departed_from = sorted({excerpt.source for excerpt in departed})
        yield draft


def _same_command(excerpt: Excerpt, others: list[Excerpt]) -> bool:
    is_flag = excerpt.name.type is Type.FLAG
    return not is_flag or any(subcommand(other.scope) == subcommand(excerpt.scope) for other in others)


def _sources_agree(rename: Rename, departed: list[Excerpt], live: list[Excerpt]) -> bool:
    """The old name lives on only as an alias or the opposite of the new, or for something else altogether."""
    if is_negation(departed[0].name.text, rename.name):
        return True
    if any(rename.name == name.text for excerpt in live for name in excerpt.passage.names):
        return True
    meaning = stems(" ".join(part.text for part in departed[0].passage.parts))
    is_reused = all(meaning.isdisjoint(statement.stems) for excerpt in live for statement in excerpt.statements)
    return is_reused and departed[0].name.type is Type.KEY


def known_departure(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    """After `verify` the baseline has forgotten that the subject left a source; the decision has not."""
    case, live = trace.shelf.case, trace.now.live
    known = case.decisions.get(_departure(trace, "").id(case.sheet.id)) if case.decisions and live else None
    sides = {excerpt.source for excerpt in (*live, *trace.then.live)}
    if known and known.departed_from and sides.isdisjoint(known.departed_from):
        draft = _departure(trace, known.message)
        draft.departed_from = known.departed_from
        yield draft


def _departure(trace: Trace, message: str) -> Draft:
    evidence = [excerpt.cite() for excerpt in trace.now.live[:3]]
    return Draft(Kind.CONFLICT, str(trace.subject), ("left",), message, evidence, weight=1)
