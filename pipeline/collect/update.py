"""Running the `update` commands that config.yaml names."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pipeline.model.config import Tool
from pipeline.model.source import help_name

TIMEOUT = 900.0  # seconds; enough for a download on a slow line, and a hung one still leaves time for the check


def update_programs(tools: Mapping[str, Tool], root: Path) -> dict[str, str]:
    """Returns an error for each sheet whose update failed. A command that several sheets share runs once."""
    commands = {sheet_id: tuple(tool.update) for sheet_id, tool in tools.items() if tool.update}
    problems = {argv: _run(argv, root) for argv in dict.fromkeys(commands.values())}
    return {
        sheet_id: f"{sheet_id}: the newest version of its program was not checked, as the update failed: "
        f"`{help_name(list(argv[:2]))}{' ...' * (len(argv) > 2)}` {problem}. Run it by hand to see why."
        for sheet_id, argv in commands.items()
        if (problem := problems[argv])
    }


def _run(argv: tuple[str, ...], root: Path) -> str | None:
    """With the whole environment, which an installer needs for its proxy. What it prints could hold a secret."""
    try:
        process = subprocess.Popen(
            [os.path.expanduser(word) for word in argv],  # noqa: PTH111 - Path would drop the "./" of "./tool"
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=root,
            start_new_session=True,
        )
    except OSError as error:
        return f"could not be started ({error.strerror})"
    except ValueError:
        return "holds a character that no command can"
    with process:
        try:
            code = process.wait(TIMEOUT)
        except subprocess.TimeoutExpired:
            return f"was still running after {TIMEOUT:g} s"
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    return None if code == 0 else f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
