"""Judging one sheet: bind each row, tie the changes to it, and list the changes that are left."""

from collections.abc import Collection, Iterator

from pipeline.bind.binding import Binder, Binding, bind
from pipeline.bind.case import Case
from pipeline.diff.changes import Change
from pipeline.judge import confirmation, upkeep
from pipeline.judge.drafts import Draft
from pipeline.judge.findings import PendingFindings
from pipeline.judge.leads import follow_leads
from pipeline.judge.ledger import Ledger, Tie, ties_of
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.other_changes import other_changes
from pipeline.judge.notices.release_notes import Changelog
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.proofreading import Proofread
from pipeline.judge.rows import drafts_for, subject_drafts
from pipeline.judge.rules.table import NOTE_RULES
from pipeline.judge.verdicts import report_of
from pipeline.model.finding import Kind
from pipeline.model.report import SheetReport


def judge(case: Case, only: Collection[str] | None = None) -> SheetReport:
    """`only` names rows by their cmd, for a quick look at their findings; the rest of that report is incomplete."""
    binder, pending, changelog = Binder(case), PendingFindings(case), Changelog(case)
    for draft in (
        *upkeep.source_findings(case),
        *upkeep.overdue(case),
        *upkeep.version_notices(case, changelog.newest),
    ):
        pending.add(draft)
    rows = list(binder.rows(only))
    ties = {row: ties_of(row) for row in rows}
    proofread = {row: Proofread(row, case) for row in rows}
    for row in rows:
        drafts = drafts_for(row, ties[row], case)
        drafts += [*_kept_open(row, ties[row], drafts, case), *changelog.removals(row), *proofread[row].drafts()]
        for draft in drafts:
            draft.weight -= proofread[row].opinion == "backed"
            pending.add(draft, row)
    confirmed = [confirmation.confirmed_on(row, binder, pending, case) for row in rows]
    unread = [row for row, day in zip(rows, confirmed, strict=True) if not day]
    if unread and only is None and any(source.now for source in case.sources.values()):
        draft, ordered = confirmation.unconfirmed(unread, case)
        pending.add(draft, *sorted(ordered, key=lambda row: proofread[row].opinion == "backed"))
    for draft, own in list(confirmation.remembered(rows, pending, case)):
        pending.add(draft, *own)
    changelog.add_notices(pending, rows)
    if only is None:
        _add_notes(pending, binder, case)
        for draft in _notices(binder, ties, case):
            pending.add(draft)
    for each in pending.by_id.values():
        if each.draft.kind.is_absence and not each.draft.is_remembered:
            follow_leads(each.draft, each.bindings, case)
    report = report_of(case, rows, confirmed, pending.findings(), changelog.newest)
    for reported, row in zip(report.rows, rows, strict=True):
        reported.proofread = proofread[row].opinion
    return report


def _kept_open(row: Binding, ties: dict[Change, Tie], drafts: list[Draft], case: Case) -> Iterator[Draft]:
    """A change that was seen stays a finding when its source then goes, or the row ceases to cite it."""
    if not (row.sources.before_silence and row.lookups):
        return
    again = bind(row.claim, row.section, row.sources.before_silence, row.pin)
    again.then = row.then
    shown = {statement for change in ties if change.now for statement in change.then}
    found = {(draft.kind, draft.subject) for draft in drafts if not draft.digests}
    for draft in drafts_for(again, {c: tie for c, tie in ties_of(again).items() if shown.isdisjoint(c.then)}, case):
        is_theirs = any(evidence.source in row.sources.silent for evidence in draft.evidence)
        if (draft.kind.is_a_change or draft.digests) and is_theirs and (draft.kind, draft.subject) not in found:
            yield draft


def _notices(binder: Binder, ties: dict[Binding, dict[Change, Tie]], case: Case) -> Iterator[Draft]:
    """What the sources have, since the baseline, that the sheet does not."""
    rows, sources, ledger = list(ties), binder.all_sources, Ledger()
    for row in rows if sources.diff.real else ():
        again = binder.since_baseline(row)
        ledger.tie(ties[row] if again is row else [*ties[row], *ties_of(again)])
    yield from new_subjects(case, sources, rows)
    yield from newly_mentioned(sources, rows)
    yield from undefined_flags(sources)
    yield from upkeep.new_pages(case)
    yield from other_changes(sources, ledger)


def _add_notes(pending: PendingFindings, binder: Binder, case: Case) -> None:
    """Each gets a finding of its own, so that it is not closed by mending a row with the same subject."""
    for label, note in binder.notes():
        for draft in (draft for lookup in note.lookups for draft in subject_drafts(note, lookup, NOTE_RULES, case)):
            if draft.kind is not Kind.SOURCE_GONE:
                draft.basis = (*draft.basis, label)
                draft.message = f"{draft.message.removesuffix('.')}; {label} names it."
            pending.add(draft, note)
