"""Markdown to blocks, by way of HTML, so that both formats read alike."""

import re

import comrak

from pipeline import limits
from pipeline.read.blocks import TOO_DEEP, TOO_MANY, Block, OverLimit
from pipeline.read.formats.dialects import as_gfm
from pipeline.read.formats.html import read_rendered

# The "<" of anything that is no ordinary markup: the placeholder in "--out <dir>" must stay text
NOT_MARKUP = re.compile(
    r"<(?![!]--|/?(?:a|b|i|s|u|p|em|br|hr|h[1-6]|d[dlt]|[ou]l|li|t[dhrt]|img|div|pre|del|kbd|su[bp]|code|span|samp|"
    r"table|thead|tbody|small|strong|summary|details|blockquote|strike|aside|doc-tab)[\s>/])"
)
# "> > > " without end
DEEP_START = re.compile(rf"^[ \t]*+(?:(?:>|[-*+] |\d{{1,9}}[.)] )[ \t]*+){{{limits.PAGE_NESTING}}}", re.MULTILINE)

EXTENSIONS, RENDERING = comrak.ExtensionOptions(), comrak.RenderOptions()
EXTENSIONS.table = EXTENSIONS.strikethrough = RENDERING.sourcepos = RENDERING.unsafe_ = True


def read_markdown(text: str) -> list[Block]:
    _require_within_limits(text)
    rendered = comrak.render_markdown(as_gfm(text), extension_options=EXTENSIONS, render_options=RENDERING)
    return read_rendered(NOT_MARKUP.sub("&lt;", rendered))


def _require_within_limits(text: str) -> None:
    """Raise OverLimit for Markdown that is too large or too deep.

    This is checked before rendering, which can make a hundred bytes of one.
    """
    # Every row of a table is padded to its widest.
    tables = (chunk.split("\n") for chunk in text.split("\n\n") if "|" in chunk)
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in tables)
    if cells + sum(map(text.count, "*`[>\n")) + text.count("- ") + text.count(" _") > limits.PAGE_ELEMENTS:
        raise OverLimit(TOO_MANY)
    if DEEP_START.search(text):
        raise OverLimit(TOO_DEEP)
