"""An alignment as plain data, so that it is made once and later runs take it from the cache."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.diff.align import Alignment, unchanged_within
from pipeline.diff.changes import Cosmetic, Event
from pipeline.diff.entries import Entry
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, indexed, passage_numbers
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
    is_whole_entry: bool


@dataclass
class Aligned:
    changes: list[PlainChange]
    pairs: list[tuple[Address, Address]]  # old statements with their successors, but for those of twins
    entries: list[tuple[Address, Address]]  # the same for the first statements of entries that may have changed


def versions_in(then: Sequence[Source], now: Sequence[Source]) -> Iterator[tuple[Source, Source]]:
    """Each source that has changed, then and now."""
    latest = {source.name: source for source in now}
    return ((old, new) for old in then if (new := latest.get(old.name, old)) is not old)


def align(then: list[Source], now: list[Source], addresses: Addresses) -> Aligned:
    """The alignment of then with now, as plain data.

    Sections share pages in many combinations, so it is made in two steps. Each page is first aligned with its own past,
    once, and the passages that prove unchanged are set aside. Only the rest is aligned across sources, for each
    combination.
    """
    unchanged, at = [unchanged_within(old, new) for old, new in versions_in(then, now)], addresses.of
    rest = Alignment(then, now, {source: own for each in unchanged for source, own in each.passages.items()})
    pairs = {old: new for each in (*(each.pairs for each in unchanged), rest.pairs) for old, new in each.items()}
    changes = [*rest.changes(), *(change for each in unchanged for change in each.changes)]
    return Aligned(
        [
            PlainChange(c.event, [*map(at, c.then)], [*map(at, c.now)], c.cosmetic, rest.is_unpaired(c.statements[0]))
            for c in changes
        ],
        [(at(old), at(new)) for old, new in pairs.items()],
        [(at(old.statements[0]), at(new.statements[0])) for old, new in rest.successors.items()],
    )
