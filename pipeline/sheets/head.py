"""What a Markdown or text file says of itself: its date, its version and its sources."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple

from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.front_matter import IN_A_LIST, FrontMatter, Value
from pipeline.sheets.spans import Span

# "2026-05-05", "May 5, 2026", "5 May 2026"
DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}")
SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
DATE_KEY = re.compile(
    r"(?i:(?P<last>last[ _-]?)?(?P<word>verified|checked|reviewed|updated)(?:[ _]on)?)"
)  # lastVerified
# "**Last verified:** 5 May 2026"
DATE_LINE = re.compile(rf"[*_( ]*{DATE_KEY.pattern}[*_:\"' \t]+(?P<date>{DATE.pattern})(?P<rest>.*)")
WORD = re.compile(r"[^\W_]")  # any letter or digit
# The start of a comment such as "sources: https://example.com"
SOURCES_COMMENT = re.compile(r"sources?:", re.IGNORECASE)
# Without the punctuation after it: "(https://example.com/cli)."
URL = re.compile(r"https?://[^\s\"'<>\]]+?(?=[,)]?(?:[\s\"'<>\]]|-->|$)|\)[.,;:])")


class Stamp(NamedTuple):
    """A date that may be the sheet's own. The surest sorts first."""

    is_vague: bool  # a bare "Checked" below the rows
    is_an_update: bool
    is_in_the_body: bool
    is_a_claim: bool  # its line says more, such as "against the docs, version 1.3", which a new date could make untrue
    date: Span


def stamp_in(matter: FrontMatter, blocks: list[SheetBlock], first_row: int, last_row: int) -> Stamp | None:
    """The sheet's date. `first_row` and `last_row` are offsets."""
    stamps = [
        Stamp(
            False,
            key["word"].lower() == "updated",
            False,
            bool(value.text.text[day.end() :].strip().count(" ")),
            value.text.group(day),
        )
        for value in matter.values
        if value.path and IN_A_LIST not in value.path
        if (key := DATE_KEY.fullmatch(value.path[-1]))
        if (day := DATE.match(value.text.text) or (_is_meant_for_us(key, value) and re.match(".+", value.text.text)))
    ]
    stamps += _stamps_in(blocks, first_row, last_row)
    alike = Counter(stamp[:3] for stamp in stamps)  # several in the body are their sections' dates
    own = (stamp for stamp in stamps if not stamp.is_in_the_body or alike[stamp[:3]] == 1)
    return min(own, key=lambda stamp: stamp[:4], default=None)


def _is_meant_for_us(key: re.Match[str], value: Value) -> bool:
    """Whether a key is `lastVerified` and has a value, which must then be a date."""
    is_ours = key["last"] and key["word"].lower() == "verified" and len(value.path) == 1
    return bool(is_ours) and value.text.text not in ("null", "~")


def _stamps_in(blocks: list[SheetBlock], first_row: int, last_row: int) -> Iterator[Stamp]:
    """The dates in a sheet's body that may be its own.

    A date without "last" counts only under the title, or in a paragraph that closes the last section with rows.
    """
    heading = 0  # where the latest stands, the title apart
    for block in blocks:
        heading = block.end if block.level and block is not blocks[0] and (heading or block.level > 1) else heading
        is_text = (
            block.shape in (SheetShape.PARAGRAPH, SheetShape.ITEM, SheetShape.COMMENT) or "\t" in block.text.text[:20]
        )
        for line, below in pairwise(
            [*block.lines, Span()] if is_text and block.shape is not SheetShape.LISTING else []
        ):
            if found := DATE_LINE.match(line.text):
                is_at_the_top = not heading and line.start <= first_row
                is_at_the_foot = heading < last_row <= line.start and block.shape is SheetShape.PARAGRAPH
                if found["last"] or is_at_the_top or is_at_the_foot:
                    is_a_claim = bool(WORD.search(found["rest"])) or below.text[:1].islower() or below.text[:1] == "("
                    is_vague, is_an_update = not (found["last"] or is_at_the_top), found["word"].lower() == "updated"
                    yield Stamp(is_vague, is_an_update, not is_at_the_top, is_a_claim, line.group(found, "date"))


def version_in(matter: FrontMatter) -> Span:
    written = next((value.text for value in matter.values if value.path == ("version",)), Span())
    return written[: len(written.text.partition(" ")[0])]


def urls_in(span: Span) -> list[Span]:
    return [span.group(found) for found in URL.finditer(span.text)]


def sources_in(matter: FrontMatter) -> list[Span]:
    return [url for value in matter.values if value.path[:1] == ("sources",) for url in urls_in(value.text)]


def read_date(written: str) -> tuple[date, str] | None:
    """A written date and its strptime format, or None if it is no date."""
    for spelling in SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(written.replace("Sept ", "Sep "), spelling).date(), spelling
    return None


def respelled(written: str, day: date) -> str:
    """`day`, in the manner of `written`."""
    _, spelling = read_date(written) or (day, SPELLINGS[0])
    is_padded = " " not in spelling or re.search(r"\b0\d\b", written)
    return day.strftime(spelling if is_padded else spelling.replace("%d", str(day.day)))
