"""Running the `update` commands that config.yaml names."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pipeline.collect.programs import Printed, exit_code, running
from pipeline.model.config import Tool
from pipeline.model.source import help_name

TIMEOUT = 900.0  # seconds; enough for a download on a slow line, and a hung one still leaves time for the check


def update_programs(tools: Mapping[str, Tool], root: Path) -> dict[str, str]:
    """Run each sheet's `update` command, and return an error for each sheet whose update failed.

    A command that several sheets share runs once.
    """
    commands = {sheet_id: tuple(tool.update) for sheet_id, tool in tools.items() if tool.update}
    problems = {argv: _run(argv, root) for argv in dict.fromkeys(commands.values())}
    return {
        sheet_id: f"{sheet_id}: the newest version of its program was not checked, as the update failed: "
        f"`{help_name(list(argv[:2]))}{' ...' * (len(argv) > 2)}` {problem}. Run it by hand to see why."
        for sheet_id, argv in commands.items()
        if (problem := problems[argv])
    }


def _run(argv: tuple[str, ...], root: Path) -> str | None:
    """Run one update, and return what went wrong, if anything.

    It gets the whole environment, which an installer needs for its proxy. Its output is dropped, as it could hold a
    secret.
    """
    words = [os.path.expanduser(word) for word in argv]  # noqa: PTH111 - Path would drop the "./" of "./tool"
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    try:
        with running(words, root, os.environ, spare_leftovers=True, **silent) as child:
            child.wait(TIMEOUT)
    except subprocess.TimeoutExpired:
        return f"was still running after {TIMEOUT:g} s"
    except OSError as error:
        return f"could not be started ({error.strerror})"
    except ValueError:
        return "holds a character that no command can"
    return Printed("", code).ending if (code := exit_code(child)) else None
