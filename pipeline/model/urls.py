"""The name under which a URL is stored and shown."""

import hashlib
import re
from functools import lru_cache
from urllib.parse import urlsplit, urlunsplit

# One parameter of a query or a path, with or without a name: ?id=42, &raw, ;jsessionid=abc
IN_QUERY = re.compile(r"(?:^|(?<=&))([^&=]*=)?([^&]*)")
IN_PATH = re.compile(r"(?<=;)([^;/=]*=)([^;/]*)")
# The values that are shown: a choice of page, language or format, or too short to be a token. All others are masked.
PLAIN_NAMES = frozenset({
    "action", "branch", "format", "highlight", "hl", "lang", "language", "locale", "os", "page", "pivots", "plain",
    "platform", "raw", "ref", "section", "tab", "tabs", "title", "topic", "v", "version", "view",
})  # fmt: skip
LONGEST_HARMLESS = 3
# What is surely a secret, by its name (token, api_key, X-Amz-Signature) or by its value (a long run with digits)
SECRET_NAME = re.compile(
    r"(?:token|key|secret|pass(?:w(?:or)?d|phrase|code)?|pwd|sig|signature|auth|authorization|credential|jwt|session)"
    r"s?(?:_?id)?=$",
    re.IGNORECASE,
)
OPAQUE = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z]*+\d)[A-Za-z\d]{12}")
MASK = "***"


@lru_cache(2**12)
def source_name(url: str) -> str:
    """A URL without its fragment, password and tokens. URLs with the same name are one source.

    The name of a name is that name, so a name that was stored with less masked leads to the same source.
    """
    parts = urlsplit(url.strip())
    host = parts.netloc.rpartition("@")[2].lower()
    path, query = IN_PATH.sub(_masked, parts.path), IN_QUERY.sub(_masked, parts.query)
    return urlunsplit((parts.scheme, host, path or "/", query, ""))


def _masked(parameter: re.Match[str]) -> str:
    """Six digits of a hash keep ?key=install and ?key=usage apart, and are too few to give a token away."""
    name, value = parameter[1] or "", parameter[2]
    is_plain = len(value) <= LONGEST_HARMLESS or (name[:-1] or value).lower() in PLAIN_NAMES
    if value.startswith(MASK) or (is_plain and not _is_secret(name, value)):
        return parameter[0]
    return name + MASK + hashlib.sha256(value.encode()).hexdigest()[:6]


def _is_secret(name: str, value: str) -> bool:
    return not value.startswith(MASK) and bool(SECRET_NAME.search(name) or OPAQUE.search(value))


def secrets_in(url: str) -> list[str]:
    """Those to keep out of a page's text as well. Not all that is masked: ?doc=install would take the word with it."""
    parts = urlsplit(url.strip())
    parameters = [*IN_PATH.findall(parts.path), *IN_QUERY.findall(parts.query)]
    tokens = [value for name, value in parameters if _is_secret(name, value)]
    return [secret for secret in (parts.password or parts.username, *tokens) if secret]


def check_url(url: str) -> str:
    """Return a URL that could be fetched, or raise ValueError without repeating it."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("must be an http:// or https:// URL with a valid host")
    return url


def is_url(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def is_site_root(url: str) -> bool:
    return urlsplit(url).path in ("", "/", "/index.html")


@lru_cache(2**12)
def short_name(source: str) -> str:
    """What a sentence calls a source: "headless.md", "reference/cli", "tool --help"."""
    if not is_url(source):
        return source
    parts = urlsplit(source)
    steps = [step for step in parts.path.split("/") if step and not step.startswith("index.")]
    if not steps:
        return parts.netloc
    return steps[-1] if "." in steps[-1] else "/".join(steps[-2:])
