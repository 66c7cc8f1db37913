"""The row states a fact, the sources state another outright, and no change since the baseline explains it."""

from collections.abc import Iterator

from pipeline.judge import edits
from pipeline.judge.changes import Account, Fact, Pair, accounts
from pipeline.judge.drafts import Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.judge.rules.conflicts import plain_defaults, rival_choices, rival_defaults
from pipeline.model.finding import Kind
from pipeline.read.choices import Firmness
from pipeline.read.values import agree, value_of


def _accounts(trace: Trace, pairs: list[Pair], fact: Fact) -> list[Account]:
    """What the sources say now, unless this fact has changed: that is another finding."""
    if any(fact in pair.changes for pair in pairs):
        return []
    return list(accounts([*trace.now.live, *trace.now.remarks]).values())


def default_differs(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    if "efault" not in trace.claim.desc or not trace.claim.is_about_one_thing:
        return
    own = [default for default, _ in trace.claim.facts(trace.subject).defaults]
    found = _accounts(trace, pairs, "default")
    stated = [item for account in found for item in plain_defaults(account)]
    if len(own) != 1 or own[0].condition or not value_of(own[0].written) or not stated or rival_defaults(trace):
        return
    claimed, value = own[0].written, stated[0][0]
    if any(pair.then.has(claimed) and not pair.now.has(claimed) for pair in pairs):
        return  # the net has it
    if not any(agree(claimed, default.written) for account in found for default, _ in account.defaults):
        yield Draft(
            Kind.MISMATCH,
            trace.title,
            ("default", value_of(claimed), value_of(value)),
            f"The row gives the default of {trace.title} as {claimed}, "
            f"but it is {value} in {places(excerpt.source for _, (excerpt, _) in stated)}.",
            [excerpt.cite(statement) for _, (excerpt, statement) in stated[:3]],
            edits=edits.set_default(trace.claim, value),
        )


def choices_differ(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    subject, claim = trace.subject, trace.claim
    listing = claim.facts(subject).choices if subject.choices or (claim.literals and claim.is_about_one_thing) else None
    own = listing[0] if listing and listing[0].firmness > Firmness.LOOSE else None
    if not own and not subject.value:
        return
    found = _accounts(trace, pairs, "choices")
    closed = [account.choices for account in found if account.choices and account.choices[0].firmness > Firmness.LOOSE]
    if not closed or rival_choices(trace):
        return
    choices = closed[0][0]
    claimed = {value.lower() for value in (own.values if own else [subject.value or ""])}
    offered = {value.lower() for other, _ in closed for value in other.values}
    extra = sorted(value for value in claimed - offered if value and not any(account.has(value) for account in found))
    agreed = set.intersection(*({value.lower() for value in other.values} for other, _ in closed))
    left_out = (
        sorted(agreed - claimed - {""} - {literal.strip('"').lower() for literal in claim.literals}) if own else []
    )
    same_list = bool(claimed & offered) if own else choices.firmness is Firmness.LABELLED
    if same_list and (extra or left_out):
        said = f"gives {listed(extra)} for" if extra else f"leaves {clip(listed(left_out))} out of the choices of"
        yield Draft(
            Kind.MISMATCH,
            trace.title,
            ("choices", *extra, "→", *sorted(offered)),
            f"The row {said} {trace.title}, but the choices are {clip(listed(choices.values), 120)} "
            f"in {places(excerpt.source for _, (excerpt, _) in closed)}.",
            [excerpt.cite(statement) for _, (excerpt, statement) in closed[:3]],
            weight=bool(extra),
            edits=edits.set_choices(claim, subject, choices.values) if own else [],
        )


def alias_differs(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    claim, shelf = trace.claim, trace.shelf
    if not claim.literals or not claim.is_about_one_thing or not trace.now.live or shelf.blind:
        return
    for alias in claim.facts(trace.subject).aliases:
        word = alias.rpartition(" ")[2]
        if not any(
            word in c.text.page.text or any(word == n.text for n in c.text.page.names)
            for c in (*shelf.then, *shelf.now)
        ):
            message = f"The row gives {alias} as an alias of {trace.title}, but no source has that name."
            yield Draft(Kind.MISMATCH, trace.title, ("alias", alias), message, [e.cite() for e in trace.now.live[:3]])
