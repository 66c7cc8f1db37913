"""What a Markdown or text file says of itself: its date, its version and its sources."""

import re
from contextlib import suppress
from datetime import date, datetime

from pipeline.sheets.spans import Span

FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(?:(?=[\w#]).*\n(?:.*\n){0,200}?)??---[ \t]*(?:\r?\n|\Z)")
_DATE = r"(\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4})"
SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
# Surest first: a key of the front matter, or a line such as "**Last verified:** 5 May 2026"
DATES = [
    re.compile(rf"(?im:^[\ufeff>*_( \t-]*(?:last[ _-]?)?{word}(?: on)?[*_:\"' \t]+){_DATE}")
    for word in ("(?:verified|checked|reviewed)", "updated")
]
VERSION = re.compile(r"^version:[ \t]*[\"']?([^\s\"'#]+)", re.MULTILINE)
SOURCES_KEY = re.compile(r"^sources:.*(?:\n[ \t-].*)*", re.MULTILINE)
SOURCES_COMMENT = re.compile(r"<!--\s*sources?:", re.IGNORECASE)
URL = re.compile(r"https?://[^\s\"'<>\]]+?(?=[,)]?(?:[\s\"'<>\]]|-->|$)|\)[.,;:])")


def front_matter(text: str) -> Span:
    return (
        Span.at(found[0], 0)
        if (found := FRONT_MATTER.match(text))
        else Span.at("\ufeff" * text.startswith("\ufeff"), 0)
    )


def date_in(text: str) -> Span:
    found = next(filter(None, (pattern.search(text) for pattern in DATES)), None)
    return Span.at(found[1], found.start(1)) if found else Span()


def version_in(matter: Span) -> Span:
    return matter.group(found, 1) if (found := VERSION.search(matter.text)) else Span()


def urls_in(span: Span) -> list[Span]:
    return [span.group(found) for found in URL.finditer(span.text)]


def sources_in(matter: Span) -> list[Span]:
    return urls_in(matter.group(found)) if (found := SOURCES_KEY.search(matter.text)) else []


def read_date(written: str) -> tuple[date, str] | None:
    """With its spelling."""
    for spelling in SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(written, spelling).date(), spelling
    return None


def respelled(written: str, day: date) -> str:
    """`day`, in the manner of `written`."""
    _, spelling = read_date(written) or (day, SPELLINGS[0])
    is_padded = " " not in spelling or re.search(r"\b0\d\b", written)
    return day.strftime(spelling if is_padded else spelling.replace("%d", str(day.day)))
