"""The report on the whole workspace, as the last check and the steps since have left it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel, RootModel, ValidationError

from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import linked
from pipeline.publish.report_files import known_sheets, require_our_own, write_reports
from pipeline.report import public
from pipeline.report.markdown import render_markdown
from pipeline.report.web_page import Pieces, render_page, render_sheet
from pipeline.review.open_sheet import OpenSheet
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache
from pipeline.snapshots.lock import locked
from pipeline.workspace.workspace import Workspace

MARKS = "reports/.last-check.json"
RenderedPieces = RootModel[dict[str, str]]  # by digest


class SheetMarks(BaseModel):
    new: set[str] = set()  # the ids of the findings that the check was the first to report
    notes: list[str] = []


class LastCheck(BaseModel):
    """What only a check knows, and the reports go on saying until the next one."""

    date: date
    offline: bool = False
    failed: dict[str, str] = {}  # why, by the sheet's id
    sheets: dict[str, SheetMarks] = {}

    def marked(self, sheet: SheetReport) -> SheetReport:
        marks = self.sheets.get(sheet.id, SheetMarks())
        new = {each.id for each in sheet.findings if each.state == "open"} & marks.new
        findings = [each.model_copy(update={"new": True}) if each.id in new else each for each in sheet.findings]
        return sheet.model_copy(update={"findings": findings, "notes": marks.notes})


def last_check(workspace: Workspace, now: datetime) -> LastCheck:
    with suppress(OSError, ValidationError):
        return LastCheck.model_validate_json((workspace.root / MARKS).read_bytes())
    return LastCheck(date=workspace.day(now))


def as_json(report: Report) -> str:
    return report.model_dump_json(indent=1, ensure_ascii=True) + "\n"


def publish_check(workspace: Workspace, report: Report, now: datetime, cache: Cache, is_whole: bool) -> None:
    """Write the reports of a check. The caller holds the lock.

    Unless it `is_whole`, the other sheets are judged on their snapshots, and one whose check failed stays failed.
    """
    last = LastCheck(date=report.date) if is_whole else last_check(workspace, now)
    last.date, last.offline = report.date, report.offline
    last.sheets = {name: marks for name, marks in last.sheets.items() if name not in report.failed}
    for sheet in report.sheets:
        last.failed.pop(sheet.id, None)
        last.sheets[sheet.id] = SheetMarks(new={each.id for each in sheet.findings if each.new}, notes=sheet.notes)
    last.failed |= report.failed
    _publish(workspace, last, report.sheets, now, cache, report)


def publish_steps(
    workspace: Workspace, now: datetime, cache: Cache, changed: Collection[str], verified: Collection[str] = ()
) -> None:
    """Write the reports again, after steps in the sheets with these ids. The other sheets stay as they are.

    A step that is saved must not fail for the sake of a report, which the next check writes anyway.
    """
    path = workspace.root / "reports/latest.json"
    with suppress(DocfreshError), locked(workspace.root, "review", now):
        if changed and path.exists():
            require_our_own(workspace.root, ())
            last, kept = last_check(workspace, now), []
            last.failed = {name: why for name, why in last.failed.items() if name not in verified}
            last.sheets = dict.fromkeys(changed, SheetMarks()) | last.sheets
            with suppress(OSError, ValidationError):
                others = Report.model_validate_json(path.read_bytes()).sheets if workspace.sheets()[0][1:] else []
                kept = [sheet for sheet in others if sheet.id not in changed]
            _publish(workspace, last, kept, now, cache, None)


def _publish(
    workspace: Workspace, last: LastCheck, judged: list[SheetReport], now: datetime, cache: Cache, check: Report | None
) -> None:
    """Write the reports, in which any sheet but those that are `judged` already is judged on its snapshots."""
    (files, broken), ready = workspace.sheets(), {sheet.id: sheet for sheet in judged}
    opened = {file.sheet.id: OpenSheet(workspace, file, cache, now) for file in files}
    failed, sheets = {name: why for name, why in last.failed.items() if name in opened}, []
    for name, sheet in opened.items():
        try:
            if name in ready or name in last.sheets:
                sheets.append(ready.get(name) or last.marked(sheet.report))
        except DocfreshError as error:
            failed[name] = str(error)
    errors = list(dict.fromkeys([*(check.errors if check else ()), *broken, *failed.values()]))
    report = Report(date=last.date, offline=last.offline, errors=errors, failed=failed, sheets=sheets)
    links, today = linked(report.sheets), workspace.day(now)
    parts = [sheet_html(each, links[each.id], today, cache, lambda key: opened[key].archive) for each in report.sheets]
    _write(workspace.root, report, parts, last, opened.keys(), last.date if check and check.has_changes else None)


def sheet_html(
    sheet: SheetReport, linked: Sequence[SheetReport], today: date, cache: Cache, archive_of: Callable[[str], Archive]
) -> str:
    """A sheet's part of latest.html, in which only what differs from the last time is rendered."""
    last = cache.get(RenderedPieces, sheet.id) or RenderedPieces({})
    html = render_sheet(sheet, linked, today, pieces := Pieces(last.root), archive_of)
    if not pieces.used.keys() <= last.root.keys():
        cache.put(sheet.id, RenderedPieces(pieces.used))
    return html


def publish_failure(root: Path, cause: str, now: datetime) -> None:
    """Say in the reports and on every badge that the check could not run.

    Nothing is written where no check has ever run, or while another docfresh holds the lock.
    """
    if known := known_sheets(root):
        with suppress(DocfreshError, OSError), locked(root, "check", now):
            require_our_own(root, ())
            last = LastCheck(date=now.astimezone().date(), failed=dict.fromkeys(known, cause))
            _write(root, Report(date=last.date, errors=[cause], sheets=[]), [], last, ())


def _write(
    root: Path, report: Report, parts: list[str], last: LastCheck, sound: Collection[str], day: date | None = None
) -> None:
    """Write all of reports/. A sheet that is not in the report keeps its badge if it is among the `sound` ones."""
    unjudged = {*known_sheets(root).difference(sound), *report.failed}
    badges = {name: public.files_without_a_report(name) for name in unjudged}
    badges |= {sheet.id: public.files_of(sheet, sheet.id in report.failed) for sheet in report.sheets}
    files = {f"{name}.{ending}": text for name, texts in badges.items() for ending, text in texts.items()}
    texts = {"json": as_json(report), "md": render_markdown(report), "html": render_page(report, parts)}
    write_reports(root, texts, files, day)
    write_atomically(root / MARKS, last.model_dump_json())
