"""The changes since the last `verify`, each with the readings that have covered it.

Each reading since the last `verify` records the texts that it was made on. The changes are those from the baseline to
the first such texts, from there to the next, and so on until now. So nothing is shown twice, and a change that was
read and then taken back is news again.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from typing import TypeVar

from pipeline.diff.compare import diff_of
from pipeline.judge.notices.source_changes import Hunk, SourceChange, hunks_of
from pipeline.model.finding import Evidence
from pipeline.model.review import Seen
from pipeline.model.source import SIDES, Role, Side, Status
from pipeline.read.sources import Sources
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of, digest_of_program

T = TypeVar("T")


@dataclass
class OpenHunk:
    hunk: Hunk
    numbers: list[int]  # of those of its changes that are meant
    quotes: Callable[[], Iterator[Evidence]]  # of all of them
    read_by: list[set[str]]  # for each change, the ids of the findings and questions that showed it

    @property
    def changes(self) -> list[SourceChange]:
        return [self.hunk.changes[number] for number in self.numbers]

    @property
    def size(self) -> int:
        return sum(len(text) for change in self.changes for _, _, text in change.spots)

    def only(self, is_wanted: Callable[[SourceChange, set[str]], object]) -> list["OpenHunk"]:
        """The hunk with only those changes, or nothing if there are none."""
        numbers = [n for n in self.numbers if is_wanted(self.hunk.changes[n], self.read_by[n])]
        return [replace(self, numbers=numbers)] if numbers else []


def texts_now(archive: Archive) -> Seen:
    """What a reading records: the digest of each source that is not as in its baseline."""
    names = (name for name in archive.cited(archive.having(Role.PAGE)) if not archive.is_outdated(name))
    texts = ((name, archive.kept[name].latest) for name in names if archive.kept[name].status is not Status.GONE)
    changed = {name: text.digest for name, text in texts if text and text != archive.kept[name].verified}
    return Seen(readings=changed, rows=[])


def all_changes(archive: Archive, counted: Collection[str]) -> list[OpenHunk]:
    """Every change since the last `verify`. It is read if a finding or a question with one of these ids showed it."""
    reviews = [each for each in archive.memory.readings if any(each.read[key] for key in each.read if key in counted)]
    now = texts_now(archive).readings
    stops = [{}, *(next(seen.readings for seen in review.seen if not seen.rows) for review in reviews), now]
    found: list[list[OpenHunk]] = []  # from each stop to the next
    read: dict[str, set[str]] = defaultdict(set)
    for number in reversed(range(len(stops) - 1)):  # a reading covers what had changed by then
        for key, digests in reviews[number].read.items() if number < len(reviews) else ():
            for each in digests if key in counted else ():
                read[each].add(key)
        hunks = [
            OpenHunk(hunk, [*range(len(hunk.changes))], quotes, [{*read.get(each.digest, ())} for each in hunk.changes])
            for hunk, quotes in _between(archive, stops[number], stops[number + 1], now)
        ]
        found[:0] = [hunks] if hunks else []
    return _without_reverts(found) if found[1:] else [*chain(*found)]


def _between(
    archive: Archive, then: Mapping[str, str], later: Mapping[str, str], now: Mapping[str, str]
) -> Iterator[tuple[Hunk, Callable[[], Iterator[Evidence]]]]:
    """The hunks from one reading to a later one, each with a function that gives its quotes."""
    pairs = {}
    for name in archive.cited(archive.having(Role.PAGE)) if then != later else ():
        kept = archive.kept[name]
        old, new = (archive.texts.get(side.get(name, ""), kept.verified) for side in (then, later))
        is_heard = (name in now or kept.status is not Status.GONE) and not archive.is_outdated(name)
        if old and new and old != new and is_heard:
            pairs[name] = {Side.VERIFIED: old, Side.LATEST: new}
    if not pairs:
        return
    sides = ([archive.source(name, pair[side]) for name, pair in pairs.items()] for side in SIDES)
    before, after = both = [Sources(archive.program, [source for source in side if source]) for side in sides]
    key = digest_of([[(s.name, s.digest, s.probed, digest_of_program(s.program)) for s in side] for side in both])
    worked_out = cache(lambda: hunks_of(diff_of(before, after)))

    def quotes_of(number: int) -> list[Evidence]:
        return archive.cache.result(f"{key} {number}", list[Evidence], lambda: worked_out()[number][1])

    def listed() -> list[Hunk]:
        for number in range(len(worked_out())):  # now, while the pages are at hand
            quotes_of(number)
        return [hunk for hunk, _ in worked_out()]

    def located(number: int) -> Iterator[Evidence]:
        """A text moves to another file when a newer one comes."""
        for quote in quotes_of(number):
            file = archive.state.file_of(quote.source, pairs[quote.source][quote.snapshot])
            yield quote.model_copy(update={"file": archive.folder + file})

    for number, hunk in enumerate(archive.cache.result(key, list[Hunk], listed)):
        yield hunk, partial(located, number)


def _without_reverts(diffs: list[list[OpenHunk]]) -> list[OpenHunk]:
    """The hunks less each change that a later diff took back before anybody had read it, and less the taking back."""
    waiting: dict[tuple[object, ...], SourceChange] = {}
    gone = set()
    for hunks in diffs:
        earlier = dict(waiting)  # two opposite changes in one diff are text that has changed places
        for each in hunks:
            place = each.hunk.source, each.hunk.under
            for change in (change for change, read_by in zip(each.changes, each.read_by, strict=True) if not read_by):
                then, now = (tuple(text for own, _, text in change.spots if own is side) for side in SIDES)
                if (first := earlier.pop((place, now, then), None)) and id(first) not in gone:
                    gone |= {id(first), id(change)}
                else:
                    waiting[place, then, now] = change
    return [left for each in chain(*diffs) for left in each.only(lambda change, _: id(change) not in gone)]


def once_each(hunks: Iterable[OpenHunk], known: set[str]) -> list[OpenHunk]:
    """The hunks less the changes whose digests are `known`, or have come before."""

    def is_first(change: SourceChange, _: object) -> bool:
        is_known = change.digest in known
        known.add(change.digest)
        return not is_known

    return [left for each in hunks for left in each.only(is_first)]


def unread_in(hunks: Iterable[OpenHunk]) -> list[OpenHunk]:
    return [left for each in hunks for left in each.only(lambda _, read_by: not read_by)]


def packed(items: Iterable[T], size_of: Callable[[T], int], room: int) -> list[list[T]]:
    """The items in order, in as few lists as have room for them. One that is too large has a list of its own."""
    lists: list[list[T]] = []
    left = 0
    for item in items:
        if (left := left - size_of(item)) < 0 or not lists:
            lists, left = [*lists, []], room - size_of(item)
        lists[-1].append(item)
    return lists
