"""With many sheets, reading and judging go to other processes, so that they never hold up a request."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from pipeline.nightly.settle import Job, Settled, settle

MANY_SHEETS = 10  # with fewer, starting a process costs more than it saves
WORKERS = 2  # they keep up with the fetching; each more would cost 60 MB
YOUNG_OBJECTS = (
    20_000  # pages are many small objects and few cycles, so the default of 700 wastes a fifth of the time
)

Settler = Callable[[Job], Awaitable[Settled]]


@contextmanager
def settler(sheets: int) -> Iterator[Settler]:
    async def here(job: Job) -> Settled:
        return settle(job)

    gc.set_threshold(YOUNG_OBJECTS)
    if sheets < MANY_SHEETS or (os.cpu_count() or 1) == 1:
        yield here
        return
    # A forked worker would hold the workspace's lock too.
    pool = ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), _start_worker)
    try:
        for _ in range(WORKERS):
            pool.submit(int)  # start up while the first pages are on their way
        yield lambda job: asyncio.wrap_future(pool.submit(settle, job))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(YOUNG_OBJECTS)
    os.nice(5)  # a reply that waits for the processor delays the next request
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=die_with_parent, daemon=True).start()
