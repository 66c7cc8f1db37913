"""The row states a fact, the sources state another outright, and no change since the baseline explains it."""

from collections.abc import Iterator

from pipeline.judge import edits
from pipeline.judge.accounts import Account, Fact, accounts
from pipeline.judge.changes import Pair
from pipeline.judge.drafts import QUOTED, Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.judge.rules.conflicts import closed_list, plain_defaults, rival_choices, rival_defaults
from pipeline.model.finding import Kind
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree, contradict, unquote, value_of


def _accounts(trace: Trace, pairs: list[Pair], fact: Fact) -> list[Account]:
    """What the sources say now, unless this fact has changed: that is another finding."""
    if any(fact in pair.changes for pair in pairs):
        return []
    return list(accounts([*trace.now.live, *trace.now.remarks]).values())


def default_differs(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    own = [default for default, _ in trace.claim.facts(trace.subject).defaults]
    if len(own) != 1 or own[0].condition or not value_of(own[0].written) or not trace.claim.is_about_one_thing:
        return
    claimed, found = own[0].written, _accounts(trace, pairs, "default")
    if any(agree(claimed, default.written) for account in found for default, _ in account.defaults):
        return
    stated = [stated for account in found for stated in plain_defaults(account) if contradict(claimed, stated.fact)]
    if stated and not rival_defaults(trace) and not any(pair.dropped(claimed) for pair in pairs):
        value, where = stated[0].fact, places(said.source for _, said in stated)
        yield Draft(
            Kind.MISMATCH,
            trace.title,
            ("default", value_of(claimed), value_of(value)),
            f"The row gives the default of {trace.title} as {claimed}, but it is {value} in {where}.",
            [said.cite() for _, said in stated[:QUOTED]],
            edits=edits.set_default(trace.claim, value),
        )


def choices_differ(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    """The row lists other choices, or passes a value that is none of them."""
    subject, claim = trace.subject, trace.claim
    own = claim.choices(subject) if subject.choices or claim.is_about_one_thing else None
    claimed = own.lowered if own and own.firmness > Firmness.LOOSE else frozenset()
    if not claimed and not subject.value:
        return
    found = _accounts(trace, pairs, "choices")
    lists = list(filter(None, map(closed_list, found)))
    if not lists or rival_choices(trace):
        return
    choices, offered = lists[0].fact, frozenset().union(*(stated.fact.lowered for stated in lists))
    is_comparable = not claimed.isdisjoint(offered) if claimed else choices.firmness is Firmness.LABELLED
    given = claimed or {(subject.value or "").lower()}
    extra = sorted(value for value in given - offered if value and not any(account.has(value) for account in found))
    named = {"", *claimed, *(unquote(literal).lower() for literal in claim.literals)}
    left_out = sorted(offered.intersection(*(stated.fact.lowered for stated in lists)) - named) if claimed else []
    if is_comparable and (extra or left_out):
        fault = f"gives {listed(extra)} for" if extra else f"leaves {clip(listed(left_out))} out of the choices of"
        where = places(said.source for _, said in lists)
        yield Draft(
            Kind.MISMATCH,
            trace.title,
            ("choices", *extra, "→", *sorted(offered)),
            f"The row {fault} {trace.title}, but the choices are {clip(listed(choices.values), 120)} in {where}.",
            [said.cite() for _, said in lists[:QUOTED]],
            weight=bool(extra),
            edits=edits.set_choices(claim, subject, choices.values) if claimed else [],
        )


def alias_differs(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    claim, shelf = trace.claim, trace.shelf
    if not claim.is_about_one_thing or not trace.now.live or shelf.blind:
        return
    for alias in claim.facts(trace.subject).aliases:
        word, pages = alias.rpartition(" ")[2], (catalog.text.page for catalog in (*shelf.then, *shelf.now))
        if not any(word in page.text or word in {name.text for name in page.names} for page in pages):
            message = f"The row gives {alias} as an alias of {trace.title}, but no source has that name."
            evidence = [excerpt.cite() for excerpt in trace.now.live[:QUOTED]]
            yield Draft(Kind.MISMATCH, trace.title, ("alias", alias), message, evidence)
