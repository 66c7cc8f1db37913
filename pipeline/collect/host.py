"""Manners towards one host: how many requests, how often, and how long to wait for one that is down."""

import asyncio
import time

from pipeline.collect import guard
from pipeline.collect.guard import proxy_for
from pipeline.collect.http import WITH_A_PAGE, Connection, Fault, HttpReply, HttpRequest
from pipeline.model.config import Fetch

# After this many requests in a row without an answer, the rest get one try and a fraction of the timeout.
# They are not skipped, so a few pages that hang cannot hide the healthy ones queued behind them.
SILENCES, SHORT_PATIENCE = 3, 0.1
# After this many refusals in a row, retrying only adds to the host's trouble.
REFUSALS = 12
LONGEST_WAIT = 30.0  # seconds, whatever Retry-After or Crawl-delay asks for
LONGEST_PAUSED = 600.0  # seconds in one night, so that one host cannot hold up the report for hours


class Host:
    def __init__(self, settings: Fetch, resolve: guard.Resolver) -> None:
        self.delay = 0.0  # seconds between requests, from robots.txt
        self.has_answered = False
        self.served = 0  # pages
        self._settings, self._resolve = settings, resolve
        self._slots = asyncio.Semaphore(settings.per_host)
        self._idle: list[Connection] = []
        self._next_start = self._slowest_answer = self._paused_until = self._paused_for = 0.0
        self._silences = self._refusals = 0

    @property
    def is_down(self) -> bool:
        return self._silences >= SILENCES or self._refusals >= REFUSALS or self._paused_for > LONGEST_PAUSED

    async def get(self, request: HttpRequest, timeout: float) -> tuple[HttpReply, float]:
        """The reply, and the seconds that it took once its turn had come."""
        async with self._slots:
            await self._wait_turn()
            short = max(timeout * SHORT_PATIENCE, 3 * self._slowest_answer)
            patience = min(timeout, short) if self._silences >= SILENCES else timeout
            started = time.monotonic()
            try:
                async with asyncio.timeout(patience):
                    reply = await self._send(request, patience)
            except TimeoutError as error:
                self._silences += 1
                late = f"it took longer than {self._settings.timeout:g} s"
                why = late if patience == timeout else "its host is not answering"
                raise Fault(why, passing=True, silent=True) from error
            except Fault as fault:
                self._silences += fault.silent
                raise
            self.has_answered, self._silences = True, 0
            self._refusals = self._refusals + 1 if reply.status == 429 or reply.status >= 500 else 0
            self.served += reply.status in (*WITH_A_PAGE, 304)
            self._pause(min(reply.retry_after or 0, LONGEST_WAIT))
            took = time.monotonic() - started
            self._slowest_answer = max(self._slowest_answer, took)
            return reply, took

    def _pause(self, seconds: float) -> None:
        now = time.monotonic()
        self._paused_for += max(now + seconds - max(now, self._paused_until), 0)
        self._paused_until = max(self._paused_until, now + seconds)

    async def _wait_turn(self) -> None:
        while True:
            now, paused_until = time.monotonic(), self._paused_until
            if paused_until > now and self.is_down:
                raise Fault("its host keeps asking for a pause (Retry-After)", passing=True)
            start = max(now, self._next_start, paused_until)
            self._next_start = start + self.delay
            if start > now:
                await asyncio.sleep(start - now)
            if self._paused_until <= max(start, time.monotonic()):  # else another reply has asked for a longer one
                return

    async def _send(self, request: HttpRequest, patience: float) -> HttpReply:
        if self._idle:
            connection = self._idle.pop()
        else:
            address, allowed = request.address, self._settings.private_hosts
            may_be_proxied = bool(proxy_for(address, []))
            addresses = await guard.addresses_of(address.host, address.port, allowed, self._resolve, may_be_proxied)
            connection = Connection(address, addresses, proxy_for(address, addresses))
        try:
            return await connection.get(request, patience)
        finally:
            self._idle.append(connection)

    async def close(self) -> None:
        for connection in self._idle:
            await connection.close()
