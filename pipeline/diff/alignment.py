"""The alignment of then with now: what was edited, lost, gained or moved, and what has succeeded each statement."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from pipeline.diff.changes import Change, Cosmetic, Event
from pipeline.diff.entry_pairs import Entry, entry_at, twins_in
from pipeline.diff.minor_changes import Wording, is_minor, new_columns
from pipeline.diff.moves import Moves
from pipeline.diff.proofs import say_the_same, why_cosmetic
from pipeline.diff.statement_pairs import Pairing, is_edited, within
from pipeline.read.lazy import lazy
from pipeline.read.sources import Source
from pipeline.read.statements import Statement

Address = tuple[int, int, int]  # the numbers of a source, of a passage in that, and of a statement in that
Marks = list[tuple[Cosmetic | None, bool]]  # of some changes: each one's proof, and whether it is minor


@dataclass
class StoredAlignment:
    """An alignment as plain data, so that it is made once and later runs take it from the cache."""

    changes: list[tuple[Event, list[Address], list[Address], Cosmetic | None, bool, bool]]  # the fields of each
    pairs: list[tuple[Address, Address]]  # old statements with their successors, less those that their entries give
    entries: list[tuple[Address, Address]]  # the same for the first statements of entries


class Alignment:
    """The changes between two lists of sources. A source that is in both has not changed, and costs nothing."""

    def __init__(self, then: list[Source], now: list[Source]) -> None:
        self.then, self.now, same = then, now, set(then) & set(now)
        self.old, self.new = ([source for source in side if source not in same] for side in (then, now))
        self.indexes: dict[object, Any] = {}
        self._sources = [*self.old, *self.new, *filter(same.__contains__, now)]  # no address depends on the last
        self._numbers = {source.origin: number for number, source in enumerate(self._sources)}
        before = {source.name: source for source in self.old}
        self._others = {a: b for new in self.new if (old := before.get(new.name)) for a, b in ((old, new), (new, old))}
        first = next(iter(self.old or self.new), None)
        self._stored = first.keep(StoredAlignment, self._align, self.old, self.new) if first else self._align()

    @lazy
    def changes(self) -> list[Change]:
        """In the order of the sources. They are read back from the stored ones only if those were not made just now."""
        return [
            Change(event, (*map(self._at, old),), (*map(self._at, new),), cosmetic, minor, whole_entry)
            for event, old, new, cosmetic, minor, whole_entry in self._stored.changes
        ]

    def source_of(self, statement: Statement) -> Source:
        return self._sources[self._numbers[statement.origin]]

    def successor(self, statement: Statement) -> Statement | None:
        """The statement that stands in an old one's place now, if any. In an unchanged source, that is itself."""
        if self._numbers.get(statement.origin, len(self.old)) >= len(self.old):
            return statement
        if found := self._pairs.get(self._address(statement)):
            return self._at(found)
        source = self.source_of(statement)
        if twin := twins_in(source, self._others.get(source)).get(statement.passage):
            return self._others[source].statements_of(twin)[statement.number]
        entry, heir = self.entries_paired(statement) or (None, None)
        return within(source, entry, heir).pairs.get(statement) if entry and heir else None

    def entries_paired(self, statement: Statement) -> tuple[Entry, Entry] | None:
        """The entry that a statement lies in, with its successor or its predecessor, if it has one."""
        if not (found := self._partners.get(self._address(statement)[:2])):
            return None
        own, other = (entry_at(self.source_of(each), each.passage) for each in (statement, self._at(found)))
        return own, other

    @lazy
    def _pairs(self) -> dict[Address, Address]:
        return dict(self._stored.pairs)

    @lazy
    def _partners(self) -> dict[tuple[int, int], Address]:
        return {one[:2]: other for old, new in self._stored.entries for one, other in ((old, new), (new, old))}

    def _address(self, statement: Statement) -> Address:
        return self._numbers[statement.origin], statement.passage.number, statement.number

    def _at(self, address: Address) -> Statement:
        source = self._sources[address[0]]
        return source.statements_of(source.page.passages[address[1]])[address[2]]

    def _align(self) -> StoredAlignment:
        pairing, at = Pairing(self.old, self.new, self._others), self._address
        edits = self._edits(pairing)
        moves = Moves(pairing).changes({old for edit in edits if edit.is_major for old in edit.then})
        # A move that is read shows both texts, so it takes the place of a slight edit.
        moved = {old for move in moves if move.event is Event.MOVED and not move.cosmetic for old in move.then}
        changes = [*(edit for edit in edits if moved.isdisjoint(edit.then)), *moves]
        changes = self.changes = sorted(changes, key=lambda change: at(change.statements[-1]))
        return StoredAlignment(
            [
                (c.event, [*map(at, c.then)], [*map(at, c.now)], c.cosmetic, c.is_minor, c.is_whole_entry)
                for c in changes
            ],
            [(at(old), at(new)) for old, new in pairing.pairs.items()],
            [(at(old.statements[0]), at(new.statements[0])) for old, new in pairing.successors.items()],
        )

    def _edits(self, pairing: Pairing) -> list[Change]:
        """The edits, losses and gains, each with its proof of sameness if it has one."""
        changes = [Change(Event.EDITED, (old,), (new,)) for old, new in pairing.pairs.items() if is_edited(old, new)]
        changes += [Change(Event.LOST, (old,), is_whole_entry=pairing.is_unpaired(old)) for old in pairing.lost]
        changes += [Change(Event.GAINED, (), (new,), is_whole_entry=pairing.is_unpaired(new)) for new in pairing.gained]
        by_home: dict[Hashable, list[Change]] = defaultdict(list)
        for change in changes:
            by_home[pairing.home(change.statements[0])].append(change)
        for home, own in by_home.items():
            heads: list[list[Statement]] = [[], []]
            if isinstance(home, Entry):
                heads = [home.statements[:1], pairing.successors[home].statements[:1]]
            # Other lists of sources have the same changes in that place, unless text has gone to or from them.
            known, key = self.source_of(own[0].statements[0]).indexes, (*heads[1], *((c.then, c.now) for c in own))
            if key not in known:
                known[key] = self._weigh(own, *heads)
            for change, marks in zip(own, known[key], strict=True):
                change.cosmetic, change.is_minor = marks
        in_entries = (change for home, own in by_home.items() if isinstance(home, Entry) for change in own)
        for change in new_columns(each for each in in_entries if each.is_major):
            change.is_minor = True
        return changes

    def _weigh(self, changes: list[Change], old_head: list[Statement], new_head: list[Statement]) -> Marks:
        """Which of one entry's or chapter's changes are cosmetic, and which are minor."""
        then = sorted({*old_head, *(s for change in changes for s in change.then)}, key=self._address)
        now = sorted({*new_head, *(s for change in changes for s in change.now)}, key=self._address)
        proofs = list(map(why_cosmetic, changes))
        if all(proofs) or say_the_same(self._passages_of(then), self._passages_of(now)):
            return [(proof or Cosmetic.LAYOUT, False) for proof in proofs]
        old, new = Wording(then), Wording(now)
        return [(proof, not proof and is_minor(c, old, new)) for c, proof in zip(changes, proofs, strict=True)]

    def _passages_of(self, statements: Iterable[Statement]) -> list[Statement]:
        """All the statements of the passages that these lie in."""
        places = dict.fromkeys((self.source_of(statement), statement.passage) for statement in statements)
        return [each for source, passage in places for each in source.statements_of(passage)]
