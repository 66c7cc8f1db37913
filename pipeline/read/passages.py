"""The two forms of a page's text: the blocks that every reader gives, and the passages that they are sorted into.

A passage either defines some names, or is prose that may mention them.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pipeline import limits
from pipeline.patterns import regex
from pipeline.read.lazy import lazy
from pipeline.read.names import Name


class Shape(StrEnum):
    HEADING = "heading"  # depth is its level
    TEXT = "text"
    ITEM = "item"  # the first text of a list item; what is nested in it follows, one deeper
    TERM = "term"  # <dt>, or the left side of a help entry; its description follows, one deeper
    ROW = "row"
    COLUMNS = "columns"  # the head of a table
    CODE = "code"
    TAB = "tab"  # opens a tab with this title; with no text, closes it


class Cell(NamedTuple):
    column: str
    text: str


class Block(NamedTuple):
    shape: Shape
    line: int
    text: str  # plain, with code in `backticks`
    depth: int = 0
    cells: tuple[Cell, ...] = ()
    sequence: int = 0  # for an item of a list whose order matters, the line on which that list starts


class OverLimit(ValueError):
    """Reading the text would take more time or memory than any real page does."""


TOO_DEEP = f"it nests deeper than the limit of {limits.PAGE_NESTING} elements"
TOO_MANY = f"it has more than the limit of {limits.PAGE_ELEMENTS:,} elements"


# Control characters, soft hyphens, zero-width and direction marks, and icon fonts' glyphs
INVISIBLE = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ue000-\uf8ff]")
TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "−": "-", "¶": ""})


def tidy(text: str) -> str:
    """One line of visible text, with plain quotes and single spaces."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    if not text.isascii():
        text = text.translate(TYPOGRAPHY)
    return text if text.isprintable() else " ".join(INVISIBLE.sub("", text).split())


class Part(NamedTuple):
    """A paragraph, a cell or a line of code."""

    line: int
    text: str
    label: str = ""  # a table's column, or one of the labels below
    sequence: int = 0  # where the ordered list or the listing that it is in starts


CODE = "<code>"
HEAD = "<head>"  # the names that an entry defines, as written, with their arguments
HEADING = "<heading>"  # a title over other text: a heading, a tab, or the head of a table
VALUE = "<value>"  # a nested entry that starts with one of the values that its parent takes
MEMBER = "<member>"  # the name of a nested entry that is a passage of its own
LEFTOVER = "<leftover>"  # words of the source that no passage has


@dataclass(eq=False)
class Passage:
    line: int
    parts: list[Part]
    names: tuple[Name, ...] = ()
    signature: str = ""
    trail: tuple[str, ...] = ()  # the headings above it
    under: tuple[Name, ...] = ()  # the commands above it, outermost first
    weak: bool = False  # a heading that only includes the name, a synopsis, a tag, or a flag's value
    foreign: bool = False  # under the tab of another product
    is_heading: bool = False  # it starts at a heading, so its subheadings follow it
    sequence: int = 0  # as for a part
    leads_to: int = 0  # the last line of the list that it leads in to
    number: int = 0  # in its page

    @property
    def label(self) -> str:
        """Its signature for a reader. One that ends at a name in brackets gets its closing bracket."""
        return self.signature + ")" * (self.signature.count("(") - self.signature.count(")"))

    @property
    def is_title(self) -> bool:
        """Whether the passage is a heading and no more."""
        return not self.signature and all(part.label == HEADING for part in self.parts)

    @lazy
    def text(self) -> str:
        return " ".join(filter(None, [self.signature, *(part.text for part in self.parts)]))
