"""The name under which a URL is stored and shown."""

import hashlib
import re
from urllib.parse import urlsplit, urlunsplit

# The value in ?token=abc, &api_key=abc, &X-Amz-Signature=abc
SECRET_PARAMETER = re.compile(
    r"((?:^|&)[^&=]{0,40}(?:token|key|secret|passw(?:or)?d|pwd|sig|signature|auth|authorization|credential|jwt"
    r"|session)s?(?:_?id)?=)(?!\*\*\*)([^&]*)",
    re.IGNORECASE,
)
MASK = "***"


def source_name(url: str) -> str:
    """A URL without its fragment, password and tokens. URLs with the same name are one source."""
    parts = urlsplit(url.strip())
    host = parts.netloc.rpartition("@")[2].lower()
    return urlunsplit((parts.scheme, host, parts.path or "/", SECRET_PARAMETER.sub(_masked, parts.query), ""))


def _masked(parameter: re.Match[str]) -> str:
    """Six digits of a hash keep ?key=install and ?key=usage apart, and are too few to give a token away."""
    return parameter[1] + MASK + hashlib.sha256(parameter[2].encode()).hexdigest()[:6]


def secrets_in(url: str) -> list[str]:
    parts = urlsplit(url.strip())
    tokens = [value for _, value in SECRET_PARAMETER.findall(parts.query)]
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


def short_name(source: str) -> str:
    """What a sentence calls a source: "headless.md", "reference/cli", "tool --help"."""
    if not is_url(source):
        return source
    parts = urlsplit(source)
    steps = [step for step in parts.path.split("/") if step and not step.startswith("index.")]
    if not steps:
        return parts.netloc
    return steps[-1] if "." in steps[-1] else "/".join(steps[-2:])
