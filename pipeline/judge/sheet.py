"""Judging one sheet: every rule on every subject, and what concerns the sheet as a whole."""

from collections.abc import Collection, Iterator

from pipeline.judge import examples, news, upkeep
from pipeline.judge.binding import Bound, bind_notes, bind_rows
from pipeline.judge.case import Case
from pipeline.judge.changes import pairs_of
from pipeline.judge.docket import Docket
from pipeline.judge.drafts import Draft
from pipeline.judge.evidence import Trace
from pipeline.judge.leads import follow_leads
from pipeline.judge.releases import Changelog
from pipeline.judge.rules import presence
from pipeline.judge.rules.table import NOTE_RULES, PARENT_RULES, ROW_RULES, Rule
from pipeline.judge.shelf import Library
from pipeline.judge.verdicts import report_of
from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import SheetReport


def judge(case: Case, only: Collection[str] | None = None) -> SheetReport:
    """`only` names rows by their cmd, for a quick look at their findings; the rest of that report is incomplete."""
    library, docket, changelog = Library(case), Docket(case), Changelog(case)
    rows = bind_rows(library, only)
    traces = [trace for row in rows for trace in row.traces]
    for draft in (
        *upkeep.source_findings(case),
        *upkeep.overdue(case),
        *upkeep.version_notices(case, changelog.newest),
    ):
        docket.file(draft, [])
    for row in rows:
        for draft, trace in _row_drafts(row):
            docket.file(draft, [trace])
    _keep_open(docket, case, only)
    for draft, named in changelog.notices(traces):
        docket.file(draft, named)
    if only is None:
        _file_the_rest(docket, library, traces)
    for item in docket.items.values():
        if item.draft.kind.is_absence:
            follow_leads(item.draft, item.traces, library)
    return report_of(case, rows, docket.findings(), changelog.newest)


def _keep_open(docket: Docket, case: Case, only: Collection[str] | None) -> None:
    """A change that was seen stays a finding when its source then goes silent."""
    if not (silenced := case.silenced):
        return
    names = {source.name for source in silenced}
    filed = {(item.draft.kind, item.draft.subject) for item in docket.items.values()}
    for row in bind_rows(Library(case.hearing(silenced)), only):
        for draft, trace in _row_drafts(row):
            is_theirs = any(evidence.source in names for evidence in draft.evidence)
            if draft.kind.verdict is Verdict.STALE and is_theirs and (draft.kind, draft.subject) not in filed:
                docket.file(draft, [trace])


def _file_the_rest(docket: Docket, library: Library, traces: list[Trace]) -> None:
    """Ledes and notes, and what the sources have that the sheet does not."""
    for label, section, trace in bind_notes(library):
        for draft in _drafts(trace, NOTE_RULES, False):
            docket.file(_about_a_note(draft, label), [trace], section)
    whole = library.whole
    for draft in (*news.new_subjects(whole, traces), *examples.undefined_flags(whole), *upkeep.new_pages(library.case)):
        docket.file(draft, [])


def _row_drafts(row: Bound) -> Iterator[tuple[Draft, Trace]]:
    traces = row.judged
    all_missing = all(map(presence.is_missing, traces))
    for trace in traces:
        yield from ((draft, trace) for draft in _drafts(trace, ROW_RULES, all_missing))
    for parent in row.parents():
        yield from ((draft, parent) for rule in PARENT_RULES for draft in rule(parent, []))


def _drafts(trace: Trace, rules: tuple[Rule, ...], all_missing: bool) -> Iterator[Draft]:
    if not presence.is_missing(trace):
        pairs = pairs_of(trace)
        drafts = [draft for rule in rules for draft in rule(trace, pairs)]
        yield from [draft for draft in drafts if draft.kind is Kind.RENAMED] or drafts  # it shows both entries whole
        return
    leaned_on = {excerpt.source for excerpt in trace.then.backing}
    if leaned_on and leaned_on <= trace.shelf.gone:
        yield from (upkeep.source_gone(trace.shelf.case.sources[name]) for name in sorted(leaned_on))
    elif not presence.says_so_itself(trace) and (draft := presence.absence(trace, all_missing)):
        yield draft


def _about_a_note(draft: Draft, label: str) -> Draft:
    """A finding of its own, so that it is not closed by mending a row with the same subject."""
    if draft.kind is not Kind.SOURCE_GONE:
        draft.basis = (*draft.basis, label)
        draft.message = f"{draft.message.removesuffix('.')}; {label} names it."
    return draft
