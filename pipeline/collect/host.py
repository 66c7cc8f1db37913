"""One host: the addresses and the proxy by which it may be reached, and manners towards it.

Sheets arrive by pull request, so a URL must not reach into the network that docfresh runs in.
"""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from pipeline.collect.http import WITH_A_PAGE, Address, Connection, Fault, HttpReply, HttpRequest
from pipeline.model.config import Fetch

Resolver = Callable[[str], Awaitable[list[str]]]
CARRY_IPV4 = tuple(map(ip_network, ("64:ff9b::/96", "::/96", "::ffff:0:0/96")))  # in their last 32 bits
# After this many requests in a row without an answer, the rest get one try and a fraction of the timeout.
# They are not skipped, so a few pages that hang cannot hide the healthy ones queued behind them.
SILENCES, SHORT_PATIENCE = 3, 0.1
# After this many refusals in a row, retrying only adds to the host's trouble.
REFUSALS = 12
LONGEST_WAIT = 30.0  # seconds, whatever Retry-After or Crawl-delay asks for
LONGEST_PAUSED = 600.0  # seconds in one night, so that one host cannot hold up the report for hours


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in CARRY_IPV4):
            address = ip_address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local or address.sixtofour:
            return False
    return address.is_global and not address.is_multicast


async def addresses_of(host: str, port: int, allowed: Collection[str], resolve: Resolver, proxied: bool) -> list[str]:
    """The addresses to connect to. The caller must use these, and not look the name up again."""
    try:
        addresses = await resolve(host)
    except (OSError, UnicodeError) as error:
        if proxied:
            return []  # behind a proxy, outside names often resolve only there
        passing = isinstance(error, OSError) and error.errno == socket.EAI_AGAIN
        raise Fault(f"the host {host} was not found", passing=passing) from error
    if not is_listed(host, port, allowed) and not all(map(is_public, addresses)):
        raise Fault(f"{host} has a loopback or private address; add it to fetch.private_hosts to allow that")
    return addresses


def is_listed(host: str, port: int, hosts: Collection[str]) -> bool:
    return any(entry.lower() in (host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}") for entry in hosts)


def proxy_for(target: Address, addresses: Sequence[str]) -> str | None:
    """The URL of the proxy for a request, or None. A private host is never sent to a proxy.

    `addresses` are the host's, or none if it does not resolve here.
    """
    proxies = getproxies()
    proxy = proxies.get(target.scheme) or proxies.get("all")
    if not proxy or not all(map(is_public, addresses)):
        return None
    host = f"[{target.host}]" if ":" in target.host else target.host
    entries = proxies.get("no", "").replace(",", " ").split()
    if proxy_bypass(f"{host}:{target.port}") or any(_covers(entry, addresses) for entry in entries):
        return None
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, addresses: Sequence[str]) -> bool:
    """Whether an entry of NO_PROXY covers any of these addresses.

    This is for the forms that the standard library does not know: 203.0.113.0/24, [2001:db8::1].
    """
    try:
        network = ip_network(entry.replace("[", "").replace("]", ""), strict=False)
    except ValueError:
        return entry == "*"
    return any(ip_address(address) in network for address in addresses)


class Host:
    def __init__(self, settings: Fetch, resolve: Resolver) -> None:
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
            addresses = await addresses_of(address.host, address.port, allowed, self._resolve, may_be_proxied)
            connection = Connection(address, addresses, proxy_for(address, addresses))
        try:
            return await connection.get(request, patience)
        finally:
            self._idle.append(connection)

    async def close(self) -> None:
        for connection in self._idle:
            await connection.close()
