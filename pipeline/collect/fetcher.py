"""A URL to its text: by the site's rules, through redirects and passing faults."""

import asyncio
import hashlib
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from http.client import responses

from protego import Protego
from pydantic import BaseModel

from pipeline import limits
from pipeline.collect.host import LONGEST_WAIT, Host, Resolver, is_listed, system_resolver
from pipeline.collect.http import WITH_A_PAGE, Address, Cookies, Fault, HttpReply, HttpRequest
from pipeline.errors import describe_fault
from pipeline.model.config import Fetch
from pipeline.model.source import Gone, Unreadable
from pipeline.model.urls import all_secrets_in, source_name, without_hashes
from pipeline.read.formats.html_page import refresh_target
from pipeline.secrets import Secrets, Unset
from pipeline.snapshots.cache import Cache

ROBOT = "docfresh"
ROBOTS_LENGTH = 500 * 1024  # what RFC 9309 asks a crawler to read
# A group's product token, which Protego would also match as a prefix: "doc" in "User-agent: doc/1.0"
PRODUCT_TOKEN = re.compile(r"^[ \t]*+user[- ]?agent[ \t:]++([\w-]++).*", re.IGNORECASE | re.MULTILINE)
GONE = (404, 410)
MOST_PUT_OFF = 30  # times that one page waits for a host which is serving others
REDIRECTS = {301: True, 308: True, 302: False, 303: False, 307: False}  # whether each is permanent
FIRST_WAIT, LONGEST_BACKOFF = 0.5, 5.0  # seconds before a further try; the wait doubles each time
LINE_END = re.compile(r"\r\n?")


class Body(BaseModel):
    """Cached whole, so that a validator is never stored without the text it stands for."""

    text: str
    content_type: str
    framed: bool
    validators: dict[str, str]  # as request headers


@dataclass(frozen=True)
class Fetched:
    body: Body  # with its secrets masked
    url: str  # where it was found, likewise
    redirected: bool
    permanent: bool
    raw_text: str = field(repr=False)  # these two are for following links, and are never stored
    raw_url: str = field(repr=False)


