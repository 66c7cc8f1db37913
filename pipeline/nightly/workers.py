"""Worker processes, which read and judge a few sections while more pages are on their way.

Judging only fills the cache. Should a batch differ in anything from what the sheet's own judging meets, it is
judged again there.
"""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from pipeline.model.config import Config
from pipeline.model.progress import Tally
from pipeline.model.sheet import Sheet
from pipeline.model.source import Got, Reading, Role
from pipeline.model.urls import source_name
from pipeline.read.sources import Program
from pipeline.review.judged import judge_rest, judge_rows
from pipeline.snapshots.archive import Archive, Watched
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import Kept, State

WORKERS = 2  # they keep up with the fetching of a first night; each more would cost 40 MB
BACKLOG = 15  # pages that wait for a worker before another is started
A = TypeVar("A")
R = TypeVar("R")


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
    gc.collect(0)
    with open_cache(batch.root) as cache:
        pages = {name: (Role.PAGE, reading) for name, reading in batch.readings.items()}
        take_in(batch.state, batch.sheet.version, pages, batch.today, cache.reader(batch.config.fetch), batch.trusted)
        archive = Archive(batch.sheet, batch.state, batch.config, cache)
        archive.program, archive.passing = batch.program, batch.passing  # so its sources are the whole sheet's
        judged = judge_rows(archive, batch.rows)
        if batch.is_whole:
            judge_rest(archive, batch.rows, judged)
    return {name: batch.state.sources[name] for name in pages}


class Workers:
    """Worker processes that start when there is work, and end when nobody needs them any more."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally  # of pages
        self._busy: dict[ProcessPoolExecutor, int] = {}  # a pool of one for each worker, and the pages it has in hand
        self._users = 0

    @contextmanager
    def needed(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            while self._busy and not self._users:
                self._busy.popitem()[0].shutdown(cancel_futures=True)

    async def run(self, work: Callable[[A], R], argument: A, pages: int) -> R:
        if len(self._busy) < WORKERS and all(waiting >= BACKLOG for waiting in self._busy.values()):
            spawn = multiprocessing.get_context("spawn")  # a forked worker would hold the workspace's lock too
            self._busy[ProcessPoolExecutor(1, spawn, _start_worker)] = 0
        worker = min(self._busy, key=self._busy.__getitem__)
        self._busy[worker] += pages
        self._tally.expect(pages)
        try:
            return await asyncio.wrap_future(_submit(worker, work, argument))
        finally:
            self._busy[worker] -= pages
            self._tally.advance(pages)


def _submit(worker: ProcessPoolExecutor, work: Callable[[A], R], argument: A) -> Future[R]:
    """Submit a job to a worker, with Ctrl+C blocked meanwhile.

    The first job starts the process, which must ignore Ctrl+C from the start: the parent decides when to stop.
    """
    if sys.platform == "win32":  # it has no signal mask, so there the worker turns deaf as it starts
        return worker.submit(work, argument)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return worker.submit(work, argument)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker() -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # what a batch makes lasts until its end, and the next one clears it away
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.nice(10)  # a reply that waits for the processor delays the next request
    threading.Thread(target=die_with_parent, daemon=True).start()
