"""Judging one sheet: each section's rows, then what belongs to no row, and all of it gathered into findings."""

from collections.abc import Collection

from pipeline.bind.case import Case
from pipeline.bind.sections import batches, sections_of
from pipeline.judge import confirmation, upkeep
from pipeline.judge.findings import PendingFindings
from pipeline.judge.judged import JudgedRest, JudgedSection, Results, uncached
from pipeline.judge.leads import follow_leads
from pipeline.judge.notices.release_notes import Changelog
from pipeline.judge.rest import Rest
from pipeline.judge.rules.quoted import standing
from pipeline.judge.section import SectionJudge, judge_sections
from pipeline.judge.verdicts import report_of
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
        judged += judge_sections(case.narrowed, sections[batch], digests[batch], results)
    return judged, Rest(case, sections, case.sheet.prose).judged(judged, digests, results)


def _judged_in_part(case: Case, only: Collection[str]) -> tuple[list[JudgedSection], JudgedRest]:
    section_judge = SectionJudge(case)
    return [section_judge.judge(section, only) for section in sections_of(case)], JudgedRest([], [])
