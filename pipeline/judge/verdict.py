"""One row's `lint` and `drift`, put together so that no fault is reported twice."""

from pipeline.bind.binding import bind
from pipeline.bind.row import Row
from pipeline.bind.surroundings import with_its_list
from pipeline.judge.covering import unbacked_words
from pipeline.judge.drift import drift
from pipeline.judge.judgement import Judgement, judgement_of
from pipeline.judge.lint import lint
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Evidence, Kind
from pipeline.read.sources import Sources


def judge(row: Row, then: Sources, now: Sources) -> Judgement:
    judgement = _judged(row, then, now)
    by_file = {source.origin.file: source for source in (*then, *now)}

    def in_lists(quotes: list[Evidence]) -> list[Evidence]:
        return [with_its_list(each, by_file[each.file]) if each.file in by_file else each for each in quotes]

    judgement.backing = in_lists(judgement.backing)
    judgement.unbacked = unbacked_words(row, judgement.backing)
    for finding in judgement.findings:
        finding.evidence = in_lists(finding.evidence)
    return judgement


def _judged(row: Row, then: Sources, now: Sources) -> Judgement:
    linted = lint(binding := bind(row, now), now)
    if then is now:
        return judgement_of(binding, binding, now, linted)
    drifted, missing = drift(row, then, now), {str(each.subject) for each in binding.subjects if each.is_missing}
    explained = [finding for finding in linted if _is_explained(finding, missing, drifted)]
    older = {finding.id("") for finding in lint(bind(row, then), then)} if explained else set()
    drifted.findings[:0] = [each for each in linted if each not in explained or each.id("") in older]
    return drifted


def _is_explained(finding: Finding, missing: set[str], drifted: Judgement) -> bool:
    """Whether a finding of `lint`, if a change brought it about, says no more than `drift` has said."""
    if finding.kind is Kind.CONFLICT:
        return False
    if finding.subject in missing:
        never_backed = {str(subject) for subject in drifted.missing if subject in drifted.was_missing}
        return finding.subject not in never_backed and never_backed <= missing
    flagged = (each for each in drifted.findings if each.kind is not Kind.TOUCHED)
    return any(not (finding.edits and each.changes) for each in flagged)
