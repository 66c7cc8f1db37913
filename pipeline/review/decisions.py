"""Recording what a person decided, and moving "then" for the rows that are left with no open finding."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from pipeline.errors import DocfreshError
from pipeline.model.finding import Decision, FindingReport, Kind
from pipeline.model.review import Action, Review
from pipeline.review.open_sheet import OpenSheet
from pipeline.snapshots.memory import Recalled
from pipeline.snapshots.readings import texts_now
from pipeline.snapshots.row_records import grouped, row_seen
from pipeline.snapshots.state import State

INSTEAD = {
    Kind.OVERDUE: "`docfresh verify` clears it",
    Kind.SOURCE_UNREADABLE: "it closes when the source can be read; `docfresh verify --allow-unreadable` does not wait",
}


def accept(
    sheet: OpenSheet,
    findings: Sequence[FindingReport],
    note: str = "",
    read: Collection[int] = (),
    confirms: bool = True,
) -> None:
    """Record a decision on each finding, and confirm the rows that are left with none open.

    The rows numbered in `read` are confirmed in any case. Without `confirms`, an unconfirmed row stays so.
    """
    for finding in findings:
        if not finding.kind.can_be_accepted:
            raise DocfreshError(f"{finding.id} ({finding.kind}) cannot be accepted: {INSTEAD[finding.kind]}.")
    findings = [finding for finding in findings if note or not finding.decision]
    read = {*read, *(row.number for finding in findings if finding.kind is Kind.UNCONFIRMED for row in finding.rows)}
    numbers = {row.number for finding in findings if not finding.kind.is_notice for row in finding.rows}
    rows = {}
    for number in sorted(numbers | read):
        confirmed = sheet.today if number in read else sheet.report.rows[number].confirmed
        settled = sheet.today if confirms or confirmed else None
        rows[number] = Concerned(sheet.archive.recalled[number], confirmed, settled)
    if findings or rows:
        decisions = {finding.id: _decision_on(finding, sheet, note) for finding in findings}
        settle(sheet, new_review(sheet, Action.ACCEPT, findings, accepted=decisions), rows)


def reopen(sheet: OpenSheet, findings: Sequence[FindingReport]) -> None:
    """Undo the decisions on these findings, and on what was accepted with them.

    Their rows go back to the memory that they had.
    """
    for finding in findings:
        if not finding.decision:
            raise DocfreshError(f"{finding.id} has not been accepted, so there is nothing to undo.")
    ids = [finding.id for finding in findings]
    ids += [key for key, decision in sheet.archive.memory.decisions.items() if decision.follows in ids]
    sheet.change(state=with_review(sheet.state, new_review(sheet, Action.UNDO, undone=ids)))


class Concerned(NamedTuple):
    """What a step means for one row."""

    then: Recalled | None  # its memory before the step
    confirmed: date | None  # while a finding of the row stays open
    settled: date | None  # the same, once none does
    is_seen_whole: bool = False  # all that the sources say of it tonight was shown, so "then" moves in any case


def _decision_on(finding: FindingReport, sheet: OpenSheet, note: str) -> Decision:
    return Decision(
        date=sheet.today,
        by=sheet.by,
        kind=finding.kind,
        subject=finding.subject,
        message=finding.message,
        note=note,
        departed_from=finding.departed_from,
        changes=finding.changes,
        rows=list(dict.fromkeys(row.cmd for row in finding.rows)),
        evidence=[] if finding.kind.is_notice else finding.evidence,
    )


def settle(sheet: OpenSheet, review: Review, rows: Mapping[int, Concerned]) -> None:
    """Add the review to the sheet's state, with a record of each of these rows, which are given by number."""

    def with_rows(settled: Collection[int]) -> Review:
        records = []
        for number, row in rows.items():
            moves_on = number in settled or row.is_seen_whole
            day = row.settled if moves_on else row.confirmed
            records.append(row_seen(sheet.archive, number, row.then, day, moves_on))
        return review.model_copy(update={"seen": [*grouped(records), *review.seen]})

    def findings_after(step: Review) -> list[FindingReport]:
        findings = sheet.findings_with(with_review(sheet.state, step)) if rows else []
        return [finding for finding in findings if any(row.number in rows for row in finding.rows)]

    pending = findings_after(with_rows(()))
    unread = (f for f in pending if f.blocks or (f.decision and f.decision.cleared))
    still_open = {row.number for f in unread if f.kind is not Kind.UNCONFIRMED for row in f.rows}
    review = with_rows(rows.keys() - still_open)
    sheet.change(state=with_review(sheet.state, with_what_follows(review, findings_after(review), pending)))


def new_review(sheet: OpenSheet, action: Action, shown: Iterable[FindingReport] = (), **fields: object) -> Review:
    """A review in which the changes that these findings show count as read."""
    at = sheet.state.moment(sheet.now)
    if read := {finding.id: finding.reads for finding in shown if finding.reads}:
        fields |= {"read": read, "seen": [texts_now(sheet.archive)]}
    return Review.model_validate({"at": at, "date": sheet.today, "action": action, "by": sheet.by, **fields})


def with_review(state: State, review: Review) -> State:
    copy = replace(state)
    copy.add(review)
    return copy


def with_what_follows(review: Review, after: list[FindingReport], before: list[FindingReport]) -> Review:
    """The review, also accepting the findings that only follow from those it accepts.

    For example, accepting that a subject has gone covers what is said of its absence once "then" has moved.
    """
    accepted = dict(review.accepted)
    for finding in (finding for finding in after if finding.blocks):
        cause = next((cause for cause in before if cause.decision and _follows_from(finding, cause)), None)
        if cause and cause.decision:
            update = {"kind": finding.kind, "subject": finding.subject, "message": finding.message, "evidence": []}
            accepted[finding.id] = cause.decision.model_copy(update={**update, "follows": cause.id})
    return review.model_copy(update={"accepted": accepted})


def _follows_from(finding: FindingReport, cause: FindingReport) -> bool:
    if (cause.kind in (Kind.REMOVED, Kind.RENAMED) or cause.departed_from) and cause.subject == finding.subject:
        return finding.kind in (Kind.UNSUPPORTED, Kind.MISMATCH)  # with its tombstone, or its new place
    if cause.kind is Kind.DEPRECATED and cause.subject == finding.subject:
        return finding.kind is Kind.DEPRECATED
    return cause.kind is Kind.SOURCE_GONE and finding.kind is Kind.UNSUPPORTED and set(finding.rows) <= set(cause.rows)
