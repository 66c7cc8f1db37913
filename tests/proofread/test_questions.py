"""What is asked, and what a `wrong` does."""

import json
from datetime import timedelta

import pytest

from pipeline.model.review import row_digest
from tests.support.clones import clone
from tests.support.judging import help_text, kinds
from tests.support.reviewing import accept_all, sign_off

ROWS = ["--soak :: Hold the peak.", "--beep :: Silence the buzzer.", "--candle :: Dry the load overnight."]
WRONG = {"answer": "wrong", "quote": "Sound the buzzer when a segment ends", "rewrite": "Sound the <b>buzzer</b>."}
DAMP = "A damp load may no longer be left to dry overnight."


@pytest.fixture(autouse=True)
def rows(space):
    space.write_sheet(ROWS)


def texts(question):
    return [excerpt["text"] for excerpt in question["excerpts"]]


def test_a_question_has_whole_entries_with_their_neighbours_and_lists(space, reader):
    space.install(help_text("--soak <time>  Hold the peak."), version="1.4.0")
    space.site.pages["/flags.md"] += "\n# Holding\n\nThe peak is held in these ways:\n\n- by time\n- by cone\n"
    space.night()
    soak, beep, _ = reader.asked()
    assert soak["excerpts"][0]["source"] == "bin/kiln --help (help of version 1.4.0)"
    assert "`--soak` [default: `20m`] Time to hold the peak temperature." in texts(soak)
    assert "The peak is held in these ways: by time by cone" in texts(soak)
    assert [text.split()[0] for text in texts(beep)[:3]] == ["`--beep`", "`--soak`", "`--candle`"]


def test_only_what_has_changed_is_asked_and_only_once(space, reader):
    space.night()
    assert len(reader.asked()) == 3
    space.change("Time to hold", "Longest time to keep")
    space.night()
    [asked] = reader.asked()
    [change] = asked["changes"]
    assert (change["source"], change["then"][:12], change["now"][:12]) == ("flags.md", "Time to hold", "Longest time")
    space.night()
    accept_all(space)
    space.night()
    sign_off(space)
    assert space.night().notes == [] and reader.asked() == [] and len(space.files("snapshots/kiln/answers")) == 3


def test_a_change_that_no_row_rests_on_can_dispute_the_rows_that_it_is_shown_with(space, reader):
    space.night()
    reader.asked()
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n\n# Shop\n\nOur aprons come in four colours.\n"
    said = [{"row": row_digest(*row.split(" :: ")), "quote": DAMP, "rewrite": "Dry by day."} for row in ROWS]
    reader.says({'"rows":': {"answer": "wrong", "rows": said}})
    report = space.night()
    [asked] = reader.asked()
    assert asked["changes"] == [{"source": "flags.md", "under": "Safety", "now": DAMP}]
    assert [row["cmd"] for row in asked["rows"]] == ["--candle"]
    assert [row.verdict for row in report.rows] == ["fresh", "fresh", "contradicted"]
    space.run("fix", "--kind", "disputed")
    assert space.rows[2] == "--candle :: Dry by day."


def test_a_large_night_asks_about_the_likeliest_changes_and_leaves_no_backlog(space, reader, monkeypatch):
    monkeypatch.setattr("pipeline.proofread.questions.MOST_ABOUT_CHANGES", 2)
    space.night()
    reader.asked()
    space.site.pages["/flags.md"] += "".join(f"\n# Room {n}\n\nRoom {n} can dry a load overnight.\n" for n in range(5))
    assert "3 passages" in space.night().notes[-1] and sum("rows" in each for each in reader.asked()) == 2
    space.night()
    assert reader.asked() == []
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n"
    space.night()
    assert [each["changes"][0]["now"] for each in reader.asked() if "rows" in each] == [DAMP]


