"""A suggested edit changes the row's own words and no others, or is not offered."""

import json
import random

import pytest

from pipeline.model.splices import occurrences
from tests.support.judging import help_text, judged
from tests.support.reviewing import take

# {} marks the program's own flag. Every other --force is somebody else's.
OURS = ["kiln mugs {}", "kiln {} mugs", "sudo kiln mugs {}", "A=1 kiln mugs {} > log", "kiln mugs {} 'no --force'"]
OTHERS = ["git push --force", "wheel --force", "echo 'kiln --force'", "cd scratch", "kiln mugs -- --force"]
JOINTS = [" && ", " || ", "; ", " | "]
FORCE, YES = (f"{name}  Skip the question before a firing" for name in ("--force", "--yes"))


def a_line(chance):
    first, *rest = chance.sample(
        [chance.choice(OURS), *chance.sample(OTHERS, count := chance.randint(0, 2))], count + 1
    )
    return first + "".join(chance.choice(JOINTS) + each for each in rest)


def a_sheet(chance):
    """Its text, with a {} wherever the program's own flag stands."""
    line = a_line(chance)
    in_a_cell = line.replace("|", "\\|")
    return chance.choice(
        [
            f"```sh\n{line}\n```\n",
            f"- `{line}`: Do it, and then `git push --force`.\n",
            f"| Line | Does | Note |\n|-|-|-|\n| `{in_a_cell}` | Do it. | Not `wheel --force` |\n",
            "| Flag | Does | Note |\n|-|-|-|\n| `{}` | Skip it. | As in `kiln mugs {} && wheel --force` |\n",
            f"To fire at once, run `{line}`.\n"
            if line.startswith(("kiln", "sudo"))
            else "Pass `{}` to fire at once.\n",
        ]
    )


def after_fixing(space, text, then, now):
    """The sheet after its help has gone from `then` to `now`, and all that is suggested has been done."""
    path = space.write("kiln.md", text)
    space.sheet_path.unlink(missing_ok=True)
    space.write("config.yaml", json.dumps({"sheets": {"kiln": {"file": "kiln.md", "help": [{"file": "help.txt"}]}}}))
    for entries in (then, now):
        space.write("help.txt", help_text("--vent  Open the lid", *entries).replace("[options]", "[options] [LOAD]..."))
        space.check()
    with space.opened() as sheet:
        take(sheet, "fix", sheet.report.to_review)
    return path.read_text("utf-8")


@pytest.mark.parametrize("seed", range(6))
def test_a_rename_changes_the_programs_own_flag_alone(space, seed):
    chance = random.Random(seed)
    parts = [f"## Part {number}\n\n{a_sheet(chance)}\n" for number in range(25)]
    text = "# kiln\n\n" + "".join(parts)
    assert after_fixing(space, text.replace("{}", "--force"), [FORCE], [YES]) == text.replace("{}", "--yes")


@pytest.mark.parametrize("seed", range(3))
def test_a_drop_takes_nothing_else(space, seed):
    chance = random.Random(seed)
    lines = [a_line(chance).replace("{}", "--force") for _ in range(30)]
    text = "# kiln\n\n- `--vent`: Open.\n" + "".join(f"- `{line}`: Do {n}.\n" for n, line in enumerate(lines))
    after = after_fixing(space, text, [FORCE], [])
    assert [line in after for line in lines if any(map(line.__contains__, JOINTS))].count(False) == 0
    assert len(occurrences(after, "--force")) < len(occurrences(text, "--force"))


@pytest.mark.parametrize(
    ("text", "is_dropped"),
    [
        ("- `--force`: Skip.\n", True),
        ("```sh\n# Fire at once\nkiln mugs --force\n```\n", True),
        ("- `--force`: Skip.\n\n  Mind the key.\n", False),
        ("```sh\nkiln mugs --force  # first\nrm -r mugs\n```\n", False),
        ("```yaml\n- run: kiln mugs --force\n  if: cold\n```\n", False),
    ],
)
def test_only_a_row_that_stands_alone_is_dropped(space, text, is_dropped):
    after = after_fixing(space, f"# kiln\n\n- `--vent`: Open.\n\n## More\n\n{text}", [FORCE], [])
    assert (text in after, "--force" in after) == (not is_dropped, not is_dropped)


HEAD = "# kiln\n\n| Flag | Default | What it does | Notes |\n|-|-|-|-|\n"


@pytest.mark.parametrize(
    ("now", "cells"),
    [
        ("Hold the peak (default 30m)", "`30m` | Hold the peak | Hot."),
        ("Hold the peak (default 20m). Deprecated.", "`20m` | Hold the peak. Deprecated | Hot."),
    ],
)
def test_a_fix_goes_into_its_own_cell(space, now, cells):
    row = "| `--soak` | `20m` | Hold the peak | Hot. |\n"
    after = after_fixing(space, HEAD + row, ["--soak <T>  Hold the peak (default 20m)"], [f"--soak <T>  {now}"])
    assert after == f"{HEAD}| `--soak` | {cells} |\n"


def test_cells_are_edited_by_their_headings(space):
    text = after_fixing(space, f"{HEAD}| `--vent` | `off` | Open it. | Needs power |\n", [], [])
    [row] = json.loads(space.run("next", "--json").stdout)["rows"]
    assert row["cells"] == {"Default": "`off`", "What it does": "Open it.", "Notes": "Needs power"}
    edit = row["edit"].split()[1:]
    assert "Its cells are: Default, What it does, Notes." in space.run(*edit, "--cell", "Size=3").stderr
    assert "Nothing was changed" in space.run(*edit, "--cell", "Notes=Needs  power").stderr
    space.run(*edit, "--cell", "notes=", "--desc", "Open it. Default: wide.")
    assert (space.root / "kiln.md").read_text() == text.replace("Needs power", "").replace("it.", "it. Default: wide.")


@pytest.mark.parametrize(
    ("desc", "expected"),
    [
        ("Hold. Default `20m`. Adds to `--wait`.", "Hold. Default `30m`. Adds to `--wait`."),
        ("Hold. Adds to `--wait` (default `20m`).", None),
        ("Hold. Unlike `KILN_WAIT`, which defaults to `20m`.", None),
    ],
)
def test_another_names_default_is_left_alone(desc, expected):
    page = "- `--soak`: Hold. Default `{}`.\n- `--wait`: Wait. Default `20m`.\n- `KILN_WAIT`: The same."
    findings = judged(f"--soak :: {desc}", page.format("20m"), page.format("30m")).to_review
    assert findings and [edit.value for each in findings for edit in each.edits] == [expected] * bool(expected)


def test_a_new_key_for_the_same_action_is_a_rename():
    page = "# Keys\n\n- **Stop**: Press `x`.\n- **Amend**: Press `{}` to amend the firing plan.\n\nCtrl+G rings."
    [finding] = judged("e :: Amend the firing plan.", page.format("e"), page.format("Ctrl + G")).to_review
    assert (finding.kind, [edit.value for edit in finding.edits]) == ("renamed", ["Ctrl+G"])
