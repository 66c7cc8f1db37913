"""The facts of a definition, then against now: the typed changes."""

from enum import StrEnum
from typing import NamedTuple

from pipeline.read.definitions import Definition
from pipeline.read.facts.arguments import arguments_of, type_in
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree, value_of
from pipeline.read.names import Name


class Fact(StrEnum):
    DEFAULT = "default"
    CHOICES = "choices"
    ALIASES = "aliases"


class FactChange(NamedTuple):
    fact: Fact
    lost: tuple[str, ...]
    gained: tuple[str, ...]
    then: Definition
    now: Definition

    @property
    def basis(self) -> tuple[str, ...]:
        return (*self.lost, "→", *self.gained)


class Defined(NamedTuple):
    name: Name  # in full
    definition: Definition


def compare_facts(then: Definition, now: Definition) -> list[FactChange]:
    """What each fact lost and gained. A value whose condition changed is both."""
    if (old := _keyed(then)) == (new := _keyed(now)):
        return []
    from deepdiff import DeepDiff  # slow to import, and most nights no fact changes

    diff = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0, ignore_private_variables=False)
    lost, gained = (
        sorted(level.path(output_format="list") for level in (*diff.get(event, ()), *diff.get("values_changed", ())))
        for event in ("dictionary_item_removed", "dictionary_item_added")
    )
    sides = {fact: [tuple(value for of, value in side if of == fact) for side in (lost, gained)] for fact in Fact}
    changes = (FactChange(fact, went, came, then, now) for fact, (went, came) in sides.items() if went or came)
    return [refined for change in changes if (refined := REFINE[change.fact](change))]


def _keyed(definition: Definition) -> dict[Fact, dict[str, str]]:
    """For each fact, its values, each with the condition on which it holds."""
    facts = definition.facts
    return {
        Fact.DEFAULT: {value_of(default.written): " ".join(default.condition) for default, _ in facts.defaults},
        Fact.CHOICES: dict.fromkeys(facts.choices[0].lowered if facts.choices else (), ""),
        Fact.ALIASES: dict.fromkeys(facts.aliases, ""),
    }


def _takes_a_value(definition: Definition) -> bool:
    has_a_type = any(type_in(statement.text) for statement in definition.statements)
    return has_a_type or any(arguments_of(passage) for passage in definition.entries if not passage.weak)


def _of_default(change: FactChange) -> FactChange | None:
    """The change, if one default has really replaced another, or None.

    A default that is stated on one side alone is only a statement gained or lost.
    """
    then, now = ([default for default, _ in side.facts.defaults] for side in (change.then, change.now))
    same_condition = {default.condition for default in then} == {default.condition for default in now}
    respelled = all(any(agree(new.written, old.written) for old in then) for new in now)
    return change if change.gained and change.lost and not (respelled and same_condition) else None


def _of_choices(change: FactChange) -> FactChange | None:
    then, now = change.then.facts.choices, change.now.facts.choices
    if not now:
        return None
    if not then:  # a placeholder or a switch may have become a list
        was_a_switch = not _takes_a_value(change.then) and _takes_a_value(change.now)
        return change if (now[1].is_head or was_a_switch) and not any(map(change.then.has, change.gained)) else None
    if then[0].firmness == now[0].firmness > Firmness.LOOSE:
        return change
    return None if then[0].lowered.isdisjoint(now[0].lowered) else _beyond_markup(change)


def _beyond_markup(change: FactChange) -> FactChange | None:
    """The change less the values that both sides have somewhere in their text, or None if that leaves none.

    A value that was there all along, only not in a form that we read as a fact, is no change.
    """
    gained = tuple(value for value in change.gained if not change.then.has(value))
    lost = tuple(value for value in change.lost if not change.now.has(value))
    return change._replace(lost=lost, gained=gained) if gained or lost else None


REFINE = {Fact.DEFAULT: _of_default, Fact.CHOICES: _of_choices, Fact.ALIASES: _beyond_markup}
