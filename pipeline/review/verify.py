"""`verify`: sign off exactly what the last check judged."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from pipeline.model.finding import FindingReport, Kind, Verdict
from pipeline.model.report import RowReport, SheetReport
from pipeline.model.review import Action, Review
from pipeline.model.source import Role, Status
from pipeline.model.versions import find_version, is_older
from pipeline.review.decisions import new_review, with_review, with_what_follows
from pipeline.review.open_sheet import OpenSheet
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.row_records import grouped, row_seen
from pipeline.snapshots.state import Kept, State


@dataclass
class Obstacle:
    why: str
    findings: list[FindingReport] = field(default_factory=list)
    rows: list[RowReport] = field(default_factory=list)
    can_be_passed: bool = False  # with `allow_unreadable`


def obstacles(sheet: OpenSheet, allow_unreadable: bool = False) -> list[Obstacle]:
    advice = "Run `docfresh check` first."
    if not (run := sheet.last_run):
        return [Obstacle(f"No online check of this sheet has been completed here, or recorded. {advice}")]
    if not set(sheet.state.latest_digests) <= set(run.digests):
        return [Obstacle(f"The snapshots have changed since the last check here. {advice}")]
    found = [] if allow_unreadable else list(_not_checked(sheet.report))
    if still_open := [finding for finding in sheet.report.to_settle if not finding.is_unread]:
        found.append(Obstacle("Findings are open. Settle each with fix, edit or accept.", still_open))
    if pages := [finding for finding in sheet.report.findings if finding.is_unread]:
        found.append(Obstacle("Changes are unread. Read them with `docfresh review` or `docfresh next`.", pages))
    return found


def _not_checked(report: SheetReport) -> Iterator[Obstacle]:
    rows = unchecked_rows(report)
    outdated = {source.source for source in report.sources if source.outdated}
    if unreadable := [finding for finding in report.to_review if finding.kind is Kind.SOURCE_UNREADABLE]:
        yield Obstacle("A source was not read. Check again.", unreadable, rows, can_be_passed=True)
    elif any(outdated.intersection(row.not_read) for row in rows):
        why = f"The help is from a version older than the sheet's {report.versions.sheet}, so rows were not checked."
        yield Obstacle(f"{why} Update the program, and check again.", rows=rows, can_be_passed=True)
    elif rows and not any(finding.blocks for finding in report.findings):
        yield Obstacle(f"No row was checked: the sources back 0 of {len(rows)}.", rows=rows, can_be_passed=True)


def unchecked_rows(report: SheetReport) -> list[RowReport]:
    """The rows that wait for a source, or all rows if none is fresh."""
    waiting = [row for row in report.rows if row.not_read]
    return waiting if any(row.verdict is Verdict.FRESH for row in report.rows) else report.rows


def verify(sheet: OpenSheet) -> Review:
    """Put the date in the sheet and move the baseline. Call it only when there are no obstacles."""
    run, report = sheet.last_run, sheet.report
    assert run
    stored = (kept.latest for kept in sheet.state.sources.values() if kept.role is Role.VERSION and kept.latest)
    reviewed, version = next((find_version(snapshot.text) for snapshot in stored), None), report.versions.sheet
    if report.versions.installed and reviewed and (version is None or is_older(version, reviewed)):
        version = reviewed
    text = sheet.file.form.as_verified(run.day, version)
    left_alone = [source.source for source in report.not_read]  # their baselines stay
    waiting = {notice.subject: notice.evidence[0].source for notice in report.queue}
    review = new_review(sheet, Action.VERIFY, date=run.day, version=version, not_read=left_alone, waiting=waiting)
    sheet.change(sheet.file.edited(text), _reviewed(sheet, review))
    remaining = {finding.id for finding in sheet.report.findings}
    first_seen = {key: day for key, day in sheet.state.first_seen.items() if key in remaining}
    sheet.change(state=replace(sheet.state, first_seen=first_seen))  # so what this closes is no news tomorrow
    return review


def _reviewed(sheet: OpenSheet, review: Review) -> State:
    """The state in which every row that was checked is confirmed, and the latest snapshots are the baseline.

    A row that the proofreader cleared keeps the day on which a person last confirmed it, and the quote.
    """
    archive, report = sheet.archive, sheet.report
    unchecked = {row.id for row in unchecked_rows(report)}
    records = []
    for number, row in enumerate(report.rows):
        day = row.confirmed if row.id in unchecked or row.cleared else review.date
        record, readings = row_seen(archive, number, archive.recalled[number], day, moves_on=True)
        records.append((record.model_copy(update={"cleared": row.cleared}), readings))
    review = review.model_copy(update={"seen": grouped(records)})
    moved = replace(sheet.state, confirmed=sheet.state.texts, sources=_baselines(archive))
    after = sheet.report_with(with_review(moved, review))
    review = with_what_follows(review, after.findings, report.findings)
    changes = {f.id for f in after.accepted if f.decision and f.decision.is_about_a_change}
    lasting = {f.id for f in after.accepted if f.kind is Kind.CONFLICT or f.id not in changes}
    retired = [
        key
        for key, each in archive.memory.decisions.items()
        if key not in lasting and each.kind is not Kind.NEW and (each.is_about_a_change or not review.not_read)
    ]
    review = review.model_copy(update={"retired": retired})
    as_now = {"at": review.at, "retired": retired, "accepted": review.accepted}
    is_a_repeat = any(last.model_copy(update=as_now) == review for last in sheet.state.reviews[-1:])
    state = moved if is_a_repeat else with_review(moved, review)
    needed = {digest for seen in review.seen for digest in seen.readings.values()}
    needed -= {kept.verified.digest for kept in state.sources.values() if kept.verified}
    state.confirmed = {digest: text for digest, text in state.confirmed.items() if digest in needed}
    state.first_seen = {key: day for key, day in state.first_seen.items() if key not in retired}
    return state


def _baselines(archive: Archive) -> dict[str, Kept]:
    sources = {}
    for name, kept in archive.state.sources.items():
        role, status, is_listed = archive.kept[name].role, archive.kept[name].status, name in archive.roles
        if status is Status.GONE and is_listed and not role.is_aid:
            sources[name] = replace(kept, verified=None)
        elif status is Status.UNREADABLE or archive.is_outdated(name) or role in (Role.CHANGELOG, Role.LEAD):
            sources[name] = kept
        elif is_listed:
            sources[name] = replace(kept, verified=kept.latest)
    return sources


def is_signed_off(sheet: OpenSheet) -> bool:
    """Whether the sheet has the date of its last check, and no row was edited or decided on since."""
    reviews = (each for each in reversed(sheet.state.reviews) if each.action not in (Action.CHECK, Action.PROOFREAD))
    last = next((each for each in reviews if each.seen or each.undone or each.action is Action.VERIFY), None)
    is_dated = not sheet.last_run or (sheet.report.last_verified or date.min) >= sheet.last_run.day
    return is_dated and (last is None or last.action is Action.VERIFY)
