"""`accept`: "I have read this; the row stands"."""

from collections.abc import Collection, Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.review import Action
from pipeline.review.confirm import Concerned, decision_on, new_review, settle, with_review
from pipeline.review.desk import Desk

INSTEAD = {
    Kind.OVERDUE: "`docfresh verify` clears it",
    Kind.SOURCE_UNREADABLE: "it closes when the source can be read; `docfresh verify --allow-unreadable` does not wait",
}


def accept(
    desk: Desk, findings: Sequence[FindingReport], note: str = "", read: Collection[int] = (), confirms: bool = True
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
        confirmed = desk.today if number in read else desk.report.rows[number].confirmed
        rows[number] = Concerned(
            desk.archive.recalled[number], confirmed, desk.today if confirms or confirmed else None
        )
    if findings or rows:
        decisions = {finding.id: decision_on(finding, desk, note) for finding in findings}
        settle(desk, new_review(desk, Action.ACCEPT, accepted=decisions), rows)


def reopen(desk: Desk, findings: Sequence[FindingReport]) -> None:
    """Undo the decisions on these findings, and on what was accepted with them.

    Their rows go back to the memory that they had.
    """
    for finding in findings:
        if not finding.decision:
            raise DocfreshError(f"{finding.id} has not been accepted, so there is nothing to undo.")
    ids = [finding.id for finding in findings]
    ids += [key for key, decision in desk.archive.memory.decisions.items() if decision.follows in ids]
    desk.change(state=with_review(desk.state, new_review(desk, Action.UNDO, undone=ids)))
