"""Short pieces of a page: a row's words, a quote, its source. Whatever goes in comes out as text."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from pipeline.model.finding import Evidence
from pipeline.model.source import Side
from pipeline.model.urls import is_url, short_name
from pipeline.report.phrases import under

OWN_TAG = re.compile(r"&lt;(kbd|code)&gt;([^<>]*?)&lt;/\1&gt;")  # once escaped
BOLD = re.compile(r"\*\*(\w[^*<>]*)\*\*")  # "**never**"
FRAGMENT_WORDS = 6  # enough to find the sentence, few enough to lie within one element
MOST_HELD = 8192  # each step of a review renders the same rows again


def source_link(evidence: Evidence) -> str | None:
    """A link to a quote's page, or None if it is no URL. It scrolls to the words if they are on the page now."""
    if not is_url(evidence.source):
        return None
    if evidence.snapshot is Side.VERIFIED:
        return evidence.source
    stretch = max(evidence.quote.split("`")[::2], key=len).partition("'")[0].partition('"')[0]
    words = stretch.strip(" .,:;()").split()[:FRAGMENT_WORDS]
    return (
        f"{evidence.source}#:~:text={quote(' '.join(words), safe='').replace('-', '%2D')}"
        if len(words) > 2
        else evidence.source
    )


@lru_cache(MOST_HELD)
def with_code(text: str) -> Markup:
    pieces = escape(text).split("`")
    if len(pieces) % 2 == 0:
        return Markup("`".join(pieces))
    pieces[1::2] = [f"<code>{piece}</code>" for piece in pieces[1::2]]
    return Markup("".join(pieces))


def with_markup(text: str) -> Markup:
    """A row's text as HTML, with its own code, keys and bold type. Any other tag stays text."""
    if "<" not in text and "**" not in text:
        return with_code(text)
    return Markup(BOLD.sub(r"<b>\1</b>", OWN_TAG.sub(r"<\1>\2</\1>", str(with_code(text)))))


@lru_cache(MOST_HELD)
def citation(evidence: Evidence, with_line: bool = True) -> Markup:
    source = escape(evidence.source)
    if link := source_link(evidence):
        source = f'<a href="{escape(link)}" target="_blank" rel="noreferrer">{escape(short_name(evidence.source))}</a>'
    return Markup(f"<cite>{source}{escape(under(evidence))}{f', line {evidence.line}' if with_line else ''}</cite>")
