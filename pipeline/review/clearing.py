"""What the proofreader clears, drafts and sums up. A clearing follows from a stored answer, and confirms nothing."""

from collections.abc import Iterator
from datetime import date

from pipeline.judge.judgement import Judgement
from pipeline.judge.rule_findings import ID_LENGTH, Finding, digest, places
from pipeline.model.finding import Decision, Edit, FindingReport, Kind, Verdict
from pipeline.model.new_row import groups_of
from pipeline.model.review import Action
from pipeline.model.urls import short_name
from pipeline.proofread.answers import Proofread, may_clear, standing_answers
from pipeline.report.phrases import count
from pipeline.review.gathering import Findings, mark_accepted
from pipeline.review.unread import PAGE, page_finding
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.readings import OpenHunk, once_each

READER = "the proofreader"
CLEARABLE = (Kind.TOUCHED, Kind.REWORDED)


def clear(
    findings: Findings, archive: Archive, number: int, row: Judgement, own: list[Finding], read: Proofread
) -> list[Finding]:
    """Add the findings of a confirmed row as cleared, if all its open ones can be. Returns those that are left.

    A cleared finding has an id of its own, so that it is listed with its quote and can be reopened alone. One that
    an earlier report listed needs no new reading.
    """
    if not (quote := read.clears) or row.verdict is not Verdict.FRESH:
        return own
    ref, known_as = findings.refs[number], archive.known_as
    still_open = [each for each in own if not findings.decision_on(each.id(known_as), {number: ref.cmd})]
    ids = [digest("cleared", each.id(known_as), ref.id) for each in still_open]
    was_read = all(
        each.kind in CLEARABLE and each.changes and ({*each.changes} <= read.cleared or key in archive.state.first_seen)
        for each, key in zip(still_open, ids, strict=True)
    )
    if not was_read or any(each in review.undone for review in archive.memory.reviews for each in ids):
        return own
    note = f'The proofreader quotes {short_name(quote.source)}, line {quote.line}: "{quote.quote}"'
    for finding, finding_id in zip(still_open, ids, strict=True):
        found = findings.add(finding, [number], finding_id)
        about = found.model_dump(include={"kind", "subject", "message", "changes"})
        mark_accepted(found, Decision(date=found.since, by=READER, note=note, cleared=True, **about))
    return [each for each in own if each not in still_open]


def cleared_before(archive: Archive, number: int) -> str | None:
    """The quote on which the row was cleared before a `verify`, if no person has dealt with the row since."""
    row, then = archive.rows[number].row, archive.recalled[number]
    return then.row.cleared if then and (then.row.cmd, then.row.desc) == (row.cmd, row.desc) else None


def readings_that_count(archive: Archive) -> tuple[set[str], set[str]]:
    """The ids of the findings whose changes a person has read, and of the questions that need no second reader."""
    sure = {key for key, each in standing_answers(archive).items() if may_clear(archive, each) and not each.in_doubt}
    by_people, by_the_model = set[str](), set[str]()
    for review in archive.memory.readings:
        keys = {key for key in review.read if key[:ID_LENGTH] not in archive.memory.reopened(review)}
        if review.action is Action.PROOFREAD:
            by_the_model |= keys & sure
        else:
            by_people |= keys
    return by_people, by_the_model


def cleared_changes(archive: Archive, changes: list[OpenHunk], key: str, today: date) -> Iterator[FindingReport]:
    """The changes that the question with this id showed, as a finding that the proofreader has accepted."""
    if hunks := once_each((left for each in changes for left in each.only(lambda _, read_by: key in read_by)), set()):
        is_short = sum(each.size for each in hunks) <= PAGE  # a longer one is shown in pages, once it is reopened
        found = page_finding(archive, [(each, []) for each in hunks], today, is_short, key[:ID_LENGTH])
        found.message = f"{count(len(found.reads), 'change')} in {places(each.hunk.source for each in hunks)}."
        about, note = found.model_dump(include={"kind", "subject", "message"}), "A model read them, and no person."
        mark_accepted(found, Decision(date=found.since, by=READER, note=note, cleared=True, **about))
        yield found


def take_drafts(findings: Findings, archive: Archive) -> None:
    """Give each `new` notice the row that the proofreader proposed for its subject, if it did."""
    proposals = [each for _, answer in sorted(archive.state.answers.items()) for each in answer.add]
    groups = groups_of(archive.sheet) if proposals else []
    for notice in (each for each in findings.by_id.values() if each.kind is Kind.NEW):
        for new in (each for each in proposals if each.is_for(notice.subject)):
            if own := [group for group in groups if group.section == new.section]:
                group = max(own, key=lambda group: any(edit.path == group.path for edit in notice.edits))
                summary = f'Add the row that the proofreader drafted to "{group.section}".'
                row = {"cmd": new.cmd or "", "desc": new.desc or ""}
                notice.edits = [Edit(action="append", path=group.path, value=row, summary=summary)]


def summary_in(archive: Archive) -> str:
    """What the proofreader said when it was last asked, unless the sheet has been verified since."""
    last = [review for review in archive.memory.readings if review.action is Action.PROOFREAD][-1:]
    answers = (archive.state.answers.get(key) for review in last for key in review.read)
    return " ".join(dict.fromkeys(each.summary for each in answers if each and each.summary))
