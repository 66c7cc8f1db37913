"""A case to its report."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from pipeline.judge import news, upkeep
from pipeline.judge.binding import Bound, bind_notes, bind_rows
from pipeline.judge.case import Case, Source
from pipeline.judge.changes import pairs_of
from pipeline.judge.docket import Docket
from pipeline.judge.drafts import Draft
from pipeline.judge.evidence import Trace
from pipeline.judge.leads import follow_leads
from pipeline.judge.releases import Changelog
from pipeline.judge.rules import presence
from pipeline.judge.rules.table import NOTE_RULES, PARENT_RULES, ROW_RULES, Rule
from pipeline.judge.shelf import Library
from pipeline.model.finding import Finding, Kind, Verdict
from pipeline.model.report import RowReport, SheetReport, SourceReport, Versions
from pipeline.model.source import Role

EVIDENCE_PER_SUBJECT = 3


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
    for draft, named in changelog.notices(traces):
        docket.file(draft, named)
    if only is None:
        _file_the_rest(docket, library, traces)
    for item in docket.items.values():
        if item.draft.kind in (Kind.REMOVED, Kind.UNSUPPORTED, Kind.SOURCE_GONE):
            follow_leads(item.draft, item.traces, library)
    return _report(case, rows, docket.findings(), changelog.newest)


def _file_the_rest(docket: Docket, library: Library, traces: list[Trace]) -> None:
    """Ledes and notes, and what the sources have that the sheet does not."""
    for label, section, trace in bind_notes(library):
        for draft in _drafts(trace, NOTE_RULES, False):
            docket.file(_about_a_note(draft, label), [trace], section)
    whole = library.whole
    for draft in (*news.new_subjects(whole, traces), *news.undefined_flags(whole), *news.new_pages(library)):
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


def _report(case: Case, rows: list[Bound], findings: list[Finding], newest: str | None) -> SheetReport:
    by_row = defaultdict(list)
    for finding in findings:
        for ref in finding.rows:
            by_row[ref.number].append(finding)
    sheet = case.sheet
    listed = [source for source in case.sources.values() if source.listed and source.role is not Role.LEAD]
    return SheetReport(
        id=sheet.id,
        name=sheet.name or sheet.id,
        last_verified=sheet.last_verified,
        age_days=(case.today - sheet.last_verified).days if sheet.last_verified else None,
        versions=Versions(sheet=sheet.version, installed=case.installed, changelog=newest),
        sources=[_source_report(case, source) for source in listed if not source.role.is_aid],
        aids=[_source_report(case, source) for source in listed if source.role.is_aid],
        rows=[_row_report(row, by_row[number]) for number, row in enumerate(rows)],
        findings=findings,
        closed=len(case.first_seen.keys() - {finding.id for finding in findings}),
    )


def _source_report(case: Case, source: Source) -> SourceReport:
    return SourceReport(
        source=source.name,
        role=source.role,
        status=source.status,
        since=source.since,
        reason=source.reason,
        moved_to=source.moved_to,
        outdated=case.is_outdated(source),
    )


def _row_report(bound: Bound, findings: list[Finding]) -> RowReport:
    backing = [
        trace.now.tombstones
        if presence.says_so_itself(trace)
        else []
        if presence.is_missing(trace)
        else trace.now.backing
        for trace in bound.traces
    ]
    return RowReport(
        section=bound.section.id,
        cmd=bound.row.cmd,
        desc=bound.row.desc,
        verdict=_verdict(bound, findings),
        findings=[finding.id for finding in findings],
        evidence=[excerpt.cite() for excerpts in backing for excerpt in excerpts[:EVIDENCE_PER_SUBJECT]],
        exempt=bound.pin.exempt if bound.pin else None,
    )


def _verdict(bound: Bound, findings: list[Finding]) -> Verdict:
    flagged = {finding.kind.verdict for finding in findings if finding.state == "open"}
    for verdict in (Verdict.CONTRADICTED, Verdict.STALE):
        if verdict in flagged:
            return verdict
    shelf = bound.shelf
    held_by = {excerpt.source for trace in bound.traces for excerpt in (*trace.then.backing, *trace.now.backing)}
    if not bound.traces or held_by & shelf.unread:
        return Verdict.UNCHECKED
    if bound.is_backed or all(map(presence.says_so_itself, bound.traces)):
        return Verdict.FRESH
    return Verdict.UNCHECKED if shelf.unread or shelf.blind else Verdict.UNSUPPORTED
