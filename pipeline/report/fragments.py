"""Short pieces of a page: a row's words, a quote's source, and the two parts that hold every row.

Whatever goes in comes out as text. Written out here, the rows take half the time that a template would.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from pipeline.judge.covering import WORD
from pipeline.model.finding import Evidence, Verdict
from pipeline.model.report import RowReport, SheetReport
from pipeline.model.source import Side
from pipeline.model.urls import is_url, short_name
from pipeline.report import phrases
from pipeline.report.phrases import under

OWN_TAG = re.compile(r"&lt;(kbd|code)&gt;([^<>]*?)&lt;/\1&gt;")  # once escaped
BOLD = re.compile(r"\*\*(\w[^*<>]*)\*\*")  # "**never**"
FRAGMENT_WORDS = 6  # enough to find the sentence, few enough to lie within one element
MOST_HELD = 8192  # each step of a review renders the same rows again
SIGNS = {
    Verdict.CONTRADICTED: "≠",
    Verdict.STALE: "!",
    Verdict.TOUCHED: "~",
    Verdict.UNCHECKED: "–",
    Verdict.UNSUPPORTED: "?",
    Verdict.FRESH: "✓",
}


def source_link(evidence: Evidence) -> str | None:
    """A link to a quote's page, or None if it is no URL. It scrolls to the words if they are on the page now."""
    if not is_url(evidence.source):
        return None
    if evidence.snapshot is Side.VERIFIED:
        return evidence.source
    stretch = max(evidence.quote.split("`")[::2], key=len).partition("'")[0].partition('"')[0]
    words = stretch.strip(" .,:;()").split()[:FRAGMENT_WORDS]
    fragment = quote(" ".join(words), safe="").replace("-", "%2D")
    return f"{evidence.source}#:~:text={fragment}" if len(words) > 2 else evidence.source


@lru_cache(MOST_HELD)
def with_code(text: str) -> Markup:
    pieces = escape(text).split("`")
    if len(pieces) % 2 == 0:
        return Markup("`".join(pieces))
    pieces[1::2] = [f"<code>{piece}</code>" for piece in pieces[1::2]]
    return Markup("".join(pieces))


def with_words(text: str, unbacked: Collection[str], as_html: Callable[[str], str] = escape) -> Markup:
    """A text as HTML, with the `unbacked` words marked."""
    text = phrases.printable(text)  # so the two control characters below are ours
    text = WORD.sub(lambda word: f"\1{word[0]}\2" if word[0] in unbacked else word[0], text) if unbacked else text
    return Markup(str(as_html(text)).replace("\1", "<u>").replace("\2", "</u>"))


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


def map_cells(rows: Iterable[RowReport], sheet: SheetReport) -> Markup:
    def cell(row: RowReport) -> str:
        label = f"{escape(row.cmd)}: {row.verdict}"
        skipped, sign = (' tabindex="-1"', "") if row.verdict is Verdict.FRESH else ("", SIGNS[row.verdict])
        link = f'href="#{escape(sheet.id)}-{row.id}" title="{label}" aria-label="{label}"'
        return f'<a class="{row.verdict}"{skipped} {link}>{sign}</a>\n'

    return Markup("".join(map(cell, rows)))


def listed_row(row: RowReport, sheet: SheetReport, button: str = "") -> Markup:
    """The HTML for a row with no open finding, and for what backs it. `button` is HTML."""
    data = f'data-line="{escape(sheet.id)}-{row.id}" data-is="{row.verdict}" data-verdict="{row.verdict}"'
    data += f' data-sections="{escape(row.section)}" data-words="{row.id} {escape(sheet.file)}:{row.line}"'
    words = f"<code>{escape(row.cmd.replace('`', ''))}</code> {with_markup(row.desc)}"
    text = f'<p><span class="text">{words}</span> {button}</p>'
    caveats = [f'<p class="aside">{escape(caveat)}</p>' for caveat in phrases.footing(row, sheet)]
    quotes = [
        f'<blockquote><span class="text">{with_code(each.quote)}</span> {citation(each)}</blockquote>'
        for each in row.evidence
    ]
    data += f' id="{escape(sheet.id)}-row-{row.id}" data-row="{row.id}"'
    return Markup(f'<div class="row" tabindex="-1" {data}>{text}{"".join(caveats)}{"".join(quotes)}</div>')
