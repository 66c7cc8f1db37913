"""The alignment of then with now: what was edited, lost, gained or moved, and what has succeeded each statement."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from pipeline.diff.changes import Change, Cosmetic, Event
from pipeline.diff.entry_pairs import Entry
from pipeline.diff.minor_changes import Wording, is_minor, new_columns
from pipeline.diff.moves import Moves
from pipeline.diff.proofs import say_the_same, why_cosmetic
from pipeline.diff.statement_pairs import Pairing
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, indexed, passage_numbers
from pipeline.read.statements import Statement

T = TypeVar("T")
Address = tuple[int, int, int]  # the numbers of a source, of a passage in that, and of a statement in that


@dataclass
class StoredAlignment:
    """An alignment as plain data, so that it is made once and later runs take it from the cache."""

    changes: list[tuple[Event, list[Address], list[Address], Cosmetic | None, bool, bool]]  # the fields of each
    pairs: list[tuple[Address, Address]]  # old statements with their successors
    entries: list[tuple[Address, Address]]  # the same for the first statements of entries


class Alignment:
    """The changes between two lists of sources. A source that is in both has not changed, and costs nothing."""

    def __init__(self, then: list[Source], now: list[Source]) -> None:
        self.then, self.now = then, now
        self.old, self.new = [d for d in then if d not in now], [d for d in now if d not in then]
        self._sources = [
            *self.old,
            *self.new,
            *(d for d in now if d in then),
        ]  # so addresses do not depend on the last
        self._numbers = {source.origin: number for number, source in enumerate(self._sources)}
        self._stored = self._keep(StoredAlignment, self._align)
        self.changes = [
            Change(event, (*map(self._at, old),), (*map(self._at, new),), cosmetic, minor, whole_entry)
            for event, old, new, cosmetic, minor, whole_entry in self._stored.changes
        ]

    def source_of(self, statement: Statement) -> Source:
        return self._sources[self._numbers[statement.origin]]

    def successor(self, statement: Statement) -> Statement | None:
        """The statement that stands in an old one's place now, if any. In an unchanged source, that is itself."""
        if not any(statement.origin is source.origin for source in self.old):
            return statement
        return self._at(found) if (found := self._pairs.get(self._address(statement))) else None

    @cached_property
    def _pairs(self) -> dict[Address, Address]:
        return dict(self._stored.pairs)

    @cached_property
    def _entries(self) -> dict[tuple[Source, Passage], tuple[Entry, Entry]]:
        """Old entries with their successors, by their source and passage."""
        places = ((self._place(old), self._place(new)) for old, new in self._stored.entries)
        return {old: (Entry(*old), Entry(*new)) for old, new in places}

    def _keep(self, kind: type[T], work: Callable[[], T]) -> T:
        changed = self.old or self.new
        return changed[0].keep(kind, work, self.old, self.new) if changed else work()

    def _align(self) -> StoredAlignment:
        pairing, at = Pairing(self.old, self.new), self._address
        changes = _changes_of(pairing)
        return StoredAlignment(
            [
                (c.event, [*map(at, c.then)], [*map(at, c.now)], c.cosmetic, c.is_minor, c.is_whole_entry)
                for c in changes
            ],
            [(at(old), at(new)) for old, new in pairing.pairs.items()],
            [(at(old.statements[0]), at(new.statements[0])) for old, new in pairing.successors.items()],
        )

    def _address(self, statement: Statement) -> Address:
        source, passage = self._sources[number := self._numbers[statement.origin]], statement.passage
        return number, passage_numbers(source)[passage], _statement_numbers(source, passage)[statement]

    def _place(self, address: Address) -> tuple[Source, Passage]:
        source = self._sources[address[0]]
        return source, source.page.passages[address[1]]

    def _at(self, address: Address) -> Statement:
        source, passage = self._place(address)
        return source.statements_of(passage)[address[2]]


@indexed
def _statement_numbers(source: Source, passage: Passage) -> dict[Statement, int]:
    return {statement: number for number, statement in enumerate(source.statements_of(passage))}


def _changes_of(pairing: Pairing) -> list[Change]:
    """All the changes, in the order of the sources."""
    edits = _edits(pairing)
    edited = {old for edit in edits if not (edit.cosmetic or edit.is_minor) for old in edit.then}
    moves = Moves(pairing).changes(edited)
    # A move that is read shows both texts, so it takes the place of a slight edit.
    moved = {old for move in moves if move.event is Event.MOVED and not move.cosmetic for old in move.then}
    changes = [*(edit for edit in edits if moved.isdisjoint(edit.then)), *moves]
    return sorted(changes, key=lambda change: pairing.order[change.statements[-1]])


def _edits(pairing: Pairing) -> list[Change]:
    """The edits, losses and gains, each with its proof of sameness if it has one."""
    pairs = ((old, new) for old, new in pairing.pairs.items() if (old.text, old.label) != (new.text, new.label))
    changes = [Change(Event.EDITED, (old,), (new,)) for old, new in pairs]
    changes += [Change(Event.LOST, (old,), is_whole_entry=pairing.is_unpaired(old)) for old in pairing.lost]
    changes += [Change(Event.GAINED, (), (new,), is_whole_entry=pairing.is_unpaired(new)) for new in pairing.gained]
    by_home: dict[Hashable, list[Change]] = defaultdict(list)
    for change in changes:
        by_home[pairing.home(change.statements[0])].append(change)
    for home, own in by_home.items():
        _weigh(own, pairing, home)
    in_entries = (change for home, own in by_home.items() if home in pairing.successors for change in own)
    for change in new_columns(each for each in in_entries if not (each.cosmetic or each.is_minor)):
        change.is_minor = True
    return changes


def _weigh(changes: list[Change], pairing: Pairing, home: Hashable) -> None:
    """Mark those of one entry's or chapter's changes that are cosmetic, and those that are minor."""
    then, now = {s for change in changes for s in change.then}, {s for change in changes for s in change.now}
    if isinstance(home, Entry) and home in pairing.successors:
        then.add(home.statements[0])
        now.add(pairing.successors[home].statements[0])
    is_laid_out_anew = say_the_same(pairing.passages_of(then), pairing.passages_of(now))
    old, new = (Wording(sorted(side, key=pairing.order.__getitem__)) for side in (then, now))
    for change in changes:
        change.cosmetic = why_cosmetic(change) or (Cosmetic.LAYOUT if is_laid_out_anew else None)
        change.is_minor = not change.cosmetic and is_minor(change, old, new)
