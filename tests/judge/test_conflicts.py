"""Sources against each other, and rows against sources."""

import pytest

from tests.support.judging import help_text, judged, kinds, verdicts

HELP = help_text(
    "--soak  Hold the peak (default 5m0s)",
    "--ramp  Speed (slow|medium|fast)",
    "--no-beep  Hush (default false)",
)


@pytest.mark.parametrize(
    ("row", "text", "conflict"),
    [
        ("--soak", "- `--soak`: Hold. Default: `9m`", True),
        ("--soak", "The default for `--soak` is nine minutes.", True),
        ("--soak", "By default it holds for nine minutes. Change that with `--soak`.", True),
        ("--ramp", "- `--ramp`: Speed: `slow` or `fast`.", True),
        ("--soak", "`--soak` was removed in 2.0.", True),
        ("--soak", "- `--soak`: Hold. Defaults to five minutes.", False),
        ("--soak", "- `--soak`: Hold.", False),
        ("--soak", "```\nkiln --soak 9m\n```", False),
        ("--soak", "- `--soak`: Hold. Before 2.0, the default is `9m`.", False),
        ("--soak", "- `--soak`: Hold, unlike `--cool`, which defaults to `9m`.", False),
        ("--soak", "- `--soak`: Hold. Defaults to `9m` on Windows.", False),
        ("--soak", "## kiln test\n\n- `--soak`: Hold. Default: `9m`", False),
        ("--soak", "## `oven bake`\n\n- `--soak`: Hold. Default: `9m`", False),
        ("--soak", "# F\n\n## CLI\n\nText.\n\n## Web App\n\n- `--soak`: Hold. Default: `9m`", False),
        ("--ramp", "- `--ramp`: Speed, such as `slow` or `fast`.", False),
        ("--no-beep", "- `--no-beep`: The buzzer is enabled by default.", False),
        ("--secret", "- `--secret`: Never in help.", False),
    ],
)
def test_conflicts_on_a_first_night(row, text, conflict):
    report = judged(row, {"help": HELP, "a.md": text})
    assert (kinds(report), verdicts(report)) == ((["conflict"], ["contradicted"]) if conflict else ([], ["fresh"]))


def test_a_conflict_shows_both_sides_and_suggests_no_edit():
    then, now = (
        {"help": HELP.replace("5m", value), "a.md": "- `--soak`: Hold. Default: `9m`"} for value in ("9m", "5m")
    )
    conflict, default = judged("--soak :: Default `9m`.", then, now).findings
    assert conflict.message == "The default of --soak is 5m0s in kiln --help, but 9m in a.md."
    assert [(evidence.stance, evidence.line) for evidence in conflict.evidence] == [("5m0s", 5), ("9m", 1)]
    assert conflict.edits == default.edits == []


@pytest.mark.parametrize(
    ("help_now", "page_now", "expected"),
    [
        (help_text(), "- `--soak`: Hold the peak.", ["conflict"]),
        (help_text("--dwell  Hold the peak"), "- `--soak`: Hold the peak.", ["conflict"]),
        (help_text("--soak  Hold the peak"), "- `--dwell`: Hold the peak.", ["conflict"]),
        (help_text("--dwell  Hold the peak"), "- `--dwell`, `--soak`: Hold the peak.", ["renamed"]),
        (help_text(), "- `--soak`: Hold the peak. Deprecated.", ["deprecated"]),
        (help_text("--soak  Hold the peak"), "Nothing here.", []),
    ],
)
def test_leaving_one_source(help_now, page_now, expected):
    then = {"help": help_text("--soak  Hold the peak"), "a.md": "- `--soak`: Hold the peak."}
    assert kinds(judged("--soak", then, {"help": help_now, "a.md": page_now})) == expected


def test_a_variable_or_a_parent_command_that_left_the_help():
    text = "- `KILN_SOAK`: Hold.\n\n## kiln log\n\n- `--all`: All."
    then = help_text("--soak  Hold [env: KILN_SOAK=]") + "\nCommands:\n  log  Logs\n"
    report = judged(
        ["KILN_SOAK", "kiln log --all"],
        {"help": then, "a.md": text},
        {"help": help_text("--soak  Hold"), "a.md": text},
    )
    assert verdicts(report) == ["contradicted"] * 2


@pytest.mark.parametrize(
    ("row", "mismatch"),
    [
        ("--soak :: Default `9m`.", True),
        ("--ramp slow|medium|turbo", True),
        ("--ramp slow|fast", True),
        ("--soak :: Alias `--dwell`.", True),
        ("--soak :: Defaults to five minutes.", False),
        ("--soak :: Try `9m`.", False),
        ("--soak | --ramp :: Default `9m`.", False),
        ("--ramp fast|slow|medium", False),
        ("--ramp slow|fast|…", False),
        ("--ramp <speed|number>", False),
        ("--ramp :: Such as `slow` or `fast`.", False),
    ],
)
def test_mismatch(row, mismatch):
    assert kinds(judged(row, {"help": HELP})) == ["mismatch"] * mismatch


def test_a_mismatch_names_only_the_sources_that_give_its_value():
    night = {"help": help_text("--soak <t>  Hold (default 30m)"), "a.md": "- `--soak`: Hold. Default: `20m`."}
    [mismatch] = (
        finding for finding in judged("--soak :: Default `9m`.", night).findings if finding.kind == "mismatch"
    )
    assert mismatch.message == "The row gives the default of --soak as 9m, but it is 30m in kiln --help."
