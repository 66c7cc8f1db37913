import json
import re

import pytest

from pipeline.start.config_text import NewEntry, with_entries
from pipeline.workspace.config_file import ConfigFile
from pipeline.workspace.workspace import Workspace
from tests.support.space import FLAGS, program

HELP = (
    "Usage: kiln [options] <command>\n\nCommands:\n  purge   Delete every log\n\n"
    "Options:\n  -s, --soak <time>  Hold the peak (default 20m)\n"
)


@pytest.fixture
def empty(space, tmp_path, monkeypatch):
    space.write("help.txt", HELP)
    space.script(
        f'echo "$*" >> "{space.root}/ran"; '
        f'if [ "$1" = --version ]; then echo 1.2.0; else cat "{space.root}/help.txt"; fi'
    )
    monkeypatch.setenv("PATH", f"{space.root / 'bin'}:/usr/bin:/bin")
    (tmp_path / "new").mkdir()
    return tmp_path / "new"


def test_a_drafted_sheet_passes_its_first_check(space, empty):
    assert space.run("init", "--program", "kiln", "--docs", space.site.url("/flags.md"), cwd=empty).returncode == 0
    assert (space.root / "ran").read_text() == "--version\n--help\n"
    assert "# - [kiln, purge, --help]" in (empty / "config.yaml").read_text()
    done = space.run("check", "--json", cwd=empty)
    [sheet] = json.loads(done.stdout)["sheets"]
    assert [row["cmd"] for row in sheet["rows"]] == ["kiln purge", "--soak <time>", "--beep", "--candle"]
    assert (done.returncode, sheet["findings"]) == (0, [])


def test_a_sheet_gets_a_config_that_runs_nothing_it_names(space, empty):
    space.write_sheet(["kiln purge --all"])
    assert space.run("init", str(space.sheet_path), cwd=empty).returncode == 0
    assert Workspace.open(empty / "config.yaml").sheet("kiln").path.resolve() == space.sheet_path
    assert Workspace.open(empty / "config.yaml").config.tool("kiln").help == [] and not (space.root / "ran").exists()
    assert "#   - [kiln, --help]" in (empty / "config.yaml").read_text()


def test_the_projects_own_json_in_data_is_no_sheet(space, empty):
    space.write("../new/data/kiln.json", space.sheet_path.read_text())
    space.write("../new/data/sales.json", '{"quarter": 3}')
    done = space.run("init", cwd=empty)
    assert done.returncode == 0 and "sales" not in done.stdout + done.stderr


def test_nothing_is_overwritten(space, empty):
    before = space.files(".")
    done = space.run("init", "--program", "kiln")
    assert done.returncode == 2 and "overwrites nothing" in done.stderr
    assert before.items() <= space.files(".").items()


def test_nothing_is_written_when_a_page_cannot_be_read(space, empty):
    done = space.run("init", "--program", "kiln", "--docs", space.site.url("/none.md"), cwd=empty)
    assert done.returncode == 2 and "HTTP 404" in done.stderr and not any(empty.iterdir())


def test_a_folder_with_local_docs_needs_one_init_and_one_check(space, empty):
    files = {
        "guides/a.md": "- `--beep`: Buzz.\n\n`kiln purge` cleans up, and `kiln opens` the lid.\n",
        "guides/faq.md": "None yet.\n",
        "guides/CHANGELOG.md": "- `--old`: Removed.\n",
        "manual/flags.md": FLAGS,
        "CHANGELOG.md": "# 1.3.0\n\n- Louder.\n",
    }
    for name, text in files.items():
        space.write(f"../new/{name}", text)
    assert space.run("init", "guides", "--program", "kiln", "--docs", "manual", cwd=empty).returncode == 0
    config = (empty / "config.yaml").read_text()
    assert "# - [kiln, purge, --help]" in config and "opens" not in config
    [sheet] = json.loads(space.run("check", "--json", cwd=empty).stdout)["sheets"]
    assert (sheet["id"], sheet["rows"][0]["verdict"], sheet["versions"]["changelog"]) == ("guides.a", "fresh", "1.3.0")
    assert set((space.root / "ran").read_text().splitlines()) == {"--version", "--help"}


def test_each_further_init_adds_to_the_config(space, empty):
    for name in ("README.md", "docs/README.md", "docs/readme.txt"):
        space.write(
            f"../new/{name}", "- `kiln --soak 5m`: Hold. See https://kiln.example/docs/a and https://b.example/\n"
        )
    assert "    https://kiln.example/docs/a\n" in space.run("init", "README.md", cwd=empty).stdout
    space.run(
        "init", "README.md", "docs/README.md", "docs/readme.txt", "--program", "kiln", "--program", "wheel", cwd=empty
    )
    sheets = Workspace.open(empty / "config.yaml").config.sheets
    assert list(sheets) == ["readme", "docs-readme", "readme-2"]
    assert [tool.help for tool in sheets.values()] == [[["kiln", "--help"], ["wheel", "--help"]]] * 3
    assert "Nothing to add" in space.run("init", "README.md", cwd=empty).stdout


