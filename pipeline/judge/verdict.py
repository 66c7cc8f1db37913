"""One row's `lint` and `drift`, put together so that no fault is reported twice."""

from pipeline.bind.row import Row
from pipeline.judge.drift import drift
from pipeline.judge.judgement import Judgement
from pipeline.judge.lint import lint
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Kind
from pipeline.read.sources import Sources


def judge(row: Row, then: Sources, now: Sources) -> Judgement:
    linted = lint(row, now)
    if then is now:
        return linted
    drifted = drift(row, then, now)
    explained = [finding for finding in linted.findings if _is_explained(finding, linted, drifted)]
    older = {finding.id("") for finding in lint(row, then).findings} if explained else set()
    drifted.findings[:0] = [each for each in linted.findings if each not in explained or each.id("") in older]
    return drifted


def _is_explained(finding: Finding, linted: Judgement, drifted: Judgement) -> bool:
    """Whether a finding of `lint`, if a change brought it about, says no more than `drift` has said."""
    if finding.kind is Kind.CONFLICT:
        return False
    if finding.subject in map(str, linted.missing):
        never_backed = {str(subject) for subject in drifted.missing if subject in drifted.was_missing}
        return finding.subject not in never_backed and never_backed <= set(map(str, linted.missing))
    flagged = (each for each in drifted.findings if each.kind is not Kind.TOUCHED)
    return any(not (finding.edits and each.changes) for each in flagged)
