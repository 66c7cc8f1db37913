"""Running one program with a deadline and a limit on its output."""

import asyncio
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from pipeline import limits
from pipeline.collect.programs import Child, describe_exit, exit_code, is_bare, read_waiting, running
from pipeline.model.source import Unreadable
from pipeline.secrets import without_home

POLL = 0.005  # seconds
WINDOWS_LINE_END = re.compile(r"\r\r?\n")  # a program that prints "\r\n" in text mode gives "\r\r\n"


class Printed(NamedTuple):
    text: str  # stdout, with stderr in it unless that was kept apart
    code: int  # negative for a signal or a crash
    errors: str = ""  # stderr, if it was kept apart

    @property
    def ending(self) -> str:
        return describe_exit(self.code)


async def run_program(
    argv: Sequence[str],
    folder: Path,
    env: Mapping[str, str],
    timeout: float,
    stdin: str = "",
    errors_apart: bool = False,
) -> Printed | Unreadable:
    """What the program printed, or why it did not finish. There is no shell, and its input ends after `stdin`."""
    try:
        with tempfile.TemporaryFile() as given:  # a file, so that a program which reads nothing cannot block us
            given.write(stdin.encode())
            given.seek(0)
            with running(
                argv,
                folder,
                env,
                stdin=given if stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if errors_apart else subprocess.STDOUT,
            ) as child:
                outputs = {pipe: bytearray() for pipe in (child.stdout, child.stderr) if pipe}
                failure = await _wait(child, outputs, timeout)
    except FileNotFoundError:
        searched = f"searched PATH={without_home(env.get('PATH', os.defpath))}" if is_bare(argv[0]) else ""
        return Unreadable(f"the program {argv[0]} was not found", searched)
    except OSError as error:
        return Unreadable(f"{argv[0]} could not be started: {error.strerror}")
    except ValueError as error:
        return Unreadable(str(error))
    text, *errors = (WINDOWS_LINE_END.sub("\n", output.decode(errors="replace")) for output in outputs.values())
    return failure or Printed(text, exit_code(child), *errors)


async def _wait(child: Child, outputs: Mapping[IO[bytes], bytearray], timeout: float) -> Unreadable | None:
    """Fills `outputs`. It waits for the process, not for its pipes, which a child that it left behind may hold open."""
    deadline = time.monotonic() + timeout
    while True:
        finished, pause = child.poll() is not None, POLL
        for pipe, output in outputs.items():
            while len(output) <= limits.PROBE_BYTES and (chunk := read_waiting(pipe.fileno())):
                output += chunk
                pause = 0  # more may follow at once, and a pipe on Windows holds only 4 KB
            if len(output) > limits.PROBE_BYTES:
                return Unreadable(f"it printed more than the limit of {limits.PROBE_BYTES // limits.MIB} MiB")
        if finished:
            return None
        if time.monotonic() > deadline:
            return Unreadable(f"it was still running after {timeout:g} s")
        await asyncio.sleep(pause)
