"""Long work shows its progress on a terminal, and nowhere else."""

import os
import subprocess

import pytest

from pipeline.cli.console import LONG_WORK
from tests.support.space import DOCFRESH

pty = pytest.importorskip("pty")

# Its help comes only once a file named `go` is there.
SLOW = "#!/bin/sh\nwhile [ ! -e go ]; do sleep 0.05; done\nprintf 'Options:\\n  --vent  Open\\n'\n"
COMMANDS = [
    (["lint", "kiln.md", "--program", "./kiln"], [b"Reading files", b"1/1", b"Reading help", b"0/1"]),
    (["check"], [b"Checking sheets", b"Reading sources", b"0/1"]),
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kiln").write_text(SLOW)
    (tmp_path / "kiln").chmod(0o755)
    (tmp_path / "kiln.md").write_text("- `kiln --vent`: Open.\n")
    (tmp_path / "config.yaml").write_text("sheets: {kiln: {file: kiln.md, help: [[./kiln, --help]]}}")
    return tmp_path


@pytest.mark.parametrize(("words", "expected"), COMMANDS)
def test_a_terminal_shows_each_stage(folder, words, expected):
    ours, theirs = pty.openpty()
    env, shown = {**os.environ, "TERM": "xterm"}, b""
    with subprocess.Popen([*DOCFRESH, *words], cwd=folder, stdout=subprocess.PIPE, stderr=theirs, env=env) as child:
        os.close(theirs)
        while not all(each in shown for each in expected):
            shown += (more := os.read(ours, 65536))
            assert more, shown
        (folder / "go").touch()
        assert b"Reading" not in child.stdout.read()
    os.close(ours)
    assert child.returncode in (0, 1)


@pytest.mark.parametrize("words", [words for words, _ in COMMANDS])
def test_a_pipe_shows_none(folder, words):
    (folder / "kiln").write_text(SLOW.replace("while", f"sleep {2 * LONG_WORK}; touch go; while"))
    done = subprocess.run([*DOCFRESH, *words], cwd=folder, capture_output=True, check=False)
    assert (done.stderr, done.returncode in (0, 1)) == (b"", True)
