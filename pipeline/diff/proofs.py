"""Giving each change its proof of sameness, if it has one. A change without one is seen, however small."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property

from pipeline.diff.changes import Change, Cosmetic
from pipeline.diff.cosmetic import Wording, bare_fact, is_said_in, why_cosmetic
from pipeline.diff.entries import Entry
from pipeline.diff.pairing import Pairing, form_of, has_substance
from pipeline.read.defined import definitions_in
from pipeline.read.statements import Statement

COLUMN, FEWEST_FOR_A_COLUMN = 0.5, 3  # the share of a source's entries, and their number, that counts as all


class Prover:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self.home, self.successors = pairing, pairing.home, pairing.successors

    def proved(self, changes: list[Change]) -> list[Change]:
        sides: dict[Hashable, tuple[set[Statement], set[Statement]]] = defaultdict(lambda: (set(), set()))
        for change in changes:
            home = sides[self.home(change.statements[0])]
            home[0].update(change.then)
            home[1].update(change.now)
        wordings = {}
        for place, (old, new) in sides.items():
            if isinstance(place, Entry) and place in self.successors:
                old.add(place.statements[0])
                new.add(self.successors[place].statements[0])
            wordings[place] = [Wording(sorted(side, key=self._pairing.order.__getitem__)) for side in (old, new)]
        for change in changes:
            change.cosmetic = why_cosmetic(change, *wordings[self.home(change.statements[0])])
            if not change.cosmetic and self._is_repeated(change):
                change.cosmetic = Cosmetic.REPEATED
        self._find_columns([change for change in changes if not change.cosmetic])
        return changes

    def _find_columns(self, changes: list[Change]) -> None:
        alike: dict[Hashable, list[Change]] = defaultdict(list)
        for change in changes:
            if self.home(change.statements[0]) in self.successors and (fact := bare_fact(change)):
                alike[change.source, fact].append(change)
        entries = Counter(entry.source.name for entry in self.successors.values() if not entry.passage.weak)
        for group in alike.values():
            if len(group) >= max(FEWEST_FOR_A_COLUMN, COLUMN * entries[group[0].source]):
                for change in group:
                    change.cosmetic = Cosmetic.COLUMN

    def _is_repeated(self, change: Change) -> bool:
        """Whether a loss or a gain only repeats text that stands elsewhere.

        That is a copy of an entry or a chapter that has gone, or what another entry of the same name always said.
        """
        if change.then and change.now:
            return False
        [statement], entry = change.statements, self._pairing.entry.get(change.statements[0])
        if entry is None:
            is_gone = all(
                (statement.source, title) not in self._pairing.headings for title in statement.passage.trail[-1:]
            )
            return bool(change.then) and is_gone and has_substance(statement) and form_of(statement) in self._said_now
        if change.then and entry in self.successors:
            return False
        namesakes = [
            definition
            for source in (self._pairing.now if change.then else self._pairing.then)
            for definition in definitions_in(source, entry.name)
            if definition.scope.partition(" ")[2] in ("", entry.command) and definition.entries
        ]
        if statement.is_head:
            return any(set(entry.passage.names) <= set(definition.names) for definition in namesakes)
        return any(is_said_in(statement, definition.statements) for definition in namesakes)

    @cached_property
    def _said_now(self) -> set[str]:
        return {form_of(statement) for source in self._pairing.now for statement in source.statements}
