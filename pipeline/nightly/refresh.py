"""Keeping reports/ whole and up to date: after a review step, and after a check of only some sheets."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model.report import Report, SheetReport
from pipeline.nightly.publish import publish
from pipeline.report.html import render_sheet
from pipeline.review.desk import Desk
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.lock import locked
from pipeline.workspace.folder import Workspace


def last_report(workspace: Workspace) -> Report | None:
    """None if there is none, or only one of another release."""
    with suppress(OSError, ValidationError):
        return Report.model_validate_json((workspace.root / "reports/latest.json").read_bytes())
    return None


def with_marks(desk: Desk, last: Report | None) -> SheetReport:
    """The desk's report, in which what was new in the last one stays marked so."""
    before = next((sheet for sheet in last.sheets if sheet.id == desk.report.id), None) if last else None
    new = {finding.id for finding in before.findings if finding.new} if before else set()
    findings = [
        f.model_copy(update={"new": f.state == "open" and (f.new or f.id in new)}) for f in desk.report.findings
    ]
    return desk.report.model_copy(update={"findings": findings, "notes": before.notes if before else []})


def refresh(workspace: Workspace, now: datetime) -> None:
    """A step that is saved must not fail for the sake of a report, which the next check writes anyway."""
    with suppress(DocfreshError), locked(workspace.root, "review", now):
        if (last := last_report(workspace)) and last.sheets:
            publish_with_others(workspace, last.model_copy(update={"sheets": []}), {}, now)


def publish_with_others(
    workspace: Workspace, report: Report, html_parts: Mapping[str, str], now: datetime, dated: bool = False
) -> None:
    """Publish a report together with the other sheets of the last one. The caller holds the lock.

    Those are judged on their stored snapshots. A sheet whose check failed stays failed until it is checked again.
    """
    last = last_report(workspace) or Report(date=report.date, sheets=[])
    sheets, parts = {sheet.id: sheet for sheet in report.sheets}, dict(html_parts)
    failed = {name: why for name, why in last.failed.items() if name not in sheets} | report.failed
    others = {sheet.id for sheet in last.sheets} - sheets.keys()
    others -= {name for name in report.failed if report.failed[name] != last.failed.get(name)}
    files, broken = workspace.sheets()
    ids = [file.sheet.id for file in files]
    with open_cache(workspace.root) as cache:
        for name, file in zip(ids, files, strict=True):
            if name in others:
                try:
                    desk = Desk(workspace, file, cache, now)
                    sheets[name] = with_marks(desk, last)
                    parts[name] = render_sheet(sheets[name], desk.archive, desk.today)
                except DocfreshError as error:
                    failed[name] = str(error)
    failed = {name: why for name, why in failed.items() if name in ids}
    whole = Report(
        date=report.date,
        offline=report.offline,
        errors=list(dict.fromkeys([*report.errors, *broken, *failed.values()])),
        failed=failed,
        sheets=[sheets[name] for name in ids if name in sheets],
    )
    publish(workspace.root, whole, parts, ids, dated)
