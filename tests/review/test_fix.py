import json

import pytest

from pipeline.review.sheet_edits import diff
from pipeline.sheets.form import Setting
from pipeline.sheets.json_sheet import JsonSheet
from tests.support.judging import judged, kinds, sheet_of
from tests.support.site import reply

SOAK, RAMP, BEEP = (
    "- `--soak`: Hold the peak. Default: `5m`\n",
    "- `--ramp`: Speed: `slow` (default) or `fast`.\n",
    "- `--beep`: Buzz.\n",
)


@pytest.mark.parametrize(
    ("row", "old", "new", "fixed"),
    [
        ("--soak <t> :: Unlike --soak-all.", "--soak", "--dwell", ["--dwell <t> :: Unlike --soak-all."]),
        ("--soak :: Try 5m. Default `5m`.", "5m", "9m", ["--soak :: Try 5m. Default `9m`."]),
        (
            "--ramp :: `slow` (default) or `fast`.",
            "`slow` (default) or `fast`",
            "`slow` or `fast` (default)",
            ["--ramp :: `slow` or `fast` (default)."],
        ),
        ("--ramp slow|fast :: Speed.", "`fast`", "`fast` or `flash`", ["--ramp slow|fast|flash :: Speed."]),
        (
            "--ramp :: `slow` (safe) or `fast`.",
            "`fast`",
            "`fast` or `flash`",
            ["--ramp :: `slow` (safe), `fast` or `flash`."],
        ),
        ("--beep :: Buzz.", BEEP, "", []),
        ("--beep | --soak :: Both.", BEEP, "", ["--soak :: Both."]),
        (
            "--soak :: Hold.",
            BEEP,
            "- `--vent`: Open the damper. Slowly.",
            ["--soak :: Hold.", "--vent :: Open the damper."],
        ),
    ],
)
def test_the_suggested_edit_closes_the_finding(row, old, new, fixed):
    then = SOAK + RAMP + BEEP
    [finding] = judged(row, then, then.replace(old, new)).findings[:1]
    edited = json.loads(JsonSheet(json.dumps(sheet_of([row], [])), Setting("a")).with_edits(finding.edits))
    assert [" :: ".join(row.values()) for row in edited["sections"][0]["groups"][0]["rows"]] == fixed
    assert set(kinds(judged(fixed, then, then.replace(old, new), lastVerified="2030-05-19"))) <= {"unconfirmed"}


def test_a_dry_run_shows_the_diff_and_changes_nothing(space):
    space.night()
    space.change("--candle", "--preheat")
    space.change("| `--beep` | | Sound the buzzer when a segment ends. |\n", "")
    ids = [finding.id for finding in space.night().to_review]
    before = space.sheet_path.read_bytes()
    assert (
        '"cmd": "--preheat"' in space.run("fix", "--dry-run", *ids).stdout and space.sheet_path.read_bytes() == before
    )
    assert space.run("fix", *reversed(ids)).returncode == 0
    assert space.rows[1:] == ["--preheat :: Dry first."]


def test_a_moved_source_takes_its_snapshots_and_findings_along(space):
    space.write_sheet(sources=["/flags.md#top"])
    space.night()
    space.change("20m", "30m")
    space.site.pages |= {
        "/new.md": space.site.pages["/flags.md"],
        "/flags.md": reply(301, Location="/new.md"),
    }
    default, moved = space.night().findings
    space.run("fix", moved.id)
    assert space.sheet["sections"][0]["sources"] == [space.site.url("/new.md#top")]
    assert not any("flags" in name for name in space.files())
    assert [finding.id for finding in space.night().to_review] == [default.id]


def test_fix_never_picks_the_winner_of_a_conflict(space):
    space.install("Usage: kiln\n  --soak  Hold (default 9m)\n")
    done = space.run("fix", space.night().findings[0].id)
    assert done.returncode == 2 and "Pick a side" in done.stderr


TABLE = "| Key | Type | Notes |\n|---|---|---|\n| `{}` | number | {} |\n"
CHAPTER = "## max_fuel_rate\n\nIt caps the burners.\n\n## Keys\n\n"


@pytest.mark.parametrize(
    ("row", "then", "now"),
    [
        (
            "max_fuel_rate",
            TABLE.format("max_fuel_rate", "Highest fuel rate of a burner."),
            TABLE.format("log_fuel_rate", "Highest fuel rate that is logged for a burner."),
        ),
        (
            "max_fuel_rate",
            CHAPTER + TABLE.format("max_fuel_rate", "Highest fuel rate of a burner."),
            "## Keys\n\n" + TABLE.format("log_fuel_rate", "Highest fuel rate that is logged for a burner."),
        ),
        ("KILN_KEY_SHOP", "```\nexport KILN_KEY_SHOP=1\n```", "```\nexport KILN_KEY_DEMO=1\n```"),
        ("kiln lid open", "To air it, run `kiln lid open` first.", "To air it, run `kiln lid set` first."),
    ],
    ids=["the same type", "a second entry", "another example", "a command in prose"],
)
def test_a_successor_that_may_mean_something_else_is_named_but_not_put_in(row, then, now):
    [finding] = judged(row, then, now).to_review
    assert (finding.kind, finding.edits) == ("renamed", []) and "seems to" in finding.message


def test_a_conflict_over_choices_offers_each_sides_list():
    sources = {"a.md": "- `--ramp`: One of `slow` or `fast`.", "b.md": "- `--ramp`: One of `slow`, `fast` or `wild`."}
    [conflict] = judged("--ramp slow|fast", sources).to_review
    offered = {side: [edit.value for edit in edits] for side, edits in conflict.options.items()}
    assert offered == {"slow,fast": [], "slow,fast,wild": ["--ramp slow|fast|wild"]}


def test_a_diff_shows_no_token_of_a_source_beside_the_row():
    sheet = "<!-- sources: https://kiln.example/a?token=hunter2hunter2 -->\n- `--soak`: {}\n"
    shown = "\n".join(diff("a.md", sheet.format("Hold."), sheet.format("Wait.")))
    assert "kiln.example/a" in shown and "hunter2" not in shown


def test_a_new_default_does_not_replace_a_value_that_a_line_passes():
    page = "- `--soak <time>`: Hold the peak. Default: `{}`.\n"
    [finding] = judged("--soak 20m :: Hold the mugs.", page.format("20m"), page.format("30m")).to_review
    assert (finding.kind, finding.edits) == ("default", [])
