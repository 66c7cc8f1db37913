import json
from datetime import timedelta

import pytest

from tests.support.judging import help_text, kinds, verdicts
from tests.support.reviewing import accept_all, sign_off
from tests.support.space import FLAGS, ROWS

BEEP = "| `--beep` | | Sound the buzzer when a segment ends. |\n"


def edit_sheet(space, change):
    sheet = space.sheet
    change(sheet)
    space.sheet_path.write_text(json.dumps(sheet))


@pytest.fixture
def verified(space):
    space.night()
    assert sign_off(space) == []
    return space


def test_a_drafted_row_is_watched_from_that_moment(verified):
    verified.change(BEEP, f"{BEEP}| `--vent` | | Open the damper to let the fumes out. |\n")
    verified.run("fix", verified.night().notices[0].id)
    assert kinds(verified.night()) == ["unconfirmed"]
    verified.change("Open the damper to let the fumes out", "Close the damper to keep the fumes in")
    assert kinds(verified.night()) == ["reworded"]


def test_a_row_mended_by_hand_is_confirmed_and_sees_the_page_go_back(verified):
    verified.change("20m", "30m")
    verified.night()
    verified.write_sheet([ROWS[0].replace("20m", "30m"), *ROWS[1:]])
    assert verified.night().to_review == []
    verified.change("30m", "20m")
    assert kinds(verified.night()) == ["default"]


@pytest.mark.parametrize("rows", [[ROWS[0], "--beep :: Never buzz.", ROWS[2]], [*ROWS, "--beep :: Twice."]])
def test_a_row_reworded_or_added_for_no_finding_is_unconfirmed(verified, rows):
    verified.write_sheet(rows)
    [finding] = verified.night().to_review
    assert (finding.kind, [row.cmd for row in finding.rows]) == ("unconfirmed", ["--beep"])
    assert sign_off(verified) == [["unconfirmed"]]
    accept_all(verified)
    assert sign_off(verified) == []


def test_unconfirmed_rows_come_least_backed_first(space):
    rows = ["--soak :: Hold the peak temperature.", "--beep :: Light a lamp.", "--candle :: Dry the ware quickly."]
    space.write_sheet(rows, lastVerified=str(space.now.date() - timedelta(days=1)))
    [finding] = space.night().to_review
    assert [row.cmd for row in finding.rows] == ["--beep", "--candle", "--soak"]


def test_moving_a_row_or_renaming_its_section_hides_nothing_and_reopens_nothing(verified):
    verified.change("buzzer", "bell")
    verified.change("Dry the load overnight", "Never dry the load")
    [accepted, still_open] = sorted(verified.night().to_review, key=lambda finding: finding.subject)
    verified.run("accept", accepted.id)

    def move(sheet):
        [section] = sheet["sections"]
        rows = section["groups"][0]["rows"]
        sheet["sections"] = [{**section, "id": f"part-{n}", "groups": [{"rows": [row]}]} for n, row in enumerate(rows)]

    edit_sheet(verified, move)
    assert [finding.id for finding in verified.night().to_review] == [still_open.id]


def test_a_subject_that_returns_after_an_accepted_removal_is_shown(verified):
    verified.change(BEEP, "")
    verified.night()
    accept_all(verified)
    assert sign_off(verified) == []
    verified.site.pages["/flags.md"] = FLAGS.replace("Sound the buzzer", "Silence the buzzer")
    assert verdicts(verified.night())[1] in ("stale", "touched")


def test_the_next_versions_captured_help_succeeds_the_last(verified):
    for version, text in (("1.0", "Sound the buzzer"), ("1.1", "Switch the buzzer off")):
        verified.write(f"kiln-{version}.txt", help_text(f"--beep  {text}"))
        verified.configure(tool={"help": [{"file": f"kiln-{version}.txt", "version": version}]})
        report = verified.night()
    assert kinds(report) in (["reworded"], ["touched"])


def test_explain_tells_who_confirmed_a_row(verified):
    verified.change("buzzer", "bell")
    verified.run("accept", verified.night().to_review[0].id, "--by", "the night shift")
    assert "the night shift" in verified.run("explain", "kiln", "--beep").stdout


def test_a_row_that_no_source_names_is_watched_by_its_words_once_it_is_accepted(space):
    space.change("# Flags", "# Flags\n\nThe damper opens wide above every hot shelf.")
    space.write_sheet(["--vent :: Opens the damper above a hot shelf."])
    assert kinds(space.night()) == ["unsupported"]
    accept_all(space)
    space.change("opens wide above every hot", "stays shut above every cold")
    assert kinds(space.night()) in (["touched"], ["reworded"])


def test_a_page_that_is_first_read_a_night_late_is_no_change(space):
    space.install(help_text("--soak <T>  Hold the peak"))
    space.write_sheet(lastVerified="2020-01-01")
    space.configure(fetch={"private_hosts": []})
    space.night()
    space.configure(fetch={"private_hosts": ["127.0.0.1"]})
    assert set(verdicts(space.night())) == {"fresh"}
    space.run("accept", "--kind", "unconfirmed")
    assert kinds(space.night()) == ["overdue"]


def test_a_source_that_was_never_fetched_has_no_date(space):
    space.configure(tool={"changelog": space.site.url("/changes.md")})
    assert "The changelog is unreadable: it has no snapshot yet" in space.run("check", "--offline").stdout
