"""One HTTP request for a page, and its reply's text."""

import gzip
import io
import ssl
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import NamedTuple

import httpx
import webencodings
from socksio import SOCKSError

from pipeline import __version__, limits
from pipeline.read.formats.html_page import in_utf8

USER_AGENT = f"docfresh/{__version__} (checks cheat sheets against their documentation)"
HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5",
    "Accept-Encoding": "gzip",
    "Accept-Language": "en, *;q=0.1",  # a site sends a client that names none to any of its translations
}
WITH_A_PAGE = (200, 203)  # 203 is a proxy's copy
Cookies = httpx.Cookies
GZIP_MAGIC = b"\x1f\x8b"
TOO_LARGE = f"it is larger than the limit of {limits.BODY_BYTES // limits.MIB} MiB"


@dataclass(eq=False)
class Fault(Exception):
    """Why a request gave no page."""

    reason: str
    passing: bool = False  # worth another try
    silent: bool = False  # the host did not answer in time, or at all
    wait: float | None = None  # seconds that the server asked for
    gone: bool = False  # the server says that there is no such page


class Address(NamedTuple):
    """A URL, taken apart as it will be sent."""

    url: str
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str, base: "Address | None" = None) -> "Address":
        try:
            parsed = (httpx.URL(base.url).join(url) if base else httpx.URL(url.strip())).copy_with(fragment=None)
        except (httpx.InvalidURL, ValueError) as error:
            raise Fault("it redirects to an invalid URL" if base else "it is not a valid URL") from error
        if parsed.scheme not in ("http", "https") or not parsed.raw_host or not 0 < (parsed.port or 1) < 65536:
            raise Fault("it redirects to something that is not an http or https URL")
        port = parsed.port or (443 if parsed.scheme == "https" else 80)
        address = cls(str(parsed), parsed.scheme, parsed.raw_host.decode(), port)
        if base and address.origin == base.origin and not parsed.userinfo and (login := httpx.URL(base.url).userinfo):
            return cls(str(parsed.copy_with(userinfo=login)), *address.origin)
        return address

    @property
    def origin(self) -> tuple[str, str, int]:
        return self.scheme, self.host, self.port


class HttpRequest(NamedTuple):
    address: Address
    headers: dict[str, str]
    cookies: Cookies
    method: str = "GET"


class HttpReply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes  # inflated
    charset: str | None = None

    @property
    def text(self) -> str:
        """The body in the charset that is declared for it. Raises Fault if it cannot be read so.

        Labels mean what they do to browsers: ISO-8859-1 is windows-1252, and "base64" is no label at all.
        """
        declared, body = webencodings.lookup(self.charset or ""), self.body
        is_html = "html" in self.headers.get("content-type", "").lower()
        try:
            text, used = webencodings.decode(in_utf8(body) if is_html and not declared else body, declared or "utf-8")
        except UnicodeError as error:
            raise Fault("it cannot be read in the charset that it declares") from error
        if used.name == "replacement" or (used.name.startswith("utf-16") and body and b"\0" not in body):
            raise Fault(f"it cannot be read in the charset that its server declares, {self.charset}")
        return str(text)

    @property
    def is_passing(self) -> bool:
        """Whether the reply is a refusal that another try may not meet."""
        return self.status in (408, 425, 429) or self.status >= 500

    @property
    def retry_after(self) -> float | None:
        """The seconds for which such a refusal asks us to stay away."""
        header = self.headers.get("retry-after", "").strip() if self.is_passing else ""
        with suppress(ValueError, TypeError, OverflowError):
            if header.isdecimal():
                return float(header)
            return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
        return None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def client_for(origin: Address, proxy: str | None, headers: dict[str, str]) -> httpx.AsyncClient:
    """An HTTP client for one origin. It has no deadline, follows no redirect, and uses no proxy but this one."""
    try:
        is_secure = proxy and proxy.lower().startswith("https:")
        via = httpx.Proxy(proxy, ssl_context=_tls() if is_secure else None) if proxy else None
        tls = _tls() if origin.scheme == "https" or proxy else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return httpx.AsyncClient(verify=tls, proxy=via, trust_env=False, timeout=None, headers=headers)
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        raise Fault("the proxy or certificate variables in the environment cannot be used") from error


