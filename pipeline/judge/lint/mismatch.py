"""The row states a fact, and the sources state another outright."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.judge import restate
from pipeline.judge.lint.conflicts import rival_choices, rival_defaults
from pipeline.judge.rule_findings import QUOTED, Finding, few, listed, places
from pipeline.model.finding import Evidence, Kind
from pipeline.patterns import regex
from pipeline.read.definitions import Definition, definitions_in
from pipeline.read.facts.arguments import arguments_of, type_in
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import DURATION, SWITCHES, agree, contradict, unquote, value_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.names import Name, Type
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement

TWO_FORMS = regex(r"(?<![\w-])(-\w)(?: [<A-Z]\S*?)?(?:, ?| ?/ ?)--\w|--[\w-]+(?:, ?| ?/ ?)(-\w)(?![\w-])")  # -o, --out
UNITS = {
    "ms": "milliseconds", "millis": "milliseconds", "milliseconds": "milliseconds", "secs": "seconds",
    "seconds": "seconds", "minutes": "minutes", "hours": "hours", "days": "days", "bytes": "bytes",
    "kb": "kilobytes", "kilobytes": "kilobytes", "mb": "megabytes", "megabytes": "megabytes",
}  # fmt: skip
UNIT = regex(rf"(?:\bin |\bnumber of |[<(])({'|'.join(UNITS)})\b", re.IGNORECASE)  # "in seconds", <ms>
SIZE = regex(r"(?<![\w.])\d{1,9}(?:\.\d+)? ?[KMG]i?B\b")  # 10 MB
RANGE = regex(r"(?<![\w.-])(?:[Bb]etween (\d+) and |(\d+)(?:-|–|\.\.| to ))(\d+)(?![\w-]|\.\d)")  # 1-9, 1 to 9
AN_EXAMPLE = regex(r"(?:such as|e\.g\.|for example|like|\btry)[^.;]*", re.IGNORECASE)  # "such as 5m or 1h"
ON_TOPIC = 3  # words of the row, with which any sentence may be the source of its quantity
SORTS: dict[str, Callable[[str], list[str]]] = {
    "unit": lambda text: [UNITS[unit.lower()] for unit in UNIT.findall(text)],
    "time": lambda text: [found[0] for found in DURATION.finditer(text)],
    "size": SIZE.findall,
    "range": lambda text: [f"{between or low}-{high}" for between, low, high in RANGE.findall(text)],
}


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
        message = f"The row gives the default of {now.title} as {claimed}, but it is {value} in {where}."
        basis = ("default", value_of(claimed), value_of(value))
        edits = [] if rival_defaults(now) else restate.set_default(row, value)
        yield Finding(Kind.MISMATCH, now.title, basis, message, _quotes(each for _, each in stated), edits=edits)


def choices_differ(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the row lists other choices than its sources do, or passes a value that is none of them."""
    subject, found = now.subject, now.definitions
    own = row.choices(subject) if subject.choices or row.is_about_one_thing else None
    claimed = own.lowered if own and own.firmness > Firmness.LOOSE else frozenset()
    lists = [each.closed_list for each in found if each.closed_list] if claimed or subject.value else []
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
        message = f"The row {fault} {now.title}, but the choices are {few(choices.values, 12)} in {where}."
        basis, evidence = ("choices", *extra, "→", *sorted(offered)), _quotes(each for _, each in lists)
        edits = restate.set_choices(row, subject, choices.values) if claimed and not is_disputed else []
        yield Finding(Kind.MISMATCH, now.title, basis, message, evidence, weight=bool(extra), edits=edits)


def alias_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    for alias in row.facts(now.subject).aliases if row.is_about_one_thing and now.live else ():
        word = alias.rpartition(" ")[2]
        if not any(word in each.page.text or any(word == name.text for name in each.page.names) for each in sources):
            message = f"The row gives {alias} as an alias of {now.title}, but no source has that name."
            edits = restate.replace_aliases(row, now.subject, [alias], [], sources)
            yield Finding(Kind.MISMATCH, now.title, ("alias", alias), message, now.cite(QUOTED), edits=edits)


