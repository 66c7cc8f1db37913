"""The backing of a row, how its changes are set side by side, and which notices are shown."""

from datetime import timedelta

import pytest

from pipeline.model.finding import Evidence, FindingReport, Kind
from pipeline.model.report import Report
from pipeline.model.source import Side
from pipeline.model.steps import step_of, steps_of
from pipeline.report import terminal
from pipeline.report.markdown import render_markdown
from pipeline.report.marks import comparisons, unmarked
from pipeline.report.view import view_of
from pipeline.report.web_page import Pieces, render_sheet
from pipeline.review.verdicts import report_of
from tests.support.judging import TODAY, archive_of, judged

TABLE = "| Flag | Default | Use |\n|---|---|---|\n| `--soak` | `20m` | Hold the peak. |\n| `--beep` | | Sound it. |\n"


@pytest.mark.parametrize(
    ("row", "page", "backing"),
    [
        (
            "--soak :: Evens out thick ware.",
            "- `--soak`: Hold the peak. Thick ware evens out.",
            ["Thick ware evens out."],
        ),
        ("--soak :: Wait.", "- `--soak`: Hold the peak.\n- `--rest`: Wait a while.", ["Hold the peak."]),
        (
            "--soak :: Holds the peak. Default `5m`.",
            "- `--soak`: Hold the peak. Mind it. Default: `9m`.",
            ["Hold the peak.", "Default: 9m."],
        ),
        (
            "--soak :: Evens out ware.",
            "- `--soak`: Hold the peak. It evens out ware.",
            ["Hold the peak. It evens out ware."],
        ),
        ("--soak :: Holds. Default `20m`.", TABLE, ["--soak | default: 20m | use: Hold the peak."]),
        ("--vent :: Hold the peak.", TABLE, []),
    ],
)
def test_a_row_is_backed_by_what_is_said_of_its_own_subject(row, page, backing):
    assert [unmarked(quote).text for quote in judged(row, page).rows[0].backing] == backing


def test_of_many_subjects_the_one_with_a_finding_is_quoted_first():
    page = "".join(f"- `--{name}`: Sets {name}. Default: `1`.\n" for name in ("fan", "lid", "gas", "ash"))
    report = judged("--fan | --lid | --gas | --ash", page, page.replace("ash. Default: `1`", "ash. Default: `2`"))
    assert report.rows[0].backing[0].quote == "Sets ash."


def shown(*changes):
    """A change is two quotes, each the keywords of its evidence."""
    evidence = [
        Evidence(source="a.md", snapshot=side, file="", line=1, change=number, **quote)
        for number, change in enumerate(changes)
        for side, quote in zip((Side.VERIFIED, Side.LATEST), change, strict=True)
    ]
    finding = FindingReport(id="0", kind=Kind.TOUCHED, subject="", message="", since=TODAY, evidence=evidence)
    return [
        f"{column.title}: " + "".join(f"[{text}]" if marked else text for text, marked, _ in quote.pieces)
        for columns in comparisons(finding.evidence, finding.kind)
        for column in columns
        for quote in column.quotes
    ]


def test_a_name_that_went_to_another_column_is_not_struck_out():
    then = {"quote": "`Ctrl + B`", "whole": [("", "`Ctrl + B`"), ("action", "Vent.")]}
    now = {"quote": "`lid.vent`", "whole": [("", "`lid.vent`"), ("action", "Vent."), ("keys", "`F2` `Ctrl+B`")]}
    assert shown((then, now)) == ["Then: Ctrl + B | action: Vent.", "Now: [lid.vent] | action: Vent. | keys: F2 Ctrl+B"]


def test_changes_to_one_table_row_are_shown_as_one():
    old = [("", "--fan"), ("default", "on"), ("use", "Turn it on.")]
    new = [("", "--fan"), ("default", "off"), ("use", "Switch it on.")]
    changes = [({"quote": old[n][1], "whole": old}, {"quote": new[n][1], "whole": new}) for n in (1, 2)]
    assert shown(*changes) == [
        "Then: --fan | default: [on] | use: [Turn] it on.",
        "Now: --fan | default: [off] | use: [Switch] it on.",
    ]


