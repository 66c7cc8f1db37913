"""reports/latest.html: one page that needs nothing but itself."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from pipeline import __version__
from pipeline.model.finding import FindingReport
from pipeline.model.new_row import groups_of, new_row_for
from pipeline.model.report import Report, RowReport, SheetReport
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.report import phrases
from pipeline.report.context import Contexts
from pipeline.report.diffs import diffs_of
from pipeline.report.inline import citation, with_code, with_markup
from pipeline.report.marks import comparisons, unmarked
from pipeline.report.rows import SIGNS, listed_row, map_cells
from pipeline.snapshots.archive import Archive

SHEET = re.compile(r'<section class="sheet" id="sheet-([^"]+)"')  # how sheet.html starts; any other `<` is escaped
GENERATOR = Markup(f'<meta name="generator" content="docfresh {__version__}">')


def sections_in(step: Step) -> list[str]:
    return list(dict.fromkeys([row.section for row in step.rows] or step.findings[0].sections))


def verdict_of(finding: FindingReport) -> str:
    """The word by which a finding is filtered and coloured."""
    if finding.state == "accepted":
        return "accepted"
    return "notice" if finding.kind.is_notice else finding.verdict or "upkeep"


def verdicts_in(step: Step, sheets: Mapping[str, SheetReport]) -> str:
    """The words by which a step is filtered. An open one goes by its rows' verdicts, as the header's counts do."""
    first = step.findings[0]
    rows = step.rows if first.needs_review and first.verdict else []
    return " ".join(dict.fromkeys(sheets[row.sheet].rows[row.number].verdict for row in rows)) or verdict_of(first)


def sections_of(sheet: SheetReport) -> list[tuple[str, list[RowReport]]]:
    return [(section, list(rows)) for section, rows in groupby(sheet.rows, lambda row: row.section)]


def open_for(finding: FindingReport, today: date) -> str:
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
        citation,
        map_cells,
        listed_row,
        with_code,
        with_markup,
        sections_in,
        step_of,
        verdict_of,
        verdicts_in,
        sections_of,
        open_for,
        comparisons,
        unmarked,
        new_row_for,
    )
    environment.globals |= {helper.__name__: helper for helper in helpers} | {
        "phrases": phrases,
        "signs": SIGNS,
        "generator": GENERATOR,
    }
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)


def render_sheet(
    sheet: SheetReport, archive: Archive, today: date, served: bool = False, linked: Sequence[SheetReport] = ()
) -> str:
    """One sheet's part of the page.

    `linked` are the sheets that it shares steps with, itself among them. A `served` page has buttons.
    """
    sheets = {each.id: each for each in linked or [sheet]}
    steps = steps_of(*sheets.values())
    page = template("sheet.html").render(
        sheet=sheet,
        sheets=sheets,
        today=today,
        served=served,
        steps=[step for step in steps if step.sheets[0] == sheet.id],
        elsewhere=[step for step in steps if sheet.id in step.sheets[1:]],
        diffs=diffs_of(archive),
        contexts=Contexts(archive),
        groups=groups_of(archive.sheet) if served else [],
    )
    return phrases.printable(page)


def parts_of(page: str) -> dict[str, str]:
    """The sheets that `render` put into a page, by their ids. Empty if the page is of another release."""
    starts = list(SHEET.finditer(page)) if GENERATOR in page else []
    ends = [*(found.start() for found in starts[1:]), page.rfind("</main>")]
    return {found[1]: page[found.start() : end] for found, end in zip(starts, ends, strict=False)}


def render_overview(report: Report) -> str:
    """What stands above the sheets: the errors, and a line for each sheet."""
    return phrases.printable(template("overview.html").render(report=report))


def render(report: Report, parts: Mapping[str, str], served: bool = False) -> str:
    """The whole page, around the `parts` that `render_sheet` gave for its sheets.

    A check renders those while it still waits for pages.
    """
    script = "".join(
        template(name).render() for name in ["report.js", *["editors.js", "patch.js", "review.js"] * served]
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    frame = template("report.html").render(report=report, script=Markup(script), digest=digest, served=served)
    head, end, foot = phrases.printable(frame).partition("</main>")  # the parts may be large, so they are copied once
    return "".join([head, *(parts[sheet.id] for sheet in report.sheets), end, foot])
