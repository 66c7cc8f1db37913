"""`accept`: "I have read this; the row stands"."""

from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import Finding, Kind
from pipeline.model.review import Action, Review
from pipeline.review.confirm import decision_on, settle
from pipeline.review.desk import Desk

INSTEAD = {
    Kind.OVERDUE: "`docfresh verify` clears it",
    Kind.SOURCE_UNREADABLE: "the next good reading clears it; `docfresh verify --allow-unreadable` does not wait",
}


def require_acceptable(finding: Finding) -> None:
    if not finding.kind.can_be_accepted:
        raise DocfreshError(f"{finding.id} ({finding.kind}) cannot be accepted: {INSTEAD[finding.kind]}.")


def accept(desk: Desk, findings: Sequence[Finding], note: str = "") -> list[Finding]:
    """Returns the findings that this brings up."""
    for finding in findings:
        require_acceptable(finding)
    if not (findings := [finding for finding in findings if note or not finding.decision]):
        return []
    numbers = {row.number for finding in findings if not finding.kind.is_notice for row in finding.rows}
    read = {row.number for finding in findings if finding.kind is Kind.UNCONFIRMED for row in finding.rows}
    decisions = {finding.id: decision_on(finding, desk, note) for finding in findings}
    brought_up = settle(desk, Action.ACCEPT, desk.memories(sorted(numbers)), decisions, read)
    desk.save()
    return brought_up


def undo(desk: Desk, finding_ids: Sequence[str]) -> None:
    """Their rows go back to the memory that they had, and what was accepted with them is open again too."""
    ids = list(finding_ids)
    ids += [key for key, decision in desk.case().memory.decisions.items() if decision.follows in ids]
    desk.state.add(Review(at=desk.state.moment(desk.now), date=desk.today, action=Action.UNDO, by=desk.by, undone=ids))
    desk.changed()
    desk.save()
