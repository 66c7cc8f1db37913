from datetime import date

import pytest

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit
from pipeline.model.sheet import Place
from pipeline.sheets.setting import Setting
from pipeline.sheets.text_sheet import TextSheet
from tests.support.judging import kinds, verdicts
from tests.support.reviewing import accept_all

FIRST = Place(0, 0, 0)
TABLE = "| Flag | Does | Default |\n|-|-|-|\n| **`--soak`**  | Hold. | `5m` |\n"
ADD, DROP = Edit.adding(FIRST, "--dry <a|b>", "Dry.", ""), Edit.dropping(FIRST)


def form(text, **setting):
    return TextSheet(text, Setting("a.md", "kiln", programs=("kiln",), **setting))


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        (TABLE, Edit.of_row(FIRST, "cmd", "--dwell <a|b>"), TABLE.replace("--soak", "--dwell <a\\|b>")),
        (TABLE, Edit.of_row(FIRST, "desc", "Hold. Default: `9m`"), TABLE.replace("5m", "9m")),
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
    assert "keeps no date" in space.run("verify", "guide").stdout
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
    assert kinds(space.night()) == [*found, "overdue", "unconfirmed"]
