from datetime import date

import pytest

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit
from pipeline.model.sheet import Place
from pipeline.sheets import json_sheet
from pipeline.sheets.form import EditRefused, Setting
from pipeline.sheets.json_sheet import JsonSheet
from pipeline.sheets.text_sheet import TextSheet
from tests.support.judging import kinds, verdicts
from tests.support.reviewing import accept_all

FIRST = Place(0, 0, 0)
TABLE = "| Flag | Does | Default |\n|-|-|-|\n| **`--soak`**  | Hold. | `5m` |\n"
ADD, DROP = Edit.adding(FIRST, "--dry <a|b>", "Dry.", ""), Edit.dropping(FIRST)


PROSE = "| When | Then |\n|-|-|\n| Hot | Use --a |\n"
HTML = '<table>\n<tr id="a"><td><code>--a</code></td><td>A</td></tr>\n{}</table>\n'
WIDE = "| Flag | Type | Description | Example |\n|-|-|-|-|\n| `--a` | int | Hold it. Then cool | `kiln --a 5` |\n"


def cmd(value):
    return Edit.of_row(FIRST, "cmd", value)


def desc(value):
    return Edit.of_row(FIRST, "desc", value)


def cell(heading, value):
    return Edit.of_row(FIRST, heading, value)


def form(text, name="a.md", **setting):
    return TextSheet(text, Setting(name, "kiln", programs=("kiln",), **setting))


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        (TABLE, Edit.of_row(FIRST, "cmd", "--dwell <a|b>"), TABLE.replace("--soak", "--dwell <a\\|b>")),
        (TABLE, cell("Default", "`9m`"), TABLE.replace("5m", "9m")),
        (TABLE, cell("Does", "Wait.\n\nThen go."), TABLE.replace("Hold.", "Wait. Then go.")),
        (TABLE, cell("Does", "Hold. Default: `9m`"), TABLE.replace("Hold.", "Hold. Default: `9m`")),
        (TABLE.replace("Hold.", ""), cell("Does", "Wait"), TABLE.replace("Hold.", "Wait")),
        (WIDE, cell("Type", "text"), WIDE.replace("int", "text")),
        (WIDE, cell("Example", ""), WIDE.replace("`kiln --a 5`", "")),
        (
            WIDE.replace("Type", "Example"),
            cell("cell 1", "text"),
            WIDE.replace("Type", "Example").replace("int", "text"),
        ),
        ("- `--a`: A\n", desc("<b>B</b> <kbd>K</kbd>"), "- `--a`: \\<b>B\\</b> <kbd>K</kbd>\n"),
        ("| `--m a\\|b\\|c` | M |\n", cmd("--m a|c"), "| `--m a\\|c` | M |\n"),
        ("| --a\\_b | M |\n", cmd("--a_b <dir>"), "| --a\\_b \\<dir> | M |\n"),
        ("- `-a` / `--all`: A\n", cmd("--all"), "- `--all`: A\n"),
        ("- `--a`: A\n", desc(""), "- `--a`\n"),
        ("- `--a`\n", desc("Press <kbd>K</kbd> in <dir>"), "- `--a`: Press <kbd>K</kbd> in \\<dir>\n"),
        ("Use --a or --b.\n", cmd("--c · --b"), "Use --c or --b.\n"),
        ("Use --a. Use --b.\n", desc("Try --c. Or --d"), "Try --c. Or --d. Use --b.\n"),
        ("- Use --a.\n  - Hot.\n- `--b`: B\n", DROP, "- `--b`: B\n"),
        ("Use --a.\nClay is old.\n\n`--b`\n", DROP, "Clay is old.\n\n`--b`\n"),
        (PROSE + "| Cold | Use --b |\n", DROP, "| When | Then |\n|-|-|\n| Cold | Use --b |\n"),
        (PROSE, desc("Hot: Try --b"), PROSE.replace("Use --a", "Try --b")),
        ("Use --a:\n\n    hot\n\nBye.\n", ADD, "Use --a:\n\n    hot\n\n- `--dry <a|b>`: Dry.\n\nBye.\n"),
        ("Clay is old.\nUse --a.\n\n`--b`\n", DROP, "Clay is old.\n\n`--b`\n"),
        ("```\n$ kiln a\nkiln is hot\n$ kiln b\n```\n", DROP, "```\n$ kiln b\n```\n"),
        ("- `--a`: A\n  - `x_y`: X\n", ADD, "- `--a`: A\n  - `x_y`: X\n- `--dry <a|b>`: Dry\n"),
        (
            "```\nkiln a  # A\n```\n",
            Edit.adding(FIRST, "ui.theme", "Looks.", ""),
            "```\nkiln a  # A\n```\n\n- `ui.theme`: Looks.\n",
        ),
        (TABLE, Edit.citing(0, "https://b.test", ""), f"<!-- sources: https://b.test -->\n\n{TABLE}"),
        ("- `--a`: A <!-- ask -->\n", ADD, "- `--a`: A <!-- ask -->\n- `--dry <a|b>`: Dry\n"),
        (HTML.format(""), ADD, HTML.format("<tr><td><code>--dry &lt;a|b&gt;</code></td><td>Dry.</td></tr>\n")),
        ("```\nkiln a  # A\nrm b\n```\n", ADD, "```\nkiln a  # A\nrm b\n```\n\n- `--dry <a|b>`: Dry.\n"),
        (TABLE, ADD, TABLE + "| `--dry <a\\|b>`  | Dry. |  |\n"),
        (TABLE + "| `--b` | B |\n", DROP, "| Flag | Does | Default |\n|-|-|-|\n| `--b` | B |\n"),
        (
            "Use --soak to\n  hold it.\n",
            Edit.of_row(FIRST, "desc", "Use --dwell to hold it."),
            "Use --dwell to\n  hold it.\n",
        ),
        ("Use --a now. Use --b then.\n", DROP, "Use --b then.\n"),
        ("* `--a` - A\n", ADD, "* `--a` - A\n* `--dry <a|b>` - Dry\n"),
        ("- A:\n\n`kiln a`\n\n- B:\n\n`kiln b`\n", DROP, "- B:\n\n`kiln b`\n"),
        ("```\nkiln a  # A\n```\n", ADD, "```\nkiln a  # A\n--dry <a|b>  # Dry\n```\n"),
        (
            "# K\n- `--a`: A\n",
            Edit.citing(0, "https://b.test", ""),
            "# K\n\n<!-- sources: https://b.test -->\n- `--a`: A\n",
        ),
        (
            "<!-- sources: https://a.test/x -->\n- `--a`: A\n",
            Edit.citing(0, "https://a.test/y/z", "", instead_of=0),
            "<!-- sources: https://a.test/y/z -->\n- `--a`: A\n",
        ),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_an_edit_changes_only_the_bytes_that_it_must(text, edit, expected, saved):
    assert form(saved(text)).with_edits([edit]) == saved(expected)


