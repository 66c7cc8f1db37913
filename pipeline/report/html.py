"""reports/latest.html: one page that needs nothing but itself."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import date
from functools import cache
from itertools import groupby
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from pipeline.model.finding import Evidence, Finding, Verdict
from pipeline.model.report import Report, RowReport, SheetReport
from pipeline.model.source import Side
from pipeline.model.urls import is_url, short_name
from pipeline.report import phrases
from pipeline.report.diffs import SourceDiff
from pipeline.report.marks import comparisons

SIGNS = {
    Verdict.CONTRADICTED: "≠",
    Verdict.STALE: "!",
    Verdict.TOUCHED: "~",
    Verdict.UNCHECKED: "–",
    Verdict.UNSUPPORTED: "?",
    Verdict.FRESH: "✓",
}
FRAGMENT_WORDS = 6  # enough to find the sentence, few enough to lie within one element


def source_link(evidence: Evidence) -> str | None:
    """For words that are on the page now, a link that scrolls to them."""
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


def with_code(text: str) -> Markup:
    pieces = str(escape(text)).split("`")
    if len(pieces) % 2 == 0:
        return Markup("`".join(pieces))
    return Markup("".join(f"<code>{piece}</code>" if number % 2 else piece for number, piece in enumerate(pieces)))


def verdict_of(finding: Finding) -> str:
    """The word by which a finding is filtered and coloured."""
    if finding.state == "accepted":
        return "accepted"
    return "notice" if finding.kind.is_notice else finding.kind.verdict or Verdict.UNCHECKED


def sections_of(sheet: SheetReport) -> list[tuple[str, list[tuple[int, RowReport]]]]:
    return [(section, list(rows)) for section, rows in groupby(enumerate(sheet.rows), lambda pair: pair[1].section)]


def open_for(finding: Finding, today: date) -> str:
    days = (today - finding.since).days
    return f"open for {phrases.count(days, 'day')}" if days > 0 else "first seen today"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pipeline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (source_link, with_code, verdict_of, sections_of, open_for, comparisons, short_name, is_url)
    environment.globals |= {helper.__name__: helper for helper in helpers} | {
        "phrases": phrases,
        "signs": SIGNS,
    }
    return environment


def render_sheet(sheet: SheetReport, diffs: list[SourceDiff], today: date) -> str:
    return _environment().get_template("sheet.html").render(sheet=sheet, diffs=diffs, today=today)


def render(report: Report, parts: Mapping[str, str]) -> str:
    """`parts` are the sheets as `render_sheet` gave them, which a check does while it still waits for pages."""
    environment = _environment()
    script = environment.get_template("report.js").render()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sheets = [Markup(parts[sheet.id]) for sheet in report.sheets]
    page = environment.get_template("report.html").render(
        report=report, parts=sheets, script=Markup(script), digest=digest
    )
    return phrases.printable(page)
