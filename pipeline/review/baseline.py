"""Moving the baseline, in memory, and seeing what would follow."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from pipeline.bind.case import Case
from pipeline.judge.sheet import judge
from pipeline.model.finding import Finding, Kind
from pipeline.model.report import SheetReport
from pipeline.model.source import Role, Status
from pipeline.snapshots.state import Kept, State


@dataclass
class Move:
    state: State
    brings_up: list[Finding]  # no finding today, but one afterwards


def move_baseline(
    state: State, report: SheetReport, case_of: Callable[[State], Case], only: Collection[str] | None
) -> Move:
    moved = _moved(state, case_of(state))
    for finding in judge(case_of(moved), only).to_review:
        if (cause := _follows_from(finding, report.accepted)) and cause.decision:
            update = {"kind": finding.kind, "subject": finding.subject, "message": finding.message}
            moved.decisions[finding.id] = cause.decision.model_copy(update=update)
    remaining = judge(case_of(moved), only).findings
    before, after = ({finding.id for finding in findings} for findings in (report.findings, remaining))
    is_partial = any(source.outdated or source.status is Status.UNREADABLE for source in report.sources)
    moved.decisions = {key: decision for key, decision in moved.decisions.items() if key in after or is_partial}
    return Move(
        state=moved,
        brings_up=[finding for finding in remaining if finding.id not in before and not finding.kind.is_notice],
    )


def _moved(state: State, case: Case) -> State:
    baseline = {}
    for section in case.sheet.sections:
        # Until a new source has been read, the section keeps the past that it is to be compared with.
        unread = any(
            case.sources[name].now is None and case.sources[name].status is Status.UNREADABLE
            for name in section.source_names
        )
        baseline[section.id] = case.listed_then(section) if unread else section.source_names
    still_cited = {name for names in baseline.values() for name in names}
    sources: dict[str, Kept] = {}
    for name, kept in state.sources.items():
        source = case.sources[name]
        if not source.listed:
            sources |= {name: kept} if name in still_cited else {}
        elif source.status is Status.GONE and not source.role.is_aid:
            sources[name] = replace(kept, latest=None, verified=None)
        elif (
            source.status is Status.UNREADABLE or case.is_outdated(source) or source.role in (Role.CHANGELOG, Role.LEAD)
        ):
            sources[name] = kept
        else:
            sources[name] = replace(kept, role=source.role, verified=kept.latest)
    return replace(state, sources=sources, baseline=baseline, decisions=dict(state.decisions))


def _follows_from(finding: Finding, accepted: list[Finding]) -> Finding | None:
    """Accepting that a subject has gone covers what is said of its absence once the baseline forgets it."""
    for cause in accepted:
        if cause.kind in (Kind.REMOVED, Kind.RENAMED) and cause.subject == finding.subject:
            if finding.kind in (Kind.UNSUPPORTED, Kind.MISMATCH):  # a mismatch here is with its tombstone
                return cause
        elif (
            cause.kind is Kind.SOURCE_GONE and finding.kind is Kind.UNSUPPORTED and set(finding.rows) <= set(cause.rows)
        ):
            return cause
    return None
