"""Bringing reports/ up to date after a review step. What was new that night stays marked so."""

from contextlib import suppress
from datetime import datetime

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model.report import Report, SheetReport
from pipeline.nightly.publish import publish
from pipeline.report.html import render_sheet
from pipeline.review.desk import Desk, open_desks
from pipeline.workspace.folder import Workspace


def last_report(workspace: Workspace) -> Report | None:
    """None if there is none, or only one of another release."""
    with suppress(OSError, ValidationError):
        return Report.model_validate_json((workspace.root / "reports/latest.json").read_bytes())
    return None


def with_marks(desk: Desk, last: Report | None) -> SheetReport:
    before = next((sheet for sheet in last.sheets if sheet.id == desk.report.id), None) if last else None
    new = {finding.id for finding in before.findings if finding.new} if before else set()
    findings = [
        f.model_copy(update={"new": f.state == "open" and (f.new or f.id in new)}) for f in desk.report.findings
    ]
    return desk.report.model_copy(update={"findings": findings, "notes": before.notes if before else []})


def refresh(workspace: Workspace, now: datetime) -> None:
    """A step that is saved must not fail for the sake of a report, which the next check writes anyway."""
    if not (last := last_report(workspace)) or not last.sheets:
        return
    with suppress(DocfreshError), open_desks(workspace, now, [s.id for s in last.sheets], "review") as (desks, errors):
        sheets = [with_marks(desk, last) for desk in desks]
        parts = {sheet.id: render_sheet(sheet, desk.case()) for sheet, desk in zip(sheets, desks, strict=True)}
        report = last.model_copy(update={"sheets": sheets, "errors": list(dict.fromkeys([*last.errors, *errors]))})
        publish(workspace.root, report, parts, dated=False)