@pytest.mark.parametrize("head", ["#!/bin/sh\n", "# shellcheck disable=SC2086\n", "# syntax=docker/dockerfile:1\n"])
def test_a_line_that_a_program_reads_is_no_description(head):
    script = form(f"{head}kiln a\n# Cool\nkiln b\n", "a.sh")
    assert script.with_edits([desc("Fire")]) == f"{head}# Fire\nkiln a\n# Cool\nkiln b\n"
    assert script.with_edits([DROP]) == f"{head}# Cool\nkiln b\n" and script.sheet.origin.in_context == {0, 1}


@pytest.mark.parametrize("name", ["a.sh", "ci.yml", "Dockerfile"])
def test_no_row_is_added_to_a_file_that_is_run(name):
    text = "# Fire\nkiln a\n"
    with pytest.raises(EditRefused, match="would be run"):
        form(text, name).with_edits([ADD])
    assert form(text, "a.cheat").with_edits([ADD]).endswith("# Dry\n--dry <a|b>\n")


def test_a_version_is_quoted_where_yaml_would_shorten_it():
    text = "---\nversion: {}\n---\n- `--a`: A"
    assert form(text.format("2.9")).as_verified(date(2030, 3, 4), "2.10") == text.format('"2.10"')


def test_mdx_gets_nothing_that_it_could_not_build():
    edits = [desc("Into <dir>, {x} or `<y>` if 1<2"), Edit.citing(0, "https://b.test", "")]
    assert form("# K\n\n- `--a`: A\n", "a.mdx").with_edits(edits) == (
        "# K\n\n{/* sources: https://b.test */}\n\n- `--a`: Into \\<dir>, \\{x\\} or `<y>` if 1\\<2\n"
    )


