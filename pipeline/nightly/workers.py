"""Processes that read and judge, so that neither ever holds up a request."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from pipeline.model.progress import Tally

WORKERS = 2  # they keep up with the fetching of a first night; each more would cost 40 MB
BACKLOG = 15  # pages that wait for a worker before another is started
A = TypeVar("A")
R = TypeVar("R")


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
            self._busy[ProcessPoolExecutor(1, spawn, _start_worker, gc.get_threshold())] = 0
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


def _start_worker(*gc_thresholds: int) -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(*gc_thresholds)
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.nice(10)  # a reply that waits for the processor delays the next request
    threading.Thread(target=die_with_parent, daemon=True).start()
