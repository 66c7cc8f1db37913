"""Which markup a page is in. Sites serve Markdown and reStructuredText alike as plain text, and under any ending."""

import re

from pipeline.read.blocks import Block
from pipeline.read.formats.disguises import with_addresses, with_hyphens
from pipeline.read.formats.html import read_html
from pipeline.read.formats.markdown import read_markdown

MARKDOWN = re.compile(r"^(?:#{1,6} \S|```)", re.MULTILINE)  # a heading or a fence
# ".. option:: --soak", ".. _label:", ":ref:`x`", or a title ruled with something other than = and -
# Each starts with a plain character, which is far quicker to find than the start of a line or a word.
RST = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\.(?<![^\n]\.)\. (?:[\w:-]{1,40}::|_[\w .-]{1,80}:$)",
        r":(?<![\w`]:)[a-z]{1,20}:`",
        r"\n(?<=\w\n)[~^*+]{4,}$",
        r"::(?<=\w::)\n\n ",
    )
]
STARTS_WITH_A_TAG = re.compile(r"\s*<[!?a-z]", re.IGNORECASE)
CLOSING_TAG = re.compile(r"</[a-z]", re.IGNORECASE)
# The sign of a whole HTML page: "<!DOCTYPE html>", "<body>"
DOCUMENT = re.compile(r"<(?:!doctype|html|body|main|pre)\b", re.IGNORECASE)


def read_text(text: str) -> list[Block]:
    if _is_rst(text):
        from pipeline.read.formats.rst import read_rst  # slow to import, and seldom needed

        return read_rst(text)
    return read_markdown(text)


def _is_rst(text: str) -> bool:
    signs = sum(len(pattern.findall(text)) for pattern in RST)
    return signs > 0 and signs > len(MARKDOWN.findall(text))


def read_web_page(text: str) -> list[Block]:
    """The blocks of a text that was served as HTML.

    It may really be the page's Markdown or reStructuredText source, which may quote some HTML.
    """
    is_markdown = not DOCUMENT.search(text) and MARKDOWN.search(text)
    is_other_text = not STARTS_WITH_A_TAG.match(text) and (not CLOSING_TAG.search(text) or _is_rst(text))
    if is_markdown or is_other_text:
        return read_text(text)
    return list(map(with_hyphens, read_html(with_addresses(text))))
