"""What became of the words that reading leaves over. They are listed to be read, but no rule or row sees them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter

from pipeline.diff.alignment import Alignment
from pipeline.diff.changes import Change, Event
from pipeline.diff.matching import by_key
from pipeline.read.leftovers import leftovers_in
from pipeline.read.sources import Source
from pipeline.read.stamps import without_stamps
from pipeline.read.statements import Statement

Neighbours = tuple[Statement | None, Statement | None]  # at or above its line, and at or below it
LINE = attrgetter("line")


def leftover_changes(alignment: Alignment) -> Iterator[Change]:
    """The leftovers that were edited, lost or gained. One is in its place while it keeps either of its neighbours."""
    lost, gained = (dict(each for s in side for each in _placed(s)) for side in (alignment.old, alignment.new))
    places = {old: [each and alignment.successor(each) for each in both] for old, both in lost.items()}
    places |= {new: list(both) for new, both in gained.items()}

    def pairs(side: int, what: Callable[[str], Hashable]) -> Iterator[tuple[Statement, Statement]]:
        def key(leftover: Statement) -> Hashable:
            neighbour = places[leftover][side]
            return neighbour and (neighbour.source, neighbour.line, what(leftover.text))

        for old, new in list(by_key(lost, gained, key)):
            del lost[old], gained[new]
            yield old, new

    for old, new in (pair for what in (without_stamps, bool) for side in (1, 0) for pair in pairs(side, what)):
        if without_stamps(old.text) != without_stamps(new.text):
            yield Change(Event.EDITED, (old,), (new,), is_minor=True)
    yield from (Change(Event.LOST, (old,), is_minor=True) for old in lost)
    yield from (Change(Event.GAINED, (), (new,), is_minor=True) for new in gained)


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
        yield leftover, (above, below)
