import asyncio
import gzip
import socket
import ssl
import threading
import time
import zlib
from pathlib import Path

import pytest

from pipeline.collect import fetcher, host, http
from pipeline.collect.collector import Collector, read_url
from pipeline.collect.fetcher import Fetcher
from pipeline.collect.host import proxy_for
from pipeline.model.config import Fetch
from pipeline.model.source import Gone, Got, Unreadable
from pipeline.secrets import Secrets
from pipeline.snapshots.cache import memory_cache
from tests.support.proxy import Proxy
from tests.support.site import Site, in_turn, reply
from tests.support.tls import certificate_for


def read_all(urls, resolve=host.system_resolver, **settings):
    async def run(cache):
        client = Fetcher(Fetch(**{"private_hosts": ["127.0.0.1"], "retries": 0, **settings}), cache, Secrets(), resolve)
        try:
            return await asyncio.gather(*(read_url(client, url) for url in urls))
        finally:
            await client.close()

    with memory_cache() as cache:
        return asyncio.run(run(cache))


def read(url, **options):
    return read_all([url], **options)[0]


def resolving_to(*addresses):
    async def resolve(_):
        return list(addresses)

    return resolve


async def not_resolving(_):
    raise socket.gaierror


def test_each_page_is_fetched_once_by_an_honest_name(site):
    site.pages["/a.md"] = "\ufeffOne\r\nTwo"

    async def cited_by_two_sheets(cache):
        async with Collector(Fetch(private_hosts=["127.0.0.1"]), Path(), cache) as collector:
            return [(await collector.cited({"a": site.url(f"/a.md#{part}")}))["a"] for part in "xy"]

    with memory_cache() as cache:
        first, second = asyncio.run(cited_by_two_sheets(cache))
    assert first == second and first.snapshot.text == "One\nTwo"
    [request] = site.asked("/a.md")
    assert request.headers["user-agent"].startswith("docfresh/")


@pytest.mark.parametrize(
    ("page", "permanent"),
    [
        (reply(301, Location="/new.md"), True),
        (reply(302, Location="new.md"), False),
        (reply(200, '<meta http-equiv="refresh" content="0;url=new.md">', Content_Type="text/html"), True),
    ],
)
def test_redirects(site, page, permanent):
    site.pages |= {"/old": page, "/new.md": "Here"}
    got = read(site.url("/old"))
    assert (got.snapshot.text, got.landed_at, got.permanent) == ("Here", site.url("/new.md"), permanent)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (gzip.compress("<p>café".encode(), mtime=0), {"Content_Encoding": "gzip", "Content_Type": "text/html"}),
        ("<p>café".encode("latin-1"), {"Content_Type": "text/html; charset=latin1"}),
        ("café".encode("utf-16"), {"Content_Type": "text/plain; charset=utf-16"}),
        (gzip.compress(b"ca", mtime=0) + gzip.compress("fé".encode(), mtime=0), {"Content_Encoding": "gzip"}),
        (zlib.compress("café".encode()), {"Content_Encoding": "deflate"}),
        *(
            ("café \\ud800".encode(), {"Content_Type": f"text/plain; charset={codec}"})
            for codec in ("hex", "idna", "unicode_escape")
        ),
        ('<meta charset="windows-1252"><p>café'.encode("cp1252"), {"Content_Type": "text/html"}),
        ("café".encode(), {"Content_Type": "text/plain; charset=nonsense"}),
    ],
)
def test_encodings(site, body, headers):
    site.pages["/a"] = reply(200, body, **headers)
    assert "café" in read(site.url("/a")).snapshot.text


def bomb():
    packer = zlib.compressobj(wbits=31)
    return b"".join([*(packer.compress(bytes(1 << 20)) for _ in range(40)), packer.flush()])


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (reply(200, bomb(), Content_Encoding="gzip"), "larger than the limit of 16 MiB"),
        (lambda handler: reply(200, bytes(17 << 20))(handler), "larger than the limit of 16 MiB"),
        (reply(200, gzip.compress(gzip.compress(b"x")), Content_Encoding="gzip, gzip"), "not asked for"),
        (reply(200, gzip.compress(b"x" * 999)[:-9], Content_Encoding="gzip"), "cut short"),
        (reply(301, Location="file:///etc/hostname"), "not an http or https URL"),
        (reply(304), "HTTP 304"),
        (reply(200, "<meta charset=utf-7>+2AA-", Content_Type="text/html"), "charset that it declares"),
        (
            reply(200, "Plain words", Content_Type="text/plain; charset=utf-16"),
            "charset that its server declares, utf-16",
        ),
    ],
)
def test_refusals(site, page, reason):
    site.pages["/a"] = page
    assert reason in read(site.url("/a")).reason


