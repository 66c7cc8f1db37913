"""Judging one sheet: bind each row, tie the changes to it, and list the changes that are left."""

from collections.abc import Collection

from pipeline.bind.binding import Binder, Binding, bind
from pipeline.bind.case import Case
from pipeline.bind.sources import Sources, before_silence
from pipeline.judge import upkeep
from pipeline.judge.findings import PendingFindings
from pipeline.judge.leads import follow_leads
from pipeline.judge.ledger import Ledger, ties_of
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.other_changes import other_changes
from pipeline.judge.notices.release_notes import Changelog
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rows import drafts_for, subject_drafts
from pipeline.judge.rules.table import NOTE_RULES
from pipeline.judge.verdicts import report_of
from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import SheetReport


def judge(case: Case, only: Collection[str] | None = None) -> SheetReport:
    """`only` names rows by their cmd, for a quick look at their findings; the rest of that report is incomplete."""
    binder, ledger, pending, changelog = Binder(case), Ledger(), PendingFindings(case), Changelog(case)
    for draft in (
        *upkeep.source_findings(case),
        *upkeep.overdue(case),
        *upkeep.version_notices(case, changelog.newest),
    ):
        pending.add(draft)
    rows = list(binder.rows(only))
    for row in rows:
        ties = ties_of(row)
        ledger.tie(ties)
        for draft in drafts_for(row, ties, case):
            pending.add(draft, row)
    _keep_open(pending, rows, case)
    changelog.add_notices(pending, rows)
    if only is None:
        _add_notes(pending, binder, case)
        sources = binder.all_sources
        for draft in (
            *new_subjects(case, sources, rows),
            *newly_mentioned(sources, rows),
            *undefined_flags(sources),
            *upkeep.new_pages(case),
            *other_changes(sources, ledger),
        ):
            pending.add(draft)
    for each in pending.by_id.values():
        if each.draft.kind.is_absence:
            follow_leads(each.draft, each.bindings, case)
    return report_of(case, rows, pending.findings(), changelog.newest)


def _keep_open(pending: PendingFindings, rows: list[Binding], case: Case) -> None:
    """A change that was seen stays a finding when its source then goes silent."""
    heard: dict[Sources, Sources | None] = {}
    found = {(each.draft.kind, each.draft.subject) for each in pending.by_id.values()}
    for row in (row for row in rows if row.sources.silent and row.lookups):
        if row.sources not in heard:
            heard[row.sources] = before_silence(case, row.sources)
        if sources := heard[row.sources]:
            silent = {document.source for document in row.sources.silent}
            again = bind(row.claim, row.section, sources, row.pin)
            for draft in drafts_for(again, ties_of(again), case):
                is_theirs = any(evidence.source in silent for evidence in draft.evidence)
                is_a_change = draft.kind.verdict in (Verdict.STALE, Verdict.TOUCHED)
                if is_a_change and is_theirs and (draft.digests or (draft.kind, draft.subject) not in found):
                    pending.add(draft, row)


def _add_notes(pending: PendingFindings, binder: Binder, case: Case) -> None:
    """Each gets a finding of its own, so that it is not closed by mending a row with the same subject."""
    for label, note in binder.notes():
        for draft in (draft for lookup in note.lookups for draft in subject_drafts(note, lookup, NOTE_RULES, case)):
            if draft.kind is not Kind.SOURCE_GONE:
                draft.basis = (*draft.basis, label)
                draft.message = f"{draft.message.removesuffix('.')}; {label} names it."
            pending.add(draft, note)
