"""All the changes between two readings of the sources, as plain data in the order of the pages."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain, groupby, product
from operator import attrgetter
from typing import NamedTuple

from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.diff.matching import Pairs
from pipeline.judge.rule_findings import digest, quote_in_place
from pipeline.model.finding import Evidence
from pipeline.model.source import Side
from pipeline.read.leftovers import leftovers_in
from pipeline.read.sources import Source
from pipeline.read.stamps import without_stamps
from pipeline.read.statements import Statement, stems_of
from pipeline.read.words import stems

MOST_LINES = 8  # under one heading, that are read as one; a long new chapter comes in parts
Neighbours = list[Statement | None]  # at or above its line, and at or below it
LINE = attrgetter("line")


class SourceChange(NamedTuple):
    digest: str  # of its words and its place, so the same in every source and on every night
    spots: tuple[tuple[Side, int, str], ...]  # the side, the line and the text of each of its statements
    stems: str  # of its words, and of the name and the heading that it stands under


class Hunk(NamedTuple):
    """Changes that stand together, under one heading of one source."""

    source: str
    under: str
    changes: list[SourceChange]


def hunks_of(diff: Diff) -> list[tuple[Hunk, list[Evidence]]]:
    """Every change that is not proved a matter of looks, with quotes that are numbered within each hunk.

    A source that has gone as a whole needs no list.
    """
    order, together = {source.name: number for number, source in enumerate(diff.now)}, defaultdict(list)
    unproved = [*diff.real, *_leftover_changes(diff)]
    for change in sorted(unproved, key=lambda change: (order.get(change.source, 0), change.statements[-1].line)):
        if change.source in order:
            passage = change.statements[-1].passage
            together[change.source, (*passage.trail, *([passage.label] * passage.is_heading))].append(change)
    found = []
    for (source, trail), changes in together.items():
        lines = [list(own) for _, own in groupby(changes, lambda change: change.statements[-1].line)]
        found += [
            _hunk(source, trail, [*chain(*lines[at : at + MOST_LINES])]) for at in range(0, len(lines), MOST_LINES)
        ]
    return found


def _hunk(source: str, trail: tuple[str, ...], changes: list[Change]) -> tuple[Hunk, list[Evidence]]:
    sides = [
        [*((Side.VERIFIED, s) for s in change.then), *((Side.LATEST, s) for s in change.now)] for change in changes
    ]
    own = []
    for change, both in zip(changes, sides, strict=True):
        place = change.statements[-1].passage.label or "".join(trail[-1:])
        words = " ".join(sorted(stems(place) | stems_of(change.statements)))
        key = digest(change.key, place, _block_of(change.statements[-1]))
        own.append(SourceChange(key, tuple((side, s.line, s.text) for side, s in both), words))
    quotes = [
        quote_in_place(statement, change).model_copy(
            update={"snapshot": side, "change": number, "lead_in": _block_of(statement) if len(both) > 1 else ""}
        )
        for number, (change, both) in enumerate(zip(changes, sides, strict=True))
        for side, statement in both
    ]
    return Hunk(source, " › ".join(trail[-2:]).replace("`", ""), own), quotes


def _block_of(statement: Statement) -> str:
    """For a line of code, the line that opens its block. Two blocks can have the same line, and each is read."""
    return statement.lead.text if statement.is_code and statement.lead else ""


def _leftover_changes(diff: Diff) -> Iterator[Change]:
    """The leftovers that were edited, lost or gained. They are listed to be read, but no rule or row sees them.

    One is in its place while it keeps either of its neighbours.
    """
    then, now = (dict(each for s in side for each in _placed(s)) for side in (diff.old, diff.new))
    places = {old: [each and diff.successor(each) for each in both] for old, both in then.items()} | now

    def place(side: int, by_text: bool, leftover: Statement) -> Hashable:
        neighbour = places[leftover][side]
        return neighbour and (neighbour.source, neighbour.line, by_text and without_stamps(leftover.text))

    found = Pairs(then, now)
    for by_text, side in product((True, False), (1, 0)):
        pairs = found.same(partial(place, side, by_text))
        yield from (Change(Event.EDITED, (old,), (new,), is_minor=True) for old, new in pairs if not by_text)
    yield from (Change(Event.LOST, (old,), is_minor=True) for old in found.lost)
    yield from (Change(Event.GAINED, (), (new,), is_minor=True) for new in found.gained)


def _placed(source: Source) -> Iterator[tuple[Statement, Neighbours]]:
    """Each leftover of a source, as a statement of the passage that it stands in or after, with its neighbours."""
    leftovers = list(leftovers_in(source.page))
    statements = sorted(source.statements, key=LINE) if leftovers else []
    for part in leftovers:
        first, end = (bisect(statements, part.line, key=LINE) for bisect in (bisect_left, bisect_right))
        above, below = (statements[at] if 0 <= at < len(statements) else None for at in (end - 1, first))
        leftover = Statement(part.line, part.text, part.label, origin=source.origin)
        if nearest := above or below:
            leftover.passage = nearest.passage
        yield leftover, [above, below]
