"""Findings to the verdict of each row, and to the sheet's report."""

from collections import defaultdict

from pipeline.judge.binding import Bound
from pipeline.judge.case import Case, Source
from pipeline.judge.catalog import Excerpt
from pipeline.judge.evidence import Trace
from pipeline.judge.rules import presence
from pipeline.model.finding import Finding, Verdict
from pipeline.model.report import RowReport, SheetReport, SourceReport, Versions
from pipeline.model.source import Role

EVIDENCE_PER_SUBJECT = 3


def report_of(case: Case, rows: list[Bound], findings: list[Finding], newest: str | None) -> SheetReport:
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
    return RowReport(
        section=bound.section.id,
        cmd=bound.row.cmd,
        desc=bound.row.desc,
        verdict=_verdict(bound, findings),
        findings=[finding.id for finding in findings],
        evidence=[excerpt.cite() for trace in bound.traces for excerpt in _backing(trace)[:EVIDENCE_PER_SUBJECT]],
        exempt=bound.pin.exempt if bound.pin else None,
    )


def _backing(trace: Trace) -> list[Excerpt]:
    if presence.says_so_itself(trace):
        return trace.now.tombstones
    return [] if presence.is_missing(trace) else trace.now.backing


def _verdict(bound: Bound, findings: list[Finding]) -> Verdict:
    flagged = {finding.kind.verdict for finding in findings if finding.state == "open"}
    for verdict in (Verdict.CONTRADICTED, Verdict.STALE):
        if verdict in flagged:
            return verdict
    shelf = bound.shelf
    held_by = {excerpt.source for trace in bound.traces for excerpt in (*trace.then.backing, *trace.now.backing)}
    if not bound.traces or held_by & shelf.unread:
        return Verdict.UNCHECKED
    if all(map(_backing, bound.traces)):
        return Verdict.FRESH
    return Verdict.UNCHECKED if shelf.unread or shelf.blind else Verdict.UNSUPPORTED
