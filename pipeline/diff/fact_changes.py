"""The keyed facts of whole sources, then against now: the typed changes, and the subjects that are new."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pipeline.diff.entry_pairs import Entry
from pipeline.read.commands import scope_of
from pipeline.read.definitions import Definition, definitions_in, entries_by_name, names_spoken_of
from pipeline.read.facts.arguments import arguments_of, type_in
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree, value_of
from pipeline.read.names import Name, Type
from pipeline.read.sources import Source

FEW_SOURCES = 10  # with more, it is quicker to list the names of each than to search each for every name
Keyed = dict[str, dict[str, str]]  # for each fact, its values, each with the condition on which it holds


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


@dataclass
class FactNews:
    """Where facts differ. It is plain data, so a later run need compare only those."""

    changed: list[Name]
    arrivals: list[tuple[Name, str, str]]  # the definitions that have no predecessor, each with its source and scope


def compare_facts(
    then: list[Source], now: list[Source], successors: Iterable[tuple[Entry, Entry]], names: list[Name]
) -> tuple[list[FactChange], FactNews]:
    """The changes to the facts of `names` between then and now, and which of those names changed or are new."""
    old = {_key(name, found.source, found.scope): found for name, found in _definitions(then, names)}
    came_from = {
        (name, successor.passage): (entry.source.name, scope_of(entry.source, entry.passage))
        for entry, successor in successors
        for name in set(entry.names) & set(successor.names)
    }
    arrived = {_key(name, found.source, found.scope): Defined(name, found) for name, found in _definitions(now, names)}
    new = {}
    for key, (name, found) in arrived.items():
        source, scope = came_from.get((name, found.head.passage), ("", ""))
        earlier = _key(name, source, scope if name.type is Type.FLAG else "")
        stayed = earlier in arrived and not arrived[earlier].definition.is_weak
        new[earlier if earlier in old and key not in old and not stayed else key] = Defined(name, found)
    differences = _differences(
        {key: _keyed(found) for key, found in old.items()}, {key: _keyed(found) for key, (_, found) in new.items()}
    )
    changes = (
        FactChange(fact, tuple(sorted(lost)), tuple(sorted(gained)), old[key], new[key].definition)
        for (key, fact), (lost, gained) in differences.items()
    )
    real = [refined for change in changes if (refined := REFINE[change.fact](change))]
    changed = {new[key].name for key, _ in differences}
    arrivals = [(name, found.source, found.scope) for key, (name, found) in new.items() if key not in old]
    return real, FactNews([name for name in names if name in changed], arrivals)


def _definitions(sources: list[Source], names: list[Name]) -> Iterable[Defined]:
    """The sources' definitions of these names, leaving out those found only under another spelling."""
    for source in sources:
        for name in filter(names_spoken_of(source).__contains__, names) if len(sources) > FEW_SOURCES else names:
            found = definitions_in(source, name)
            if name in entries_by_name(source) or any(definition.remarks for definition in found):
                yield from (Defined(name, definition) for definition in found)


def _key(name: Name, source: str, scope: str) -> str:
    """A definition's key for deepdiff. It is a string, as deepdiff gives back the keys of a path whole only then."""
    return f"{source}\0{scope}\0{name}"


def _keyed(definition: Definition) -> Keyed:
    facts = definition.facts
    return {
        Fact.DEFAULT: {value_of(default.written): " ".join(default.condition) for default, _ in facts.defaults},
        Fact.CHOICES: dict.fromkeys(facts.choices[0].lowered if facts.choices else (), ""),
        Fact.ALIASES: dict.fromkeys(facts.aliases, ""),
    }


def _takes_a_value(definition: Definition) -> bool:
    has_a_type = any(type_in(statement.text) for statement in definition.statements)
    return has_a_type or any(arguments_of(passage) for passage in definition.entries if not passage.weak)


def _differences(then: dict[str, Keyed], now: dict[str, Keyed]) -> dict[tuple[str, Fact], tuple[list[str], list[str]]]:
    """What each fact of each definition lost and gained. A value whose condition changed is both."""
    from deepdiff import DeepDiff  # slow to import, and most nights nothing changes

    differing = [key for key in then if key in now and then[key] != now[key]]
    old, new = ({key: side[key] for key in differing} for side in (then, now))
    diff = DeepDiff(old, new, view="tree", threshold_to_diff_deeper=0, ignore_private_variables=False)
    changed: dict[tuple[str, Fact], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, event in enumerate(("dictionary_item_removed", "dictionary_item_added")):
        for level in (*diff.get(event, ()), *diff.get("values_changed", ())):
            key, fact, value = level.path(output_format="list")
            changed[key, Fact(fact)][side].append(value)
    return dict(sorted(changed.items()))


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
