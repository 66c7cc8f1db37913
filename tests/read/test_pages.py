"""Every layout of the same definition gives the same name and the same facts."""

import pytest

from pipeline.read.facts.stated import facts_of
from pipeline.read.formats.html_page import lay_out, refresh_target
from pipeline.read.statements import statements_of
from tests.support.judging import page

LAYOUTS = {
    "table.md": "| Flag | Default | Meaning |\n|---|---|---|\n| **[`--soak`](x)** `<time>` | `20m` | Hold the peak. |",
    "pipe in code.md": "| Flag | Meaning |\n|---|---|\n| `--soak [a|b]` | Hold the peak. Default: `20m` |",
    "bullet.md": "- `--soak <time>`: Hold the\n  peak (default 20m).",
    "colour codes.md": "- `\x1b[1m--soak\x1b[0m`: Hold the peak (default \x1b[32m20m\x1b[0m).",
    "bare bullet.md": "* --soak <time> - Hold the peak. Defaults to 20m.",
    "nested bullets.md": "- **`--soak`** (duration):\n  - Hold the peak.\n  - **Default:** `20m`",
    "heading.md": "### `--soak` {#soak}\n\nHold the peak.\n\nDefault: `20m`\n\n### `--beep`\n\nBuzz.",
    "heading with parts.md": "## --soak\n\nHold the peak.\n\n### Default\n\nDefaults to `20m`.",
    "definition list.md": "`--soak`\n\n:   Hold the peak. Defaults to `20m`.",
    "no dashes.md": "## Flags\n\n| Name | Default | Meaning |\n|---|---|---|\n| soak | 20m | Hold the peak. |",
    "tab.md": (
        '<Tabs>\n  <Tab title="CLI">\n    | Flag | Meaning |\n    |---|---|\n'
        "    | `--soak` | Hold the peak (default 20m). |\n  </Tab>\n</Tabs>"
    ),
    "field.md": '<ParamField path="--soak" default="20m">\n    Hold the peak.\n</ParamField>',
    "callout.md": '!!! note "Flags"\n\n    - `--soak`: Hold the peak (default 20m).',
    "raw table.md": "<table>\n<tr><td><code>--soak</code></td><td>Hold the peak (default 20m).</td></tr>\n</table>",
    "pasted help.md": "```\nOptions:\n  --beep         Buzz\n  --soak <time>  Hold the peak (default 20m)\n```",
    "front matter.md": "---\ntitle: Flags\n---\nimport X from 'x'\n\n- `--soak`: Hold the peak (default 20m).",
    "deep list.md": "".join(f"{'  ' * n}- level\n" for n in range(30)) + "\n- `--soak`: Hold the peak (default 20m).",
    "directive.md": (
        "Flags\n=====\n\n.. option:: --soak <time>\n\n   Hold the peak. Default: ``20m``\n\n.. include:: x\n"
    ),
    "option list.md": "See :ref:`flags`.\n\n--soak=TIME  Hold the peak (default 20m).\n--beep       Buzz.\n",
    "markdown.html": "# Flags\n\n- `--soak`: Hold the peak (default 20m).",
    "terms.html": (
        "<dl><dt><span>--soak</span> <i>time</i><a class=headerlink>¶</a></dt>"
        "<dd><p>Hold the peak.<p>Defaults to <code>20m</code>.</dl>"
    ),
    "field list.html": "<dl><dt>--soak</dt><dd><dl><dt>Default:</dt><dd>20m</dd></dl><p>Hold the peak.</p></dd></dl>",
    "table.html": (
        "<table><tr><th>Flag<th>Default<th>Meaning<tr><td><code>--soak</code><td>20m<td>Hold the peak.</table>"
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_definition_reads_alike_in_every_layout(name):
    [passage] = [p for p in page(LAYOUTS[name], name).passages if any(n.text == "--soak" for n in p.names)]
    facts = facts_of(passage, statements_of(passage), passage.names[0])
    assert "Hold the peak" in passage.text and "Buzz" not in passage.text
    assert [default.written for default, _ in facts.defaults] == ["20m"]
    assert "soak" in LAYOUTS[name].split("\n")[passage.line - 1]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("- `-s`, `--soak` <time>: Hold.", ["-s", "--soak"]),
        ("- `--[no-]beep`: Buzz.", ["--beep", "--no-beep"]),
        ("| Command | Alias | Does |\n|-|-|-|\n| `/quit` | `/q` | Leave. |", ["/quit", "/q"]),
        ("- `/log`: Logs.\n  - `save <name>`: Keep one.", ["/log", "/log save", "save"]),
        ("| Action | Keys |\n|-|-|\n| Hold | ctrl + h / ^K / Page Up |", ["Ctrl+H", "Ctrl+K", "PgUp"]),
        ("- <kbd>Shift</kbd>+<kbd>Ctrl</kbd>+<kbd>z</kbd>: Redo.", ["Ctrl+Shift+Z"]),
        ('- `"ui.theme"`: Colours.', ["ui.theme"]),
        ("### KILN_<NAME>_HOME\n\nWhere.", ["KILN_*_HOME"]),
        ("- `$HOME/.kiln/`: Files.", ["~/.kiln"]),
        ("```\nkiln fire [--dry-run] [--ramp slow|fast] <program>\n```", ["--dry-run", "--ramp"]),
        ("```\nKILN_HOME   Where it lives\nKILN_LOG    What it notes\n```", ["KILN_HOME", "KILN_LOG"]),
        ("- [`--soak`](#soak)\n- [`--beep`](#beep)", []),
        ("Pass `--soak` to hold.\n\n- Note: it is hot.\n- Delete: removes it.", []),
    ],
)
def test_which_names_are_defined(text, names):
    assert [name.text for passage in page(text).passages for name in passage.names] == names


