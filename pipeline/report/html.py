"""reports/latest.html: one page that needs nothing but itself."""

import base64
import hashlib
import re
from collections.abc import Mapping
from datetime import date
from functools import cache
from itertools import groupby
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from pipeline.bind.case import Case
from pipeline.model.finding import Evidence, Finding, Verdict
from pipeline.model.report import Report, RowReport, SheetReport
from pipeline.model.source import Side
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.model.urls import is_url, short_name
from pipeline.report import phrases
from pipeline.report.context import Contexts
from pipeline.report.diffs import diffs_of
from pipeline.report.marks import comparisons

SIGNS = {
    Verdict.CONTRADICTED: "≠",
    Verdict.STALE: "!",
    Verdict.TOUCHED: "~",
    Verdict.UNCHECKED: "–",
    Verdict.UNSUPPORTED: "?",
    Verdict.FRESH: "✓",
}
OWN_TAG = re.compile(r"&lt;(kbd|code)&gt;([^<>]*?)&lt;/\1&gt;")  # once escaped
BOLD = re.compile(r"\*\*(\w[^*<>]*)\*\*")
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


def with_markup(text: str) -> Markup:
    """A row's own code, keys and bold type. Any other tag stays text."""
    return Markup(BOLD.sub(r"<b>\1</b>", OWN_TAG.sub(r"<\1>\2</\1>", str(with_code(text)))))


def sections_in(step: Step) -> list[str]:
    return list(dict.fromkeys([row.section for row in step.rows] or step.findings[0].sections))


def verdict_of(finding: Finding) -> str:
    """The word by which a finding is filtered and coloured."""
    if finding.state == "accepted":
        return "accepted"
    return "notice" if finding.kind.is_notice else finding.kind.verdict or "upkeep"


def sections_of(sheet: SheetReport) -> list[tuple[str, list[RowReport]]]:
    return [(section, list(rows)) for section, rows in groupby(sheet.rows, lambda row: row.section)]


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
    helpers = (
        source_link,
        with_code,
        with_markup,
        sections_in,
        step_of,
        verdict_of,
        sections_of,
        open_for,
        comparisons,
        short_name,
        is_url,
    )
    environment.globals |= {helper.__name__: helper for helper in helpers} | {
        "phrases": phrases,
        "signs": SIGNS,
    }
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)


def render_sheet(sheet: SheetReport, case: Case, served: bool = False) -> str:
    """A page that is `served` has buttons in the place of commands."""
    shown = {"steps": steps_of(sheet), "diffs": diffs_of(case), "contexts": Contexts(case)}
    return template("sheet.html").render(sheet=sheet, today=case.today, served=served, **shown)


def render(report: Report, parts: Mapping[str, str], served: bool = False) -> str:
    """`parts` are the sheets as `render_sheet` gave them, which a check does while it still waits for pages."""
    script = template("report.js").render() + (template("review.js").render() if served else "")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sheets = [Markup(parts[sheet.id]) for sheet in report.sheets]
    page = template("report.html").render(
        report=report, parts=sheets, script=Markup(script), digest=digest, served=served
    )
    return phrases.printable(page)
