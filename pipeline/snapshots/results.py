"""Results for rows, from the cache where it has them. A result follows from the row and its sources alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from pipeline.bind.row import Row
from pipeline.read.sources import Sources
from pipeline.snapshots.archive import Archive, Watched
from pipeline.snapshots.cache import digest_of
from pipeline.snapshots.then_and_now import compare

PAGES_AT_ONCE = 20  # read and indexed, they take about 15 MB
T = TypeVar("T")


def for_each(
    archive: Archive, rows: Sequence[Watched], kind: type[T], work: Callable[[Row, Sources, Sources], T], salt: str = ""
) -> list[T]:
    """`work(row, then, now)` for each row. `salt` stands for anything else on which the results depend."""
    groups: dict[object, list[int]] = defaultdict(list)
    for number, (_, pages, readings) in enumerate(rows):
        groups[pages, None if readings is None else tuple(readings.items())].append(number)
    shared = list(groups.values())
    results: dict[int, T] = {}
    has_read = False

    def afresh(row: Row, then: Sources, now: Sources) -> T:
        nonlocal has_read
        has_read = True
        return work(row, then, now)

    for batch in batches(rows[numbers[0]].pages for numbers in shared):
        for numbers in shared[batch]:
            then, now, digest = compare(archive, *rows[numbers[0]][1:])
            own = {number: rows[number].row for number in numbers}
            keys = {number: key_of(row) for number, row in own.items()}
            jobs = {keys[number]: partial(afresh, row, then, now) for number, row in own.items()}
            found = archive.cache.results(kind, digest + salt, jobs)
            results |= {number: found[key] for number, key in keys.items()}
        if has_read:
            archive.cache.let_go()
            has_read = False
    return [results[number] for number in range(len(rows))]


def key_of(row: Row) -> str:
    """A digest of all that judging can see in a row."""
    form = row.is_prose, row.is_note, row.cells, row.is_in_context
    return digest_of(row.cmd, row.desc, row.titles, row.pin, form, row.subjects)[:20]


def batches(pages_of_each: Iterable[Sequence[str]]) -> Iterator[slice]:
    """Runs of items whose pages are few enough to be read at one time."""
    start, end, pages = 0, 0, set[str]()
    for own in pages_of_each:
        if len(pages) >= PAGES_AT_ONCE and not pages.issuperset(own):
            yield slice(start, end)
            start, pages = end, set()
        pages.update(own)
        end += 1
    yield slice(start, end)