def test_html_is_read_without_the_site_around_it():
    html = """<header>Shop</header><div role=alert>Archived</div>
    <nav>Menu</nav><main><aside><a href=a>Up</a> <a href=b>On</a></aside><script>var nonce</script>
    <p>One</p><p>Two <b>bold</b></p><aside>Hot <s>cold</s></aside></main><footer>Legal</footer>"""
    assert page(html, "a.html").texts == ["Archived", "One", "Two bold", "Hot"]


def test_minified_html_gets_a_line_for_each_block():
    html = lay_out("<main><h1>T</h1><p>One</p><ul><li>Two</li></ul></main>")
    assert [html.split("\n")[p.line - 1][:7] for p in page(html, "a.html").passages] == [
        "<h1>T</",
        "<p>One<",
        "<li>Two",
    ]
    assert lay_out(html) == html


def test_a_placeholder_is_not_taken_for_a_tag():
    assert page("Use --name <title> or <textarea>.\n\nNext.").texts == [
        "Use --name <title> or <textarea>.",
        "Next.",
    ]


def test_another_products_tab_is_marked():
    read = page("# Keys\n\n## Desktop App\n\n- `Ctrl+K`: Search.\n\n## CLI\n\n- `Ctrl+K`: Approve.")
    assert [passage.foreign for passage in read.passages if passage.names] == [True, False]


@pytest.mark.parametrize(("name", "text"), [("a.html", "<div>" * 50_000), ("a.md", ">" * 50_000 + " x")])
def test_absurd_nesting_is_refused(name, text):
    assert "limit of 2000" in page(text, name).refusal


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ('<meta http-equiv="Refresh" content="0; URL=\'../new/\'">', "../new/"),
        ('<meta http-equiv="refresh" content="300">', None),
        ('<noscript><meta http-equiv="refresh" content="0; url=/no-script"></noscript>', None),
    ],
)
def test_meta_refresh(html, target):
    assert refresh_target(html) == target


def test_restructured_text_includes_no_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Hidden words")
    directives = (f"include:: {secret}", f"raw:: html\n   :file: {secret}", f"csv-table::\n   :file: {secret}")
    text = page("Shown.\n\n" + "".join(f".. {directive}\n\n" for directive in directives)).text
    assert "Shown" in text and "Hidden" not in text


@pytest.mark.parametrize(("items", "limit"), [(40_001, "40,000 paragraphs"), (200_001, "200,000 elements")])
def test_a_page_that_would_be_slow_to_compare_is_refused(items, limit):
    assert f"limit of {limit}" in page("<p>a" * items, "a.html").refusal


def test_what_a_site_disguises_is_read_as_it_was_written():
    hidden = "2a" + bytes(byte ^ 0x2A for byte in b"kiln@shed").hex()
    html = f'<dl><dt>–node</dt><dd>As in <code><a data-cfemail="{hidden}">[email]</a></code> – or 1–2.</dd></dl>'
    [entry] = page(html, "a.html").passages
    assert entry.names[0].text == "--node" and "`kiln@shed` – or 1–2" in entry.text
