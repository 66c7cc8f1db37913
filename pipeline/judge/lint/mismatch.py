"""The row states a fact, the sources state another outright."""

from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.judge import restate
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.lint.conflicts import rival_choices, rival_defaults
from pipeline.judge.messages import few, listed, places
from pipeline.model.finding import Kind
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree, contradict, unquote, value_of
from pipeline.read.sources import Sources


def default_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    own = [default for default, _ in row.facts(now.subject).defaults]
    if len(own) != 1 or own[0].condition or not value_of(own[0].written) or not row.is_about_one_thing:
        return
    claimed, found = own[0].written, now.definitions
    if own[0].at < own[0].span[0] and claimed not in map(unquote, row.literals):
        return  # "Bottom-up (the default)" describes a value, and need not spell it
    if any(agree(claimed, default.written) for definition in found for default, _ in definition.facts.defaults):
        return
    stated = [stated for definition in found for stated in definition.plain_defaults if contradict(claimed, stated[0])]
    if stated:
        value = stated[0][0]
        where = places(statement.source for other, statement in stated if not contradict(value, other))
        yield Finding(
            Kind.MISMATCH,
            now.title,
            ("default", value_of(claimed), value_of(value)),
            f"The row gives the default of {now.title} as {claimed}, but it is {value} in {where}.",
            [statement.cite_with_head() for _, statement in stated[:QUOTED]],
            edits=[] if rival_defaults(now) else restate.set_default(row, value),
        )


def choices_differ(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the row lists other choices than its sources do, or passes a value that is none of them."""
    subject, found = now.subject, now.definitions
    own = row.choices(subject) if subject.choices or row.is_about_one_thing else None
    claimed = own.lowered if own and own.firmness > Firmness.LOOSE else frozenset()
    if not claimed and not subject.value:
        return
    lists = [definition.closed_list for definition in found if definition.closed_list]
    if not lists:
        return
    choices, offered = lists[0][0], frozenset().union(*(each.lowered for each, _ in lists))
    is_comparable = not claimed.isdisjoint(offered) if claimed else choices.firmness is Firmness.LABELLED
    given = claimed or {(subject.value or "").lower()}
    extra = sorted(value for value in given - offered if value and not any(d.has(value) for d in found))
    named = {"", *claimed, *(unquote(literal).lower() for literal in row.literals)}
    left_out = sorted(offered.intersection(*(each.lowered for each, _ in lists)) - named) if claimed else []
    is_disputed = bool(rival_choices(now))  # then only what no source offers is wrong
    if is_comparable and (extra or (left_out and not is_disputed)):
        fault = f"gives {listed(extra)} for" if extra else f"leaves {few(left_out, 6)} out of the choices of"
        where = places(statement.source for _, statement in lists)
        yield Finding(
            Kind.MISMATCH,
            now.title,
            ("choices", *extra, "→", *sorted(offered)),
            f"The row {fault} {now.title}, but the choices are {few(choices.values, 12)} in {where}.",
            [statement.cite_with_head() for _, statement in lists[:QUOTED]],
            weight=bool(extra),
            edits=restate.set_choices(row, subject, choices.values) if claimed and not is_disputed else [],
        )


def alias_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    for alias in row.facts(now.subject).aliases if row.is_about_one_thing and now.live else ():
        word = alias.rpartition(" ")[2]
        if not any(word in each.page.text or any(word == name.text for name in each.page.names) for each in sources):
            message = f"The row gives {alias} as an alias of {now.title}, but no source has that name."
            yield Finding(
                Kind.MISMATCH,
                now.title,
                ("alias", alias),
                message,
                now.cite(QUOTED),
                edits=restate.replace_aliases(row, now.subject, [alias], []),
            )
