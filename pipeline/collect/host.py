"""Manners towards one host: how many requests, how often, and how long to wait for one that is down."""

import asyncio
import time

from pipeline.collect import guard
from pipeline.collect.faults import Fault
from pipeline.collect.http import Address, Connection, Cookies, Reply
from pipeline.model.config import Fetch

# After this many requests in a row without an answer, the rest get one try and a fraction of the timeout.
# They are not skipped, so a few pages that hang cannot hide the healthy ones queued behind them.
SILENCES, SHORT_PATIENCE = 3, 0.1
# After this many refusals in a row, retrying only adds to the host's trouble.
REFUSALS = 12


class Host:
    def __init__(self, origin: Address, settings: Fetch, resolve: guard.Resolver) -> None:
        self.delay = 0.0  # seconds between requests, from robots.txt
        self.has_answered = False
        self._origin, self._settings, self._resolve = origin, settings, resolve
        self._proxy = origin.proxy
        self._slots = asyncio.Semaphore(settings.per_host)
        self._idle: list[Connection] = []
        self._next_start = self._slowest_answer = 0.0
        self._silences = self._refusals = 0

    @property
    def is_down(self) -> bool:
        return self._silences >= SILENCES or self._refusals >= REFUSALS

    async def get(
        self, address: Address, headers: dict[str, str], cookies: Cookies, timeout: float
    ) -> tuple[Reply, float]:
        """The reply, and the seconds that it took once its turn had come."""
        async with self._slots:
            await self._wait_turn()
            short = max(timeout * SHORT_PATIENCE, 3 * self._slowest_answer)
            patience = min(timeout, short) if self._silences >= SILENCES else timeout
            started = time.monotonic()
            try:
                async with asyncio.timeout(patience):
                    reply = await self._send(address, headers, cookies, patience)
            except TimeoutError as error:
                self._silences += 1
                why = (
                    f"it took longer than {self._settings.timeout:g} s"
                    if patience == timeout
                    else "its host is not answering"
                )
                raise Fault(why, passing=True, silent=True) from error
            except Fault as fault:
                self._silences += fault.silent
                raise
            self.has_answered, self._silences = True, 0
            self._refusals = self._refusals + 1 if reply.status == 429 or reply.status >= 500 else 0
            took = time.monotonic() - started
            self._slowest_answer = max(self._slowest_answer, took)
            return reply, took

    async def _wait_turn(self) -> None:
        now = time.monotonic()
        start = max(now, self._next_start)
        self._next_start = start + self.delay
        if start > now:
            await asyncio.sleep(start - now)

    async def _send(self, address: Address, headers: dict[str, str], cookies: Cookies, patience: float) -> Reply:
        if self._idle:
            connection = self._idle.pop()
        else:
            allowed = self._settings.private_hosts
            addresses = await guard.addresses_of(address.host, address.port, allowed, self._resolve, bool(self._proxy))
            connection = Connection(self._origin, addresses, self._proxy)
        try:
            return await connection.get(address, headers, cookies, patience)
        finally:
            self._idle.append(connection)

    async def close(self) -> None:
        for connection in self._idle:
            await connection.close()