@pytest.mark.parametrize("status", [404, 410])
def test_gone(site, status):
    site.pages["/a"] = reply(status)
    assert isinstance(read(site.url("/a"), retries=2), Gone) and len(site.asked("/a")) == 1


def test_a_passing_fault_is_retried_and_retry_after_is_capped(site, monkeypatch):
    monkeypatch.setattr(fetcher, "LONGEST_WAIT", 0.01)
    monkeypatch.setattr(host, "LONGEST_WAIT", 0.01)
    site.pages["/a"] = in_turn(
        reply(429, Retry_After=86400),
        reply(503, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"),
        reply(200, "Up"),
    )
    assert read(site.url("/a"), retries=2).snapshot.text == "Up"


@pytest.mark.parametrize("each_time", [1, 5])
def test_retry_after_pauses_the_host_and_a_rate_limit_costs_no_page(site, monkeypatch, each_time):
    monkeypatch.setattr(fetcher, "LONGEST_WAIT", 0.05)
    monkeypatch.setattr(host, "LONGEST_WAIT", 0.05)
    lock, left, closed_until, refused = threading.Lock(), [0], [0.0], []

    def page(handler):
        with lock:
            is_served = left[0] > 0 and time.monotonic() >= closed_until[0]
            if not left[0]:
                left[0], closed_until[0] = each_time, time.monotonic() + 0.05
            left[0] -= is_served
            refused.append(not is_served)
        (reply(200, "x") if is_served else reply(429, Retry_After=2))(handler)

    site.pages = {f"/{n}": page for n in range(15)}
    assert all(isinstance(got, Got) for got in read_all(map(site.url, site.pages), retries=2))
    assert sum(refused) <= 8 * 15 / each_time


def test_a_host_that_only_asks_for_pauses_is_left_alone(site, monkeypatch):
    monkeypatch.setattr(host, "LONGEST_PAUSED", 1)
    site.pages = {f"/{n}": reply(503, Retry_After=20) for n in range(30)}
    first, *others = read_all(map(site.url, site.pages), per_host=1, retries=2)
    assert "503" in first.reason and all("asking for a pause" in each.reason for each in others)
    assert len(site.requests) == 2


def test_requests_in_flight_reach_the_limit_and_no_more(site):
    together, lock, counts = threading.Barrier(3, timeout=10), threading.Lock(), [0, 0]

    def page(handler):
        with lock:
            counts[0] += 1
            counts[1] = max(counts)
        together.wait()
        with lock:
            counts[0] -= 1
        reply(200, "x")(handler)

    site.pages = {f"/{n}": page for n in range(12)}
    assert all(isinstance(got, Got) for got in read_all(map(site.url, site.pages), per_host=3))
    assert counts[1] == 3


def test_a_dead_host_is_asked_once(site):
    site.otherwise = site.hang
    readings = read_all([site.url(f"/{n}") for n in range(30)], timeout=0.3)
    assert {reading.reason for reading in readings} == {"it took longer than 0.3 s"}
    assert [request.path for request in site.requests] == ["/robots.txt"]


def test_pages_that_hang_get_less_time_but_hide_no_healthy_one(site):
    site.pages = {f"/{n}": site.hang for n in range(5)} | {"/well": "Fine"}
    *hung, well = read_all(map(site.url, site.pages), timeout=0.5, per_host=1)
    assert hung[-1].reason == "its host is not answering" and isinstance(well, Got)


def test_robots(site):
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /\nAllow: /docs/",
        "/docs/a": "Yes",
        "/b": "No",
        "/docs/c": reply(302, Location="/b"),
    }
    allowed, forbidden, by_redirect = read_all(map(site.url, ["/docs/a", "/b", "/docs/c"]))
    assert isinstance(allowed, Got) and "fetch.ignore_robots" in forbidden.reason and by_redirect == forbidden
    assert site.asked("/b") == []
    assert isinstance(read(site.url("/b"), ignore_robots=["127.0.0.1"]), Got)


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [("doc", False), ("d", False), ("docfresh-beta", False), ("doc*", False), ("DocFresh/2.0 # us", True), ("*", True)],
)
def test_a_robots_group_is_ours_by_its_whole_product_token(site, agent, is_ours):
    site.pages |= {"/robots.txt": f"User-agent: other\r\nuser-agent:{agent}\r\nDisallow: /", "/a": "A"}
    assert isinstance(read(site.url("/a")), Unreadable) == is_ours


