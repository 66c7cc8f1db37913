"""No step closes a finding that it did not show, and no date is given to what nobody read."""

import itertools
from datetime import timedelta

from tests.support.clones import clone
from tests.support.judging import kinds, verdicts
from tests.support.kills import killed_at
from tests.support.reviewing import accept_all, sign_off, take


def test_an_edit_by_row_id_leaves_the_finding_open(space):
    row = space.night().rows[1]
    space.change("Sound the buzzer", "Silence the buzzer")
    space.check()
    assert "Still open" in space.run("edit", row.id, "--desc", "Buzz!").stdout
    assert verdicts(space.night())[1] != "fresh"


def test_accept_closes_a_finding_of_two_rows_with_one_cmd(space):
    space.write_sheet(["--beep :: Buzz."])
    space.night()
    space.change("# Flags", "# Flags\n\nNews.")
    space.write_sheet(["--beep :: Buzz.", "--beep :: Sound the buzzer."])
    space.night()
    space.change("buzzer", "bell")
    space.night()
    accept_all(space)
    assert space.night().to_review == []


def test_a_date_in_the_future_is_a_finding_and_confirms_nothing(space):
    space.write_sheet(lastVerified=str(space.now.date() + timedelta(days=300)))
    report = space.night()
    assert sorted(kinds(report)) == ["overdue", "unconfirmed"] and not any(row.confirmed for row in report.rows)


def test_what_an_added_source_says_of_a_row_is_shown(space):
    space.night()
    space.site.pages["/notes.md"] = "# Notes\n\n`--beep` does nothing on a kiln without a buzzer.\n\nClay shrinks."
    space.write_sheet(sources=["/flags.md", "/notes.md"])
    assert [verdict == "fresh" for verdict in verdicts(space.night())] == [True, False, True]


def test_a_sheet_of_which_no_row_was_checked_is_not_verified(space):
    space.write_sheet(["--soak", "--beep"], sources=[])
    space.night()
    accept_all(space)
    refused = space.run("verify", "kiln")
    assert refused.returncode == 1 and "0 of 2" in refused.stdout


def test_rows_that_were_not_checked_are_named_and_keep_their_date(space):
    space.write_sheet(["--soak", "--vent"])
    space.install("Usage: kiln\n  --vent  Open the damper\n  --fan  Blow\n")
    first = space.night().rows[0].confirmed
    (space.root / "bin/kiln").unlink()
    space.night()
    assert sign_off(space) == [["source-unreadable"] * 2]
    assert "unchecked: --vent" in space.run("verify", "kiln", "--allow-unreadable").stdout
    assert [row.confirmed for row in space.night().rows] == [first + timedelta(days=1), first]


def test_a_kill_at_any_moment_of_a_fix_loses_no_doubt(space, monkeypatch):
    space.write_sheet(["--soak :: Default `20m`, which suits thin ware."])
    space.night()
    space.change("20m", "90m")
    space.night()
    for moment in itertools.count():
        copy, is_done = clone(space), False
        with copy.opened() as opened, killed_at(moment, monkeypatch):
            is_done = take(opened, "fix", opened.report.to_review)
        assert kinds(copy.night()) == ["unconfirmed" if "90m" in copy.rows[0] else "default"]
        if is_done:
            break
    assert moment > 2
