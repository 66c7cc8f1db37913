"""The two parts of a page that hold every row. Written out here, they halve the time to render a large sheet."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from pipeline.model.finding import Verdict
from pipeline.model.report import RowReport, SheetReport
from pipeline.report import phrases
from pipeline.report.inline import citation, with_code, with_markup

SIGNS = {
    Verdict.CONTRADICTED: "≠",
    Verdict.STALE: "!",
    Verdict.TOUCHED: "~",
    Verdict.UNCHECKED: "–",
    Verdict.UNSUPPORTED: "?",
    Verdict.FRESH: "✓",
}


def map_cells(rows: Iterable[RowReport], sheet: SheetReport) -> Markup:
    def cell(row: RowReport) -> str:
        label = f"{escape(row.cmd)}: {row.verdict}"
        skipped, sign = (' tabindex="-1"', "") if row.verdict is Verdict.FRESH else ("", SIGNS[row.verdict])
        link = f'href="#{escape(sheet.id)}-{row.id}" title="{label}" aria-label="{label}"'
        return f'<a class="{row.verdict}"{skipped} {link}>{sign}</a>\n'

    return Markup("".join(map(cell, rows)))


def listed_row(row: RowReport, sheet: SheetReport) -> Markup:
    """The HTML for a row with no open finding, and for what backs it."""
    data = f'data-line="{escape(sheet.id)}-{row.id}" data-is="{row.verdict}" data-verdict="{row.verdict}"'
    data += f' data-sections="{escape(row.section)}"'
    text = f'<p class="text"><code>{escape(row.cmd.replace("`", ""))}</code> {with_markup(row.desc)}</p>'
    caveats = [f'<p class="aside">{escape(caveat)}</p>' for caveat in phrases.footing(row, sheet)]
    quotes = [
        f'<blockquote><span class="text">{with_code(each.quote)}</span> {citation(each)}</blockquote>'
        for each in row.evidence
    ]
    return Markup(f'<div class="row" tabindex="-1" {data}>{text}{"".join(caveats)}{"".join(quotes)}</div>')
