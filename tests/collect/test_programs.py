"""Running programs. These tests need no shell, so they run on Windows too."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pipeline.collect.probe import Prober, update_programs
from pipeline.model.config import Tool
from pipeline.processes.programs import run_program, words_of
from pipeline.proofread.command import ask_command
from pipeline.secrets import Secrets
from tests.support.systems import ON_WINDOWS, only_on_windows, python_program

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
# Starts a child that calls the test, and echoes what the test sends. It goes on once that child is up.
PARENT = """
import subprocess, sys
child = "import socket; s = socket.create_connection(('127.0.0.1', %s)); print(flush=True); s.send(s.recv(1))"
subprocess.Popen([sys.executable, "-c", child % sys.argv[1]], stdout=subprocess.PIPE).stdout.readline()
"""


def run(root, *argv, timeout=60, **options):
    return asyncio.run(run_program(argv, root, os.environ, timeout, **options))


def probe(root, *argv, **tool):
    [reading] = asyncio.run(Prober(root, Secrets()).readings(Tool(help=[list(argv)], **tool))).values()
    return reading


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


def has_ended(connection):
    connection.settimeout(30)
    with connection:
        try:
            return connection.recv(1) == b""
        except ConnectionError:
            return True


def test_arguments_stay_text(tmp_path):
    python_program(tmp_path / "R&D (x86)/kiln", ECHO)
    words = ["--help", "a b", "", "a&echo>made", "x|y", "^", "(a)", "!OS!", "a=b,c;d", "é", "C:\\a b\\"]
    words += ['say "hi"', '"&echo>made&"', 'a\\"b', "$HOME", "*"]
    assert json.loads(run(tmp_path, "R&D (x86)/kiln", *words).text) == words
    assert not (tmp_path / "made").exists()


@only_on_windows
@pytest.mark.parametrize("word", ["a\necho>made", "%OS%"])
def test_what_a_batch_file_would_not_take_as_text_is_refused(tmp_path, word):
    python_program(tmp_path / "kiln", ECHO)
    assert "cannot be given" in run(tmp_path, "./kiln", word).reason


def test_a_program_is_found_by_the_path_of_its_probe_and_never_in_the_workspace(tmp_path):
    python_program(tmp_path / "kiln", "print('Usage: kiln, from a pull request')")
    assert probe(tmp_path, "kiln", env={"PATH": "bin"}).reason == "the program kiln was not found"
    python_program(tmp_path / "bin/kiln", "print('Usage: kiln')")
    assert probe(tmp_path, "kiln", env={"Path" if ON_WINDOWS else "PATH": "bin"}).snapshot.text == "Usage: kiln\n"


@only_on_windows
def test_an_exe_needs_no_ending(tmp_path):
    assert run(tmp_path, sys.executable.removesuffix(".exe"), "-c", "print(1)").text == "1\n"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (r"print('Usage: kiln → é')", "Usage: kiln → é\n"),
        (r"import os; os.write(1, b'Usage: kiln\r\n  -a\r\r\n  -b\n')", "Usage: kiln\n  -a\n  -b\n"),
        ("import os; print('Usage:', os.path.expanduser('~') + '/.kiln', os.getcwd())", "Usage: ~/.kiln .\n"),
        ("import os; print('Usage:', os.environ.get('CLOUD_TOKEN'))", "Usage: None\n"),
    ],
)
def test_help_is_the_same_text_on_every_system(tmp_path, monkeypatch, code, text):
    monkeypatch.setenv("CLOUD_TOKEN", "t-123456")
    assert probe(tmp_path, sys.executable, "-c", code).snapshot.text == text


def test_input_and_long_output(tmp_path):
    code = "import sys; print(sys.stdin.read() * 200_000); sys.exit('oh')"
    printed = run(tmp_path, sys.executable, "-c", code, stdin="abc", errors_apart=True)
    assert printed == ("abc" * 200_000 + "\n", 1, "oh\n")
    assert "more than the limit" in run(tmp_path, sys.executable, "-c", "while True: print('y' * 99)").reason


@only_on_windows
def test_a_crash_is_no_help(tmp_path):
    code = "import os; print('Usage: kiln', flush=True); os._exit(0xC0000005 - 2**32)"
    assert probe(tmp_path, sys.executable, "-c", code).reason == "it crashed, and was ended by exception 0xC0000005"


@pytest.mark.parametrize("hangs", [False, True])
def test_what_a_probe_started_ends_with_it(tmp_path, listener, hangs):
    python_program(tmp_path / "kiln", PARENT + "import time; time.sleep(600)" * hangs)

    async def until_the_child_is_up():
        running = asyncio.create_task(run_program(["./kiln", str(listener.getsockname()[1])], tmp_path, {}, 60))
        connection, _ = await asyncio.to_thread(listener.accept)
        if hangs:
            running.cancel()
        await asyncio.wait([running])
        return connection

    assert has_ended(asyncio.run(until_the_child_is_up()))


def test_a_program_that_hangs_is_ended(tmp_path):
    hung = run(tmp_path, sys.executable, "-c", "import time; time.sleep(600)", timeout=0.2)
    assert hung.reason == "it was still running after 0.2 s"


def test_an_update_may_leave_a_program_running(tmp_path, listener):
    python_program(tmp_path / "install", PARENT)
    assert update_programs({"kiln": Tool(update=["./install", str(listener.getsockname()[1])])}, tmp_path) == {}
    with listener.accept()[0] as connection:
        connection.send(b"!")
        assert connection.recv(1) == b"!"


@only_on_windows
def test_a_probe_ends_when_docfresh_is_killed(tmp_path, listener):
    python_program(tmp_path / "kiln", PARENT + "import time; time.sleep(600)")
    code = (
        "import asyncio, os, pathlib, sys; from pipeline.processes.programs import run_program;"
        "print(os.getpid(), flush=True); asyncio.run(run_program(sys.argv[1:], pathlib.Path(), {}, 600))"
    )
    argv = [sys.executable, "-c", code, "./kiln", str(listener.getsockname()[1])]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as docfresh:
        connection, _ = listener.accept()
        os.kill(int(docfresh.stdout.readline()), 9)
    assert has_ended(connection)


def test_a_command_in_one_string():
    assert words_of('"my editor" --wait') == ["my editor", "--wait"]
    assert words_of(r"C:\bin\ed.exe") == [r"C:\bin\ed.exe" if ON_WINDOWS else "C:bined.exe"]


def test_a_proofreader_in_the_workspace_reads_its_prompt(tmp_path):
    answer = json.dumps({"id": "a", "rows": [{"row": "r", "answer": "backed"}]})
    python_program(tmp_path / "bin/ask", f"if 'a →' in open(0, encoding='utf-8').read(): print({answer!r})")
    heard = asyncio.run(ask_command([str(Path("bin/ask"))], tmp_path, 60, [SimpleNamespace(id="a", line="a →")]))
    assert (heard.failure, heard.replies["a"].rows[0].answer) == ("", "backed")
