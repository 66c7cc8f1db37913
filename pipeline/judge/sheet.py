"""Judging one sheet: each section's rows, then what belongs to no row, and all of it gathered into findings."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

from pipeline.bind.binding import notes_of
from pipeline.bind.case import Case
from pipeline.bind.grounds import digest_of
from pipeline.bind.sections import SectionData, batches, sections_of
from pipeline.bind.sources import Sources, all_sources
from pipeline.judge import confirmation, upkeep
from pipeline.judge.drafts import Draft
from pipeline.judge.findings import PendingFindings
from pipeline.judge.judged import JudgedRest, JudgedRow, JudgedSection, Results, uncached
from pipeline.judge.leads import follow_leads
from pipeline.judge.ledger import Ledger
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.other_changes import other_changes
from pipeline.judge.notices.release_notes import Changelog
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rows import subject_drafts
from pipeline.judge.rules.quoted import standing
from pipeline.judge.rules.table import NOTE_RULES
from pipeline.judge.section import SectionJudge
from pipeline.judge.verdicts import report_of
from pipeline.model.finding import Kind
from pipeline.model.report import SheetReport


def judge(case: Case, only: Collection[str] | None = None, results: Results = uncached) -> SheetReport:
    """`only` names rows by their cmd, for a quick look at their findings; the rest of that report is incomplete."""
    sections, rest = _judged(case, results) if only is None else _judged_in_part(case, only)
    rows = [row for section in sections for row in section.rows]
    pending, changelog = PendingFindings(case), Changelog(case)
    for draft in (
        *upkeep.source_findings(case),
        *upkeep.overdue(case),
        *upkeep.version_notices(case, changelog.newest),
    ):
        pending.add(draft)
    for row in rows:
        for draft in standing(row.drafts, case):
            pending.add(draft, row)
    confirmed = [confirmation.confirmed_on(row, pending, case) for row in rows]
    unread = [row for row, day in zip(rows, confirmed, strict=True) if not day]
    if unread and only is None and any(source.now for source in case.sources.values()):
        draft, ordered = confirmation.unconfirmed(unread, case)
        pending.add(draft, *ordered)
    for draft, own in list(confirmation.remembered(rows, pending, case)):
        pending.add(draft, *own)
    changelog.add_notices(pending, rows)
    for note in rest.notes:
        for draft in note.drafts:
            pending.add(draft, note)
    for draft in rest.notices:
        pending.add(draft)
    for each in pending.by_id.values():
        if each.draft.kind.is_absence and not each.draft.is_remembered:
            follow_leads(each.draft, each.rows, case)
    return report_of(case, rows, confirmed, pending, changelog.newest)


def _judged(case: Case, results: Results) -> tuple[list[JudgedSection], JudgedRest]:
    sections = sections_of(case)
    digests = [section.fingerprint(case) for section in sections]
    judged: list[JudgedSection] = []
    for batch in batches(section.pages for section in sections):
        judged += _judged_batch(case, sections[batch], digests[batch], results)
    whole = digest_of(digests, [source.fingerprint for source in case.sources.values()], case.sheet.prose)
    return judged, results(JudgedRest, whole, partial(_judged_rest, case, judged))


def _judged_batch(
    case: Case, sections: Sequence[SectionData], digests: Sequence[str], results: Results
) -> Iterator[JudgedSection]:
    @cache
    def section_judge() -> SectionJudge:
        return SectionJudge(case.narrowed({*case.shared, *(name for each in sections for name in each.sources)}))

    for section, digest in zip(sections, digests, strict=True):
        yield results(JudgedSection, digest, partial(lambda each: section_judge().judge(each), section))


def _judged_in_part(case: Case, only: Collection[str]) -> tuple[list[JudgedSection], JudgedRest]:
    section_judge = SectionJudge(case)
    return [section_judge.judge(section, only) for section in sections_of(case)], JudgedRest([], [])


def _judged_rest(case: Case, sections: list[JudgedSection]) -> JudgedRest:
    """The notices are what the sources have, since the baseline, that the sheet does not."""
    sources, claims = all_sources(case), [row.claim for section in sections for row in section.rows]
    ledger = Ledger(mark for section in sections for mark in section.tied)
    notices = [
        *new_subjects(case, sources, claims),
        *newly_mentioned(sources, claims),
        *undefined_flags(sources),
        *upkeep.new_pages(case),
        *other_changes(sources, ledger),
    ]
    return JudgedRest(list(_judged_notes(case, sources)), notices)


def _judged_notes(case: Case, sources: Sources) -> Iterator[JudgedRow]:
    """Each gets a finding of its own, so that it is not closed by mending a row with the same subject."""
    for label, note in notes_of(case.sheet, sources):
        drafts: list[Draft] = [d for lookup in note.lookups for d in subject_drafts(note, lookup, NOTE_RULES, case)]
        for draft in (draft for draft in drafts if draft.kind is not Kind.SOURCE_GONE):
            draft.basis = (*draft.basis, label)
            draft.message = f"{draft.message.removesuffix('.')}; {label} names it."
        if drafts:
            yield JudgedRow.of(note, drafts)