def test_a_program_whose_help_says_little_gets_its_man_pages(space, empty, monkeypatch):
    program("man")
    page = ".TH KILN 1\n.SH SYNOPSIS\n{}\n.SH OPTIONS\n" + "".join(f".TP\n\\-{c}\nDo {c}.\n" for c in "abc")
    page += ".SH COMMANDS\n" + "".join(f".TP\nkiln\\-{name}(1)\nDo it.\n" for name in ("fire", "cool"))
    for name, usage in {"kiln": "kiln", "kiln-fire": "kiln fire", "kiln-add": "kiln-add"}.items():
        space.write(f"man/man1/{name}.1", page.format(usage))
    monkeypatch.setenv("MANPATH", str(space.root / "man"))
    space.write("../new/a.md", "- `kiln -a fire -b`: Fire.\n- `kiln add`: Add.\n- `kiln cool`: Cool.\n")
    space.run("init", "a.md", "--program", "kiln", cwd=empty)
    assert [each.man for each in Workspace.open(empty / "config.yaml").config.tool("a").help[1:]] == [
        "kiln",
        "kiln fire",
    ]


@pytest.mark.parametrize(
    "old",
    [
        "# only this",
        "sheets:  # none yet\n  # old:\n\n# the end\n",
        "sheets: {}  # none\n",
        '{"timezone": "UTC", "sheets": {"a": {"file": "a.md"}}}',
        "\ufeff---\r\n# top\r\nsheets:\r\n\ta:  # mine\r\n\t\tfile: a.md\r\n",
        "sheets:\n    a:\n        file: 'a.md'  # 1\n        help:\n        - [x, 1.10]  # 2\n\n# 3\nnotify: []\n",
        "sheets:\n  b:\n    help: &both [[x, -h]]  # shared\n  a:\n    file: a.md\n    help: *both\n",
    ],
)
def test_a_config_keeps_its_comments_and_its_meaning(old, tmp_path):
    entries = [NewEntry(key, f"{key}.md", help=[["kiln", "--help"], {"man": "kiln fire"}]) for key in ("a", "2")]
    text = with_entries(old, entries, ["::1"])
    before, after = (ConfigFile(tmp_path / "config.yaml", each).config() for each in (old, text))
    assert set(re.findall("#.*", text)) == set(re.findall("#.*", old))
    assert after.tool("a").help == before.tool("a").help + after.tool("2").help and len(after.tool("2").help) == 2
    assert (after.tool("b"), after.fetch.private_hosts) == (before.tool("b"), ["::1"])


def test_no_file_is_watched_twice(space, empty):
    for name in ("a.md", "docs/b.md", "docs/deep/c.md"):
        space.write(f"../new/{name}", "- `kiln --soak 5m`: Hold.\n")
    for paths in (["docs", "docs/deep", "docs/b.md"], ["."], ["docs/deep"]):
        assert space.run("init", *paths, "--program", "kiln", cwd=empty).returncode == 0
    files, errors = Workspace.open(empty / "config.yaml").sheets()
    assert ([file.sheet.id for file in files], errors) == (["docs.b", "docs.deep.c", "new.a"], [])


def test_a_proofreader_is_named_and_is_turned_on_only_when_asked(space, empty):
    (space.root / "bin/llm").write_bytes((space.root / "bin/kiln").read_bytes())
    (space.root / "bin/llm").chmod(0o755)
    said = space.run("init", "--program", "kiln", cwd=empty).stdout
    assert (
        "--proofreader llm" in said
        and "claude" not in said
        and "proofreader" not in (empty / "config.yaml").read_text()
    )
    assert "no recipe" in space.run("init", "--proofreader", "other", cwd=empty).stderr
    for added in ("Added to", "Nothing to add to"):
        assert added in space.run("init", "--proofreader", "claude", cwd=empty).stdout
    settings = ConfigFile(empty / "config.yaml").config().proofreader
    assert settings.command[3:5] == ["--tools", ""] and not settings.clears
    assert "has a proofreader already" in space.run("init", "--proofreader", "llm", cwd=empty).stderr


def test_a_folder_of_its_own_is_made(space, empty):
    (empty / "kiln.md").write_text("- `--soak`: Hold the peak.\n")
    assert space.run("init", "kiln.md", "--config", "own/config.yaml", cwd=empty).returncode == 0
    assert ConfigFile(empty / "own/config.yaml").config().sheets["kiln"].file == "../kiln.md"
