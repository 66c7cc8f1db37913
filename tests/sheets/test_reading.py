import pytest

from pipeline.errors import DocfreshError
from pipeline.sheets.form import Setting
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
    "```sh\nexport KILN_CONE=6\nexport CLAY=red\nexport KILN_AT=/a\nls $KILN_AT\n```": ["export KILN_CONE=6 :: "],
    "Run:\n\n    kiln list": ["kiln list :: "],
    "```\n-v, --verbose   Say more\n```": ["-v, --verbose :: Say more"],
    "Pass --soak to hold. It is off by default. Clay is old.": ["--soak :: Pass --soak to hold. It is off by default."],
    "Press Ctrl+K, or run `kiln cool`.": ["Ctrl+K · kiln cool :: Press Ctrl+K, or run `kiln cool`."],
    "/plan replaced the older /planning.": ["/plan :: /plan replaced the older /planning."],
    "Use git log --all to see. Then kiln fire --slow.": ["kiln fire · --slow :: Then kiln fire --slow."],
    "- `--a`: A.\n- `--b`: B. <!-- docfresh: ignore -->": ["--a :: A."],
    "<!-- docfresh: ignore -->\n```\nkiln x\n```\n\n- `--a`: A.": ["--a :: A."],
    "<!-- docfresh: off -->\n\n- `--b`: B.\n\n<!-- docfresh: on -->\n- `--a`: A.": ["--a :: A."],
    "{/* docfresh: ignore */}\n- `--b`: B.\n\n{/*\n- `--c`: C.\n\n*/}\n- `--a`: A. {/* --d */}": ["--a :: A."],
    "- `--a`: Write `<!-- x -->`. <!-- --b -->": ["--a :: Write `<!-- x -->`."],
    "> ```sh\n> kiln a\n> ```\n\n- ```sh\n  kiln b\n  ```\n\n`--c`": ["kiln a :: ", "kiln b :: ", "--c :: "],
    "```\nkiln a\n```\t\n\n`--c`": ["kiln a :: ", "--c :: "],
    "- Fire:\n\n      kiln a  # A": ["kiln a :: A"],
    "Flags:\n    • `--a`: Ä.\n    • `--b`: B.": ["--a :: Ä.", "--b :: B."],
    "<details>\n<summary>More</summary>\n- `--a`: A.\n</details>": ["--a :: A."],
    '<Tab title="CLI">\n    Pass --a.\n</Tab>\n!!! note\n    Pass --b.': ["--a :: Pass --a.", "--b :: Pass --b."],
    ":::tip\n- `--a`: A.\n:::": ["--a :: A."],
    "| --dry\\_run &lt;n&gt; | No `a\\_b` \\* |\n| `--a|--b` | Both |": [
        "--dry_run <n> :: No `a\\_b` *",
        "--a|--b :: Both",
    ],
    "| Key | Does |\n|-|-|\n| Ctrl+` | Open `x` |\n| `F1` | Help |": ["Ctrl+` :: Open `x`", "F1 :: Help"],
    "| Ctrl+\\` | Open `x` |\n| `` ` `` | The ` key |": ["Ctrl+` :: Open `x`", "` :: The ` key"],
    "| **`-c`**, **`--cone <code>`** | Cone |\n---": ["-c, --cone <code> :: Cone"],
    "<table>\n<tr><th>Flag<th>Does<th>Default\n\n<!-- <tr><td>--old</td></tr> -->\n"
    "<tr>\n <td><code>--a &lt;n&gt;</code></td>"
    "\n <td>Use <code>x</code><br>\n  <b>now</b></td><td>5</td></tr></table>\n\n`--b`": [
        "--a <n> :: Use `x` now. Default: 5",
        "--b :: ",
    ],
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


def test_a_short_underline_makes_a_heading():
    assert [section.id for section in read("Up\n=\n`--a`\n\nOn\n--\n`--b`").sections] == ["up", "on"]


def test_a_row_knows_where_its_command_is_written():
    text = "\ufeff# Öfen 🔥\r\n\r\n> - Ü\r\n>\t- **`--a`**: Ä\r\n\r\n| é | `--b c\\|d` |\r\n"
    entries = TextSheet(text, Setting("a.md")).entries
    assert [text[entry.cmd.start : entry.cmd.end] for entry in entries] == ["--a", "--b c\\|d"]


@pytest.mark.parametrize(
    "matter",
    [
        "\n---\nversion: 1.10\nlastVerified: 2030-01-05\nsources:\n  # - https://a.test/old\n  - https://a.test/x\n---",
        "---\n\n'version': '1.10'\nmeta:\n\tlast_verified: 2030-01-05T10:00:00Z\nsources: https://a.test/x\n---",
        "---\nglobs: *.ts\ntitle: a: b\nversion: 1.10\nupdated: 2030-01-05\nsources: [https://a.test/x]\n---",
        "---\na: &a [*a]\nversion: 1.10\nupdated: 2030-01-05\n"
        "sources:\n- {url: 'https://a.test/x', checked: 2020-01-01}\n---",
        '+++\nversion = 1.10\nlastVerified = 2030-01-05\nsources = [\n # "https://a.test/old",\n "https://a.test/x",\n]\n+++',
        '+++\nversion = "1.10"\nsources = ["https://a.test/x"]\n[extra]\nupdated = 2030-01-05T10:00:00Z\n+++',
        "---\nversion: 1.10\n---\n<!-- sources:\n# https://a.test/old\nhttps://a.test/x -->\nLast verified: 2030-01-05",
        "---\nversion: 1.10\n---\n{/* sources: https://a.test/x*/}\n\n<!-- Last verified: 2030-01-05 -->",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_front_matter(matter, newline):
    sheet = read(f"{matter}\n\n- `--a`: A.".replace("\n", newline))
    assert (sheet.version, str(sheet.last_verified), list(sheet.urls)) == ("1.10", "2030-01-05", ["https://a.test/x"])


def test_the_program_is_the_one_in_the_title():
    text = "# Kiln tips\n\n```\ngit add .\ngit commit -a\nkiln fire\n```"
    assert read(text, programs=()).origin.programs == ("kiln",)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Clay is old.", "a.md has nothing to watch"),
        (
            "---\ntitle: x\nsources: [https://a.test\n---\n`--a`",
            "a.md:3: sources in the front matter is not valid YAML",
        ),
        ("+++\nversion = 1.2.3\n+++\n`--a`", "a.md:2: version in the front matter is not valid TOML"),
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


def test_the_keys_in_a_sample_of_the_tools_own_settings_are_rows():
    sample = '```json\n{\n  "cone": 6,\n  "soakMinutes": 20\n}\n```\n'
    rows = read(f"In `kiln.json`:\n\n{sample}\nThe reply:\n\n{sample}").rows()
    assert [row.cmd for _, _, row in rows] == ["kiln.json", "soakMinutes"]


def test_a_repeated_heading_never_takes_another_sections_id():
    headings = {"--soak": "Example 3", "--cone": "Example", "--ramp": "Example"}
    text = "".join(f"## {heading}\n\n- `{flag}`: Go.\n\n" for flag, heading in headings.items())
    assert rows(text) == [f"{flag} :: Go." for flag in headings]


def test_september_may_be_written_with_four_letters():
    assert str(read("Last verified: Sept 5, 2026\n\n- `--soak`: Hold.").last_verified) == "2026-09-05"
