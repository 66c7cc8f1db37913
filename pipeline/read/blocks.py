"""Blocks: the form that every reader produces, whatever the markup was."""

import re
from enum import StrEnum
from typing import NamedTuple

from pipeline import limits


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
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ue000-\uf8ff]"
)
TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "‑": "-", "‐": "-", "−": "-", "¶": ""})


def tidy(text: str) -> str:
    """One line of visible text, with plain quotes and single spaces."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    text = " ".join(text.split())
    if not text.isascii():
        text = text.translate(TYPOGRAPHY)
    return text if text.isprintable() else " ".join(INVISIBLE.sub("", text).split())
