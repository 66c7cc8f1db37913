"""Running one program with a deadline and a limit on its output, and ending all that it started."""

import asyncio
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from pipeline import limits
from pipeline.model.source import Unreadable
from pipeline.secrets import without_home

POLL = 0.005  # seconds


class Printed(NamedTuple):
    text: str  # stdout, with stderr in it unless that was kept apart
    code: int  # negative for a signal
    errors: str = ""  # stderr, if it was kept apart

    @property
    def ending(self) -> str:
        return f"was killed by signal {-self.code}" if self.code < 0 else f"exited with {self.code}"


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
            process = subprocess.Popen(
                [os.path.expanduser(argv[0]), *argv[1:]],  # noqa: PTH111 - Path would drop the "./" of "./tool"
                stdin=given if stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if errors_apart else subprocess.STDOUT,
                cwd=folder,
                env=env,
                start_new_session=True,
            )
    except FileNotFoundError:
        searched = "" if "/" in argv[0] else f"searched PATH={without_home(env.get('PATH', os.defpath))}"
        return Unreadable(f"the program {argv[0]} was not found", searched)
    except OSError as error:
        return Unreadable(f"{argv[0]} could not be started: {error.strerror}")
    except ValueError as error:
        return Unreadable(str(error))
    outputs = {pipe: bytearray() for pipe in (process.stdout, process.stderr) if pipe}
    with process:
        try:
            failure = await _wait(process, outputs, timeout)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # and whatever it left running
    text, *errors = (output.decode(errors="replace") for output in outputs.values())
    return failure or Printed(text, process.returncode, *errors)


async def _wait(
    process: subprocess.Popen[bytes], outputs: Mapping[IO[bytes], bytearray], timeout: float
) -> Unreadable | None:
    """Fills `outputs`. It waits for the process, not for its pipes, which a child that it left behind may hold open."""
    deadline = time.monotonic() + timeout
    for pipe in outputs:
        os.set_blocking(pipe.fileno(), False)
    while True:
        finished = process.poll() is not None
        for pipe, output in outputs.items():
            with suppress(BlockingIOError):
                while len(output) <= limits.PROBE_BYTES and (chunk := os.read(pipe.fileno(), 65536)):
                    output += chunk
            if len(output) > limits.PROBE_BYTES:
                return Unreadable(f"it printed more than the limit of {limits.PROBE_BYTES // limits.MIB} MiB")
        if finished:
            return None
        if time.monotonic() > deadline:
            return Unreadable(f"it was still running after {timeout:g} s")
        await asyncio.sleep(POLL)
