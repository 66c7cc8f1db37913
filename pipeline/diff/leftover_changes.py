"""What became of the words that reading leaves over. They are listed to be read, but no rule or row sees them."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import product
from operator import attrgetter

from pipeline.diff.alignment import Alignment
from pipeline.diff.changes import Change, Event
from pipeline.diff.matching import Pairs
from pipeline.read.leftovers import leftovers_in
from pipeline.read.sources import Source
from pipeline.read.stamps import without_stamps
from pipeline.read.statements import Statement

Neighbours = list[Statement | None]  # at or above its line, and at or below it
LINE = attrgetter("line")


def leftover_changes(alignment: Alignment) -> Iterator[Change]:
    """The leftovers that were edited, lost or gained. One is in its place while it keeps either of its neighbours."""
    then, now = (dict(each for s in side for each in _placed(s)) for side in (alignment.old, alignment.new))
    places = {old: [each and alignment.successor(each) for each in both] for old, both in then.items()} | now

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
