"""Drawing a page in a headless browser that has no network of its own: docfresh makes each request for it."""

import asyncio
import base64
import os
import shutil
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pipeline import limits
from pipeline.collect.fetcher import Fetched, Fetcher
from pipeline.collect.http import TOO_LARGE, USER_AGENT, Address, Cookies, Fault, HttpReply, HttpRequest
from pipeline.model.urls import source_name
from pipeline.secrets import Unset

if TYPE_CHECKING:
    from playwright.async_api import Browser, CDPSession, Page

NO_PLAYWRIGHT = "`render: true` needs playwright; install it with `pip install 'docfresh[render]'`"
NO_BROWSER = "`render: true` needs Chromium, and none would start; install it, or run `playwright install chromium`"
# On PATH; after them, playwright's own. Windows would look in the current folder first, which may be a checkout.
PROGRAMS: tuple[str, ...] = () if sys.platform == "win32" else ("chromium", "chromium-browser", "google-chrome")
# No name or address resolves, so whatever is not an HTTP request, such as a WebSocket or WebRTC, goes nowhere.
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
READING = ("GET", "HEAD", "OPTIONS")  # the methods that change nothing on a server
WITHOUT_TEXT = ("Image", "Media", "Font", "Ping", "EventSource", "Manifest", "Prefetch", "CSPViolationReport")
NOT_SENT_ON = ("host", "cookie", "accept-encoding", "connection", "content-length")  # docfresh sets these itself
NOT_HANDED_BACK = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "alt-svc")
GLANCE = 0.1  # seconds between looks at the page
QUIET = 0.7  # seconds with no request and no change, after which a page counts as drawn
RESTLESS = 5.0  # seconds with no request, after which a page that keeps changing or says little counts too
SHELL_LENGTH = 40  # characters; "Loading, please wait..." is shorter


@dataclass
class _Drawing:
    """One page, and what it has asked for so far."""

    asked: Address  # as the sheet has it
    first: Fetched | None  # its document, until the browser has taken that
    cookies: Cookies = field(default_factory=Cookies)
    answering: set[asyncio.Task[None]] = field(default_factory=set)
    requests: int = 0
    size: int = 0
    refused: list[str] = field(default_factory=list)  # why, for each request that was not made
    fault: str | None = None  # what leaves the page incomplete