class Connection:
    """One connection to one origin. httpx's pool slows as it grows, so each has a client of its own."""

    def __init__(self, origin: Address, addresses: list[str], proxy: str | None) -> None:
        self._addresses = [origin.host] if proxy else addresses
        self._proxy = proxy
        self._client = client_for(origin, proxy, HEADERS)

    async def close(self) -> None:
        await self._client.aclose()

    async def get(self, request: HttpRequest, patience: float) -> HttpReply:
        """Send a request, trying the host's addresses in turn.

        The caller sets the deadline; `patience` only shares it among the host's addresses.
        """
        try:
            for _ in self._addresses[1:]:
                try:
                    return await self._get(request, patience / len(self._addresses))
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    self._addresses.append(self._addresses.pop(0))
            return await self._get(request, None)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, SOCKSError) as error:
            raise _fault(error, self._proxy) from error

    async def _get(self, request: HttpRequest, connect: float | None) -> HttpReply:
        address, cookies = request.address, request.cookies
        url, ip = httpx.URL(address.url), self._addresses[0]
        by_name = httpx.Request("GET", url, headers=request.headers, cookies=cookies)  # cookies are matched on this
        self._client.cookies.clear()  # its own jar sees only the IP address
        async with self._client.stream(
            request.method,
            url if ip == address.host else url.copy_with(host=ip),
            headers=by_name.headers,
            timeout=httpx.Timeout(None, connect=connect),
            # With a proxy the URL keeps its name, and httpcore would ask the proxy for a certificate in that name.
            extensions={} if self._proxy else {"sni_hostname": address.host},
        ) as response:
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > limits.BODY_BYTES:
                    raise Fault(TOO_LARGE)
        if "set-cookie" in response.headers:
            response.request = by_name
            cookies.extract_cookies(response)
        is_wanted = body and response.is_success
        whole = unpacked(bytes(body), response.headers.get("content-encoding", ""), url.path) if is_wanted else b""
        return HttpReply(response.status_code, dict(response.headers), whole, response.charset_encoding)


def _fault(error: BaseException, proxy: str | None) -> Fault:
    """The Fault for an error of httpx, in our own words, since its message may hold a header or a password."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        whose = "its TLS certificate, or the proxy's," if (proxy or "").startswith("https:") else "its TLS certificate"
        return Fault(f"{whose} was refused ({cause.verify_message.rstrip('.')})")
    if isinstance(error, httpx.ConnectError):
        why = "no connection to the proxy could be made" if proxy else "no connection could be made"
        return Fault("the TLS handshake failed" if cause else why, passing=True, silent=True)
    if isinstance(error, httpx.ProxyError | SOCKSError):
        return Fault("the proxy refused the request", passing=True)
    if isinstance(error, httpx.LocalProtocolError | httpx.InvalidURL | UnicodeError):
        return Fault("its URL, or a header in config.yaml, cannot be sent")
    return Fault("the connection was cut before the reply was complete", passing=True)


def unpacked(body: bytes, content_encoding: str, path: str) -> bytes:
    encoding = content_encoding.strip().lower()
    if encoding not in ("identity", "", "gzip", "x-gzip", "deflate"):
        raise Fault("it came in a content encoding that was not asked for")
    if encoding not in ("identity", ""):
        body = _inflate(body)
    return _inflate(body) if body.startswith(GZIP_MAGIC) and path.endswith(".gz") else body


def _inflate(data: bytes) -> bytes:
    """The body in zlib's format, or in gzip's, which may have several members."""
    try:
        if data.startswith(GZIP_MAGIC):
            body, is_whole = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.BODY_BYTES + 1), True
        else:
            inflater = zlib.decompressobj()
            body, is_whole = inflater.decompress(data, limits.BODY_BYTES + 1), inflater.eof
    except EOFError:
        body, is_whole = b"", False
    except (zlib.error, gzip.BadGzipFile) as error:
        raise Fault("its compressed body is damaged", passing=True) from error
    if len(body) > limits.BODY_BYTES:
        raise Fault(TOO_LARGE)
    if not is_whole:
        raise Fault("its body was cut short", passing=True)
    return body
