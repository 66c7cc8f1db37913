"""`render: true`, in a real Chromium. Every name is made up, and leads to loopback."""

import asyncio
import os
import socket
import sys

import pytest

from pipeline import limits
from pipeline.collect.browser import Renderer
from pipeline.collect.collector import read_url
from pipeline.collect.fetcher import Fetcher
from pipeline.model.config import Fetch
from pipeline.model.source import Got, Unreadable
from pipeline.secrets import Secrets
from pipeline.snapshots.cache import memory_cache
from tests.support.site import reply
from tests.support.space import program

SHOW = "const show = text => document.querySelector('main').append(text + ' ');"
ENOUGH = "show('This sentence is long enough for the page to count as drawn.');"


@pytest.fixture(autouse=True)
def chromium():
    program("chromium")


def shell(script):
    return reply(200, f"<html><body><main></main><script>{SHOW}{script}</script>", Content_Type="text/html")


def script(text):
    return reply(200, text, Content_Type="text/javascript", Access_Control_Allow_Origin="*")


def draw(*urls, **settings):
    """The readings, and the names that were looked up. Of those, only docs.test and cdn.test are allowed."""
    looked_up = set()

    async def resolve(host):
        looked_up.add(host)
        return ["127.0.0.1"]

    async def run(cache):
        fetch = Fetch(**{"private_hosts": ["docs.test", "cdn.test"], "retries": 0, **settings})
        fetcher = Fetcher(fetch, cache, Secrets(), resolve)
        renderer = Renderer(fetcher, fetch.timeout)
        try:
            return [await read_url(fetcher, url, renderer) for url in urls]
        finally:
            await renderer.close()
            await fetcher.close()

    with memory_cache() as cache:
        return *asyncio.run(run(cache)), looked_up


def test_a_shell_names_the_setting_and_is_then_drawn_and_watched(space):
    space.site.pages["/app.html"] = shell(
        "fetch('/part' + location.hash.slice(1)).then(r => r.text()).then(t => document.body.innerHTML = t)"
    )
    space.site.pages["/part/soak"] = "<dl><dt>--soak</dt><dd>Hold the peak for a time. Default: <code>20m</code>.</dl>"
    space.site.pages["/part/beep"] = "<dl><dt>--beep</dt><dd>Sound the buzzer when a segment of the firing ends.</dl>"
    rows = ["--soak <time> :: Hold the peak. Default `20m`.", "--beep :: Buzz."]
    space.write_sheet(rows, ["/app.html#/soak", "/app.html#/beep"])
    assert "`render: true`" in space.night().to_review[0].message
    space.configure(fetch={"pages": {"*/app.html*": {"render": True}}})
    assert [row.verdict for row in space.night().rows] == ["fresh", "fresh"]
    space.change("20m", "30m", "/part/soak")
    assert [row.verdict for row in space.night().rows] == ["stale", "fresh"]


def test_no_kind_of_request_passes_the_guard(site, other_site):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        inside = [other_site.url("/", host) for host in ("inner.test", "127.0.0.1", "localhost")]
        tries = f"""for (const url of {inside}) {{
            fetch(url + 'fetch').catch(() => 0); new WebSocket(url.replace('http', 'ws') + 'socket'); }}
            fetch('/ran/' + self.constructor.name); fetch('/away').catch(() => 0);"""
        site.pages |= {"/tries.js": script(tries), "/away": reply(302, Location=inside[1] + "redirect")}
        site.pages["/frame"] = shell("import('/tries.js')")
        site.pages["/"] = shell(f"""{tries}
            new Worker('/tries.js'); new SharedWorker('/tries.js');
            for (const url of [...{inside}, '{site.url("/frame", "cdn.test")}']) {{
                document.body.insertAdjacentHTML('beforeend', `<iframe src="${{url}}"></iframe><img src="${{url}}">
                    <link rel=preconnect href="${{url}}"><link rel=stylesheet href="${{url}}">`);
                window.open(url); navigator.sendBeacon(url); new EventSource(url); }}
            const stun = 'stun:127.0.0.1:{udp.getsockname()[1]}';
            const turn = {{urls: 'turn:127.0.0.1:{other_site.server_port}?transport=tcp', username: 'a',
                credential: 'b'}};
            const peer = new RTCPeerConnection({{iceServers: [{{urls: stun}}, turn]}});
            peer.createDataChannel('x'); peer.createOffer().then(offer => peer.setLocalDescription(offer));
            fetch('/post', {{method: 'POST'}}).catch(() => 0); setTimeout(() => {{ {ENOUGH} }}, 1500);""")
        connections = []
        other_site.verify_request = lambda *_: connections.append(1)
        got, looked_up = draw(site.url("/", "docs.test"))
        with pytest.raises(BlockingIOError):
            udp.recv(1)
    assert isinstance(got, Got) and connections == [] and not site.asked("/post")
    assert looked_up == {"docs.test", "cdn.test", "inner.test", "127.0.0.1", "localhost"}
    ran = {request.path for request in site.requests if request.path.startswith("/ran/")}
    assert ran == {"/ran/Window", "/ran/DedicatedWorkerGlobalScope", "/ran/SharedWorkerGlobalScope"}
    assert len(site.asked("/")) == 1