def switch_given_choices(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the row gives choices for a switch. Help must describe it, as a page may leave its value out."""
    given, found = now.subject.choices, now.described
    in_help = any(definition.origin.is_help for definition in found)
    if not (given and in_help) or given.firmness is Firmness.LOOSE or given.lowered <= SWITCHES.keys():
        return
    if all(_is_a_switch(d) for d in found) and not any(d.has(value) for d in found for value in given.values):
        where = places(definition.source for definition in found)
        message = f"The row gives {few(given.values, 6)} for {now.title}, but it takes no value in {where}."
        yield Finding(Kind.MISMATCH, now.title, ("switch",), message, [d.cite() for d in found[:QUOTED]])


def _is_a_switch(definition: Definition) -> bool:
    types = {type_in(statement.text) for statement in definition.statements} - {None, "bool"}
    has_a_value = any(value.lower() not in SWITCHES for value, _ in definition.plain_defaults)
    return not (arguments_of(definition.head.passage) or definition.facts.choices or types or has_a_value)


def short_form_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding if the row's short form for this flag is another flag's, in a source that defines both."""
    if not (now.subject.name.text.startswith("--") and row.is_about_one_thing):
        return
    letters = {"".join(found) for found in TWO_FORMS.findall(row.cmd)} | set(row.facts(now.subject).aliases)
    for own in now.described:
        for letter in sorted(letters - {name.text for name in own.names}):
            name = Name(Type.FLAG, letter)
            bearers = definitions_in(sources.by_origin[own.origin], name) if name.is_short_flag else []
            other = next((each for each in bearers if each.scope == own.scope and not each.is_weak), None)
            if other and (meant := max((name.text for name in other.names), key=len)) != letter:
                message = f"The row gives {letter} for {now.title}, but that is {meant} in {places([own.source])}."
                yield Finding(Kind.MISMATCH, now.title, ("short", letter), message, [own.cite(), other.cite()])


def quantity_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding for each sort of quantity that the row and its entries give differently.

    Defaults have a rule of their own.
    """
    is_a_short_form = now.subject.name.is_short_flag and len(row.subjects) > 1
    if is_a_short_form or not (row.is_about_one_thing and now.described):
        return
    defaults = [default.written for default, _ in row.facts(now.subject).defaults]
    said = " ".join([*re.findall("<[^<>]*>", row.cmd), AN_EXAMPLE.sub("", CODE_SPAN.sub("", row.prose))])
    for sort, read in SORTS.items():
        own = [value for value in read(said) if not any(agree(value, default) for default in defaults)]
        if not own or any(agree(value, passed) for value in own for passed in row.cmd.replace("=", " ").split()):
            continue
        ever = [statement for found in now.definitions for statement in found.statements]
        known = [value for s in (*ever, *now.mentions) for value in read(s.text)]
        known += [statement.default.written for statement in ever if statement.default]
        described = (s for found in now.described for s in found.statements if not s.is_code)
        given = {s: values for s in described if (values := read(AN_EXAMPLE.sub("", s.text)))}
        on_topic = (s for source in sources for s in source.statements if len(s.stems & row.stems) >= ON_TOPIC)
        elsewhere = (value for statement in on_topic for value in read(statement.text))
        if given and not any(agree(value, other) for other in chain(known, elsewhere) for value in own):
            theirs = list(dict.fromkeys(value for values in given.values() for value in values))
            where = places(statement.source for statement in given)
            message = f"The row gives {listed(own)} for {now.title}, but it is {listed(theirs)} in {where}."
            yield Finding(Kind.MISMATCH, now.title, (sort, *own, "→", *theirs), message, _quotes(given))


def _quotes(statements: Iterable[Statement]) -> list[Evidence]:
    return [statement.cite_with_head() for statement in statements][:QUOTED]