def test_a_sentence_that_left_a_table_row_is_all_that_is_struck_out():
    [finding] = judged("--soak :: Hold. Mind the cat.", TABLE.replace("peak.", "peak. Mind the cat."), TABLE).to_review
    [[then, _]] = comparisons(finding.evidence, finding.kind)
    assert [piece.text for piece in then.quotes[0].pieces if piece.marked] == ["Mind the cat."]
    assert then.quotes[0].text == "--soak | default: 20m | use: Hold the peak. Mind the cat."


def test_the_same_words_are_never_then_and_now():
    change = ({"quote": "Hold `it`.", "under": "Flags"}, {"quote": "Hold it.", "under": "Old flags"})
    assert shown(change) == ['Same words, moved from under "Flags": Hold it.']


def in_every_format(archive, today=TODAY):
    sheet = report_of(archive, today)
    steps = [terminal.step_in_full(step, {"kiln": sheet}) for step in steps_of(sheet)]
    text = "\n".join([*steps, terminal.notices(sheet, today)])
    return (
        render_sheet(sheet, [sheet], today, Pieces({}), lambda _: archive),
        render_markdown(Report(date=today, sheets=[sheet])),
        text,
    )


def test_every_format_gives_the_backing_or_says_that_there_is_none():
    archive = archive_of(
        ["--soak :: Hold. Default `20m`.", "--beep :: Sound."],
        TABLE,
        TABLE.replace("20m", "30m").rpartition("| `--beep")[0],
    )
    for text in in_every_format(archive):
        assert text.count("Backing now") == text.count("Nothing backs this now.") == 1


def test_rows_that_share_a_touched_finding_are_not_parted():
    report = judged(["--soak 5m :: Hold.", "--soak 9m :: Hold."], TABLE, TABLE.replace("20m", "30m"))
    assert [len(part.rows) for part in step_of(*report.to_review).parted()] == [2]


def test_a_notice_of_an_earlier_night_is_counted_or_folded():
    archive = archive_of("--soak", TABLE, TABLE + "| `--fan` | | Blow the fumes out. |\n")
    assert all("--fan is a new flag" in text for text in in_every_format(archive))
    archive.state.first_seen = {finding.id: TODAY for finding in report_of(archive, TODAY).findings}
    page, *texts = in_every_format(archive, TODAY + timedelta(days=1))
    assert '<details class="fold" id="kiln-Queue" open>' in page and "--fan is a new flag" in page
    assert all("From earlier nights: 1 new" in text and "--fan is" not in text for text in texts)


def test_a_new_subject_ranks_by_how_much_of_its_chapter_the_sheet_has():
    def page(more):
        own = {
            "Debugging": ["--trace", "--dump", *["--spy"] * more],
            "Firing": ["--soak", "--ramp", *["--cool"] * more],
        }
        return "".join(f"## {title}\n\n" + "".join(f"- `{f}`: Sets {f[2:]}.\n" for f in own[title]) for title in own)

    notices = judged(["--soak", "--ramp"], page(0), page(1)).notices
    assert [notice.subject for notice in notices if notice.kind == "new"] == ["--cool", "--spy"]


def test_two_edits_of_one_text_show_what_both_make_of_it():
    page = "- `{}`: Lift the lid of the kiln.\n- `{}`: Sound the buzzer at the end.\n"
    report = judged("--lift | --beep", page.format("--lift", "--beep"), page.format("--raise", "--ring"))
    [step] = (step for step in steps_of(report) if step.rows)
    writes = [write for finding in view_of(step, {report.id: report}).findings for write in finding.writes]
    assert ["".join(piece.text for piece in write.pieces) for write in writes] == ["--raise | --ring"] * 2
