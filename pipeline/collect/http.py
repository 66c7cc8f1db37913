"""One HTTP request. The only module that knows httpx."""

import ssl
import zlib
from dataclasses import dataclass
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx

from pipeline import __version__, limits
from pipeline.collect.faults import Fault
from pipeline.read.formats.html import in_utf8

USER_AGENT = f"docfresh/{__version__} (checks cheat sheets against their documentation)"
HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
GZIP_MAGIC = b"\x1f\x8b"
TOO_LARGE = f"it is larger than the limit of {limits.BODY_BYTES // limits.MIB} MiB"


@dataclass(frozen=True)
class Address:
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

    @property
    def proxy(self) -> str | None:
        proxies = getproxies()
        proxy = proxies.get(self.scheme) or proxies.get("all")
        if not proxy or proxy_bypass(f"{self.host}:{self.port}"):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    text: str


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Connection:
    """One connection to one origin. httpx's pool slows as it grows, so each has a client of its own."""

    def __init__(self, origin: Address, addresses: list[str], proxy: str | None) -> None:
        self._addresses = [origin.host] if proxy else addresses
        try:
            tls = _tls() if origin.scheme == "https" or proxy else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            self._client = httpx.AsyncClient(verify=tls, proxy=proxy, trust_env=False, timeout=None, headers=HEADERS)
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise Fault("the proxy or certificate variables in the environment cannot be used") from error

    async def close(self) -> None:
        await self._client.aclose()

    async def get(self, address: Address, headers: dict[str, str], patience: float) -> Reply:
        """The caller sets the deadline; `patience` only shares it among the host's addresses."""
        try:
            for _ in self._addresses[1:]:
                try:
                    return await self._get(address, headers, patience / len(self._addresses))
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    self._addresses.append(self._addresses.pop(0))
            return await self._get(address, headers, None)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            raise _fault(error) from error

    async def _get(self, address: Address, headers: dict[str, str], connect: float | None) -> Reply:
        url, ip = httpx.URL(address.url), self._addresses[0]
        async with self._client.stream(
            "GET",
            url if ip == address.host else url.copy_with(host=ip),
            headers={"Host": url.netloc.decode(), **headers},
            timeout=httpx.Timeout(None, connect=connect),
            extensions={"sni_hostname": address.host},
        ) as response:
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > limits.BODY_BYTES:
                    raise Fault(TOO_LARGE)
        text = _text(bytes(body), response) if response.status_code == 200 else ""
        return Reply(response.status_code, dict(response.headers), text)


def _text(body: bytes, response: httpx.Response) -> str:
    encoding = response.headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "", "gzip", "x-gzip", "deflate"):
        raise Fault("it came in a content encoding that was not asked for")
    if encoding not in ("identity", ""):
        body = _inflate(body)
    if body.startswith(GZIP_MAGIC) and response.url.path.endswith(".gz"):
        body = _inflate(body)
    content_type = response.headers.get("content-type", "")
    if "html" in content_type and response.charset_encoding is None:
        body = in_utf8(body)
    return httpx.Response(200, content=body, headers={"content-type": content_type}).text


def _inflate(data: bytes) -> bytes:
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        body = inflater.decompress(data, limits.BODY_BYTES + 1)
    except zlib.error as error:
        raise Fault("its compressed body is damaged", passing=True) from error
    if len(body) > limits.BODY_BYTES:
        raise Fault(TOO_LARGE)
    if not inflater.eof:
        raise Fault("its body was cut short", passing=True)
    return body


def _fault(error: BaseException) -> Fault:
    """In our own words: httpx's may hold a header or a password."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Fault(f"its TLS certificate was refused ({cause.verify_message.rstrip('.')})")
    if isinstance(error, httpx.ConnectError):
        return Fault("the TLS handshake failed" if cause else "no connection could be made", passing=True, silent=True)
    if isinstance(error, httpx.ProxyError):
        return Fault("the proxy refused the request", passing=True)
    if isinstance(error, httpx.LocalProtocolError | httpx.InvalidURL | UnicodeError):
        return Fault("its URL, or a header in config.yaml, cannot be sent")
    return Fault("the connection was cut before the reply was complete", passing=True)
