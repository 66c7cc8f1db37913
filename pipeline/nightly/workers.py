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

Settler = Callable[[Job], Awaitable[Settled]]


@contextmanager
def settler(sheets: int) -> Iterator[Settler]:
    async def here(job: Job) -> Settled:
        return settle(job)

    if sheets < MANY_SHEETS or (os.cpu_count() or 1) == 1:
        yield here
        return
    # A forked worker would hold the workspace's lock too.
    pool = ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), _start_worker, gc.get_threshold()[:1])
    try:
        for _ in range(WORKERS):
            pool.submit(int)  # start up while the first pages are on their way
        for worker in multiprocessing.active_children():  # a reply that waits for the processor delays the next request
            os.setpriority(os.PRIO_PROCESS, worker.pid or 0, os.getpriority(os.PRIO_PROCESS, 0) + 10)
        yield lambda job: asyncio.wrap_future(pool.submit(settle, job))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(gc_threshold: int) -> None:
    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(gc_threshold)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=die_with_parent, daemon=True).start()
