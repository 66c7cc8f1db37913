"""Then against now: which accounts to compare, and which facts differ between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pipeline.judge.accounts import Account, Fact, accounts
from pipeline.judge.evidence import Trace
from pipeline.read.facts.choices import Firmness
from pipeline.read.facts.values import agree


class Change(NamedTuple):
    gained: tuple[str, ...]
    lost: tuple[str, ...]

    @property
    def basis(self) -> tuple[str, ...]:
        return (*self.lost, "→", *self.gained)


@dataclass
class Pair:
    then: Account
    now: Account
    is_successor: bool = True  # false when a definition has gone, and `now` is what other sources always said

    @cached_property
    def changes(self) -> dict[Fact, Change]:
        """A fact that is only written another way, or stated on one side alone, is left to the net."""
        then, now = self.then.keyed, self.now.keyed
        if then == now or not self.is_successor:
            return {}
        refine = {"default": self._of_default, "choices": self._of_choices, "aliases": self._beyond_markup}
        return {fact: real for fact, change in _differences(then, now).items() if (real := refine[fact](change))}

    def dropped(self, value: str) -> bool:
        return self.then.has(value) and not self.now.has(value)

    def _of_default(self, change: Change) -> Change | None:
        then, now = ([default for default, _ in account.defaults] for account in (self.then, self.now))
        same_condition = {default.condition for default in then} == {default.condition for default in now}
        respelled = all(any(agree(new.written, old.written) for old in then) for new in now)
        return change if change.gained and change.lost and not (respelled and same_condition) else None

    def _of_choices(self, change: Change) -> Change | None:
        then, now = self.then.choices, self.now.choices
        if not now:
            return None
        if not then:  # a placeholder may have become a list
            in_signature = now.said.statement.text == now.said.excerpt.passage.signature
            return change if in_signature and not any(map(self.then.has, change.gained)) else None
        if then.fact.firmness == now.fact.firmness > Firmness.LOOSE:
            return change
        are_unrelated = then.fact.lowered.isdisjoint(now.fact.lowered)
        return None if are_unrelated else self._beyond_markup(change)

    def _beyond_markup(self, change: Change) -> Change | None:
        """A value that was there all along, only not in a form that we read as a fact, is no change."""
        gained = tuple(value for value in change.gained if not self.then.has(value))
        lost = tuple(value for value in change.lost if not self.now.has(value))
        return Change(gained, lost) if gained or lost else None


def _differences(then: dict[Fact, dict[str, object]], now: dict[Fact, dict[str, object]]) -> dict[Fact, Change]:
    from deepdiff import DeepDiff  # slow to import, and most nights no fact changes

    diff = DeepDiff(then, now, view="tree", threshold_to_diff_deeper=0, ignore_private_variables=False)

    def keys(fact: Fact, event: str) -> tuple[str, ...]:
        """A value whose condition changed counts as both lost and gained."""
        paths = (level.path(output_format="list") for name in (event, "values_changed") for level in diff.get(name, ()))
        return tuple(sorted(key for of, key in paths if of == fact))

    changes = {
        fact: Change(keys(fact, "dictionary_item_added"), keys(fact, "dictionary_item_removed")) for fact in then
    }
    return {fact: change for fact, change in changes.items() if change.gained or change.lost}


def pairs_of(trace: Trace) -> list[Pair]:
    """Each source's old account with what has become of it, where the two differ."""
    shelf = trace.shelf
    if shelf.is_unchanged:
        return []
    then, now, left = (accounts([*seen.live, *seen.remarks]) for seen in (trace.then, trace.now, trace.left))
    defining = {home: account for home, account in now.items() if account.definitions}
    arrivals = [account for home, account in defining.items() if home not in then or home.source in shelf.added]
    pairs = []
    for home, old in then.items():
        if home in defining or (home in now and not old.definitions):
            pairs.append(Pair(old, now[home]))
        elif old.definitions and arrivals:  # it has moved to another source
            pairs.append(Pair(old, _pooled(arrivals)))
        elif old.definitions and defining and home in left:  # its source is gone: what was open stays open
            pairs.append(Pair(old, left[home]))
        elif old.definitions and defining:
            pairs.append(Pair(old, _pooled(list(defining.values())), is_successor=False))
    return [pair for pair in pairs if pair.then.outline != pair.now.outline]


def _pooled(several: list[Account]) -> Account:
    return Account([excerpt for account in several for excerpt in account.excerpts])
