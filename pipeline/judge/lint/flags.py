"""The row writes a flag in a way that its definitions rule out."""

import re
from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.messages import few, places
from pipeline.model.finding import Kind
from pipeline.read.definitions import Definition, definitions_in
from pipeline.read.facts.arguments import arguments_of, type_in
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import SWITCHES
from pipeline.read.names import Name, Type
from pipeline.read.sources import Sources

TWO_FORMS = re.compile(
    r"(?<![\w-])(-\w)(?: [<A-Z]\S*?)?(?:, ?| ?/ ?)--\w|--[\w-]+(?:, ?| ?/ ?)(-\w)(?![\w-])"
)  # -o, --out


def _in_help(now: Backing) -> list[Definition]:
    """A flag's entries in help texts. Help shows what a flag takes, while a page may leave that out."""
    return [found for found in now.described if found.origin.is_help and now.subject.name.type is Type.FLAG]


def switch_given_choices(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    given = now.subject.choices
    if not given or given.firmness is Firmness.LOOSE or given.lowered <= SWITCHES.keys() or not _in_help(now):
        return
    found = now.described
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
            other = next(_owners(Name(Type.FLAG, letter), own, sources), None)
            if other and (meant := max((name.text for name in other.names), key=len)) != letter:
                message = f"The row gives {letter} for {now.title}, but that is {meant} in {places([own.source])}."
                yield Finding(Kind.MISMATCH, now.title, ("short", letter), message, [own.cite(), other.cite()])


def _owners(letter: Name, beside: Definition, sources: Sources) -> Iterator[Definition]:
    """The entries that bear a short flag, in the same source and under the same command as another."""
    found = definitions_in(sources.by_origin[beside.origin], letter) if letter.is_short_flag else []
    return (each for each in found if each.scope == beside.scope and not each.is_weak)
