"""A changelog to its releases and their entries."""

import re
from typing import NamedTuple

from pipeline.model.versions import find_version
from pipeline.read.page import Page
from pipeline.read.passages import CODE, Passage

FIX = re.compile(
    r"\W{0,3}(?:bug ?)?fix|\W{0,3}(?:resolved|corrected|patches)", re.IGNORECASE
)  # an entry or its heading
VERSION_LINE_LENGTH = 50  # a paragraph this short that starts with a version is a release's title
VERSION_FIRST = re.compile(r"\W{0,3}(?:version |release |v)?\d", re.IGNORECASE)


class Entry(NamedTuple):
    version: str
    line: int
    text: str
    is_fix: bool


def entries_of(page: Page, product: str | None) -> list[Entry]:
    """With `product`, only what lies under a heading or tab that holds those words."""
    entries = []
    titled: tuple[tuple[str, ...], str] | None = None  # a version given by a paragraph, and under which headings
    for passage in page.passages:
        if product and not any(product.casefold() in title.casefold() for title in passage.trail):
            continue
        text = _text(passage)
        if len(text) < VERSION_LINE_LENGTH and VERSION_FIRST.match(text) and (version := find_version(text)):
            titled = (passage.trail, version)
            continue
        version = next(filter(None, (find_version(title) for title in reversed(passage.trail) if "." in title)), None)
        if titled and passage.trail[: len(titled[0])] == titled[0] and (not version or passage.trail == titled[0]):
            version = titled[1]
        if version and text:
            is_fix = any(FIX.match(words) for words in (text, passage.trail[-1] if passage.trail else ""))
            entries.append(Entry(version, passage.line, text, is_fix))
    return entries


def _text(passage: Passage) -> str:
    return " ".join([passage.signature, *(part.text for part in passage.parts if part.label != CODE)]).strip()
