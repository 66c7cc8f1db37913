"""Findings to the verdict of each row, and to the sheet's report."""

from collections import defaultdict
from datetime import date

from pipeline.bind.binding import Binding
from pipeline.bind.case import Case
from pipeline.bind.claims import Claim
from pipeline.bind.grounds import Source
from pipeline.bind.lookup import Lookup
from pipeline.judge.drafts import QUOTED
from pipeline.judge.findings import PendingFindings
from pipeline.judge.judged import JudgedRow
from pipeline.judge.rules import presence
from pipeline.model.finding import Evidence, Finding, RowRef, Verdict
from pipeline.model.report import RowReport, SheetReport, SourceReport, Versions
from pipeline.model.source import Role

SHOWN = (Verdict.CONTRADICTED, Verdict.STALE, Verdict.TOUCHED)


def report_of(
    case: Case, rows: list[JudgedRow], confirmed: list[date | None], pending: PendingFindings, newest: str | None
) -> SheetReport:
    findings, by_row = pending.findings(), defaultdict(list)
    for finding in findings:
        for ref in finding.rows:
            by_row[ref.number].append(finding)
    sheet = case.sheet
    listed = [source for source in case.sources.values() if source.listed and source.role is not Role.LEAD]
    return SheetReport(
        id=sheet.id,
        name=sheet.name or sheet.id,
        file=sheet.origin.file,
        last_verified=sheet.last_verified,
        age_days=(case.today - sheet.last_verified).days if sheet.last_verified else None,
        versions=Versions(sheet=sheet.version, installed=case.installed, changelog=newest),
        sources=[_source_report(case, source) for source in listed if not source.role.is_aid],
        aids=[_source_report(case, source) for source in listed if source.role.is_aid],
        rows=[
            _row_report(row, ref, day, by_row[ref.number])
            for row, ref, day in zip(rows, pending.refs, confirmed, strict=True)
        ],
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


def _row_report(row: JudgedRow, ref: RowRef, confirmed: date | None, findings: list[Finding]) -> RowReport:
    flagged = [finding.kind.verdict for finding in findings if finding.state == "open"]
    return RowReport(
        id=ref.id,
        line=ref.line,
        confirmed=confirmed,
        section=ref.section,
        cmd=ref.cmd,
        desc=ref.desc,
        verdict=next((verdict for verdict in SHOWN if verdict in flagged), row.verdict) if flagged else row.verdict,
        findings=[finding.id for finding in findings],
        evidence=row.evidence,
        not_read=row.not_read,
        mentioned_only=row.mentioned_only,
        exempt=row.exempt,
        proofread=row.opinion,
    )


def unflagged(row: Binding) -> tuple[Verdict, list[Evidence]]:
    """A row's verdict if no finding is open, and what backs it."""
    backing = [_backing(row.claim, lookup) for lookup in row.lookups]
    return _verdict(row, all(backing)), [evidence for quotes in backing for evidence in quotes]


def _backing(claim: Claim, lookup: Lookup) -> list[Evidence]:
    if presence.says_so_itself(claim, lookup):
        return [tombstone.cite() for tombstone in lookup.now.tombstones[:QUOTED]]
    return [] if lookup.is_missing else lookup.now.cite(QUOTED)


def _verdict(row: Binding, is_backed: bool) -> Verdict:
    sources = row.sources
    held_by = {s.source for lookup in row.lookups for s in (*lookup.then.backing, *lookup.now.backing)}
    if not row.lookups or held_by & sources.unread:
        return Verdict.UNCHECKED
    if is_backed:
        return Verdict.FRESH
    return Verdict.UNCHECKED if sources.unread or sources.is_blind else Verdict.UNSUPPORTED
