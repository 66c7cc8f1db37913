"""The row states a fact, the sources state another outright, and no change explains it."""

from collections.abc import Iterator

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.diff.facts import Fact
from pipeline.judge import edits
from pipeline.judge.drafts import QUOTED, Draft, few, listed, places
from pipeline.judge.rules.conflicts import rival_choices, rival_defaults
from pipeline.judge.rules.facts import fact_changes
from pipeline.model.finding import Kind
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree, contradict, unquote, value_of


def default_differs(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    own = [default for default, _ in claim.facts(lookup.subject).defaults]
    if len(own) != 1 or own[0].condition or not value_of(own[0].written) or not claim.is_about_one_thing:
        return
    claimed, found = own[0].written, lookup.now.definitions
    if own[0].at < own[0].span[0] and claimed not in map(unquote, claim.literals):
        return  # "Bottom-up (the default)" describes a value, and need not spell it
    if any(agree(claimed, default.written) for definition in found for default, _ in definition.facts.defaults):
        return
    stated = [stated for definition in found for stated in definition.plain_defaults if contradict(claimed, stated[0])]
    was_there = any(d.has(claimed) for d in lookup.then.definitions) and not any(d.has(claimed) for d in found)
    if stated and not (was_there or fact_changes(lookup, diff, Fact.DEFAULT)):
        value, where = stated[0][0], places(statement.source for _, statement in stated)
        yield Draft(
            Kind.MISMATCH,
            lookup.title,
            ("default", value_of(claimed), value_of(value)),
            f"The row gives the default of {lookup.title} as {claimed}, but it is {value} in {where}.",
            [statement.cite_with_head() for _, statement in stated[:QUOTED]],
            edits=[] if rival_defaults(lookup) else edits.set_default(claim, value),
        )


def choices_differ(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    """The row lists other choices, or passes a value that is none of them."""
    subject, found = lookup.subject, lookup.now.definitions
    own = claim.choices(subject) if subject.choices or claim.is_about_one_thing else None
    claimed = own.lowered if own and own.firmness > Firmness.LOOSE else frozenset()
    if not claimed and not subject.value:
        return
    lists = [definition.closed_list for definition in found if definition.closed_list]
    if not lists or fact_changes(lookup, diff, Fact.CHOICES):
        return
    choices, offered = lists[0][0], frozenset().union(*(each.lowered for each, _ in lists))
    is_comparable = not claimed.isdisjoint(offered) if claimed else choices.firmness is Firmness.LABELLED
    given = claimed or {(subject.value or "").lower()}
    extra = sorted(value for value in given - offered if value and not any(d.has(value) for d in found))
    named = {"", *claimed, *(unquote(literal).lower() for literal in claim.literals)}
    left_out = sorted(offered.intersection(*(each.lowered for each, _ in lists)) - named) if claimed else []
    is_disputed = bool(rival_choices(lookup))  # then only what no source offers is wrong
    if is_comparable and (extra or (left_out and not is_disputed)):
        fault = f"gives {listed(extra)} for" if extra else f"leaves {few(left_out, 6)} out of the choices of"
        where = places(statement.source for _, statement in lists)
        yield Draft(
            Kind.MISMATCH,
            lookup.title,
            ("choices", *extra, "→", *sorted(offered)),
            f"The row {fault} {lookup.title}, but the choices are {few(choices.values, 12)} in {where}.",
            [statement.cite_with_head() for _, statement in lists[:QUOTED]],
            weight=bool(extra),
            edits=edits.set_choices(claim, subject, choices.values) if claimed and not is_disputed else [],
        )


def alias_differs(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    for alias in claim.facts(lookup.subject).aliases if claim.is_about_one_thing and lookup.now.live else ():
        if not diff.ever_holds(alias.rpartition(" ")[2]):
            message = f"The row gives {alias} as an alias of {lookup.title}, but no source has that name."
            yield Draft(Kind.MISMATCH, lookup.title, ("alias", alias), message, lookup.now.cite(QUOTED))