@pytest.mark.parametrize(
    ("text", "edit", "why"),
    [
        ("- `--a`: A\n  - `--b`: B\n", DROP, "other text belongs"),
        ("- Use --a.\n  - `--b`: B\n- `--c`: C\n", DROP, 'would not hold the row "--b: B"'),
        ("- `--a`: A\n\n  More.\n- `--b`: B\n", DROP, "other text belongs"),
        ("`--a`\n: A\n\n    More.\n\n`--b`\n: B\n", DROP, "other text belongs"),
        ("| Flag | Does | Flag | Does |\n|-|-|-|-|\n| `--a` | A | `--b` | B |\n", DROP, "other text belongs"),
        ("| Kind | Flag |\n|-|-|\n| Firing | `--a` |\n| | `--b` |\n", DROP, "other text belongs"),
        (HTML.replace("<td>A", '<td rowspan="2">A'), DROP, "other text belongs"),
        ("- `--a`: A. `--b`: B.\n- `--c`: C.\n", DROP, "other text belongs"),
        ("```\nID=$(kiln a)  # A\n\nkiln b $ID  # B\n```\n", DROP, "other text belongs"),
        ("`--a`\n: A\n: Also\n\n`--b`\n: B\n", DROP, "other text belongs"),
        ("```\n--a   A\n      (slow)\n--b   B\n```\n", DROP, "other text belongs"),
        ("```\n# Set up\nkiln a\nkiln b\n```\n", DROP, "other text belongs"),
        ("```yaml\n- run: kiln a\n  if: hot\n```\n", cmd("kiln b"), "not be valid YAML"),
        ("```yaml\n- run: kiln a\n```\n", cmd("- run: kiln a 'b: c: d'"), "not be valid YAML"),
        ("--a\tA\n--b\tB\n", desc("On|off"), "would not hold the row"),
        ("```yaml\n- run: kiln a\n  if: hot\n- run: kiln b\n```\n", DROP, "other text belongs"),
        ("- `--a`: A\n", DROP, "nothing to watch"),
        ("Use --a.\n", cmd("--a · --b"), "is a sentence"),
        ("Use --a. Use --b.\n", desc("Clay is old."), "only while it names something"),
        (PROSE, desc("Try --b"), "runs over several cells"),
        ("| `--a` |\n", desc("A"), "no cell for a description"),
        ("```\nkiln a\nkiln b\n```\n", cmd("git log"), 'would not hold the row "git log"'),
        ("- `--a`: A\n- `--b`: B\n", cmd("-" * 3000), "could not be read afterwards"),
    ],
)
def test_an_edit_that_would_not_read_back_is_refused(text, edit, why):
    with pytest.raises(EditRefused, match=f"a.md was not changed: .*{why}"):
        form(text).with_edits([edit])


def test_a_faulty_write_to_json_is_caught(monkeypatch):
    text = '{"id": "a", "sections": [{"id": "s", "groups": [{"rows": [{"cmd": "--a", "desc": "A"}]}]}]}'
    set_value = json_sheet.set_value
    monkeypatch.setattr(json_sheet, "set_value", lambda *args: set_value(*args)._replace(text="--c"))
    with pytest.raises(EditRefused):
        JsonSheet(text, Setting("a.json")).with_edits([cmd("--b")])


