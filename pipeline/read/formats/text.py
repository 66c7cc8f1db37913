"""Which markup a page is in. Sites serve Markdown and reStructuredText alike as plain text, and under any ending."""

import re

from pipeline.read.blocks import Block
from pipeline.read.formats.html import read_html
from pipeline.read.formats.markdown import read_markdown

MARKDOWN = re.compile(r"^(?:#{1,6} \S|```)", re.MULTILINE)  # a heading or a fence
# ".. option:: --soak", ".. _label:", ":ref:`x`", or a title ruled with something other than = and -
# Each starts with a plain character, which is ten times as quick to find as the start of a line or a word.
RST = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\.(?<![^\n]\.)\. (?:[\w:-]{1,40}::|_[\w .-]{1,80}:$)",
        r":(?<![\w`]:)[a-z]{1,20}:`",
        r"\n(?<=\w\n)[~^*+]{4,}$",
        r"::(?<=\w::)\n\n ",
    )
]
DOCUMENT = re.compile(r"<(?:!doctype|html|body|main|pre)\b", re.IGNORECASE)


def read_text(text: str) -> list[Block]:
    signs = sum(len(pattern.findall(text)) for pattern in RST)
    if signs and signs > len(MARKDOWN.findall(text)):
        from pipeline.read.formats.rst import read_rst  # slow to import, and seldom needed

        return read_rst(text)
    return read_markdown(text)


def read_web_page(text: str) -> list[Block]:
    return read_html(text) if DOCUMENT.search(text) or not MARKDOWN.search(text) else read_text(text)
