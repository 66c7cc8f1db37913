"""One history of steps, whichever command made them."""

import errno
import os

import pytest

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.model.new_row import NewRow, groups_of
from pipeline.review import history
from tests.support.judging import kinds
from tests.support.reviewing import accept_all, take


@pytest.fixture
def morning(space):
    space.night()
    space.change("20m", "30m")
    space.change("buzzer", "bell")
    space.check()
    return space


def everything(space):
    return space.files() | space.files("data")


def ids(space):
    return {finding.kind: finding.id for finding in space.check(offline=True).sheets[0].findings}


def test_each_step_is_named_and_taken_back_to_the_byte(morning):
    found = ids(morning)
    commands = [
        (["fix", found["default"]], "Fixed --soak"),
        (["edit", found["reworded"], "--desc", "Ring the bell."], "Saved the row --beep"),
        (["verify", "kiln"], "Verified kiln"),
    ]
    before = []
    for arguments, _ in commands:
        before.append(everything(morning))
        assert morning.run(*arguments).returncode == 0
    for (_, said), files in zip(commands[::-1], before[::-1], strict=True):
        assert f"Undone: {said}" in morning.run("undo").stdout
        assert everything(morning) == files
    refused = morning.run("undo")
    assert refused.returncode == 2 and "nothing to undo" in refused.stderr
    assert ids(morning) == found


def test_an_edit_that_was_undone_leaves_its_finding_open(morning):
    morning.run("edit", ids(morning)["reworded"], "--desc", "Ring the bell.")
    morning.run("undo")
    assert kinds(morning.night()) == ["default", "reworded"]


def test_a_step_is_not_undone_over_a_later_edit_by_hand(morning):
    morning.run("fix", ids(morning)["default"])
    morning.sheet_path.write_text(morning.sheet_path.read_text().replace("Buzz.", "Hum."))
    before = everything(morning)
    assert "data/kiln.json has changed since" in morning.run("undo").stderr and everything(morning) == before


def test_a_night_in_between_does_not_stop_an_undo(morning):
    accept_all(morning)
    morning.change("Dry the load", "Wet the load")
    morning.night()
    history.undo(morning.workspace, morning.now)
    assert sorted(kinds(morning.night())) == ["default", "reworded", "touched"]


def test_the_history_is_bounded(morning, monkeypatch):
    monkeypatch.setattr(limits, "UNDO_STEPS", 2)
    for number in range(4):
        with morning.opened() as opened:
            take(opened, "add", new_row=NewRow(f"--soak {number}", "Hold.", groups_of(opened.file.sheet)[0]))
    assert ["--soak 3" in history.undo(morning.workspace, morning.now).said for _ in range(2)] == [True, False]
    with pytest.raises(DocfreshError, match="nothing to undo"):
        history.undo(morning.workspace, morning.now)


@pytest.mark.parametrize("writes_that_fit", range(4))
def test_a_full_disk_is_named_and_changes_nothing(morning, monkeypatch, writes_that_fit):
    before, left, fsync = everything(morning), iter(range(writes_that_fit, -9, -1)), os.fsync

    def filling(descriptor):
        if next(left) <= 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with morning.opened() as opened, monkeypatch.context() as patch:
        patch.setattr(os, "fsync", filling)
        with pytest.raises(DocfreshError, match="No space left"):
            take(opened, "fix", opened.report.to_review[:1])
    assert everything(morning) == before
