import json

import pytest

from pipeline.workspace.folder import Workspace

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
    assert (empty / "data/kiln.json").read_bytes() == space.sheet_path.read_bytes()
    assert Workspace.open(empty / "config.yaml").config.tool("kiln").help == [] and not (space.root / "ran").exists()
    assert "#   - [kiln, --help]" in (empty / "config.yaml").read_text()


def test_nothing_is_overwritten(space, empty):
    before = space.files(".")
    done = space.run("init", "--program", "kiln")
    assert done.returncode == 2 and "overwrites nothing" in done.stderr
    assert "left as it is" in space.run("init").stdout
    assert before.items() <= space.files(".").items()


def test_nothing_is_written_when_a_page_cannot_be_read(space, empty):
    done = space.run("init", "--program", "kiln", "--docs", space.site.url("/none.md"), cwd=empty)
    assert done.returncode == 2 and "HTTP 404" in done.stderr and not any(empty.iterdir())
