"""The name under which a URL is stored and shown."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import urlsplit, urlunsplit

from pipeline.model.tokens import MASK, OPAQUE, SECRET_NAME, longest_first, masked, secrets_in_command, tokens_in

# One parameter of a query or a path, with or without a name: ?id=42, &raw, ;jsessionid=abc
IN_QUERY = re.compile(r"(?:^|(?<=&))([^&=]*=)?([^&]*)")
IN_PATH = re.compile(r"(?<=;)([^;/=]*=)([^;/]*)")  # "/docs;jsessionid=abc"
# The values that are shown: a choice of page, language or format, or too short to be a token. All others are masked.
PLAIN_NAMES = frozenset({
    "action", "branch", "format", "highlight", "hl", "lang", "language", "locale", "os", "page", "pivots", "plain",
    "platform", "raw", "ref", "section", "tab", "tabs", "title", "topic", "v", "version", "view",
})  # fmt: skip
LONGEST_HARMLESS = 3
PATH_DIGITS = 12  # of a hash; a thousand pages may differ in nothing but an id, and no two may get one name
HASHED = re.compile(rf"\*\*\*[\da-f]{{{PATH_DIGITS}}}")  # a token in a path, once it is masked
# A whole step that is a UUID or long hex, but for the 40 digits of a commit: /9f86d081884c7d659a2feaa0c55ad015/
HEX_STEP = re.compile(r"(?<=/)(?![\da-f]{40}(?:/|$))(?:[\da-f]{20,}|[\da-f]{8}(?:-[\da-f]{4,12}){4})(?=/|$)", re.I)
AFTER_A_NAME = re.compile(r"(?<![\w-])([\w-]++)[/=](?=([\w-]++))")  # /token/abc, /hmac=abc
ROUTE = re.compile(r"!?/[^?&#=]+")  # a fragment by which a script chooses the page: "#/flags", "#!/flags"
ESCAPE = re.compile(r"%[\dA-Fa-f]{2}")  # "%20", whose digits are no part of the next word


@lru_cache(2**12)
def source_name(url: str) -> str:
    """A URL without its anchor, password and tokens. URLs with the same name are one source.

    The name of a name is that name, so a name that was stored with less masked leads to the same source.
    """
    if "://" not in url:  # a local file
        for secret in longest_first(secrets_in_command(url.partition(" ")[2])):
            url = url.replace(secret, masked(secret))
        return url
    parts = urlsplit(url.strip())
    host = parts.netloc.rpartition("@")[2].lower()
    routed = f"{parts.path}#{found[0]}" if (found := ROUTE.match(parts.fragment)) else parts.path
    path, query = IN_PATH.sub(_masked, routed), IN_QUERY.sub(_masked, parts.query)
    for token in longest_first(_tokens_in_path(path)):
        path = path.replace(token, masked(token, PATH_DIGITS))
    path, _, route = path.partition("#")
    return urlunsplit((parts.scheme, host, path or "/", query, route))


def _masked(parameter: re.Match[str]) -> str:
    name, value = parameter[1] or "", parameter[2]
    is_plain = len(value) <= LONGEST_HARMLESS or (name[:-1] or value).lower() in PLAIN_NAMES
    if value.startswith(MASK) or (is_plain and not _is_secret(name, value)):
        return parameter[0]
    return name + masked(value)


def _is_secret(name: str, value: str) -> bool:
    return not value.startswith(MASK) and bool(SECRET_NAME.search(name[:-1]) or OPAQUE.search(value))


def secrets_in(url: str) -> list[str]:
    """The password and the secret parameters of a URL, which must be kept out of its page's text too.

    This is less than `source_name` masks: ?doc=install would take the word "install" out of the page.
    """
    parts = urlsplit(url.strip())
    parameters = [*IN_PATH.findall(parts.path), *IN_QUERY.findall(parts.query)]
    tokens = [value for name, value in parameters if _is_secret(name, value)]
    return [secret for secret in (parts.password or parts.username, *tokens) if secret]


def all_secrets_in(url: str) -> list[str]:
    """As `secrets_in`, plus the tokens in the path, any of which may be no more than the id of a page."""
    return [*secrets_in(url), *_tokens_in_path(urlsplit(url.strip()).path)]


def _tokens_in_path(path: str) -> list[str]:
    path = IN_PATH.sub("", HASHED.sub(MASK, path))
    named = (value for name, value in AFTER_A_NAME.findall(path) if SECRET_NAME.search(name) and OPAQUE.match(value))
    return [*named, *HEX_STEP.findall(path), *tokens_in(ESCAPE.sub("/", path))]


def without_hashes(name: str) -> str:
    """A source's name with all its path tokens masked alike, as a site may redirect to a new token each night."""
    return HASHED.sub(MASK, name)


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


def matches(source: str, pattern: str) -> bool:
    """Whether a source's name fits a pattern in which only * is special, and stands for any characters."""
    spellings = [pattern]
    with suppress(ValueError):
        spellings += [source_name(pattern)] if pattern.count("/") > 2 or "*" not in pattern else []
    return any(fnmatchcase(source, each.replace("[", "[[]").replace("?", "[?]")) for each in spellings)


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
