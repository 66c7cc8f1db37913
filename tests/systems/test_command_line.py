"""The command line, where Windows differs."""

import os
import subprocess

import pytest

from pipeline.cli import prompts
from tests.support.space import DOCFRESH
from tests.support.systems import python_program

HELP = """Usage: kiln.exe [OPTIONS] <COMMAND>

Commands:
  fire  Start a firing

Options:
  --soak <TIME>  Hold the peak
  --beep         Buzz
"""
GUIDE = "# kiln\n\n```sh\nkiln --beep fire\nkiln --sok 5m fire\n```\n"


@pytest.fixture
def kiln(space):
    python_program(space.root / "bin/kiln", f"print({HELP!r})")
    space.write("docs/deep/use.md", GUIDE)
    return str(space.root.joinpath("bin", "kiln").relative_to(space.root)) + ".cmd" * (os.name == "nt")


def test_lint_takes_the_systems_paths_and_prints_slashes(space, kiln):
    done = space.run("lint", os.path.join("docs", "*", "*.md"), "--program", kiln)  # noqa: PTH118 - as typed
    assert done.returncode == 1 and done.stdout.startswith("docs/deep/use.md:5:6") and "--soak" in done.stdout


def test_init_writes_a_config_that_any_system_reads(space, kiln):
    (space.root / "config.yaml").unlink()
    assert space.run("init", str(space.root / "docs/deep"), "--program", kiln).returncode == 0
    config = (space.root / "config.yaml").read_bytes()
    assert b"docs/deep" in config and b"\\" not in config and b"\r" not in config
    assert "--sok" in space.run("check", "deep").stdout


def test_output_is_utf8_and_arguments_are_not_expanded(space):
    space.check()
    space.change("buzzer", "büzzer → bell")
    [finding] = space.night().findings
    assert "büzzer → bell" in space.run("show", finding.id).stdout
    assert space.run("accept", finding.id, "--note", "~ $PATH %PATH%").returncode == 0
    assert any(b'"~ $PATH %PATH%"' in text for text in space.files().values())


def test_the_null_device_is_no_terminal(space):
    nothing = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    done = subprocess.run([*DOCFRESH, "review"], cwd=space.root, stderr=subprocess.PIPE, timeout=60, **nothing)
    assert b"needs a terminal" in done.stderr


def test_an_editor_may_be_a_script_or_a_batch_file(tmp_path, monkeypatch):
    editor = python_program(tmp_path / "my tools/edit", "import sys; open(sys.argv[2], 'w').write(sys.argv[1])")
    monkeypatch.setenv("VISUAL", f'"{editor}" --wait')
    assert prompts._in_editor("old") == "--wait"
