"""What is asked, and what a `wrong` does."""

import json
import re
from datetime import timedelta
from hashlib import sha256

import pytest

from pipeline.bind.row import Row
from pipeline.model.answer import Remark
from pipeline.model.review import row_digest
from pipeline.model.sheet import RowCell
from pipeline.proofread import answers
from tests.support.clones import clone
from tests.support.judging import help_text, kinds
from tests.support.reviewing import accept_all, sign_off
from tests.support.site import Site

ROWS = ["--soak :: Hold the peak.", "--beep :: Silence the buzzer.", "--candle :: Dry the load overnight."]
WRONG = {"answer": "wrong", "quote": "Sound the buzzer when a segment ends", "rewrite": "Sound the <b>buzzer</b>."}
DAMP = "A damp load may no longer be left to dry overnight."


@pytest.fixture(autouse=True)
def rows(space):
    space.write_sheet(ROWS)


def test_a_first_night_is_one_question_with_all_rows_and_all_text(space, reader):
    space.install(help_text("--soak <time>  Hold the peak."), version="1.4.0")
    space.site.pages["/flags.md"] += "\n# Holding\n\nThe peak is held in these ways:\n\n- by time\n- by cone\n"
    space.night()
    [asked] = reader.asked()
    assert [(row["cmd"], row["look"]) for row in asked["rows"]] == [(row.split()[0], True) for row in ROWS]
    printed, page = asked["text"]
    assert printed["source"] == "bin/kiln --help (help of version 1.4.0)"
    assert "`--soak` [default: `20m`] Time to hold the peak temperature." in page["text"]
    assert page["text"].endswith("# Holding\nThe peak is held in these ways:\nby time\nby cone")


def test_only_what_has_changed_is_asked_and_only_once(space, reader):
    space.night()
    reader.asked()
    space.change("Time to hold", "Longest time to keep")
    space.night()
    [asked] = reader.asked()
    [change] = asked["changes"]
    assert "Time to hold" in change["then"] and "Longest time" in change["now"] and "text" not in asked
    assert [row.get("look") for row in asked["rows"]] == [True, None, None]
    space.night()
    accept_all(space)
    space.night()
    sign_off(space)
    assert space.night().notes == [] and reader.asked() == []
    space.write_sheet([*ROWS[:2], "--candle :: Dry it."])
    space.night()
    assert [row["cmd"] for each in reader.asked() for row in each["rows"]] == ["--candle"]


def test_a_change_that_no_row_rests_on_can_dispute_any_row(space, reader):
    space.night()
    reader.asked()
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n"
    reader.says({"--candle": {"answer": "wrong", "quote": DAMP, "rewrite": "Dry by day."}})
    report = space.night()
    assert DAMP in json.dumps(reader.asked()) and [row.verdict for row in report.rows] == [
        "fresh",
        "fresh",
        "contradicted",
    ]
    space.run("fix", "--kind", "disputed")
    assert space.rows[2] == "--candle :: Dry by day."


@pytest.mark.parametrize("is_first", [True, False], ids=["text", "changes"])
def test_a_large_night_is_split_and_what_is_over_the_cap_waits(space, reader, is_first):
    if not is_first:
        space.night()
        reader.asked()
    reader.configure(question_size=3000, per_night=2, clears=True)
    news = [f"Room {number} has {number * 7} shelves of its own." for number in range(200)]
    space.site.pages["/flags.md"] += "".join(f"\n# Room {n}\n\n{text}\n" for n, text in enumerate(news))
    report = space.night()
    assert "answered 2 questions" in report.notes[-1] and bool(report.unread) != is_first
    reader.configure(question_size=3000, clears=True)
    assert space.night().unread == 0
    lines = [json.dumps(each, separators=(",", ":")) for each in reader.asked() if ("text" in each) == is_first]
    assert max(map(len, lines)) < 3300 and [text for text in news if "".join(lines).count(text) != 1] == []
    space.night()
    assert reader.asked() == []


def test_two_sources_that_disagree_are_both_quoted(space, reader):
    space.install(help_text("--beep  Keep the buzzer silent."))
    reader.says({"Silence": WRONG | {"other_quote": "Keep the buzzer silent"}})
    [finding] = space.night().to_review
    assert [quote.quote for quote in finding.evidence] == [WRONG["quote"], "Keep the buzzer silent"]


@pytest.mark.parametrize(("gone", "verdict"), [(DAMP, "contradicted"), ("Sound the buzzer", "fresh")])
def test_words_that_have_gone_can_dispute_a_row(space, reader, gone, verdict):
    page = space.site.pages["/flags.md"]
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n"
    space.night()
    space.site.pages["/flags.md"] = page
    reader.says({"--soak": {"answer": "wrong", "gone": gone, "drop": True}})
    assert space.night().rows[0].verdict == verdict


@pytest.mark.parametrize(
    ("quote", "desc"), [("Blow the fumes", "Clear the air."), ("Invented.", "Blow the fumes out.")]
)
def test_a_proposed_row_is_a_draft_if_its_quote_is_true(space, reader, quote, desc):
    space.night()
    space.site.pages["/flags.md"] += "| `--fan` | | Blow the fumes out. |\n"
    reader.says({"*": {"add": [{"section": "main", "cmd": "--fan", "desc": "Clear the air.", "quote": quote}]}})
    assert space.night().queue[0].edits[0].value["desc"] == desc and space.rows == ROWS