class Renderer:
    """Draws pages in a browser, one at a time, so that every request of the browser is known to be that page's."""

    def __init__(self, fetcher: Fetcher, timeout: float) -> None:
        self._fetcher, self._timeout = fetcher, timeout
        self._turn, self._open = asyncio.Lock(), AsyncExitStack()
        self._browser: Browser | None = None
        self._drawing: _Drawing | None = None

    async def close(self) -> None:
        self._browser = None
        await self._open.aclose()

    async def draw(self, url: str, fetched: Fetched) -> str:
        """The HTML that the scripts of a fetched page make of it. Raises Fault."""
        try:
            from playwright.async_api import Error
        except ImportError as error:
            raise Fault(NO_PLAYWRIGHT) from error
        async with self._turn:
            self._browser = self._browser or await self._start()
            drawing = self._drawing = _Drawing(Address.of(url), fetched)
            try:
                async with asyncio.timeout(self._timeout):
                    return await self._draw(self._browser, drawing, _shown_at(fetched.raw_url, url))
            except (TimeoutError, Error) as error:
                await self.close()  # a script may still be running
                late = f"drawing it took longer than {self._timeout:g} s" if isinstance(error, TimeoutError) else None
                raise Fault(drawing.fault or late or "the browser could not draw it") from error
            finally:
                self._drawing = None
                for task in drawing.answering:
                    task.cancel()

    async def _start(self) -> "Browser":
        """The first browser that starts. One that is installed may not, as where the system denies it a sandbox."""
        from playwright.async_api import Error, async_playwright

        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # and so can have no sandbox
        for path in (*filter(None, map(shutil.which, PROGRAMS)), None):
            with suppress(Error):
                driver = await self._open.enter_async_context(async_playwright())
                browser = await driver.chromium.launch(
                    executable_path=path, args=NO_NETWORK, chromium_sandbox=not is_root
                )
                self._open.push_async_callback(browser.close)
                # A page's own routes miss the hops of a redirect, and some workers. The browser's session misses none.
                session = await browser.new_browser_cdp_session()
                session.on("Fetch.requestPaused", partial(self._on_request, session))
                await session.send("Fetch.enable")
                return browser
            await self.close()
        raise Fault(NO_BROWSER)

    async def _draw(self, browser: "Browser", drawing: _Drawing, url: str) -> str:
        context = await browser.new_context(user_agent=USER_AGENT, locale="en-US", accept_downloads=False)
        page = await context.new_page()
        await page.goto(url, wait_until="commit", timeout=0)
        text = await _text_once_drawn(page, drawing)
        is_too_large = await page.evaluate("document.documentElement.outerHTML.length") > limits.BODY_BYTES
        html, is_lost = "" if is_too_large else await page.content(), not page.url.startswith("http")
        await context.close()
        if is_too_large or drawing.fault:
            raise Fault(drawing.fault or TOO_LARGE)
        if is_lost or not text:
            raise Fault("; ".join(["its scripts drew no text", *drawing.refused[-1:]]))
        return html

    def _on_request(self, session: "CDPSession", event: dict[str, Any]) -> None:
        """Start answering a request of the browser. One that comes while no page is being drawn is left unanswered."""
        if drawing := self._drawing:
            drawing.answering.add(task := asyncio.create_task(self._answer(session, event, drawing)))
            task.add_done_callback(drawing.answering.discard)

    async def _answer(self, session: "CDPSession", event: dict[str, Any], drawing: _Drawing) -> None:
        from playwright.async_api import Error

        request, which = event["request"], {"requestId": event["requestId"]}
        is_wanted = event["resourceType"] not in WITHOUT_TEXT and "frameId" in event and not drawing.fault
        reply = await self._reply(request, drawing) if is_wanted else None
        with suppress(Error):  # the page no longer waits for it
            if reply is None:
                await session.send("Fetch.failRequest", which | {"errorReason": "BlockedByClient"})
                return
            headers = [{"name": k, "value": v} for k, v in reply.headers.items() if k not in NOT_HANDED_BACK]
            head = {"responseCode": reply.status, "responsePhrase": "-", "responseHeaders": headers}
            await session.send("Fetch.fulfillRequest", which | head | {"body": base64.b64encode(reply.body).decode()})

    async def _reply(self, request: dict[str, Any], drawing: _Drawing) -> HttpReply | None:
        """The reply to a page's request, or None if it is refused or fails.

        A failure on the page's own site marks the page as incomplete.
        """
        if (first := drawing.first) and request["url"] == _shown_at(first.raw_url, ""):
            drawing.first = None
            return HttpReply(200, {"content-type": "text/html; charset=utf-8"}, first.raw_text.encode())
        drawing.requests += 1
        is_its_own = False
        headers = {key: value for key, value in request["headers"].items() if key.lower() not in NOT_SENT_ON}
        try:
            if drawing.requests > limits.RENDER_REQUESTS:
                drawing.fault = f"it makes more than the limit of {limits.RENDER_REQUESTS} requests"
                return None
            if request["method"] not in READING:
                raise Fault(f"docfresh sends no {request['method']}")
            address = Address.of(request["url"], drawing.asked)
            is_its_own = address.origin == drawing.asked.origin
            wanted = HttpRequest(address, headers, drawing.cookies, request["method"])
            reply = await self._fetcher.on_behalf_of(drawing.asked, wanted)
        except (Fault, Unset) as error:
            drawing.refused.append(why := f"it needs {source_name(request['url'])}, but {error}")
            drawing.fault = drawing.fault or (why if is_its_own else None)
            return None
        drawing.size += len(reply.body)
        if drawing.size > limits.RENDER_BYTES:
            drawing.fault = f"it loads more than the limit of {limits.RENDER_BYTES // limits.MIB} MiB"
        return None if drawing.fault else reply


def _shown_at(landed_at: str, asked: str) -> str:
    """The address at which the browser opens a page.

    It has no login, which docfresh sends itself, and keeps the fragment that may choose the page: "#/flags".
    """
    parts = urlsplit(landed_at)
    netloc, fragment = parts.netloc.rpartition("@")[2], urlsplit(asked).fragment
    return parts._replace(netloc=netloc, path=parts.path or "/", fragment=fragment).geturl()


async def _text_once_drawn(page: "Page", drawing: _Drawing) -> str:
    from playwright.async_api import Error

    clock = asyncio.get_running_loop().time
    text, requests, changed_at, asked_at = "", 0, clock(), clock()
    while not drawing.fault and clock() - asked_at < RESTLESS:
        await asyncio.sleep(GLANCE)
        before = text
        with suppress(Error):  # it is on its way to another document
            text = await page.evaluate("document.body?.innerText.trim() ?? ''")
        if drawing.answering or requests != drawing.requests:
            asked_at, requests = clock(), drawing.requests
        changed_at = clock() if text != before else changed_at
        if len(text) > SHELL_LENGTH and clock() - max(changed_at, asked_at) > QUIET:
            break
    return text
