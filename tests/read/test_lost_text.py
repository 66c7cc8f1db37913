"""Markup that could hide text from the reader, or put it in the wrong column."""

import pytest

from pipeline.read.facts.stated import facts_of
from pipeline.read.releases import releases_in
from pipeline.read.statements import statements_of
from tests.support.judging import page

HEAD = "<tr><th>Flag<th>Default<th>Meaning"
BOTH = {"--soak": ["20m"], "--ramp": ["5m"]}
TABLES = {
    "a group down the side": (
        "<tr><th>Stage<th>Flag<th>Default<th>Meaning<tr><td rowspan=2>Firing<td><code>--soak</code><td>20m<td>Hold."
        "<tr><td><code>--ramp</code><td>5m<td>Climb.",
        BOTH,
    ),
    "a shared default": (
        f"{HEAD}<tr><td>--soak<td rowspan=2>20m<td>Hold.<tr><td>--ramp<td>Climb.<tr><td>--cool<td>1h<td>Rest.",
        {"--soak": ["20m"], "--ramp": ["20m"], "--cool": ["1h"]},
    ),
    "to the end of its section": (
        f"{HEAD}<tbody><tr><td>--soak<td rowspan=0>20m<td>Hold.<tr><td>--cool<td>Rest."
        "<tbody><tr><td>--ramp<td>5m<td>Up.",
        BOTH | {"--cool": ["20m"]},
    ),
    "a wide title": (
        "<tr><th colspan=2>Flag<th>Default<th>Meaning<tr><td>--soak<td>-s<td>20m<td>Hold."
        "<tr><td colspan=2>--ramp<td>5m<td>Climb.",
        BOTH,
    ),
    "a remark across columns": (f"{HEAD}<tr><td>--soak<td colspan=2>Experimental", {"--soak": []}),
    "a head of two rows": (
        "<tr><th rowspan=2>Flag<th colspan=2>Value<tr><th>Type<th>Default<tr><td>--soak<td>duration<td>20m",
        {"--soak": ["20m"]},
    ),
    "a title over the head": (f"<tr><th colspan=3>Firing{HEAD}<tr><td>--soak<td>20m<td>Hold.", {"--soak": ["20m"]}),
    "comments and bad spans": (
        f"{HEAD}<tr><td colspan=x>--soak</td><!-- --><td rowspan=-1>20m<td>Hold.",
        {"--soak": ["20m"]},
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_spans_keep_each_cell_in_its_column(name):
    rows, expected = TABLES[name]
    found = {
        p.names[0].text: [default.written for default, _ in facts_of(p, statements_of(p), p.names[0]).defaults]
        for p in page(f"<table>{rows}</table>", "a.html").passages
        if p.names
    }
    assert found == expected


def test_a_cell_cannot_be_repeated_without_end():
    assert "limit" in page(f"<table><tr><td rowspan=0>{'long ' * 20_000}{'<tr><td>x' * 500}</table>", "a.html").refusal


@pytest.mark.parametrize(
    "title",
    [
        "<h3><button><span>--soak</span><svg></svg></button></h3>",
        "<button aria-expanded=false><h3>--soak</h3></button>",
        "<h3>--soak<button>Copy link</button></h3>",
    ],
)
def test_an_accordion_keeps_its_title_and_no_other_button(title):
    read = page(f"<main>{title}<div hidden><p>Hold the peak.</p><button>Copy</button></div></main>", "a.html")
    [entry] = [passage for passage in read.passages if passage.names]
    assert entry.names[0].text == "--soak" and "Hold the peak." in entry.text and "Copy" not in read.text


def test_streamed_parts_are_read_where_a_browser_shows_them():
    html = """<body><main><p>First</p><!--$?--><template id="B:0"></template><p>Loading</p><!--$--><i>More</i><!--/$-->
    <!--/$--><p>Last</p></main><div hidden id="menu"><p>Shop</p></div>
    <div hidden id="S:0"><p>Second</p><template id="P:1"></template><p>Fourth</p></div>
    <div hidden id="S:1"><p>Third</p></div>"""
    assert page(html, "a.html").texts == ["First", "Second", "Third", "Fourth", "Last"]


@pytest.mark.parametrize(
    "script",
    [
        '<script src="nonce.js" />',
        '<script\n  src="nonce.js"\n/>',
        '<div>\n  <script async src="nonce.js"/>\n</div>',
        "<script>\nlet nonce = `<br/>`\n\nrun(nonce)\n</script>",
        "<style>{`.nonce {}`}</style>",
        "{/* nonce\n\nnonce */}",
        "Paste this:\n\n    <script>",
        "<script> is the file to run.",
        "<script-name> is its name.",
    ],
)
def test_text_after_a_script_is_read(script):
    read = page(f"# Flags\n\n{script}\n\n- `--soak`: Hold.\n\n```html\n<script>go()</script>\n```\n")
    assert [name.text for name in read.names] == ["--soak"] and "nonce" not in read.text


def test_text_beside_a_comment_is_read():
    assert page("{/* draft */} Hold the peak.").texts == ["Hold the peak."]


@pytest.mark.parametrize(
    ("heading", "is_ours"),
    [("Kiln CLI", True), ("kiln-cli (beta)", True), ("Desktop client", False), ("One-click setup", False)],
)
def test_a_changelogs_heading_is_matched_by_whole_words(heading, is_ours):
    notes = releases_in(page(f"# News\n\n## {heading}\n\n### 3.1.0\n\n- Hotter."), "CLI")
    assert any(note.text == "Hotter." for note in notes) is is_ours


@pytest.mark.parametrize(
    "text",
    [
        "Flags\n=====\n\n.. option:: --soak\n\n   Hold the peak, as in ``<a></a>``.\n",
        "Flags\n=====\n\n`--soak`: Hold the peak.\n",
        "<main><?xml version='1.0'?><dl><dt>--soak</dt><dd>Hold <?php x ?>the peak.</dd></dl></main>",
    ],
    ids=["reStructuredText", "plain text", "a processing instruction"],
)
def test_whatever_lies_at_an_html_address_is_read(text):
    [entry] = [passage for passage in page(text, "a.html").passages if passage.names]
    assert entry.names[0].text == "--soak" and "Hold the peak" in entry.text
