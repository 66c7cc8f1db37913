import re

import comrak
import pytest
from selectolax.lexbor import LexborHTMLParser

from pipeline.model.report import Report
from pipeline.report import terminal
from pipeline.report.markdown import render_markdown
from pipeline.report.marks import comparisons
from tests.support.judging import TODAY, help_text, judged

HOSTILE = "\\<img src=x\\> !\\[i\\](http://x.test/i.png) @octo #12 \\*\\*b\\*\\* \\`\\`x www.x.test \x1b[2J\u202e"


def as_markdown(*sheets):
    return render_markdown(Report(date=TODAY, sheets=list(sheets)))


def hostile():
    row = "--soak <b> :: <img src=x> ![i](x) @octo\n# Title \x1b[2J"
    return judged(row, "- `--soak`: Hold the peak.", f"- `--soak`: Hold the {HOSTILE} peak.", name="<i>@octo")


def test_a_conflict_shows_both_sides_with_their_lines():
    text = as_markdown(
        judged("--soak", {"help": help_text("--soak  Hold (default 0s)"), "a.md": "\n- `--soak`: Default: `5m`"})
    )
    assert "- Says 0s, `kiln --help, line 5`: `Hold (default` **`0s`** `)`" in text
    assert "- Says 5m, [`a.md, line 2`](https://docs.test/a.md): `Default:` **`5m`**" in text


def test_quoted_text_stays_text_in_markdown():
    github, raw_html = comrak.ExtensionOptions(), comrak.RenderOptions()
    github.table = github.autolink = raw_html.unsafe_ = True
    page = LexborHTMLParser(comrak.render_markdown(as_markdown(hostile()), github, None, raw_html))
    assert page.css("img, b, i, em") == [] and len(page.css("h1")) == 1
    assert {link.attrs["href"] for link in page.css("a")} == {"https://docs.test/a.md"}
    assert "@octo" in page.text()
    page.strip_tags(["code"])
    assert not re.search(r"@octo|#12", page.text())


def test_quoted_text_stays_text_in_a_terminal():
    sheet = hostile()
    text = terminal.finding_in_full(sheet.findings[0], sheet, TODAY) + terminal.sheet_summary(sheet, None)
    assert not re.search(r"\x1b(?!\[[\d;]*m)|\u202e", text)


def test_markdown_fits_an_issue_and_says_what_it_left_out():
    flags = [f"--flag-{n}" for n in range(300)]
    then = "".join(f"- `{flag}`: Sets the amount of part {flag[2:]}.\n" for flag in flags)
    text = as_markdown(judged(flags, then, then.replace("amount", "colour")))
    shown = text.count("### touched")
    assert len(text) <= 65_536 and shown > 100 and f"Left out to fit an issue: {300 - shown} findings" in text


@pytest.mark.parametrize(
    ("now", "sides"),
    [
        ("Hold the peak. Ring the gong.", [["Ring the [bell].", "Ring the [gong]."]]),
        ("Hold the peak.", [["Ring the bell.", "Nothing took its place."]]),
        ("Hold the peak. Ring the bell. Vent it.", [["Nothing; this text is new.", "Vent it."]]),
    ],
)
def test_a_change_shows_both_sides_whole_and_marks_only_what_differs(now, sides):
    def shown(column):
        quotes = (
            "".join(f"[{text}]" if marked else text for text, marked, _ in quote.pieces) for quote in column.quotes
        )
        return " ".join(quotes) or column.instead

    [finding] = judged("--soak", "- `--soak`: Hold the peak. Ring the bell.", f"- `--soak`: {now}").findings
    assert [[shown(column) for column in columns] for columns in comparisons(finding)] == sides