@pytest.mark.parametrize(
    ("mending", "row", "left"),
    [
        ({"rewrite": "Sound the\n buzzer.\x1b"}, "--beep :: Sound the buzzer.\ufffd", []),
        ({"cmd": "--chime", "rewrite": ""}, "--chime :: Silence the buzzer.", ["unsupported"]),
        ({"drop": True}, ROWS[2], []),
    ],
)
def test_a_mended_row_is_checked_like_any_other(space, reader, mending, row, left):
    reader.says({"Silence": WRONG | mending})
    [finding] = space.night().to_review
    assert (finding.kind, finding.evidence[0].line, space.rows) == ("disputed", 6, ROWS)
    assert kinds(clone(space).check(offline=True).sheets[0]) == ["disputed"]
    reader.says({})
    space.run("fix", finding.id)
    assert space.rows[1] == row and [each.kind for each in space.night().to_review] == left


def test_a_models_words_stay_text(space, reader):
    reader.says({"Silence": WRONG})
    space.night()
    assert "Sound the &lt;b&gt;buzzer" in (space.root / "reports/latest.html").read_text()


def test_a_dispute_lasts_as_long_as_its_quote(space, reader):
    reader.says({"Silence": WRONG})
    space.night()
    reader.says({})
    space.change("segment ends.", "segment ends. It is loud.")
    assert "disputed" in kinds(space.night())
    space.change("Sound the", "Silence the")
    assert "disputed" not in kinds(space.night())


def test_an_invented_quote_is_no_finding_and_is_not_asked_for_again(space, reader):
    reader.says({"": {"answer": "wrong", "quote": "The buzzer was removed."}})
    report = space.night()
    assert report.findings == [] and "in no source: 3 answers" in report.notes[-1] and len(reader.asked()) == 3
    assert space.night().findings == [] and reader.asked() == []


def test_a_dispute_that_2_0_0_stored_still_stands(space, reader):
    reader.says({"Silence": WRONG})
    [finding] = space.night().to_review
    for name in space.files("snapshots/kiln/answers"):
        (space.root / name).unlink()
    space.write("snapshots/kiln/answers/6d4d7f5d1b21b5b2.json", json.dumps({"format": 2, "said": WRONG}))
    reader.says({})
    assert [[each.id for each in space.night().to_review] for _ in range(2)] == [[finding.id]] * 2


def test_backed_can_pick_a_batch(space, reader):
    space.write_sheet(ROWS, lastVerified=str(space.now.date() - timedelta(days=1)))
    reader.says({"Silence": WRONG, "": {"answer": "backed"}})
    [_, unconfirmed] = space.night().to_review
    assert unconfirmed.rows[0].cmd == "--beep" and len(unconfirmed.rows) == 3 and sign_off(space)
    space.run("accept", "--kind", "unconfirmed", "--backed")
    assert [row.cmd for row in space.night().to_review[1].rows] == ["--beep"]


def test_private_pages_are_sent_only_by_leave(space, reader):
    space.configure(fetch={"headers": {"127.0.0.1": {"X-Key": "pass"}}})
    space.night()
    space.change("Time to hold", "Longest time to keep")
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n"
    space.night()
    assert reader.asked() == []
    reader.configure(private_pages=True)
    space.night()
    assert len(reader.asked()) == 4


def test_through_files(space):
    space.night()
    asked = [json.loads(line) for line in space.run("proofread", "kiln", "--questions").stdout.splitlines()]
    said = [{"answer": "silent"}, WRONG, {"answer": "wrong", "quote": "Not on the page."}]
    lines = [json.dumps({"id": question["id"], **answer}) for question, answer in zip(asked, said, strict=True)]
    space.write("bad.jsonl", f'{lines[0]}\n{{"id": "x", "answer": "maybe"}}')
    assert "bad.jsonl:2: answer" in space.run("proofread", "kiln", "--answers", "bad.jsonl").stderr
    space.write("good.jsonl", "\ufeff" + "\r\n".join(lines))
    assert "Stored 2 answers; 1 to go" in space.run("proofread", "kiln", "--answers", "good.jsonl").stdout
    assert kinds(space.night()) == ["disputed"]


def test_without_a_proofreader_no_question_is_made(space, monkeypatch):
    monkeypatch.setattr("pipeline.proofread.answers.Questions", None)
    space.night()
    space.change("Time to hold", "Longest time to keep")
    assert [row.proofread for row in space.night().rows] == [None] * 3
