"""A source is a page or a command. A snapshot is the text that it gave; a reading is one try at getting it."""

import hashlib
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from pipeline.model.config import Capture, ManPage, Tool
from pipeline.model.sheet import Sheet
from pipeline.model.tokens import longest_first, masked, secrets_in_command
from pipeline.model.urls import all_secrets_in, is_url, source_name

URL = re.compile(r"""https?://[^\s'"`<>]*[^\s'"`<>.,)]""")  # within a line, without the full stop after it
SPACE_AT_A_LINE_END = re.compile(r"\n(?<=[ \t]\n)")  # "a \n"; line ends are rarer than spaces, so it starts there


class Format(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"
    HELP = "help"
    LIST = "list"  # a version, or an index's URLs: one value a line


class Status(StrEnum):
    OK = "ok"
    MOVED = "moved"
    GONE = "gone"
    UNREADABLE = "unreadable"


class Side(StrEnum):
    LATEST = "latest"
    VERIFIED = "verified"


SIDES = (Side.VERIFIED, Side.LATEST)  # then, and now


class Role(StrEnum):
    PAGE = "page"
    HELP = "help"
    VERSION = "version"
    INDEX = "index"
    CHANGELOG = "changelog"
    LEAD = "lead"  # a page of the index that defines something the sheet's own sources lack

    @property
    def is_aid(self) -> bool:
        """Whether such a source only adds hints and notices, and never changes a verdict or the exit code."""
        return self in (Role.INDEX, Role.CHANGELOG, Role.LEAD)


@dataclass(frozen=True)
class Snapshot:
    format: Format
    text: str = field(compare=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        """Trim the text and set its digest.

        White space at the ends of lines and of the text does not count, as an editor or a git hook may trim it.
        """
        text = self.text
        if SPACE_AT_A_LINE_END.search(text):
            text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
        trimmed = text.rstrip(" \t").rstrip("\n")
        whole = f"{trimmed}\n" if trimmed and self.text.endswith("\n") else trimmed
        object.__setattr__(self, "text", self.text if whole == self.text else whole)  # and no second copy
        object.__setattr__(self, "digest", hashlib.sha256(trimmed.encode()).hexdigest()[:20])


@dataclass(frozen=True)
class Got:
    snapshot: Snapshot
    landed_at: str | None = None  # set when a redirect led elsewhere
    permanent: bool = False  # every step of that redirect said so
    framed: bool = True  # the server told us where the body ends, so it cannot have been cut short
    version: str | None = None  # of the program that printed this help
    is_local: bool = False  # a file, which no site can have served something else in place of


@dataclass(frozen=True)
class Gone:
    reason: str


@dataclass(frozen=True)
class Unreadable:
    reason: str
    detail: str = ""  # true of this machine alone, so shown but never stored or sent


Reading = Got | Gone | Unreadable


def help_name(source: list[str] | Capture | ManPage) -> str:
    if isinstance(source, ManPage):
        return name_of(f"man {source.man}")
    return name_of(source.file if isinstance(source, Capture) else shlex.join(source))


@lru_cache(2**12)
def name_of(source: str) -> str:
    """A URL or a command line as it is stored and shown, with its secrets masked. A second call changes nothing."""
    with suppress(ValueError):
        if is_url(source):
            return source_name(source)
    for secret in longest_first(secrets_of(source)):
        source = source.replace(secret, masked(secret))
    return source


def secrets_of(source: str) -> list[str]:
    """What a URL or a command line holds that must be kept out of the text that it gives."""
    found = [] if is_url(source) else secrets_in_command(source.partition(" ")[2])
    for url in [source] if is_url(source) else URL.findall(source):
        with suppress(ValueError):
            found += all_secrets_in(url)
    return found


def sources_of(sheet: Sheet, tool: Tool) -> dict[str, Role]:
    """Everything that is read for a sheet each night, by name."""
    roles = {help_name(source): Role.HELP for source in tool.help}
    if tool.version:
        roles.setdefault(help_name(tool.version), Role.VERSION)
    roles |= dict.fromkeys(sheet.urls, Role.PAGE)
    for url, role in ((tool.index, Role.INDEX), (tool.changelog, Role.CHANGELOG)):
        if url:
            roles.setdefault(source_name(url), role)
    return roles
