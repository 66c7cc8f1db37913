"""Recording what a person did, and confirming the rows that it leaves with no open finding."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from pipeline.bind.memory import Recalled
from pipeline.judge.sheet import judge
from pipeline.model.finding import Decision, Finding, Kind
from pipeline.model.review import Action, Review
from pipeline.review.desk import Desk
from pipeline.snapshots.remember import Record, grouped, with_readings_of_now, with_readings_of_then
from pipeline.snapshots.state import State


def decision_on(finding: Finding, desk: Desk, note: str = "") -> Decision:
    return Decision(
        date=desk.today,
        by=desk.by,
        kind=finding.kind,
        subject=finding.subject,
        message=finding.message,
        note=note,
        departed_from=finding.departed_from,
        changes=finding.changes,
        rows=list(dict.fromkeys(row.cmd for row in finding.rows)),
        evidence=[] if finding.kind.is_notice else finding.evidence,
    )


def settle(
    desk: Desk,
    action: Action,
    rows: Mapping[int, Recalled | None],
    accepted: Mapping[str, Decision] = {},
    read: Collection[int] = (),
    drafted: Collection[int] = (),
    is_doubted: bool = False,
) -> list[Finding]:
    """`rows` are those concerned, by number, each with its memory before this step. Those in `read` count as
    confirmed even while a finding stays open, and those `drafted` from tonight's text have no earlier one. What
    `is_doubted` is left unconfirmed.

    Nothing is saved. Returns the findings that come up once "then" has moved.
    """
    listed = list(desk.file.sheet.rows())
    only = {listed[number][2].cmd for number in rows}
    review = Review(at=desk.state.moment(desk.now), date=desk.today, action=action, by=desk.by, accepted=dict(accepted))
    case = desk.case()

    def record(number: int, is_settled: bool) -> Record:
        (_, section, row), then = listed[number], rows[number]
        if is_settled or number in drafted:
            is_read = (
                number in read or number in drafted or not (is_doubted or (action is Action.FIX and _is_unread(then)))
            )
            return with_readings_of_now(case, section, row, then, desk.today if is_read else None)
        return with_readings_of_then(
            case,
            section,
            row,
            then,
            desk.today if number in read else (then and not is_doubted and then.row.confirmed) or None,
        )

    def findings_after(step: Review) -> list[Finding]:
        return judge(desk.case(with_review(desk.state, step)), only).findings if rows else []

    pending = findings_after(review.model_copy(update={"seen": grouped(record(number, False) for number in rows)}))
    still_open = {row.number for f in pending if f.blocks and f.kind is not Kind.UNCONFIRMED for row in f.rows}
    review = review.model_copy(update={"seen": grouped(record(number, number not in still_open) for number in rows)})
    after = findings_after(review)
    review = with_what_follows(review, after, pending)
    desk.state = with_review(desk.state, review)
    desk.changed()
    known = {*review.accepted, *(finding.id for finding in pending)}
    return [finding for finding in after if finding.blocks and finding.id not in known]


def _is_unread(then: Recalled | None) -> bool:
    """An earlier fix has left it in doubt, and one more does not lift that."""
    return then is not None and not then.row.confirmed and then.review.action is Action.FIX


def with_review(state: State, review: Review) -> State:
    copy = replace(state)
    copy.add(review)
    return copy


def with_what_follows(review: Review, after: list[Finding], before: list[Finding]) -> Review:
    """Accepting that a subject has gone covers what is said of its absence once "then" has moved."""
    accepted = dict(review.accepted)
    for finding in (finding for finding in after if finding.blocks):
        cause = next((cause for cause in before if cause.decision and _follows_from(finding, cause)), None)
        if cause and cause.decision:
            update = {"kind": finding.kind, "subject": finding.subject, "message": finding.message, "evidence": []}
            accepted[finding.id] = cause.decision.model_copy(update={**update, "follows": cause.id})
    return review.model_copy(update={"accepted": accepted})


def _follows_from(finding: Finding, cause: Finding) -> bool:
    if (cause.kind in (Kind.REMOVED, Kind.RENAMED) or cause.departed_from) and cause.subject == finding.subject:
        return finding.kind in (Kind.UNSUPPORTED, Kind.MISMATCH)  # with its tombstone, or its new place
    if cause.kind is Kind.DEPRECATED and cause.subject == finding.subject:
        return finding.kind is Kind.DEPRECATED
    return cause.kind is Kind.SOURCE_GONE and finding.kind is Kind.UNSUPPORTED and set(finding.rows) <= set(cause.rows)
