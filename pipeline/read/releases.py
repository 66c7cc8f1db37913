"""A changelog to its releases and their entries."""

import re
from typing import NamedTuple

from pipeline.model.versions import find_version
from pipeline.patterns import regex
from pipeline.read.passages import CODE, HEADING
from pipeline.read.sources import Page

FIX = regex(r"\W{0,3}(?:(?:bug ?)?fix|resolved|corrected|patches)", re.IGNORECASE)  # an entry or its heading
DATE = regex(r"\b\d\d?\.\d\d?\.\d{4}\b")  # 05.01.2029
# "v1.2.0", "[1.2.0] - 2030-01-02", "Tool 1.2.0 (May)", but not "Python 3.12 support" or "2.5x faster"
TITLE = regex(r"(?:^|[\s\[(@])v?(\d+\.\d[\w.-]*+)(?<!x)(?! [a-z])")
SHORT_LINE = 50  # a paragraph this short that starts with a version is a release's title


class Release(NamedTuple):
    """One note of one release."""

    version: str
    line: int
    text: str
    is_fix: bool


def releases_in(page: Page, product: str | None) -> list[Release]:
    """The notes of a changelog, each with its release.

    With `product`, only what lies under a heading or tab with those whole words counts. A release runs until the next
    begins, since "What's changed" often has the same level as the version above it.
    """
    entries = []
    version = None
    names_product = re.compile(rf"(?<!\w){re.escape(product or '')}(?!\w)", re.IGNORECASE).search
    for passage in page.passages:
        said = (part.text for part in passage.parts if part.label not in (CODE, HEADING))
        text = " ".join([passage.signature, *said]).strip()
        own_title = [passage.text] if passage.is_title else [passage.signature] if passage.is_heading else []
        if product and not any(map(names_product, (*passage.trail, *own_title))):
            version = None
            continue
        version = next(filter(None, map(_release_named, own_title)), version)
        title, is_row, rest = text.partition(" | ")
        if len(title) < SHORT_LINE and TITLE.match(title.removeprefix("Version ")) and (is_row or not rest):
            version, text = _release_named(title) or version, rest
        if version and text:
            is_fix = any(FIX.match(words) for words in (text, *passage.trail[-1:]))
            entries.append(Release(version, passage.line, text, is_fix))
    return entries


def _release_named(title: str) -> str | None:
    found = TITLE.search(DATE.sub("", title))
    return find_version(found[1]) if found else None