def test_crawl_delay_spaces_the_requests(site, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    site.pages |= {"/robots.txt": "User-agent: docfresh\nCrawl-delay: 20", "/a": "A", "/b": "B", "/c": "C"}
    read_all(map(site.url, ["/a", "/b", "/c"]))
    assert [round(wait, -1) for wait in waits if wait] == [20, 40]


def test_robots_that_cannot_be_reached_allow_nothing(site):
    site.pages |= {"/robots.txt": reply(503), "/a": "A"}
    assert read(site.url("/a")) == Unreadable("HTTP 503 Service Unavailable, for robots.txt")


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.2",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_the_guard_refuses_a_name_with_any_private_address(address):
    with pytest.raises(fetcher.Fault, match="private_hosts"):
        asyncio.run(host.addresses_of("docs.test", 443, [], resolving_to("93.184.216.34", address), proxied=False))


def test_the_guard_holds_on_every_hop(site, other_site):
    site.pages["/a"] = reply(302, Location=other_site.url("/secret", host="localhost"))
    assert "private_hosts" in read(site.url("/a")).reason
    assert "private_hosts" in read(other_site.url("/secret"), private_hosts=[f"127.0.0.1:{site.server_port}"]).reason
    assert other_site.requests == []


def test_the_address_that_was_checked_is_the_one_used(site):
    site.pages["/a"] = "A"
    got = read(
        site.url("/a", host="docs.test"),
        private_hosts=["docs.test"],
        resolve=resolving_to("127.0.0.2", "127.0.0.1"),
    )
    assert isinstance(got, Got) and site.asked("/a")[0].headers["host"] == f"docs.test:{site.server_port}"


def test_headers_and_passwords_go_to_their_host_alone(site, other_site, monkeypatch):
    monkeypatch.setenv("DOCS_KEY", "k-123456")
    site.pages |= {"/a": reply(302, Location="/b"), "/b": reply(302, Location=other_site.url("/c"))}
    other_site.pages["/c"] = "It was k-123456"
    got = read(site.url("/a", host="me:pw-123456@127.0.0.1"), headers={"127.0.0.1": {"X-Key": "${DOCS_KEY}"}})
    assert got.snapshot.text == "It was ***"
    assert {"x-key", "authorization"} <= site.asked("/b")[0].headers.keys()
    assert all({"x-key", "authorization"}.isdisjoint(request.headers) for request in other_site.requests)


def test_an_outside_host_goes_through_the_proxy_and_a_private_one_never(site, other_site, monkeypatch):
    other_site.pages["http://docs.test/a"], site.pages["/a"] = "By proxy", "Direct"
    monkeypatch.setenv("HTTP_PROXY", other_site.url(""))
    monkeypatch.setenv("NO_PROXY", "[::1], 10.0.0.0/8")
    inside = read(site.url("/a", host="wiki.test"), private_hosts=["wiki.test"], resolve=resolving_to("127.0.0.1"))
    assert inside.snapshot.text == read(site.url("/a")).snapshot.text == "Direct" and other_site.requests == []
    assert read("http://docs.test/a", resolve=not_resolving).snapshot.text == "By proxy"


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_all_proxy(site, monkeypatch, scheme):
    site.pages["/a"] = "A"
    with Proxy(site) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert isinstance(read(site.url("/a")), Got) and proxy.asked == []
        assert isinstance(read("http://docs.test/a", resolve=not_resolving), Got) and b"docs.test" in proxy.asked[0]


@pytest.mark.parametrize(
    ("no_proxy", "url", "address", "is_direct"),
    [
        ("93.184.0.0/16", "https://docs.test", "93.184.216.34", True),
        ("93.185.0.0/16,[::1],::1,a/b,,", "https://docs.test", "93.184.216.34", False),
        ("localhost, .test", "https://docs.test", "93.184.216.34", True),
        ("docs.test:8443", "https://docs.test", "93.184.216.34", False),
        ("localhost,*", "https://docs.test", "93.184.216.34", True),
        ("[2606:2800::1]", "https://[2606:2800::1]", "2606:2800::1", True),
        ("[2606:2800::1]:443", "https://[2606:2800::1]", "2606:2800::1", True),
        ("2606:2800::/32", "https://docs.test", "2606:2800::1", True),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, url, address, is_direct):
    """Nothing is sent."""
    monkeypatch.setenv("ALL_PROXY", "127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(http.Address.of(url), [address]) is None) == is_direct


def test_tls_is_verified_against_the_hosts_name(tmp_path, monkeypatch):
    tls, certificate = certificate_for(tmp_path, "DNS:docs.test")
    options = {"private_hosts": ["docs.test", "other.test"], "resolve": resolving_to("127.0.0.1")}
    with Site(tls) as site:
        site.pages["/a"] = "A"
        assert "TLS certificate was refused" in read(site.url("/a", host="docs.test"), **options).reason
        monkeypatch.setattr(http, "_tls", lambda: ssl.create_default_context(cafile=certificate))
        assert isinstance(read(site.url("/a", host="docs.test"), **options), Got)
        assert "TLS certificate was refused" in read(site.url("/a", host="other.test"), **options).reason


@pytest.mark.parametrize("scheme", ["http", "https", "socks5", "socks5h"])
def test_a_secure_site_through_each_kind_of_proxy(tmp_path, monkeypatch, scheme):
    (site_tls, of_site), (proxy_tls, of_proxy) = (
        certificate_for(tmp_path, name) for name in ("DNS:docs.test", "IP:127.0.0.1")
    )

    def trusting(*certificates):
        monkeypatch.setattr(
            http, "_tls", lambda: ssl.create_default_context(cadata="".join(c.read_text() for c in certificates))
        )
        return read(site.url("/a", host="docs.test"), resolve=not_resolving)

    with Site(site_tls) as site, Proxy(site, proxy_tls if scheme == "https" else None) as proxy:
        site.pages["/a"] = "Through"
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        assert trusting(of_site, of_proxy).snapshot.text == "Through" and b"docs.test" in proxy.asked[0]
        assert trusting(of_proxy).reason.startswith("its TLS certificate")
        assert scheme != "https" or "or the proxy's" in trusting(of_site).reason


@pytest.mark.parametrize("scope", ["", "; Domain=docs.test"])
def test_a_cookie_is_sent_back_to_its_site_alone(site, other_site, scope):
    def gate(handler):
        is_known = handler.headers.get("Cookie") == "seen=1"
        onward = reply(302, Location=other_site.url("/b", host="other.test"))
        (onward if is_known else reply(302, Location="/a", Set_Cookie=f"seen=1{scope}"))(handler)

    site.pages["/a"], other_site.pages["/b"] = gate, "Inside"
    options = {"private_hosts": ["www.docs.test", "other.test"], "resolve": resolving_to("127.0.0.1")}
    assert read(site.url("/a", host="www.docs.test"), **options).snapshot.text == "Inside"
    assert all("cookie" not in request.headers for request in other_site.requests)


def test_a_proxys_copy_is_a_page(site):
    site.pages["/a"] = reply(203, "Copied")
    assert read(site.url("/a")).snapshot.text == "Copied"


def test_latin_1_is_read_as_browsers_read_it(site):
    site.pages["/a"] = reply(200, b"1\x965", Content_Type="text/plain; charset=ISO-8859-1")
    assert read(site.url("/a")).snapshot.text == "1–5"


def test_english_is_asked_for_unless_the_config_says_otherwise(site):
    site.pages["/a"] = "A"
    read(site.url("/a"))
    read(site.url("/a"), headers={"127.0.0.1": {"accept-language": "fi"}})
    assert [request.headers["accept-language"][:3] for request in site.asked("/a")] == ["en,", "fi"]


def test_an_unforeseen_fault_costs_one_page(site, monkeypatch):
    monkeypatch.setattr(http, "unpacked", lambda body, *_: {b"B": b"B"}[body])
    site.pages |= {"/a": "é", "/b": "B"}
    odd, plain = read_all(map(site.url, ["/a", "/b"]))
    assert "KeyError" in odd.reason and plain.snapshot.text == "B"
