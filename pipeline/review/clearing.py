"""Which rows the proofreader clears. A clearing follows from a stored answer, and confirms nothing."""

from pipeline.judge.judgement import Judgement
from pipeline.judge.rule_findings import Finding, digest
from pipeline.model.finding import Decision, Kind, Verdict
from pipeline.model.urls import short_name
from pipeline.proofread.answers import Proofread
from pipeline.review.gathering import Findings, mark_accepted
from pipeline.snapshots.archive import Archive

CLEARABLE = (Kind.TOUCHED, Kind.REWORDED)


def clear(
    findings: Findings, archive: Archive, number: int, row: Judgement, own: list[Finding], read: Proofread
) -> list[Finding]:
    """Add the findings of a confirmed row as cleared, if all its open ones can be. Returns those that are left.

    A cleared finding has an id of its own, so that it is listed with its quote and can be reopened alone.
    """
    if not (quote := read.clears) or row.verdict is not Verdict.FRESH:
        return own
    ref, known_as = findings.refs[number], archive.known_as
    still_open = [each for each in own if not findings.decision_on(each.id(known_as), {number: ref.cmd})]
    ids = [digest("cleared", each.id(known_as), ref.id) for each in still_open]
    was_read = all(each.kind in CLEARABLE and each.changes and {*each.changes} <= {*read.shown} for each in still_open)
    if not was_read or any(each in review.undone for review in archive.memory.reviews for each in ids):
        return own
    note = f'The proofreader quotes {short_name(quote.source)}, line {quote.line}: "{quote.quote}"'
    for finding, finding_id in zip(still_open, ids, strict=True):
        found = findings.add(finding, [number], finding_id)
        about = found.model_dump(include={"kind", "subject", "message", "changes"})
        mark_accepted(found, Decision(date=found.since, by="the proofreader", note=note, cleared=True, **about))
    return [each for each in own if each not in still_open]


def cleared_before(archive: Archive, number: int) -> str | None:
    """The quote on which the row was cleared before a `verify`, if no person has dealt with the row since."""
    row, then = archive.rows[number].row, archive.recalled[number]
    return then.row.cleared if then and (then.row.cmd, then.row.desc) == (row.cmd, row.desc) else None
