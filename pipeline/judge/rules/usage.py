"""The row writes a flag in a way that its definitions rule out."""

import re
from collections.abc import Iterator

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge.drafts import QUOTED, Draft, few, places
from pipeline.model.finding import Kind
from pipeline.read.definitions import Definition
from pipeline.read.facts.arguments import arguments_of, type_in
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import SWITCHES
from pipeline.read.names import Name, Type

TWO_FORMS = re.compile(
    r"(?<![\w-])(-\w)(?: [<A-Z]\S*?)?(?:, ?| ?/ ?)--\w|--[\w-]+(?:, ?| ?/ ?)(-\w)(?![\w-])"
)  # -o, --out


def _in_help(lookup: Lookup) -> list[Definition]:
    """Help shows what a flag takes; a page may leave that out. A change to its head is a finding already."""
    found = [definition for definition in lookup.now.described if definition.origin.is_help]
    heads = {definition.head.squashed for definition in lookup.then.described if definition.origin.is_help}
    is_unchanged = not heads or all(definition.head.squashed in heads for definition in found)
    return found if lookup.subject.name.type is Type.FLAG and is_unchanged else []


def value_missing(claim: Claim, lookup: Lookup, _: Diff) -> Iterator[Draft]:
    """In a whole command line. A row that only names a flag need not show its value."""
    is_a_command_line = lookup.subject.scope and "| -" not in claim.cmd  # and no list of flags
    found = _in_help(lookup) if lookup.subject.is_bare and is_a_command_line else []
    if found and all(_needs_a_value(definition) for definition in found):
        message = f"The row passes no value to {lookup.title}, but it needs one in {places(d.source for d in found)}."
        yield Draft(Kind.MISMATCH, lookup.title, ("no value",), message, [d.cite() for d in found[:QUOTED]])


def _needs_a_value(definition: Definition) -> bool:
    arguments = arguments_of(definition.head.passage)
    return any(argument.required and not argument.is_bare for argument in arguments) and "[" not in definition.head.text


def switch_given_choices(_: Claim, lookup: Lookup, __: Diff) -> Iterator[Draft]:
    given = lookup.subject.choices
    if not given or given.firmness is Firmness.LOOSE or given.lowered <= SWITCHES.keys() or not _in_help(lookup):
        return
    found = lookup.now.described
    if all(_is_a_switch(d) for d in found) and not any(d.has(value) for d in found for value in given.values):
        where = places(definition.source for definition in found)
        message = f"The row gives {few(given.values, 6)} for {lookup.title}, but it takes no value in {where}."
        yield Draft(Kind.MISMATCH, lookup.title, ("switch",), message, [d.cite() for d in found[:QUOTED]])


def _is_a_switch(definition: Definition) -> bool:
    types = {type_in(statement.text) for statement in definition.statements} - {None, "bool"}
    has_a_value = any(value.lower() not in SWITCHES for value, _ in definition.plain_defaults)
    return not (arguments_of(definition.head.passage) or definition.facts.choices or types or has_a_value)


def short_form_differs(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    """The letter that the row gives for this flag is another flag's, in a source that defines both."""
    if not (lookup.subject.name.text.startswith("--") and claim.is_about_one_thing):
        return
    letters = {"".join(found) for found in TWO_FORMS.findall(claim.cmd)} | set(claim.facts(lookup.subject).aliases)
    for own in lookup.now.described:
        had = {name.text for old in lookup.then.described if old.source == own.source for name in old.names}
        for letter in sorted(letters - had - {name.text for name in own.names}):
            other = diff.owner_of(letter, own) if Name(Type.FLAG, letter).is_short_flag else None
            if other and (meant := max((name.text for name in other.names), key=len)) != letter:
                message = f"The row gives {letter} for {lookup.title}, but that is {meant} in {places([own.source])}."
                yield Draft(Kind.MISMATCH, lookup.title, ("short", letter), message, [own.cite(), other.cite()])
