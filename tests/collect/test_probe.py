import asyncio
import os

import pytest

from pipeline.collect.probe import Prober
from pipeline.model.config import Tool
from pipeline.secrets import Secrets


def run(root, script, **tool):
    [reading] = asyncio.run(Prober(root, Secrets()).readings(Tool(help=[["sh", "-c", script]], **tool))).values()
    return reading


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("echo 'Usage: kiln'; echo '  --soak' >&2; exit 2", "Usage: kiln\n  --soak\n"),
        ("cat; echo Usage: $COLUMNS $NO_COLOR", "Usage: 120 1\n"),
        (r"printf '\033[1mUsage:\033[0m kiln\r\n'", "Usage: kiln\n"),
        ("sleep 60 & echo Usage: kiln", "Usage: kiln\n"),
        ('echo "Usage: $HOME/.kiln $PWD/logs"', "Usage: ~/.kiln ./logs\n"),
    ],
)
def test_help(tmp_path, script, text):
    assert run(tmp_path, script).snapshot.text == text


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("true", "it printed nothing, and exited with 0"),
        ("echo 'error: no licence'; exit 1", "it printed no help, and exited with 1"),
        (r"printf 'panic: oh no\n  -1 frames\n'; exit 2", "it crashed, and exited with 2"),
        ("echo Usage: kiln; kill -9 $$", "it crashed, and was killed by signal 9"),
        ("yes", "it printed more than the limit of 2 MiB"),
    ],
)
def test_what_is_not_help(tmp_path, script, reason):
    assert run(tmp_path, script).reason == reason


def test_a_timeout_ends_the_whole_process_group(tmp_path):
    os.mkfifo(tmp_path / "held")
    pipe = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)
    assert "still running" in run(tmp_path, "(echo up; sleep 600) > held & wait", timeout=0.5).reason
    os.set_blocking(pipe, True)
    with os.fdopen(pipe) as held:
        assert held.read() == "up\n"  # returns only when the grandchild is dead


def test_only_a_known_part_of_the_environment_is_passed_and_none_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("CLOUD_TOKEN", "t-123456")
    monkeypatch.setenv("LICENCE", "l-123456")
    text = run(tmp_path, "echo Usage:; env", env={"KEY": "${LICENCE}", "MODE": "on"}).snapshot.text
    assert "CLOUD_TOKEN" not in text and "KEY=***" in text and "MODE=on" in text


def test_a_missing_program_names_the_path(tmp_path):
    tool = Tool(help=[["no-such-kiln", "$(touch x)"]], env={"PATH": "/nowhere"})
    [reading] = asyncio.run(Prober(tmp_path, Secrets()).readings(tool)).values()
    assert (reading.reason, reading.detail) == (
        "the program no-such-kiln was not found",
        "searched PATH=/nowhere",
    )


def test_a_captured_file_states_its_version(tmp_path):
    (tmp_path / "help.txt").write_bytes(b"\xef\xbb\xbfUsage: kiln\r\n")
    tool = Tool(help=[{"file": "help.txt", "version": "1.2"}, {"file": "lost.txt"}])
    found, lost = asyncio.run(Prober(tmp_path, Secrets()).readings(tool)).values()
    assert (found.snapshot.text, found.version) == (
        "Usage: kiln\n",
        "1.2",
    ) and "cannot be read" in lost.reason


@pytest.mark.parametrize(
    ("argv", "sees"),
    [
        ("kiln --help", ""),
        ("kiln bin --help", ""),
        ("kiln --plan=plan.toml --help", "bin plan.toml"),
        ("kiln run -- --help", "bin plan.toml"),
        ("bin/kiln --help", "bin plan.toml"),
        ("env kiln --help", "bin plan.toml"),
        ("sh bin/kiln --help", "bin plan.toml"),
    ],
)
def test_a_bare_name_runs_in_an_empty_folder_and_prints_as_in_the_workspace(tmp_path, argv, sees):
    (root := tmp_path / "studio/bin").mkdir(parents=True)
    (root / "kiln").write_text('#!/bin/sh\necho Usage: "$PWD/logs" "${PWD##*/}" $(ls -A)\n')
    (root / "kiln").chmod(0o755)
    (root.parent / "plan.toml").touch()
    tool = Tool(help=[argv.split()], env={"PATH": f"elsewhere:{root}:{os.defpath}"})
    [reading] = asyncio.run(Prober(root.parent, Secrets()).readings(tool)).values()
    assert reading.snapshot.text.strip() == f"Usage: ./logs studio {sees}".strip()


def test_a_program_that_a_relative_path_finds_is_the_workspaces_own(tmp_path):
    (tmp_path / "kiln").write_text("#!/bin/sh\necho Usage: $(ls)\n")
    (tmp_path / "kiln").chmod(0o755)
    tool = Tool(help=[["kiln", "--help"]], env={"PATH": f".:{os.defpath}"})
    [reading] = asyncio.run(Prober(tmp_path, Secrets()).readings(tool)).values()
    assert reading.snapshot.text == "Usage: kiln\n"
