"""A workspace that is shared between Linux and Windows, through git.

`make wine` sets WINDOWS_PYTHON, and the second machine is then Python for Windows. Otherwise it is this Python, on
files with CRLF.
"""

import copy
import json
import os
import subprocess
import sys

import pytest

from tests.support.clones import commit, git
from tests.support.space import FLAGS
from tests.support.systems import python_program

HERE = [sys.executable]
THERE = ["wine", os.environ["WINDOWS_PYTHON"]] if "WINDOWS_PYTHON" in os.environ else HERE
# The command line, with the time as its first argument
AT_A_TIME = (
    "import sys; from datetime import datetime; from pipeline.cli import console;"
    "time = datetime.fromisoformat(sys.argv.pop(1)); console.now = lambda: time;"
    "from pipeline.cli.app import main; main()"
)
HELP = "Usage: kiln [options]\n\nOptions:\n  --soak <time>  Hold at 1200 °C.\n  --beep         Buzz.\n"
HELP += "  --candle       Dry the load.\n"
GUIDE = "# kiln\n\n| Flag | Does |\n|---|---|\n| `--candle` | Dries the load → slowly. |\n"


def docfresh(python, space, day, *arguments):
    argv = [*python, "-c", AT_A_TIME, f"2030-01-{day:02}T03:00:00+00:00", *arguments]
    done = subprocess.run(argv, cwd=space.root, input="", capture_output=True, encoding="utf-8", check=False)
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done.stdout


def checked_out_with_crlf(space):
    commit(space)
    other = copy.copy(space)
    other.root = space.root.with_name("with crlf")
    git(space.root, "clone", "-c", "core.autocrlf=true", ".", str(other.root))
    install(other)
    assert b"\r\n" in (other.root / "guides/deep/use.md").read_bytes()
    return other


def install(space):
    python_program(space.root / "bin/kiln", "import sys; sys.stdout.buffer.write(open('help.txt', 'rb').read())")
    space.write("bin/kiln.cmd", "@type help.txt\r\n")


@pytest.fixture
def linux(space):
    space.site.pages["/aux.md"] = FLAGS
    space.write_sheet(sources=["/aux.md"], lastVerified="2030-01-01")
    space.write(".gitignore", "bin/\n")
    space.write("help.txt", HELP)
    space.write("guides/deep/use.md", GUIDE)
    space.write("docs/Flags.md", FLAGS)
    space.write("docs/cones.md", "# Cones\n\nA cone bends when the load is done.\n")
    install(space)
    probes = {"help": [["bin/kiln", "--help"]]}
    guides = {"file": "guides\\**\\*.md", "sources": ["docs\\*.md"], **probes}
    space.configure(timezone="Asia/Tokyo", sheets={"kiln": probes, "guides": guides})
    return space


def rename_a_flag(*spaces):
    spaces[0].change("--candle", "--preheat", "/aux.md")
    for path in (space.root / name for space in spaces for name in ("help.txt", "docs/Flags.md")):
        path.write_bytes(path.read_bytes().replace(b"--candle", b"--preheat"))


def test_both_machines_write_the_same_snapshots(linux):
    machines = [(HERE, linux), (THERE, windows := checked_out_with_crlf(linux))]

    def on_both(day, *arguments):
        printed = [docfresh(python, space, day, *arguments) for python, space in machines]
        assert linux.files() == windows.files()
        return printed

    on_both(1, "check", "--record")
    rename_a_flag(linux, windows)
    here, there = map(json.loads, on_both(2, "check", "--record", "--json"))
    assert here == there and [sheet["id"] for sheet in here["sheets"]] == ["kiln", "guides.deep.use"]
    on_both(2, "fix", "--kind", "renamed", "--by", "Zoë")
    on_both(2, "verify", "kiln", "--by", "Zoë")
    for folder in ("data", "guides"):
        assert {name: text.replace(b"\n", b"\r\n") for name, text in linux.files(folder).items()} == windows.files(
            folder
        )
    assert linux.sheet["lastVerified"] == "2030-01-02" and "--preheat" in linux.rows[2]


def test_snapshots_survive_autocrlf(linux):
    docfresh(HERE, linux, 1, "check")
    rename_a_flag(linux)
    docfresh(HERE, linux, 2, "check")
    docfresh(HERE, linux, 2, "fix", "--kind", "renamed")
    docfresh(HERE, linux, 2, "verify", "kiln")
    linux.change("buzzer", "bell", "/aux.md")
    here = json.loads(docfresh(HERE, linux, 3, "check", "--json"))
    windows = checked_out_with_crlf(linux)
    assert b"\r\n" in windows.files()["snapshots/kiln/baseline.json"]
    there = json.loads(docfresh(THERE, windows, 3, "check", "--json"))
    findings = [[[each["id"] for each in sheet["findings"]] for sheet in report["sheets"]] for report in (here, there)]
    assert findings[0] == findings[1] and findings[0][0]
    assert git(windows.root, "status", "--porcelain").stdout == ""