def test_a_service_worker_is_guarded_too(site, other_site):
    site.pages["/sw.js"] = script(f"fetch('{other_site.url('/x')}').catch(() => fetch('/refused'))")
    site.pages["/"] = shell(f"navigator.serviceWorker.register('/sw.js'); setTimeout(() => {{ {ENOUGH} }}, 1000)")
    got, _ = draw(site.url("/", "localhost"), private_hosts=[f"localhost:{site.server_port}"])
    assert isinstance(got, Got) and site.asked("/refused") and other_site.requests == []


def test_credentials_stay_with_their_host_and_out_of_the_snapshot(site, other_site, monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cr3t-t0k3n")
    other_site.pages["/lib.js"] = script(ENOUGH)
    site.pages |= {"/lib.js": reply(302, Location=other_site.url("/lib.js", "cdn.test")), "/me": "s3cr3t-t0k3n"}
    site.pages["/"] = shell("window.show = show; import('/lib.js'); fetch('/me').then(r => r.text()).then(show)")
    got, _ = draw(site.url("/", "docs.test"), headers={"docs.test": {"X-Key": "${TOKEN}"}})
    assert "count as drawn" in got.snapshot.text and "***" in got.snapshot.text and "s3cr3t" not in got.snapshot.text
    assert {request.headers.get("x-key") for request in site.requests} == {"s3cr3t-t0k3n"}
    assert {request.headers.get("x-key") for request in other_site.requests} == {None}


def test_a_page_that_is_not_drawn_whole_is_unreadable_and_harms_no_other(site, monkeypatch):
    monkeypatch.setattr(limits, "RENDER_REQUESTS", 20)
    monkeypatch.setattr(limits, "RENDER_BYTES", 10_000)
    pages = {
        "HTTP 503": f"{ENOUGH} fetch('/down')",
        "limit of 20 requests": "for (let n = 0; n < 50; n++) fetch('/none?' + n)",
        "loads more than": "fetch('/big')",
        "longer than 8 s": "while (true);",
        "inner.test has a loopback or private address": f"location = '{site.url('/', 'inner.test')}'",
        "": ENOUGH,
    }
    site.pages |= {"/down": reply(503), "/big": "x" * 20_000}
    site.pages |= {f"/{number}": shell(text) for number, text in enumerate(pages.values())}
    *bad, good, _ = draw(*(site.url(f"/{number}", "docs.test") for number in range(len(pages))), timeout=8)
    assert [(why, got) for why, got in zip(pages, bad, strict=False) if why not in got.reason] == []
    assert isinstance(good, Got)


def test_without_playwright_the_finding_says_what_to_install(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.async_api", None)
    site.pages["/"] = shell(ENOUGH)
    got, _ = draw(site.url("/", "docs.test"))
    assert isinstance(got, Unreadable) and "docfresh[render]" in got.reason


def test_a_browser_that_cannot_start_gives_way_to_the_next(site, tmp_path, monkeypatch):
    (tmp_path / "google-chrome").symlink_to(program("chromium"))
    (tmp_path / "chromium").write_text('#!/bin/sh\ntouch "$0.tried"\necho "No usable sandbox!" >&2\nexit 1\n')
    (tmp_path / "chromium").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    site.pages["/app.html"] = shell(ENOUGH)
    reading, _ = draw(site.url("/app.html").replace("127.0.0.1", "docs.test"))
    assert "long enough" in reading.snapshot.text and (tmp_path / "chromium.tried").exists()
