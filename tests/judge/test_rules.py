"""Every rule has a fixture in which it finds something, and no rule finds a change where nothing has changed."""

import pytest

from pipeline.bind.binding import bind_both
from pipeline.diff.compare import diff_of
from pipeline.judge import deprecations, drift, lint
from pipeline.judge.drift import changed_facts, removals
from pipeline.judge.lint import conflicts, mismatch
from pipeline.snapshots.then_and_now import compare
from tests.support.judging import SITE, archive_of, help_text

SOAK = "- `--soak`: Hold the peak."
RAMP = "- `--ramp`: How to climb. One of `slow`, `fast`"

# A row is "cmd" or "cmd :: desc". Each night after it is a page, or the text of each source by name.
FIXTURES = {
    conflicts.facts_conflict: ("--soak", {"a.md": f"{SOAK} Default: `5m`.", "b.md": f"{SOAK} Default: `9m`."}),
    conflicts.defined_but_removed: ("--soak", {"a.md": SOAK, "b.md": "`--soak` was removed in 2.0."}),
    deprecations.deprecated_outright: ("--soak", f"{SOAK} Deprecated: use `--hold`."),
    conflicts.removed_by_a_release: ("--soak", {"a.md": SOAK, "changes.md": "# 2.0.0\n\n- Removed `--soak`."}),
    mismatch.default_differs: ("--soak :: Default `5m`.", f"{SOAK} Default: `9m`."),
    mismatch.choices_differ: ("--ramp slow|cone", f"{RAMP}."),
    mismatch.alias_differs: ("--soak :: Alias: `--steep`.", SOAK),
    mismatch.quantity_differs: ("--soak :: Hold, in seconds.", f"{SOAK} Give it in minutes."),
    mismatch.short_form_differs: ("-s, --soak", {"help": help_text("--soak  Hold", "-s, --silent  Hush")}),
    mismatch.switch_given_choices: ("--beep low|high", {"help": help_text("--beep  Buzz")}),
    removals.left_one_source: (
        "--soak",
        {"a.md": SOAK, "help": help_text("--soak  Hold")},
        {"help": help_text("--beep  Buzz")},
    ),
    changed_facts.default_changed: ("--soak", f"{SOAK} Default: `5m`.", f"{SOAK} Default: `9m`."),
    changed_facts.choices_changed: ("--ramp", f"{RAMP}.", f"{RAMP}, `cone`."),
    changed_facts.aliases_changed: ("--soak", SOAK, f"{SOAK} Alias: `--steep`."),
    changed_facts.became_alias: ("--soak", SOAK, "- `--soak`: Alias for `--hold`."),
    changed_facts.became_required: (
        "kiln --beep",
        {"help": help_text("--beep  Buzz", "--soak <TIME>  Hold")},
        {"help": help_text("--beep  Buzz", "--soak <TIME>  Hold [required]")},
    ),
    deprecations.newly_deprecated: ("--soak", SOAK, f"{SOAK} Deprecated: use `--hold`."),
    deprecations.deprecated_in_passing: ("--soak", SOAK, f"{SOAK}\n\nUsers of `--soak` should move to `--hold`."),
}


def found_by(rule, row, *nights):
    tool = {"changelog": f"{SITE}changes.md"} if "changes.md" in nights[0] else {}
    archive = archive_of(row, *nights, tool=tool)
    [watched] = archive.rows
    then, now, _ = compare(archive, watched.pages)
    before, after = bind_both(watched.row, then, now)
    subjects = zip(before.subjects, after.subjects, strict=True)
    if rule in lint.RULES:
        return [finding for _, new in subjects for finding in rule(after.row, new, now)]
    return [finding for old, new in subjects for finding in rule(after.row, old, new, diff_of(then, now))]


@pytest.mark.parametrize("rule", [*lint.RULES, *drift.RULES], ids=lambda rule: rule.__name__)
def test_a_rule_finds_what_its_fixture_holds(rule):
    assert rule in FIXTURES, "add a fixture for this rule"
    findings = found_by(rule, *FIXTURES[rule])
    assert findings and all(finding.evidence for finding in findings)


def test_every_fixture_is_of_a_rule_in_a_table():
    assert FIXTURES.keys() <= {*lint.RULES, *drift.RULES}


@pytest.mark.parametrize("rule", drift.RULES, ids=lambda rule: rule.__name__)
def test_no_change_is_found_in_a_source_that_stayed(rule):
    assert [found for row, *nights in FIXTURES.values() for found in found_by(rule, row, nights[0], nights[0])] == []
