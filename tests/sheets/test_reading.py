import pytest

from pipeline.errors import DocfreshError
from pipeline.sheets.setting import Setting
from pipeline.sheets.text_sheet import TextSheet


def read(text, name="a.md", programs=("kiln",), **setting):
    return TextSheet(text, Setting(name, "kiln", programs=programs, **setting)).sheet


def rows(text, name="a.md"):
    return [f"{row.cmd} :: {row.desc}" for _, _, row in read(text, name).rows()]


SHAPES = {
    "| Flag | Does |\n|---|---|\n| `--soak <a\\|b>` | Hold. |": ["--soak <a|b> :: Hold."],
    "Flags\n| Does | Short | Flag | Default |\n|-|-|-|-|\n| Hold | `-s` | `--soak` | `5m` |\n| Dry | - | `--dry` |": [
        "--soak :: Hold. Alias: `-s`. Default: `5m`",
        "--dry :: Dry",
    ],
    "| `--soak` | Hold |\n| `--dry` | Dry |": ["--soak :: Hold", "--dry :: Dry"],
    "Flag | Does\n--- | ---\n--soak | Hold": ["--soak :: Hold"],
    "- `--soak`: Hold\n  the peak.\n* **/plan** - Plan.\n1. `-a` / `-b` — Both": [
        "--soak :: Hold the peak.",
        "/plan :: Plan.",
        "-a / -b :: Both",
    ],
    "`--soak`\n: Hold.": ["--soak :: Hold."],
    "- Fire a load:\n\n`kiln fire {{[-s|--slow]}}`": ["kiln fire {{[-s|--slow]}} :: Fire a load"],
    "```sh\n# Fire it\nkiln fire \\\n  --slow\nkiln cool  # Cool it\ngit log --all\n-v, --verbose\n```": [
        "kiln fire --slow :: Fire it",
        "kiln cool :: Cool it",
    ],
    "```\n$ kiln list\nkiln one is hot\n```": ["kiln list :: "],
    "Run:\n\n    kiln list": ["kiln list :: "],
    "```\n-v, --verbose   Say more\n```": ["-v, --verbose :: Say more"],
    "Pass --soak to hold. It is off by default. Clay is old.": ["--soak :: Pass --soak to hold. It is off by default."],
    "Press Ctrl+K, or run `kiln cool`.": ["Ctrl+K · kiln cool :: Press Ctrl+K, or run `kiln cool`."],
    "/plan replaced the older /planning.": ["/plan :: /plan replaced the older /planning."],
    "Use git log --all to see. Then kiln fire --slow.": ["kiln fire · --slow :: Then kiln fire --slow."],
    "- `--a`: A.\n- `--b`: B. <!-- docfresh: ignore -->": ["--a :: A."],
    "<!-- docfresh: ignore -->\n```\nkiln x\n```\n\n- `--a`: A.": ["--a :: A."],
    "<!-- docfresh: off -->\n\n- `--b`: B.\n\n<!-- docfresh: on -->\n- `--a`: A.": ["--a :: A."],
}


@pytest.mark.parametrize("text", SHAPES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n").replace("\\ ", "\\")])
def test_rows(text, saved):
    assert rows(saved(text)) == SHAPES[text]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("# To fire:\nkiln fire\n\n# To cool:\nkiln cool", ["kiln fire :: To fire", "kiln cool :: To cool"]),
        ("Firing\n\nkiln fire --slow\n\noven bake --hot", ["kiln fire --slow :: "]),
        ("Flag\tUse\n--soak\tHold", ["--soak :: Hold"]),
    ],
)
def test_plain_text(text, found):
    assert rows(text, "kiln.txt") == found


def test_headings_are_sections_and_pass_their_sources_down():
    sheet = read(
        "---\nversion: 2.10\nlastVerified: 2030-01-05\nsources:\n  - https://a.test/all\n---\n# Kiln\n\n## Fire\n"
        "<!-- sources: https://a.test/fire -->\n### Slowly\n- `--slow`: Slow.\n\nCool\n----\n- `--fan`: Blow.\n",
        sources=("https://a.test/config",),
    )
    cited = {section.id: [url.rpartition("/")[2] for url in section.sources] for section in sheet.sections}
    assert cited == {"slowly": ["all", "fire", "config"], "cool": ["all", "config"]}
    assert (sheet.name, sheet.version, str(sheet.last_verified)) == ("Kiln", "2.10", "2030-01-05")
    assert sheet.origin.lines == [12, 16]


def test_the_program_is_the_one_in_the_title():
    text = "# Kiln tips\n\n```\ngit add .\ngit commit -a\nkiln fire\n```"
    assert read(text, programs=()).origin.programs == ("kiln",)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Clay is old.", "a.md has nothing to watch"),
        ("", "a.md has nothing to watch"),
        ("- `--a`: A.\n\nLast verified: 2030-13-45", "a.md:3: 2030-13-45 is no date"),
        (f"\n- `--{'a' * 3000}`: A.", "a.md:2: cmd"),
    ],
)
def test_what_cannot_be_read_is_named(text, said):
    with pytest.raises(DocfreshError, match=said):
        read(text)


def test_bare_flags_in_the_prose_of_another_products_chapter_are_its_own():
    text = "# Kiln\n\n## {}\n\nStart with oven --fan.\n\nIt resumes with --again.\n\n## Flags\n\nHold it with --soak."
    for name, title in (("a.md", "Oven CLI"), ("a.txt", "Oven CLI differences")):
        sheet = text.format(title).replace("#", "#" if name == "a.md" else "")
        assert [row.partition(" ::")[0] for row in rows(sheet, name)] == ["--soak"]
    assert "--again" in [row.partition(" ::")[0] for row in rows(text.format("Potter CLI"))]
