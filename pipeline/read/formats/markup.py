"""Which markup a page is in, and what a site does to its words on their way out, undone.

Sites serve Markdown and reStructuredText alike as plain text, and under any ending.
"""

import html
import re

from pipeline.patterns import regex
from pipeline.read.formats.html_page import read_html
from pipeline.read.formats.markdown_page import read_markdown
from pipeline.read.formats.page_part import PagePart
from pipeline.read.passages import Block

MARKDOWN = regex(r"^(?:#{1,6} \S|```)", re.MULTILINE)  # a heading or a fence
# ".. option:: --soak", ".. _label:", ":ref:`x`", or a title ruled with something other than = and -
# Each starts with a plain character, which is far quicker to find than the start of a line or a word.
RST = [
    regex(pattern, re.MULTILINE)
    for pattern in (
        r"\.(?<![^\n]\.)\. (?:[\w:-]{1,40}::|_[\w .-]{1,80}:$)",
        r":(?<![\w`]:)[a-z]{1,20}:`",
        r"\n(?<=\w\n)[~^*+]{4,}$",
        r"::(?<=\w::)\n\n ",
    )
]
STARTS_WITH_A_TAG = regex(r"\s*<[!?a-z]", re.IGNORECASE)
CLOSING_TAG = regex(r"</[a-z]", re.IGNORECASE)
# The sign of a whole HTML page: "<!DOCTYPE html>", "<body>"
DOCUMENT = regex(r"<(?:!doctype|html|body|main|pre)\b", re.IGNORECASE)
# Cloudflare's stand-in for what looks like an address: <a data-cfemail="2a41...">[email protected]</a>
PROTECTED = regex(r'<(a|span)\b[^<>]{0,300}\bdata-cfemail="((?:[\da-f]{2}){2,300})"[^<>]{0,300}>[^<>]*</\1>')
SMART_DASH = regex(r"(?<![^\s`(\[|/])–(?=[a-z][a-z\d])")  # what typography makes of "--" in "--soak"


def read_text(text: str) -> list[Block]:
    if is_rst(text):
        from pipeline.read.formats.rst_page import read_rst  # slow to import, and seldom needed

        return read_rst(text)
    return read_markdown(text)


def is_rst(text: str) -> bool:
    signs = sum(len(pattern.findall(text)) for pattern in RST)
    return signs > 0 and signs > len(MARKDOWN.findall(text))


def is_html(text: str) -> bool:
    """Whether a text that was served as HTML is that.

    It may really be the page's Markdown or reStructuredText source, which may quote some HTML.
    """
    is_markdown = not DOCUMENT.search(text) and MARKDOWN.search(text)
    is_other_text = not STARTS_WITH_A_TAG.match(text) and (not CLOSING_TAG.search(text) or is_rst(text))
    return not (is_markdown or is_other_text)


def read_web_page(text: str, part: PagePart) -> list[Block]:
    blocks = read_html(PROTECTED.sub(_revealed, text) if "data-cfemail" in text else text, part)
    return [_with_hyphens(block) if "–" in block.text else block for block in blocks]


def _revealed(protected: re.Match[str]) -> str:
    """The address that a stand-in hides. Its attribute holds the text, with each byte XORed with the first."""
    key, *hidden = bytes.fromhex(protected[2])
    return html.escape(bytes(byte ^ key for byte in hidden).decode(errors="replace")) + "\n" * protected[0].count("\n")


def _with_hyphens(block: Block) -> Block:
    cells = tuple(cell._replace(text=SMART_DASH.sub("--", cell.text)) for cell in block.cells)
    return block._replace(text=SMART_DASH.sub("--", block.text), cells=cells)
