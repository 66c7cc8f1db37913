"""`docfresh review` at a real pseudo-terminal."""

import os
import pty
import select
import subprocess
import termios
import time

import pytest

from tests.support.space import DOCFRESH


def review(space, keys, *options, **env):
    """Types each key when the terminal has been switched to take one. Gives all that was shown."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    shown, waiting, deadline = b"", list(keys), time.monotonic() + 60
    with subprocess.Popen(
        [*DOCFRESH, "review", *options], cwd=space.root, stdin=theirs, stdout=theirs, stderr=theirs, env=env
    ) as child:
        while (busy := select.select([ours], [], [], 0.02)[0]) or child.poll() is None:
            if busy:
                shown += os.read(ours, 65536)
            elif time.monotonic() > deadline:
                child.kill()
            elif (
                waiting
                and shown.count(b"> ") >= len(keys) - len(waiting)
                and not termios.tcgetattr(theirs)[3] & termios.ICANON
            ):
                os.write(ours, waiting.pop(0).encode())
    os.close(ours)
    os.close(theirs)
    assert (child.returncode, waiting) == (0, []), shown.decode()
    return shown.decode()


@pytest.fixture
def morning(space):
    space.write_sheet(["--soak :: Default `20m`.", "--beep :: Buzz.", "--candle :: Dry first."])
    space.night()
    for old, new in (("--candle", "--preheat"), ("20m", "30m"), ("buzzer", "bell")):
        space.change(old, new)
    space.night()
    return space


def test_fix_edit_accept_and_verify(morning):
    shown = review(morning, "feay", VISUAL="sed -i.old s/20m/30m/")
    assert morning.rows == ["--soak :: Default `30m`.", "--beep :: Buzz.", "--preheat :: Dry first."]
    assert "Verified kiln" in shown and "\x1b[" in shown and morning.check().exit_code == 0


def test_undo_and_quit_keep_what_was_decided(morning):
    shown = review(morning, "fusaq", NO_COLOR="1")
    assert morning.rows[2] == "--candle :: Dry first." and "\x1b[" not in shown
    assert [finding.kind for finding in morning.night().accepted] == ["default"]


def test_skipped_findings_keep_the_sheet_unverified(morning):
    assert "kiln was not verified" in review(morning, "sss")


def test_two_fixes_to_one_row(space):
    space.write_sheet(["--beep | --candle :: Extras."])
    space.night()
    space.change("--beep", "--buzz")
    space.change("--candle", "--preheat")
    space.night()
    assert "Verified kiln" in review(space, "fy")
    assert space.rows == ["--buzz | --preheat :: Extras."]


def test_touched_rows_are_one_list_and_the_report_follows(space):
    space.night()
    space.change("ends.", "ends. Mind the cat.")
    space.change("firing.", "firing. Bring tea.")
    space.check()
    shown = review(space, "cay")
    assert "accept all 2" in shown and "Bring tea" in shown and "Verified kiln" in shown
    assert "Nothing to review" in (space.root / "reports/latest.html").read_text()


def test_every_row_can_be_walked(space):
    space.night()
    assert review(space, "aasy", "--all").count("Row [main]") == 3


def test_undo_names_its_step_whoever_took_it_and_is_offered_at_the_end(morning):
    morning.run("fix", "--kind", "renamed")
    shown = review(morning, "uuffauq")
    assert "Undone: Fixed --candle" in shown and "There is nothing to undo" in shown
    assert "Undone: Accepted the row --beep" in shown and "verify kiln" in shown
    assert [finding.kind for finding in morning.night().to_review] == ["reworded"]


def test_back_returns_to_a_skipped_step(morning):
    review(morning, "sbfq")
    assert morning.rows[2] == "--preheat :: Dry first."


def test_an_emptied_description_is_asked_about(morning):
    assert "without a description" in review(morning, "seyq", VISUAL="sed -i.old s/^desc:.*/desc:/")
    assert morning.rows[0] == "--soak :: "


def test_a_new_subject_is_shown_as_a_row_before_it_is_added(space):
    space.night()
    space.site.pages["/flags.md"] += "| `--fan` | | Blow the fumes out. |\n| `--lamp` | | Light the whole chamber. |\n"
    space.night()
    shown = review(space, "adefay", VISUAL="sed -i.old s/Blow/Pull/", NO_COLOR="1")
    assert "New row [main] --fan" in shown and "Declined a row for --lamp" in shown and "Verified kiln" in shown
    assert space.rows[3:] == ["--fan :: Pull the fumes out."]
