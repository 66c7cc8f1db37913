"""`accept`: "I have read this; the row stands"."""

from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import Decision, Finding, Kind
from pipeline.review.desk import Desk

INSTEAD = {
    Kind.OVERDUE: "`docfresh verify` clears it",
    Kind.SOURCE_UNREADABLE: "the next good reading clears it; `docfresh verify --allow-unreadable` does not wait",
}


def require_acceptable(finding: Finding) -> None:
    if not finding.kind.can_be_accepted:
        raise DocfreshError(f"{finding.id} ({finding.kind}) cannot be accepted: {INSTEAD[finding.kind]}.")


def accept(desk: Desk, findings: Sequence[Finding], note: str = "") -> None:
    for finding in findings:
        require_acceptable(finding)
        if note or finding.id not in desk.state.decisions:
            desk.state.decisions[finding.id] = Decision(
                date=desk.today,
                kind=finding.kind,
                subject=finding.subject,
                message=finding.message,
                note=note,
                departed_from=finding.departed_from,
                changes=finding.changes,
            )
    _save(desk)


def undo(desk: Desk, findings: Sequence[Finding]) -> None:
    for finding in findings:
        desk.state.decisions.pop(finding.id, None)
    _save(desk)


def _save(desk: Desk) -> None:
    desk.store.save(desk.state)
    desk.changed()
