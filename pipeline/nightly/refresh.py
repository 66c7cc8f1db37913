"""Keeping reports/ whole and up to date: after a review step, and after a check of only some sheets."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from datetime import datetime

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import linked
from pipeline.nightly.publish import publish
from pipeline.report.html import parts_of, render_sheet
from pipeline.review.desk import Desk
from pipeline.snapshots.cache import Cache, open_cache
from pipeline.snapshots.lock import locked
from pipeline.workspace.folder import Workspace


def last_report(workspace: Workspace) -> Report | None:
    """The report in reports/latest.json, or None if there is none that this release can read."""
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


def refresh(workspace: Workspace, now: datetime, changed: Collection[str] = (), cache: Cache | None = None) -> None:
    """Write the reports again, after a step in the sheets with these ids, or by default in any.

    The other sheets stay in the reports as they are. A step that is saved must not fail for the sake of a report, which
    the next check writes anyway.
    """
    with suppress(DocfreshError), locked(workspace.root, "review", now):
        if (last := last_report(workspace)) and last.sheets:
            parts = _last_parts(workspace) if changed and last.sheets[1:] else {}
            links = linked(last.sheets) if parts else {}
            kept = [sheet for sheet in last.sheets if sheet.id in parts and links[sheet.id].isdisjoint(changed)]
            report, parts = last.model_copy(update={"sheets": kept}), {sheet.id: parts[sheet.id] for sheet in kept}
            with nullcontext(cache) if cache else open_cache(workspace.root) as opened:
                _publish(workspace, report, parts, last, now, opened)


def _last_parts(workspace: Workspace) -> dict[str, str]:
    with suppress(OSError, UnicodeError):
        return parts_of((workspace.root / "reports/latest.html").read_bytes().decode())
    return {}


def publish_with_others(
    workspace: Workspace, report: Report, html_parts: Mapping[str, str], now: datetime, dated: bool = False
) -> None:
    """Publish a report together with the other sheets of the last one. The caller holds the lock.

    Those are judged on their stored snapshots. A sheet whose check failed stays failed until it is checked again.
    """
    last = last_report(workspace) or Report(date=report.date, sheets=[])
    with open_cache(workspace.root) as cache:
        _publish(workspace, report, html_parts, last, now, cache, dated)


def _publish(
    workspace: Workspace,
    report: Report,
    html_parts: Mapping[str, str],
    last: Report,
    now: datetime,
    cache: Cache,
    dated: bool = False,
) -> None:
    sheets, parts = {sheet.id: sheet for sheet in report.sheets}, dict(html_parts)
    failed = {name: why for name, why in last.failed.items() if name not in sheets} | report.failed
    others = {sheet.id for sheet in last.sheets} - sheets.keys()
    others -= {name for name in report.failed if report.failed[name] != last.failed.get(name)}
    files, broken = workspace.sheets()
    ids = [file.sheet.id for file in files]
    desks = {file.sheet.id: Desk(workspace, file, cache, now) for file in files}
    for name in ids:
        if name in others:
            try:
                sheets[name] = with_marks(desks[name], last)
            except DocfreshError as error:
                failed[name] = str(error)
    shown = [sheets[name] for name in ids if name in sheets]
    due = [desks[name] for name, together in linked(shown).items() if name not in parts or len(together) > 1]
    parts |= render_together(due, shown)
    failed = {name: why for name, why in failed.items() if name in ids}
    whole = Report(
        date=report.date,
        offline=report.offline,
        errors=list(dict.fromkeys([*report.errors, *broken, *failed.values()])),
        failed=failed,
        sheets=shown,
    )
    publish(workspace.root, whole, parts, ids, dated)


def with_shared_steps(workspace: Workspace, report: Report, parts: Mapping[str, str], now: datetime) -> dict[str, str]:
    """The HTML `parts`, which were each rendered alone, with the sheets that share a cause rendered together."""
    links = linked(report.sheets)
    if not (due := [name for name, others in links.items() if len(others) > 1]):
        return dict(parts)
    with open_cache(workspace.root) as cache:
        desks = [Desk(workspace, file, cache, now) for file in workspace.sheets(due)[0]]
        return {**parts, **render_together(desks, report.sheets)}


def render_together(desks: Iterable[Desk], sheets: Sequence[SheetReport], served: bool = False) -> dict[str, str]:
    """The HTML of these desks' sheets, in which a step that they share with any of `sheets` stands once."""
    links, by_id, parts = linked(sheets), {sheet.id: sheet for sheet in sheets}, {}
    for desk in desks:
        name = desk.file.sheet.id
        together = [sheet for sheet in sheets if sheet.id in links[name]]
        parts[name] = render_sheet(by_id[name], desk.archive, desk.today, served, together)
    return parts
