"""A URL to its text: once a night, by the site's rules, through redirects and passing faults."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses

import stamina
from protego import Protego
from pydantic import BaseModel

from pipeline import limits
from pipeline.collect import guard
from pipeline.collect.faults import Fault
from pipeline.collect.host import Host
from pipeline.collect.http import WITH_A_PAGE, Address, Cookies, Reply
from pipeline.errors import describe_fault
from pipeline.model.config import Fetch
from pipeline.model.source import Gone, Unreadable
from pipeline.model.urls import secrets_in, source_name
from pipeline.read.formats.html import refresh_target
from pipeline.secrets import Secrets, Unset
from pipeline.snapshots.cache import Cache

ROBOT = "docfresh"
ROBOTS_LENGTH = 500 * 1024  # what RFC 9309 asks a crawler to read
LONGEST_WAIT = 30.0  # seconds, whatever Retry-After or Crawl-delay asks for
REDIRECTS = {301: True, 308: True, 302: False, 303: False, 307: False}  # whether each is permanent
PASSING = frozenset({408, 425, 429, 500, 502, 503, 504})
LINE_END = re.compile(r"\r\n?")

stamina.instrumentation.set_on_retry_hooks([])  # it would log each retry


class Body(BaseModel):
    """Cached whole, so that a validator is never stored without the text it stands for."""

    text: str
    content_type: str
    framed: bool
    validators: dict[str, str]  # as request headers


@dataclass(frozen=True)
class Fetched:
    body: Body
    url: str  # where it was found, as a source's name
    redirected: bool
    permanent: bool


class Fetcher:
    def __init__(
        self, settings: Fetch, cache: Cache, secrets: Secrets, resolve: guard.Resolver = guard.system_resolver
    ) -> None:
        self._settings, self._cache, self._secrets, self._resolve = settings, cache, secrets, resolve
        self._hosts: dict[tuple[str, str, int], Host] = {}
        self._robots: dict[tuple[str, str, int], asyncio.Task[Protego | Fault]] = {}
        self._fetches: dict[str, asyncio.Task[Fetched | Gone | Unreadable]] = {}

    async def close(self) -> None:
        for task in (*self._fetches.values(), *self._robots.values()):
            task.cancel()
        for host in self._hosts.values():
            await host.close()

    def forget(self, name: str) -> None:
        """Lets go of a text that nobody will ask for again."""
        self._fetches.pop(name, None)

    def fetch(self, url: str) -> asyncio.Task[Fetched | Gone | Unreadable]:
        name = source_name(url)
        if name not in self._fetches:
            self._secrets.add(secrets_in(url))
            self._fetches[name] = asyncio.create_task(self._fetch(url))
        return self._fetches[name]

    async def _fetch(self, url: str) -> Fetched | Gone | Unreadable:
        try:
            asked = Address.of(url)
            return await self._with_retries(asked, asked, obey_robots=True)
        except Fault as fault:
            return Unreadable(self._secrets.scrub(fault.reason))
        except Unset as error:
            return Unreadable(str(error))
        except Exception as error:  # whatever one page sets off must not cost the others their check
            return Unreadable(describe_fault(error).rstrip("."))

    async def _with_retries(self, start: Address, asked: Address, obey_robots: bool) -> Fetched | Gone | Unreadable:
        """`asked` is the URL in the sheet, on whose behalf `start` is fetched."""

        def should_retry(error: BaseException) -> bool | float:
            if not isinstance(error, Fault) or not error.passing or self._host(start).is_down:
                return False
            return error.wait or True

        cookies = Cookies()  # for this page alone, so that what one page gives never depends on another
        tries = self._settings.retries + 1
        async for attempt in stamina.retry_context(
            should_retry, tries, timeout=None, wait_initial=0.5, wait_jitter=0.25
        ):
            with attempt:
                result = await self._follow(start, asked, cookies, obey_robots)
        return result

    async def _follow(
        self, start: Address, asked: Address, cookies: Cookies, obey_robots: bool
    ) -> Fetched | Gone | Unreadable:
        address, permanent, time_left = start, True, self._settings.timeout
        for _ in range(limits.REDIRECTS + 1):
            if obey_robots:
                await self._obey_robots(address, asked)
            name = self._secrets.scrub(source_name(address.url))
            cached = self._cache.get(Body, name)
            headers = self._own_headers(address, asked) | (cached.validators if cached else {})
            reply, took = await self._host(address).get(address, headers, cookies, time_left)
            time_left -= took
            if reply.status in REDIRECTS and "location" in reply.headers:
                address, permanent = (
                    Address.of(reply.headers["location"], address),
                    permanent and REDIRECTS[reply.status],
                )
                continue
            if reply.status not in WITH_A_PAGE and not (cached and reply.status == 304):
                return _refusal(reply)
            body = cached if cached and reply.status == 304 else self._keep(name, reply)
            target = refresh_target(body.text) if "html" in body.content_type else None
            if not target or (onward := Address.of(target, address)) == address:
                return Fetched(body, name, address.url.rstrip("/") != start.url.rstrip("/"), permanent)
            address = onward
        raise Fault(f"it redirects in a loop, or more than {limits.REDIRECTS} times")

    def _keep(self, name: str, reply: Reply) -> Body:
        asked_with = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
        headers = reply.headers
        body = Body(
            text=self._secrets.scrub(LINE_END.sub("\n", reply.text).lstrip("\ufeff")),
            content_type=headers.get("content-type", "").lower(),
            framed=any(key in headers for key in ("content-length", "transfer-encoding", "content-encoding")),
            validators={
                ask: headers[key] for ask, key in asked_with.items() if key in headers and headers[key].isascii()
            },
        )
        if body.validators and body.framed:
            self._cache.put(name, body)
        return body

    def _own_headers(self, address: Address, asked: Address) -> dict[str, str]:
        """Headers from config.yaml go to their host alone, and in the clear only on a private network."""
        is_safe = address.scheme == "https" or guard.is_listed(address.host, address.port, self._settings.private_hosts)
        is_same_service = address.origin == asked.origin or address.port == 443
        for host, headers in self._settings.headers.items():
            if (
                is_safe
                and guard.is_listed(address.host, address.port, [host])
                and (is_same_service or host.endswith(f":{address.port}"))
            ):
                return {key: self._secrets.expand(value) for key, value in headers.items()}
        return {}

    def _host(self, address: Address) -> Host:
        if address.origin not in self._hosts:
            self._hosts[address.origin] = Host(address, self._settings, self._resolve)
        return self._hosts[address.origin]

    async def _obey_robots(self, address: Address, asked: Address) -> None:
        if guard.is_listed(address.host, address.port, self._settings.ignore_robots):
            return
        if address.origin not in self._robots:
            self._robots[address.origin] = asyncio.create_task(self._read_robots(address, asked))
        rules = await self._robots[address.origin]
        if isinstance(rules, Fault):
            raise Fault(rules.reason)  # it has had its retries
        if not rules.can_fetch(address.url, ROBOT):
            raise Fault("robots.txt forbids it; for a site of your own, add the host to fetch.ignore_robots")

    async def _read_robots(self, address: Address, asked: Address) -> Protego | Fault:
        """As RFC 9309 has it: no robots.txt allows everything, and one that is out of reach nothing."""
        try:
            result = await self._with_retries(Address.of("/robots.txt", address), asked, obey_robots=False)
        except Fault as fault:
            if not fault.passing and self._host(address).has_answered:
                return Protego.parse("")
            return Fault(f"{fault.reason}, for robots.txt" if self._host(address).has_answered else fault.reason)
        rules = Protego.parse(result.body.text[:ROBOTS_LENGTH] if isinstance(result, Fetched) else "")
        self._host(address).delay = min(rules.crawl_delay(ROBOT) or 0, LONGEST_WAIT)
        return rules


def _refusal(reply: Reply) -> Gone | Unreadable:
    reason = f"HTTP {reply.status} {responses.get(reply.status, '')}".strip()
    if reply.status in PASSING or reply.status >= 500:
        raise Fault(reason, passing=True, wait=_retry_after(reply.headers.get("retry-after", "")))
    return Gone(reason) if reply.status in (404, 410) else Unreadable(reason)


def _retry_after(header: str) -> float | None:
    with suppress(ValueError, TypeError, OverflowError):
        seconds = (
            int(header) if header.isdecimal() else (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        )
        return float(min(max(seconds, 0), LONGEST_WAIT))
    return None