@pytest.mark.parametrize(
    "text",
    [
        "Verified 2029-01-05 against the official docs, version 1.3.1\n\n- `--a`: A",
        "Last verified: 2029-01-05\nwith version 1.3.1\n\n- `--a`: A",
        "- `--a`: A\n\nLast verified: 2029-01-05 (v1.3.1)",
        "# K\n## Repairs\n- Checked 2029-01-05\n## Flags\n- `--a`: A",
        "# K\n- `--a`: A\n## Repairs\nChecked 2029-01-05",
        "# K\n## A\nLast checked: 2029-01-05\n\n`--a`\n## B\nLast checked: 2029-01-06\n\n`--b`",
        "---\nupstream:\n  updated: 2029-01-05\nversion: >\n  1.0\n---\n- `--a`: A",
        "- `--a`: A\n```\nupdated: 2029-01-05\n```",
    ],
)
def test_verify_leaves_claims_and_other_dates_alone(text):
    assert form(text).as_verified(date(2030, 3, 4), "2.0") == text and not form(text).keeps_date


def test_a_source_from_the_config_is_changed_there():
    with pytest.raises(DocfreshError, match="Change it there"):
        form("- `--a`: A", sources=("https://a.test",)).with_edits([Edit.citing(0, "https://b.test", "", 0)])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            '---\nupdated: "2029-01-05"\nversion: 1.0 # ours\n---',
            '---\nupdated: "2030-03-04"\nversion: 2.0 # ours\n---',
        ),
        ("+++\nupdated = 2029-01-05\nversion = 1.1\n+++", '+++\nupdated = 2030-03-04\nversion = "2.0"\n+++'),
        ("**Last verified:** January 5, 2029", "**Last verified:** March 4, 2030"),
        ("_Verified 05 Jan 2029._", "_Verified 04 Mar 2030._"),
        ("Updated 2029/01/05\n\nLast verified: 2029-01-05", "Updated 2029/01/05\n\nLast verified: 2030-03-04"),
    ],
)
def test_the_date_keeps_its_place_and_spelling(old, new):
    assert form(f"{old}\n\n- `--a`: A").as_verified(date(2030, 3, 4), "2.0") == f"{new}\n\n- `--a`: A"


GUIDE = """# Firing

Clay needs patience. Pass --candle to dry the load first.
Keep your notes in ~/notes/clay.txt.

- `--beep`: Buzz.
"""


def test_a_guide_from_init_to_verify(space):
    space.sheet_path.unlink()
    (space.root / "config.yaml").unlink()
    guide = space.write("docs/guide.md", GUIDE)
    assert space.run("init", "docs/guide.md", "--docs", space.site.url("/flags.md")).returncode == 0
    assert verdicts(space.night()) == ["fresh", "unchecked", "fresh"] and guide.read_text() == GUIDE
    accept_all(space, "guide")
    space.change("--candle", "--preheat")
    checked = space.run("check")
    assert "renamed" in checked.stdout and "docs/guide.md:3" in checked.stdout
    space.run("fix", space.check().sheets[0].to_review[0].id)
    assert "The date was not written into" in space.run("verify", "guide").stdout
    assert guide.read_text() == GUIDE.replace("--candle", "--preheat")
    report = space.night()
    assert kinds(report) == [] and report.last_verified
    assert "that are watched: 3\n  3-4, 6" in space.run("coverage", "guide").stdout


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("By default --soak holds for 20m.", ["conflict"]),
        ("For --soak, help gives 30m but the page 20 minutes.", []),
        ("Always pass --soak.", []),
    ],
)
def test_a_sentence_is_in_a_conflict_only_if_it_takes_a_side(space, sentence, found):
    space.write("guide.md", sentence)
    space.install("Usage: kiln\n\n  --soak <T>  Hold (default 30m)\n")
    space.sheet_path.unlink()
    space.configure(tool={"file": "guide.md", "sources": [space.site.url("/flags.md")]})
    assert kinds(space.night()) == [*found, "overdue"] + ["unconfirmed"] * (not found)
