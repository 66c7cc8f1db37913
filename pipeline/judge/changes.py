"""Then against now: which passages to compare, and which facts differ between them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pipeline.judge.catalog import Excerpt
from pipeline.judge.evidence import Trace
from pipeline.read.choices import Choices, Firmness
from pipeline.read.defaults import Default
from pipeline.read.statements import Statement, padded
from pipeline.read.values import agree, value_of
from pipeline.read.words import squash, words

Fact = Literal["default", "choices", "aliases"]
Said = tuple[Excerpt, Statement]


@dataclass
class Account:
    """What one source says of a subject. Definitions outrank remarks in prose."""

    excerpts: list[Excerpt]

    @property
    def source(self) -> str:
        return self.excerpts[0].source

    @cached_property
    def statements(self) -> list[Said]:
        return [
            (excerpt, statement) for excerpt in self.excerpts if excerpt.defines for statement in excerpt.statements
        ]

    @cached_property
    def defaults(self) -> list[tuple[Default, Said]]:
        found = [(default, (e, statement)) for e in self.excerpts for default, statement in e.facts.defaults]
        return [item for item in found if item[1][0].defines] or found

    @cached_property
    def choices(self) -> tuple[Choices, Said] | None:
        found = [(e.facts.choices[0], (e, e.facts.choices[1])) for e in self.excerpts if e.facts.choices]
        return max(found, key=lambda item: item[0].firmness, default=None)

    @cached_property
    def aliases(self) -> dict[str, Said]:
        return {alias: (e, statement) for e in self.excerpts for alias, statement in e.facts.aliases.items()}

    @cached_property
    def words(self) -> str:
        return "".join(padded(words(excerpt.passage.text)) for excerpt in self.excerpts if excerpt.defines)

    def has(self, value: str) -> bool:
        return padded(words(value)) in self.words

    @property
    def keyed(self) -> dict[Fact, dict[str, object]]:
        return {
            "default": {value_of(default.written): " ".join(default.condition) for default, _ in self.defaults},
            "choices": dict.fromkeys(map(str.lower, self.choices[0].values if self.choices else ()), True),
            "aliases": dict.fromkeys(self.aliases, True),
        }

    @cached_property
    def outline(self) -> list[object]:
        """Equal for two accounts that differ only in markup and line breaks."""
        return [(e.defines, e.passage.names, e.passage.trail[-1:], squash(e.passage.text)) for e in self.excerpts]


@dataclass
class Change:
    fact: Fact
    gained: list[str]
    lost: list[str]


@dataclass
class Pair:
    then: Account
    now: Account
    is_successor: bool = True  # false when a definition has gone, and `now` is what other sources always said

    @cached_property
    def changes(self) -> dict[Fact, Change]:
        then, now = self.then.keyed, self.now.keyed
        if then == now or not self.is_successor:
            return {}
        from deepdiff import DeepDiff  # slow to import, and most nights no fact changes

        diff = DeepDiff(then, now, view="tree", threshold_to_diff_deeper=0, ignore_private_variables=False)
        changes: dict[Fact, Change] = {}
        for event, levels in diff.items():
            for level in levels:
                fact, key = level.path(output_format="list")
                change = changes.setdefault(fact, Change(fact, [], []))
                change.gained += [key] if event != "dictionary_item_removed" else []
                change.lost += [key] if event != "dictionary_item_added" else []
        return {fact: change for fact, change in changes.items() if self._is_real(change)}

    def _is_real(self, change: Change) -> bool:
        """A fact that is only written another way, or stated on one side alone, is left to the net."""
        then, now = self.then, self.now
        change.gained.sort()
        change.lost.sort()
        if change.fact == "default":
            same_condition = {d.condition for d, _ in then.defaults} == {d.condition for d, _ in now.defaults}
            respelled = all(any(agree(new.written, old.written) for old, _ in then.defaults) for new, _ in now.defaults)
            return bool(change.gained and change.lost) and not (respelled and same_condition)
        if change.fact == "choices":
            if not (then.choices and now.choices):  # a placeholder may have become a list
                spelled_out = now.choices and now.choices[1][1].text == now.choices[1][0].passage.signature
                return bool(spelled_out) and not any(map(then.has, change.gained))
            firmness = {then.choices[0].firmness, now.choices[0].firmness}
            if len(firmness) == 1 and Firmness.LOOSE not in firmness:
                return True
            if len(change.lost) == len(then.choices[0].values):
                return False  # two unrelated lists
        change.gained = [value for value in change.gained if not then.has(value)]
        change.lost = [value for value in change.lost if not now.has(value)]
        return bool(change.gained or change.lost)


def accounts(excerpts: list[Excerpt]) -> dict[tuple[str, str], Account]:
    """By source and scope. A remark joins the definitions in its source."""
    grouped: dict[tuple[str, str], list[Excerpt]] = defaultdict(list)
    for excerpt in excerpts:
        home = [key for key in grouped if key[0] == excerpt.source and not excerpt.defines]
        grouped[home[0] if len(home) == 1 else (excerpt.source, excerpt.scope)].append(excerpt)
    return {key: Account(group) for key, group in grouped.items()}


def pairs_of(trace: Trace) -> list[Pair]:
    """Each source's old account with its successor, where the two differ."""
    if trace.shelf.is_unchanged:
        return []
    then, now, left = (accounts([*seen.live, *seen.remarks]) for seen in (trace.then, trace.now, trace.left))
    defining = {key: account for key, account in now.items() if account.statements or account.excerpts[0].defines}
    arrivals = [account for key, account in defining.items() if key not in then or key[0] in trace.shelf.added]
    pairs = []
    for key, old in then.items():
        if key in defining or (key in now and not old.excerpts[0].defines):
            successors = [now[key]]
        elif not old.excerpts[0].defines:
            continue
        elif key[0] in trace.shelf.left and not arrivals:
            successors = [left[key]] if key in left and defining else list(defining.values())
        else:
            successors = arrivals or list(defining.values())
        new = Account([excerpt for account in successors for excerpt in account.excerpts])
        if new.excerpts and old.outline != new.outline:
            pairs.append(Pair(old, new, is_successor=key in now or key in left or bool(arrivals)))
    return pairs
