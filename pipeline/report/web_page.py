"""The report as one page that needs nothing but itself: reports/latest.html, and the review page."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import groupby

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined, Template
from jinja2.bccache import Bucket
from markupsafe import Markup

from pipeline import __version__
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.new_row import groups_of, new_row_for
from pipeline.model.report import Report, RowReport, SheetReport
from pipeline.model.steps import Step, by_heading, step_of, steps_of
from pipeline.report import fragments, phrases
from pipeline.report.view import around, view_of
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of

MOST_OFFERED = 25  # new subjects that a report shows with their drafts; it only names the others
DIGEST_LENGTH = 16  # hex digits; too many for two pieces to share by chance


@dataclass
class Pieces:
    """The pieces of a page, such as a step or a whole sheet, each under a digest of all that it shows.

    A piece that is `known` is not rendered again: it was cached, or it stands for one that the browser has.
    """

    known: Mapping[str, str]
    used: dict[str, str] = field(default_factory=dict)

    def piece(self, *inputs: object, caller: Callable[[str], str]) -> Markup:
        """The HTML for these inputs. `caller` renders it, given its digest."""
        digest = digest_of(inputs)[:DIGEST_LENGTH]
        self.used[digest] = self.known.get(digest) or phrases.printable(caller(digest))
        return Markup(self.used[digest])


def kept_by_the_browser(digests: Iterable[str]) -> Pieces:
    return Pieces({digest: f'<i data-kept="{digest}"></i>' for digest in digests})


def verdict_of(finding: FindingReport) -> str:
    """The word by which a finding is filtered and coloured."""
    if finding.state == "accepted":
        return "accepted"
    if finding.is_unread:
        return "unread"
    return "notice" if finding.kind.is_notice else finding.verdict or "upkeep"


def verdicts_in(step: Step, sheets: Mapping[str, SheetReport]) -> str:
    """The words by which a step is filtered. An open one goes by its rows' verdicts, as the header's counts do."""
    first = step.findings[0]
    rows = step.rows if first.needs_review and first.verdict else []
    return " ".join(dict.fromkeys(sheets[row.sheet].rows[row.number].verdict for row in rows)) or verdict_of(first)


def sections_of(rows: Iterable[RowReport]) -> list[tuple[str, list[RowReport]]]:
    return [(section, list(own)) for section, own in groupby(rows, lambda row: row.section)]


class _CompiledTemplates(FileSystemBytecodeCache):
    """They are code, so they are kept in a temporary folder of the user's own, and never in a workspace."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pipeline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # there is no safe temporary folder
        environment.bytecode_cache = _CompiledTemplates()
    helpers = (Step, step_of, verdict_of, verdicts_in, sections_of, view_of, new_row_for, by_heading)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"phrases": phrases, "html": fragments, "signs": fragments.SIGNS, "version": __version__}
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)


def render_sheet(
    sheet: SheetReport,
    linked: Sequence[SheetReport],
    today: date,
    pieces: Pieces,
    archive_of: Callable[[str], Archive],
    served: bool = False,
) -> str:
    """One sheet's part of the page.

    `linked` are the sheets that it shares steps with, itself among them. A `served` page has buttons.
    """
    sheets = {each.id: each for each in linked}
    groups = groups_of(archive_of(sheet.id).sheet) if served else []
    texts = digest_of(
        today,
        sheet.id,
        [group.label for group in groups],
        [(each.file, [s.digest for s in each.sources]) for each in linked],
    )

    def shown_in(step: Step) -> object:
        """All that the piece for a step is made from."""
        findings = [each.rows if each.kind is Kind.UNCONFIRMED else each for each in step.findings]
        near = [(each.sheet, number) for each in step.findings for hunk in each.hunks for number in hunk.near]
        numbers = [*((row.sheet, row.number) for row in step.rows), *near]
        rows = [sheets[name].rows[number].model_dump_json(exclude={"findings"}) for name, number in numbers]
        return texts, findings, rows

    def whole(digest: str) -> str:
        steps, waiting = steps_of(*linked), {row.number for finding in sheet.to_settle for row in finding.rows}
        return template("sheet.html").render(
            sheet=sheet,
            sheets=sheets,
            today=today,
            served=served,
            steps=[step for step in steps if step.sheets[0] == sheet.id],
            elsewhere=[step for step in steps if sheet.id in step.sheets[1:]],
            around=lambda name, evidence: around(archive_of(name), evidence),
            groups=groups,
            most_offered=None if served else MOST_OFFERED,
            settled=[row for number, row in enumerate(sheet.rows) if number not in waiting],
            numbers={row.id: number for number, row in enumerate(sheet.rows)},
            digest=digest,
            piece=pieces.piece,
            shown_in=shown_in,
        )

    return pieces.piece(texts, linked, caller=whole)


def render_main(report: Report, parts: Iterable[str]) -> str:
    """The page's main element: the errors, a line for each sheet, and the `parts` that `render_sheet` gave."""
    return "".join(["<main>", phrases.printable(template("overview.html").render(report=report)), *parts, "</main>"])


def render_page(report: Report, parts: Iterable[str], served: bool = False) -> str:
    scripts = ["report.js", *["editors.js", "patch.js", "review.js"] * served]
    script = "".join(template(name).render() for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    main = Markup(render_main(report, parts))
    return template("report.html").render(report=report, script=Markup(script), digest=digest, served=served, main=main)
