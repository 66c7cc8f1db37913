"""`drift(row, then, now)`: what has changed in a row's sources that bears on the row."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding, bind_both, main_subjects, with_text
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie, ties_of
from pipeline.diff.changes import Change
from pipeline.diff.compare import Diff, diff_of
from pipeline.judge import deprecations
from pipeline.judge.drift import changed_facts, removals
from pipeline.judge.drift.claims import bearing_ties
from pipeline.judge.drift.reworded import has_caught_up, reworded
from pipeline.judge.judgement import Judgement, judgement_of
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Kind
from pipeline.read.lazy import indexed
from pipeline.read.sources import Source, Sources

# A rule gets the row, what the sources said and say of one of its subjects, and the changes between them.
DriftRule = Callable[[Row, Backing, Backing, Diff], Iterator[Finding]]

# For each subject of a row that some source still backs
RULES: tuple[DriftRule, ...] = (
    removals.left_one_source,
    changed_facts.default_changed,
    changed_facts.choices_changed,
    changed_facts.aliases_changed,
    changed_facts.became_alias,
    changed_facts.became_required,
    deprecations.newly_deprecated,
    deprecations.deprecated_in_passing,
)
# For the commands that those belong to, as a row falls with its command
PARENT_RULES = (deprecations.newly_deprecated, removals.left_one_source, changed_facts.became_alias)
# A lede or a note only names things, so only the name's own standing matters.
NOTE_RULES = (deprecations.newly_deprecated,)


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
    has_vanished = all(_has_vanished(new, findings) for _, new in main_subjects(before, after))
    is_explained = has_vanished and any(old.heads for old in before.subjects)
    if bearing := bearing_ties(before, after, diff, unnamed) if unnamed and not is_explained else {}:
        findings.append(reworded(before, after, diff, bearing, any(finding.edits for finding in findings)))
    findings += _before_silence(row, then, now, findings) if now.silent else []
    return judgement_of(before, after, now, findings)


def apply_rules(
    then: Binding, now: Binding, diff: Diff, ties: dict[Change, Tie], gone: Mapping[str, str]
) -> tuple[list[Finding], dict[Change, Tie]]:
    """What the rules find, and the ties that neither their findings nor the row's own words account for."""
    row, subjects = now.row, main_subjects(then, now)
    findings: list[Finding] = []
    named = {change for change in ties if has_caught_up(row, change)}
    for old, new in subjects:
        if new.is_missing:
            found = removals.vanished(row, old, new, diff, gone, all(each.is_missing for _, each in subjects))
        else:
            found = _found_by(NOTE_RULES if row.is_note else RULES, row, old, new, diff)
        left = {source for finding in found for source in finding.departed_from}
        shown_whole = (each for each in old.definitions if _has_vanished(new, found) or each.source in left)
        changes = diff.changes_in(statement for definition in shown_whole for statement in definition.statements)
        named.update(change for change in changes if _is_quoted(change, found))
        named.update(changed_facts.named_by_facts(row, old, new, diff) if ties else ())
        findings += found
    for old, new in zip(then.parents, now.parents, strict=True):
        findings += [] if new.is_missing else _found_by(PARENT_RULES, row, old, new, diff)
    named.update(change for change in ties if not change.then and _is_quoted(change, findings))
    return findings, {change: tie for change, tie in ties.items() if change not in named}


def _has_vanished(now: Backing, findings: list[Finding]) -> bool:
    return now.is_missing or any(each.kind is Kind.RENAMED and each.subject == str(now.subject) for each in findings)


def _is_quoted(change: Change, findings: list[Finding]) -> bool:
    """Whether these findings show all the text that the change has brought."""
    quotes = [quote for finding in findings for quote in finding.evidence]
    return all(any(q.file == s.origin.file and s.text in q.quote for q in quotes) for s in change.now)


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