class Fetcher:
    def __init__(self, settings: Fetch, cache: Cache, secrets: Secrets, resolve: Resolver = system_resolver) -> None:
        self._settings, self._cache, self._secrets = settings, cache, secrets
        self._hosts = defaultdict[tuple[str, str, int], Host](lambda: Host(settings, resolve))
        self._robots: dict[tuple[str, str, int], asyncio.Task[Protego | Fault]] = {}

    async def close(self) -> None:
        for task in self._robots.values():
            task.cancel()
        for host in self._hosts.values():
            await host.close()

    async def on_behalf_of(self, asked: Address, request: HttpRequest) -> HttpReply:
        """A request of the page at `asked` in a browser, by the rules for a redirect from it. Raises Fault."""
        await self._obey_robots(request.address, asked)
        own = self._own_headers(request.address, asked)
        others = {key: value for key, value in request.headers.items() if key.lower() not in map(str.lower, own)}
        host = self._hosts[request.address.origin]
        reply, _ = await host.get(request._replace(headers=others | own), self._settings.timeout)
        if reply.is_passing:
            raise Fault(f"its server answered HTTP {reply.status}")
        return reply

    def without_secrets(self, text: str, *urls: str) -> str:
        return self._secrets.scrub(text, (secret for url in urls for secret in all_secrets_in(url)))

    async def fetch(self, url: str, may_cache: bool = True) -> Fetched | Gone | Unreadable:
        try:
            asked = Address.of(url)
            return await self._with_retries(asked, asked, may_cache)
        except Fault as fault:
            return Gone(fault.reason) if fault.gone else Unreadable(self._secrets.scrub(fault.reason))
        except Unset as error:
            return Unreadable(str(error))
        except Exception as error:  # whatever one page sets off must not cost the others their check
            return Unreadable(describe_fault(error).rstrip("."))

    async def _with_retries(
        self, start: Address, asked: Address, may_cache: bool = True, obey_robots: bool = True
    ) -> Fetched:
        """Fetch `start` on behalf of `asked`, which is the URL in the sheet, and try again after a passing fault.

        To be put off by a host that is serving other pages is a rate limit at work, and costs no try.
        """
        host, retries = self._hosts[start.origin], self._settings.retries
        cookies = Cookies()  # for this page alone, so that what one page gives never depends on another
        failures, served = 0, host.served
        for tried in range(retries + MOST_PUT_OFF):
            try:
                return await self._follow(start, asked, cookies, obey_robots, may_cache)
            except Fault as fault:
                failures, served = failures + (fault.wait is None or host.served == served), host.served
                if not fault.passing or host.is_down or not retries or failures > retries:
                    raise
                backoff = min(FIRST_WAIT * 2**tried + random.uniform(0, FIRST_WAIT / 2), LONGEST_BACKOFF)
                await asyncio.sleep(min(fault.wait or backoff, LONGEST_WAIT))
        return await self._follow(start, asked, cookies, obey_robots, may_cache)

    async def _follow(
        self, start: Address, asked: Address, cookies: Cookies, obey_robots: bool, may_cache: bool
    ) -> Fetched:
        address, permanent, time_left = start, True, self._settings.timeout
        on_the_way: list[str] = []  # the secrets in every URL so far
        for _ in range(limits.REDIRECTS + 1):
            if obey_robots:
                await self._obey_robots(address, asked)
            on_the_way += all_secrets_in(address.url)
            name = self._secrets.scrub(source_name(address.url), on_the_way)
            cached = self._cache.get(Body, key := hashlib.sha256(name.encode()).hexdigest())
            headers = self._own_headers(address, asked) | (cached.validators if cached else {})
            reply, took = await self._hosts[address.origin].get(HttpRequest(address, headers, cookies), time_left)
            time_left -= took
            if reply.status in REDIRECTS and "location" in reply.headers:
                address = Address.of(reply.headers["location"], address)
                permanent &= REDIRECTS[reply.status]
                continue
            if reply.status not in WITH_A_PAGE and not (cached and reply.status == 304):
                reason = f"HTTP {reply.status} {responses.get(reply.status, '')}".strip()
                raise Fault(reason, passing=reply.is_passing, wait=reply.retry_after, gone=reply.status in GONE)
            raw = cached if cached and reply.status == 304 else _body_of(reply)
            target = refresh_target(raw.text) if "html" in raw.content_type else None
            if target and (onward := Address.of(target, address)) != address:
                address = onward
                continue
            body = raw.model_copy(update={"text": self._secrets.scrub(raw.text, on_the_way)})
            if may_cache and raw is not cached and raw.validators and raw.framed and body == raw:
                self._cache.put(key, raw)
            is_elsewhere = address.url.rstrip("/") != start.url.rstrip("/")
            return Fetched(body, without_hashes(name), is_elsewhere, permanent, raw.text, address.url)
        raise Fault(f"it redirects in a loop, or more than {limits.REDIRECTS} times")

    def _own_headers(self, address: Address, asked: Address) -> dict[str, str]:
        """The headers from config.yaml to send to this address.

        They go to their host alone, and in the clear only on a private network.
        """
        is_among = partial(is_listed, address.host, address.port)
        is_safe = address.scheme == "https" or is_among(self._settings.private_hosts)
        is_same_service = address.origin == asked.origin or address.port == 443
        for host, headers in self._settings.headers.items():
            if is_safe and is_among([host]) and (is_same_service or host.endswith(f":{address.port}")):
                return {key: self._secrets.expand(value) for key, value in headers.items()}
        return {}

    async def _obey_robots(self, address: Address, asked: Address) -> None:
        if is_listed(address.host, address.port, self._settings.ignore_robots):
            return
        if address.origin not in self._robots:
            self._robots[address.origin] = asyncio.create_task(self._read_robots(address, asked))
        rules = await self._robots[address.origin]
        if isinstance(rules, Fault):
            raise Fault(rules.reason)  # it has had its retries
        if not rules.can_fetch(address.url, ROBOT):
            raise Fault("robots.txt forbids it; for a site of your own, add the host to fetch.ignore_robots")

    async def _read_robots(self, address: Address, asked: Address) -> Protego | Fault:
        """The rules in a host's robots.txt, or the fault that kept it out of reach.

        As RFC 9309 has it, a missing robots.txt allows everything, and one that is out of reach nothing.
        """
        try:
            result = await self._with_retries(Address.of("/robots.txt", address), asked, obey_robots=False)
        except Fault as fault:
            if not self._hosts[address.origin].has_answered:
                return fault
            return Fault(f"{fault.reason}, for robots.txt") if fault.passing else Protego.parse("")
        rules = Protego.parse(PRODUCT_TOKEN.sub(_ours_or_not, result.raw_text[:ROBOTS_LENGTH]))
        self._hosts[address.origin].delay = min(rules.crawl_delay(ROBOT) or 0, LONGEST_WAIT)
        return rules


def _body_of(reply: HttpReply) -> Body:
    asked_with = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
    headers = reply.headers
    return Body(
        text=LINE_END.sub("\n", reply.text).lstrip("\ufeff"),
        content_type=headers.get("content-type", "").lower(),
        framed=any(key in headers for key in ("content-length", "transfer-encoding", "content-encoding")),
        validators={ask: headers[key] for ask, key in asked_with.items() if key in headers and headers[key].isascii()},
    )


def _ours_or_not(line: re.Match[str]) -> str:
    return f"User-agent: {ROBOT if line[1].lower() == ROBOT else 'another'}"
