"""Processes that read and judge, so that neither ever holds up a request."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

WORKERS = 2  # they keep up with the fetching; each more would cost 60 MB
A = TypeVar("A")
R = TypeVar("R")


class Workers:
    """They start when there is work, and end when nobody needs them any more."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._users = 0

    @contextmanager
    def needed(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._pool and not self._users:
                self._pool.shutdown(cancel_futures=True)
                self._pool = None

    async def run(self, work: Callable[[A], R], argument: A) -> R:
        if not self._pool:
            spawn = multiprocessing.get_context("spawn")  # a forked worker would hold the workspace's lock too
            self._pool = ProcessPoolExecutor(WORKERS, spawn, _start_worker, gc.get_threshold())
        return await asyncio.wrap_future(self._pool.submit(work, argument))


def _start_worker(*gc_thresholds: int) -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(*gc_thresholds)
    os.nice(10)  # a reply that waits for the processor delays the next request
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=die_with_parent, daemon=True).start()
