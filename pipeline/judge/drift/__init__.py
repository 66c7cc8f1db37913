"""`drift(row, then, now)`: what has changed in a row's sources that bears on the row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding, bind_both, main_subjects, with_text
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie, ties_of
from pipeline.diff.changes import Change, marks_of
from pipeline.diff.compare import Diff, diff_of
from pipeline.judge.drift import departures, deprecations, facts, removals, required, wording
from pipeline.judge.drift.bearing import bearing_ties
from pipeline.judge.finding import Finding
from pipeline.judge.judgement import Judgement, judgement_of
from pipeline.model.finding import Kind
from pipeline.read.source import Source, Sources, indexed

# A rule gets the row, what the sources said and say of one of its subjects, and the changes between them.
DriftRule = Callable[[Row, Backing, Backing, Diff], Iterator[Finding]]

# For each subject of a row that some source still backs
RULES: tuple[DriftRule, ...] = (
    departures.left_one_source,
    facts.default_changed,
    facts.choices_changed,
    facts.aliases_changed,
    facts.became_alias,
    required.became_required,
    deprecations.newly_deprecated,
    deprecations.deprecated_in_passing,
)
# For the commands that those belong to, as a row falls with its command
PARENT_RULES: tuple[DriftRule, ...] = (deprecations.newly_deprecated, departures.left_one_source, facts.became_alias)
# A lede or a note only names things, so only the name's own standing matters.
NOTE_RULES: tuple[DriftRule, ...] = (deprecations.newly_deprecated,)


def drift(row: Row, then: Sources, now: Sources) -> Judgement:
    """Judge a row on the changes between its sources then and now.

    The rules name the changes that they recognise. Other changes that bear on the row make one more finding, most often
    `reworded` or `touched`.
    """
    diff = diff_of(then, now)
    before, after = (with_text if diff.changes and not row.is_note else bind_both)(row, then, now)
    uncited = {source.name for source in then} - {source.name for source in now} - now.gone.keys() - now.unread
    ties = {} if row.is_note else ties_of(before, after, diff)
    ties = {change: tie for change, tie in ties.items() if change.now or change.source not in uncited}
    findings, unnamed = apply_rules(before, after, diff, ties, now.gone)
    bearing = bearing_ties(before, after, diff, unnamed) if unnamed else {}
    findings += (
        [wording.reworded(before, after, diff, bearing, any(finding.edits for finding in findings))] if bearing else []
    )
    findings += _before_silence(row, then, now, findings) if now.silent else []
    return replace(
        judgement_of(before, after, now, findings), tied=sorted(marks_of(ties.keys() - unnamed.keys() | bearing.keys()))
    )


def apply_rules(
    then: Binding, now: Binding, diff: Diff, ties: dict[Change, Tie], gone: Mapping[str, str]
) -> tuple[list[Finding], dict[Change, Tie]]:
    """What the rules find, and the ties that neither they nor the row's own words account for."""
    row, subjects = now.row, main_subjects(then, now)
    findings: list[Finding] = []
    named: set[Change] = set()
    vanished = 0
    for old, new in subjects:
        if new.is_missing:
            found = removals.vanished(row, old, new, diff, gone, all(each.is_missing for _, each in subjects))
        else:
            found = _found_by(NOTE_RULES if row.is_note else RULES, row, old, new, diff)
        has_vanished = new.is_missing or any(finding.kind is Kind.RENAMED for finding in found)
        left = {source for finding in found for source in finding.departed_from}
        shown_whole = (definition for definition in old.definitions if has_vanished or definition.source in left)
        named.update(diff.changes_in(statement for definition in shown_whole for statement in definition.statements))
        named.update(facts.named_by_facts(row, old, new, diff) if ties else ())
        findings += found
        vanished += has_vanished
    for old, new in zip(then.parents, now.parents, strict=True):
        findings += [] if new.is_missing else _found_by(PARENT_RULES, row, old, new, diff)
    quoted = {(quote.file, quote.quote) for finding in findings for quote in finding.evidence}
    named.update(c for c in ties if not c.then and all((s.origin.file, s.text) in quoted for s in c.now))
    if vanished == len(subjects) and any(old.heads for old in then.subjects):
        return findings, {}
    return findings, {c: tie for c, tie in ties.items() if c not in named and not wording.has_caught_up(row, c)}


def _found_by(rules: Sequence[DriftRule], row: Row, then: Backing, now: Backing, diff: Diff) -> list[Finding]:
    """The findings of these rules for one subject. If they include a rename, only the rename is returned."""
    findings = [finding for rule in rules for finding in rule(row, then, now, diff)]
    return [finding for finding in findings if finding.kind is Kind.RENAMED] or findings


def _before_silence(row: Row, then: Sources, now: Sources, known: list[Finding]) -> Iterator[Finding]:
    """The findings, beyond those `known`, from sources that have gone or that the row no longer cites.

    A change that was seen before then stays a finding.
    """
    silent, shown = {source.name for source in now.silent}, {change for each in known for change in each.changes}
    named = {(each.kind, each.subject) for each in known if not each.changes}
    for whole in drift(row, _beside(now, tuple(then.silent)), _beside(now, tuple(now.silent))).findings:
        for finding in whole.without(shown) if whole.kind.is_a_change or whole.changes else ():
            if (finding.kind, finding.subject) not in named and any(q.source in silent for q in finding.evidence):
                yield finding


@indexed
def _beside(now: Sources, others: tuple[Source, ...]) -> Sources:
    return Sources(now.program, [*now, *others])
