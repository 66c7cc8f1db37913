"""`next`, `--brief` and errors, as a script meets them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.report.brief import MOST_BYTES
from tests.support.space import DOCFRESH


def ask(space, *arguments):
    return json.loads(space.run(*arguments, "--json").stdout)


def test_the_manuals_script_fixes_what_it_can_and_signs_off_once_the_rest_is_read(space):
    [script] = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/scripting.md").read_text(), re.S)
    space.write("bin/docfresh", f'#!/bin/sh\nexec {" ".join(DOCFRESH)} "$@"\n').chmod(0o755)

    def run():
        env = {**os.environ, "PATH": f"{space.root / 'bin'}:{os.environ['PATH']}"}
        return subprocess.check_output([sys.executable, "-c", script], cwd=space.root, env=env, text=True, timeout=120)

    space.night()
    space.change("20m", "30m")
    space.change("| `--beep` | | Sound the buzzer when a segment ends. |", "| `--beep` | | Never buzz. |")
    space.check()
    assert "Fixed --soak" in (said := run()) and "Stopped at: review" in said and "30m" in space.rows[0]
    space.run(*ask(space, "next")["commands"]["accept"].split()[1:])
    assert "Verified kiln" in (said := run()) and "Stopped at: nothing" in said


def test_next_gives_the_row_its_backing_and_the_change(space):
    assert ask(space, "next")["commands"] == {"check": "docfresh check kiln"}
    space.night()
    space.change("20m", "30m")
    space.check()
    step = ask(space, "next")
    [finding], [row] = step["findings"], step["rows"]
    assert (step["do"], step["left"], finding["blocks"]) == ("review", 1, True)
    assert "default: 20m" in finding["evidence"][0]["Then"][0]["text"] and "default: 30m" in row["backing"][0]["text"]
    assert f"docfresh fix {finding['id']}" in space.run("next").stdout
    assert ask(space, "fix", finding["id"], "--dry-run", "--brief")["next"]["findings"] == [finding]
    reply = ask(space, *row["edit"].split()[1:], "--desc", "Hold it for `30m`.", "--brief")
    assert (reply["closed"], reply["opened"], reply["next"]["do"]) == ([finding["id"]], [], "verify")
    assert "every sheet is verified" in space.run("verify", "kiln", "--brief").stdout


def test_a_large_step_stays_small_and_offers_nothing_that_closes_unseen_rows(space):
    space.write_sheet([f"--soak <time> :: Default `20m`. {'窯 ' * 400}{n}" for n in range(60)])
    space.night()
    space.change("20m", "30m")
    space.night()
    step = json.loads(printed := space.run("next", "--json").stdout)
    assert len(printed) < MOST_BYTES + 200 and len(step["rows"]) + step["more_rows"] == 60
    assert list(step["commands"]) == ["show"] and list(step["after_show"]) == ["fix", "accept"]


def test_unconfirmed_rows_are_confirmed_only_as_they_are_shown(space):
    space.write_sheet([f"--soak {n}m :: Hold the peak." for n in range(7)], lastVerified=None)
    space.night()
    reply = ask(space, *ask(space, "next")["commands"]["accept"].split()[1:], "--brief")
    assert len(reply["next"]["rows"]) == 2
    assert sum(bool(row["confirmed"]) for row in ask(space, "status")["sheets"][0]["rows"]) == 5


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("accept 00000000", "No finding has the id"),
        ("accept all-00000000", "No open finding has the key"),
        ("accept --frob", "No such option"),
        ("show", "Missing argument"),
        ("frobnicate", "No such command"),
        ("verify", "or pass --all"),
        ("undo", "nothing to undo"),
        ("check --config nowhere.yaml", "no such file"),
    ],
)
def test_an_error_is_json_too(space, words, said):
    done = space.run(*words.split(), "--json")
    [error] = json.loads(done.stdout)["errors"]
    assert done.returncode == 2 and said in error and said in done.stderr
