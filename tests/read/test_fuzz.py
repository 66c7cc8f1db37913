"""No text makes a reader, the row parser or a rule raise. EXAMPLES=20000 in the environment digs deeper."""

from hypothesis import given
from hypothesis import strategies as st

from pipeline.read.releases import releases_in
from pipeline.read.site_index import links_in
from tests.support.judging import judged, page

PIECES = [
    *"\n\n\n   `|-*#<>[](){}:,./\\\"'=+^$~\t\0é→·",
    *(
        "--soak",
        "-s",
        "--[no-]x",
        "kiln",
        " fire",
        "/log",
        "Ctrl+",
        "KILN_HOME",
        "a.b",
        "~/.k/",
        "5m",
        "1.2",
        "slow",
    ),
    *(
        "default",
        " (default ",
        "Default: ",
        "one of ",
        " or ",
        "deprecated",
        " was removed in 2",
        "Alias for ",
        "[env: ",
    ),
    *(
        "Usage: ",
        "Options:\n  ",
        "Commands:\n  ",
        "\n- ",
        "\n  - ",
        "\n## ",
        "\n|-|-|\n",
        "```\n",
        "├── ",
        "---\n",
    ),
    *(
        "<dl><dt>",
        "<dd>",
        "<li>",
        "<pre>",
        "<code>",
        "<table><tr><td>",
        "<th>",
        "<br>",
        "<Tab title='x'>\n",
        "</Tab>",
    ),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
rows = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=7)
    .map("".join)
    .filter(lambda cmd: cmd.strip() and "::" not in cmd)
)


@given(texts, st.sampled_from(["a.md", "a.html", "help"]))
def test_readers(text, name):
    read = page(text, name)
    assert all(passage.line >= 1 for passage in read.passages)
    assert all(entry.text for entry in releases_in(read, None))
    assert all(link.startswith("http") for link in links_in(text, "https://docs.test/")[0])


@given(rows, texts, texts, texts, st.sampled_from(["a.md", "a.html"]))
def test_judging(cmd, desc, then, now, name):
    entry = f"- `{cmd}`: "
    row = f"{cmd} :: {desc}"
    report = judged(row, {name: entry + then, "help": now}, {name: entry + now, "help": then}, lede=desc)
    assert len(report.rows) == 1
    assert report.rows[0].verdict != "fresh" or report.rows[0].evidence
