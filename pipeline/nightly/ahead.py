"""Reading and judging a few sections ahead of their sheet, in another process, while more pages are on their way.

Judging only fills the cache. Should a batch differ in anything from what the sheet's own judging meets, it is
judged again there.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pipeline.model.config import Config
from pipeline.model.sheet import Sheet
from pipeline.model.source import Got, Reading, Role
from pipeline.model.urls import source_name
from pipeline.read.sources import Program
from pipeline.review.judged import judge_rest, judge_rows, since_baseline
from pipeline.snapshots.archive import Archive, Watched
from pipeline.snapshots.cache import Cache, open_cache
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import Kept, State


class Batch(NamedTuple):
    root: Path
    config: Config
    sheet: Sheet  # with only these sections
    is_whole: bool  # they are all of the sheet's
    rows: Sequence[Watched]
    state: State  # as much of it as they rest on
    program: Program  # this and `passing` follow from the whole sheet
    passing: list[str]
    readings: Mapping[str, Reading]  # of their pages
    today: date
    trusted: Sequence[str]

    def archive(self, cache: Cache) -> Archive:
        """An archive of the batch, whose sources are the same as in the archive of the whole sheet."""
        archive = Archive(self.sheet, self.state, self.config, cache)
        archive.program, archive.passing = self.program, self.passing
        return archive


def with_news(readings: Mapping[str, Reading], state: State) -> set[str]:
    """The sources whose text is not the stored one."""
    stored = {name: kept.latest for name in readings if (kept := state.sources.get(name))}
    return {name for name, got in readings.items() if isinstance(got, Got) and got.snapshot != stored.get(name)}


def part_of(archive: Archive, state: State, pages: Iterable[str], rows: Sequence[Watched]) -> State:
    """As much of the state as these pages and rows call for."""
    seen = {reading for row in rows for reading in (row.readings or {}).items()}
    shared = (name for name in state.sources if archive.roles.get(name) is not Role.PAGE)
    names = {*pages, *shared, *(name for name, _ in seen), source_name(archive.tool.changelog or "")}
    return State(
        state.sheet_id,
        sources={name: state.sources[name] for name in names if name in state.sources},
        confirmed={digest: state.confirmed[digest] for _, digest in seen if digest in state.confirmed},
    )


def judge_ahead(batch: Batch) -> dict[str, Kept]:
    """Take in a batch's pages and judge its rows, to fill the cache. Returns what is now kept of each page."""
    with open_cache(batch.root) as cache:
        pages = {name: (Role.PAGE, reading) for name, reading in batch.readings.items()}
        take_in(batch.state, batch.sheet.version, pages, batch.today, cache.reader(batch.config.fetch), batch.trusted)
        archive = batch.archive(cache)
        judged, again = (judge_rows(archive, rows) for rows in (batch.rows, since_baseline(archive, batch.rows)))
        if batch.is_whole:
            judge_rest(archive, batch.rows, judged, again)
    return {name: batch.state.sources[name] for name in pages}
