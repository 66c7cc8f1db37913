"""`lint`: what is wrong with a row, judged on today's sources alone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding, main_subjects
from pipeline.bind.row import Row
from pipeline.judge import deprecations
from pipeline.judge.lint import absence, command_lines, conflicts, mismatch, unlisted
from pipeline.judge.rule_findings import Finding
from pipeline.read.sources import Sources

# A rule gets the row, what the sources say of one of its subjects, and those sources.
LintRule = Callable[[Row, Backing, Sources], Iterator[Finding]]

# For each subject of a row that some source backs
RULES: tuple[LintRule, ...] = (
    conflicts.facts_conflict,
    conflicts.defined_but_removed,
    mismatch.default_differs,
    mismatch.choices_differ,
    mismatch.alias_differs,
    mismatch.quantity_differs,
    mismatch.short_form_differs,
    mismatch.switch_given_choices,
    deprecations.deprecated_outright,
    conflicts.removed_by_a_release,
)
# For the commands that those belong to, as a row falls with its command
PARENT_RULES: tuple[LintRule, ...] = (conflicts.defined_but_removed, deprecations.deprecated_outright)
# A lede or a note only names things, so only the name's own standing matters.
NOTE_RULES: tuple[LintRule, ...] = (conflicts.defined_but_removed,)


def lint(binding: Binding, now: Sources) -> list[Finding]:
    findings = [each.finding for each in command_lines.wrong_words(binding, now)]
    said = {(each.kind, each.subject, each.basis) for each in findings}
    subjects = [subject for subject, _ in main_subjects(binding, binding)]
    missing = {each.subject.name.text for each in subjects if each.is_missing}
    others = chain(
        findings_by_rules(binding, now),
        absence.missing_subjects(binding.row, subjects, now),
        absence.unknown_names(binding, now),
        (each for each, _ in unlisted.unlisted_names(binding.row, now) if each.subject not in missing),
    )
    return findings + [each for each in others if (each.kind, each.subject, each.basis) not in said]


def findings_by_rules(binding: Binding, now: Sources, wanted: Sequence[LintRule] = RULES) -> Iterator[Finding]:
    """What the rules find about the row's backed subjects, and about the commands that those belong to."""
    row, subjects = binding.row, [subject for subject, _ in main_subjects(binding, binding)]
    for backed, rules in ((subjects, NOTE_RULES if row.is_note else wanted), (binding.parents, PARENT_RULES)):
        yield from (found for each in backed if not each.is_missing for rule in rules for found in rule(row, each, now))
