"""An alignment as plain data, so that it is made once and later runs take it from the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.diff.align import changes_of
from pipeline.diff.changes import Cosmetic, Event
from pipeline.diff.entries import Entry
from pipeline.diff.pairing import Pairing
from pipeline.read.passages import Passage
from pipeline.read.source import Source, indexed, passage_numbers
from pipeline.read.statements import Statement

Address = tuple[int, int, int]  # the numbers of a source, of a passage in that, and of a statement in that


class Addresses:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources, self._numbers = sources, {source.origin: number for number, source in enumerate(sources)}

    def of(self, statement: Statement) -> Address:
        source, passage = self._sources[number := self._numbers[statement.origin]], statement.passage
        return number, passage_numbers(source)[passage], _statement_numbers(source, passage)[statement]

    def statement(self, address: Address) -> Statement:
        source = self._sources[address[0]]
        return source.statements_of(source.page.passages[address[1]])[address[2]]

    def entry(self, address: Address) -> Entry:
        source = self._sources[address[0]]
        return Entry(source, source.page.passages[address[1]])


@indexed
def _statement_numbers(source: Source, passage: Passage) -> dict[Statement, int]:
    return {statement: number for number, statement in enumerate(source.statements_of(passage))}


class PlainChange(NamedTuple):
    event: Event
    then: list[Address]
    now: list[Address]
    cosmetic: Cosmetic | None
    is_minor: bool
    is_whole_entry: bool


@dataclass
class Aligned:
    changes: list[PlainChange]
    pairs: list[tuple[Address, Address]]  # old statements with their successors
    entries: list[tuple[Address, Address]]  # the same for the first statements of entries


def align(then: list[Source], now: list[Source], addresses: Addresses) -> Aligned:
    """The alignment of then with now, as plain data."""
    found, at = Pairing(then, now), addresses.of
    return Aligned(
        [
            PlainChange(c.event, [*map(at, c.then)], [*map(at, c.now)], c.cosmetic, c.is_minor, c.is_whole_entry)
            for c in changes_of(found)
        ],
        [(at(old), at(new)) for old, new in found.pairs.items()],
        [(at(old.statements[0]), at(new.statements[0])) for old, new in found.successors.items()],
    )