def test_its_summary_heads_the_reports_and_the_alert_as_a_models_text(space, reader):
    reader.says({"Silence": WRONG, "*": {"summary": "The <b>buzzer</b>\n sounds, @everyone."}})
    with Site() as hook:
        hook.pages["/"] = "ok"
        space.configure(notify=[hook.url("/").replace("http", "json")])
        printed = space.run("check").stdout
    said = "The proofreader, a language model, says: The "
    assert f"{said}<b>buzzer</b> sounds" in printed.split("\n")[1]
    assert f"{said}&lt;b&gt;" in (space.root / "reports/latest.html").read_text()
    assert f"{said}\\<b\\>" in (space.root / "reports/latest.md").read_text()
    message = json.loads(hook.requests[0].body)["message"]
    assert message.startswith(f"kiln: {said}") and "@everyone" not in message


def test_rows_that_3_0_0_read_are_not_asked_about_again(space, reader):
    for row in ROWS[:2]:
        key = sha256("\0".join(["kiln", "main", row_digest(*row.split(" :: "))]).encode()).hexdigest()[:16]
        space.configure(proofreader=None)
        space.night()
        space.write(f"snapshots/kiln/answers/{key}.json", json.dumps({"format": 2, "said": {"answer": "silent"}}))
    reader.configure()
    space.night()
    space.night()
    assert [row["cmd"] for each in reader.asked() for row in each["rows"]] == ["--candle"]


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
    page = (space.root / "reports/latest.html").read_text()
    assert "&lt;b&gt;buzzer" in re.sub("<[^>]*>", "", page) and "<b>buzzer" not in page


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
    assert report.findings == [] and "in no source: 3 remarks" in report.notes[-1] and len(reader.asked()) == 1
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
    reader.says({"Silence": WRONG, "--soak": {"answer": "backed"}})
    [_, unconfirmed] = space.night().to_review
    assert [row.cmd for row in unconfirmed.rows] == ["--candle", "--soak"]
    space.run("accept", "--kind", "unconfirmed", "--backed")
    assert [row.cmd for row in space.night().to_review[1].rows] == ["--candle"]


def test_private_pages_are_sent_only_by_leave(space, reader):
    space.configure(fetch={"headers": {"127.0.0.1": {"X-Key": "pass"}}})
    space.night()
    space.change("Time to hold", "Longest time to keep")
    space.site.pages["/flags.md"] += f"\n# Safety\n\n{DAMP}\n"
    space.night()
    assert reader.asked() == []
    reader.configure(private_pages=True)
    space.night()
    assert len(reader.asked()) == 2


def test_through_files(space):
    space.night()
    [asked] = map(json.loads, space.run("proofread", "kiln", "--questions").stdout.splitlines())
    said = [{"answer": "silent"}, WRONG, {"answer": "wrong", "quote": "Not on the page."}]
    rows = [{"row": row["row"], **answer} for row, answer in zip(asked["rows"], said, strict=True)]
    line = json.dumps({"id": asked["id"], "rows": rows})
    space.write("bad.jsonl", f'{line}\n{{"id": "x", "answer": "wrong"}}')
    assert "bad.jsonl:2: the line has an `answer`" in space.run("proofread", "kiln", "--answers", "bad.jsonl").stderr
    space.write("good.jsonl", f"\ufeff{line}\r\n")
    printed = space.run("proofread", "kiln", "--answers", "good.jsonl").stdout
    assert "Stored 1 answer; 0 to go" in printed and "Left out 1 remark" in printed
    assert kinds(space.night()) == ["disputed"]


def test_its_wording_goes_into_the_cells_that_it_changes():
    row = Row("--a", "Heat it. Default: 5", cells=(RowCell("What", "Heat it.", 0, 8), RowCell("Default", "5", 18, 19)))
    edits = answers._edits(row, Remark(answer="wrong", rewrite="Cool it. Default: 6"))
    assert [(edit.field, edit.value) for edit in edits] == [("What", "Cool it."), ("Default", "6")]


def test_a_change_that_two_sources_made_alike_is_asked_once_beside_the_rows_of_both(space, reader):
    sections = []
    for name, cmd in (("a", "--soak"), ("b", "--candle")):
        space.site.pages[f"/{name}.md"] = f"# Flags\n\n- `{cmd}`: Use it.\n\n# Safety\n\nMind the lid.\n"
        rows = [{"cmd": cmd, "desc": "Use it."}]
        sections.append({"id": name, "sources": [space.site.url(f"/{name}.md")], "groups": [{"rows": rows}]})
    space.write("data/kiln.json", json.dumps({"id": "kiln", "sections": sections}))
    space.night()
    reader.asked()
    for name in "ab":
        space.site.pages[f"/{name}.md"] += f"\n{DAMP}\n"
    space.night()
    [asked] = reader.asked()
    assert (len(asked["changes"]), [row["cmd"] for row in asked["rows"]]) == (1, ["--soak", "--candle"])
