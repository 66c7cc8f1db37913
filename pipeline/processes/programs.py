"""Running a program, with a deadline and a limit on its output, and ending all that it started, on every system."""

import ctypes
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from typing import IO, Any, NamedTuple

from pipeline import limits
from pipeline.model.source import Unreadable
from pipeline.secrets import without_home

if sys.platform == "win32":
    from pipeline.processes import windows

CHUNK = 65536  # bytes; as much as a pipe holds
EXCEPTIONS = range(0xC0000000, 0xD0000000)  # the exit codes of a crash on Windows
Child = subprocess.Popen[bytes]
POLL = 0.005  # seconds
WINDOWS_LINE_END = re.compile(r"\r\r?\n")  # a program that prints "\r\n" in text mode gives "\r\r\n"
PR_SET_CHILD_SUBREAPER = 36  # prctl(2): a descendant whose parent ends becomes this process's child


def words_of(command: str) -> list[str]:
    """The words of a command that the user gave as one string, such as $EDITOR.

    On Windows, a backslash is part of a path.
    """
    if sys.platform != "win32":
        return shlex.split(command)
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape, words.quotes = True, "", "", '"'
    return list(words)


def is_bare(program: str) -> bool:
    """Whether a program has no folder, and so is looked for on the PATH: "kiln", but not "./kiln"."""
    return not os.path.dirname(program)  # noqa: PTH120 - Path would drop the "./"


def invocation(argv: Sequence[str], folder: Path, env: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """The arguments for Popen or subprocess.run that run `argv` in `folder`."""
    argv = [os.path.expanduser(argv[0]), *argv[1:]]  # noqa: PTH111 - Path would drop the "./" of "./tool"
    if sys.platform == "win32":
        return {"cwd": folder, **windows.invocation(argv, folder, env)}
    return {"cwd": folder, "args": argv, "env": env}


@contextmanager
def running(
    argv: Sequence[str], folder: Path, env: Mapping[str, str], spare_leftovers: bool = False, **streams: Any
) -> Iterator[Child]:
    """The program, cut off from our terminal. On leaving, it ends, with whatever it started.

    With `spare_leftovers`, a program that has finished may leave others running.
    """
    with ExitStack() as held:
        if sys.platform == "win32":
            job = held.enter_context(closing(windows.Job()))
            streams["creationflags"] = job.CREATION_FLAGS
        child = held.enter_context(subprocess.Popen(**invocation(argv, folder, env), **streams, start_new_session=True))
        try:
            if sys.platform == "win32":
                job.run(child)
            yield child
        finally:
            is_spared = spare_leftovers and child.returncode is not None
            if sys.platform == "win32":
                if is_spared:
                    job.limit(0)  # what still runs may outlive the job
                child.kill()
            elif not is_spared:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)


def _read_waiting(pipe: int) -> bytes:
    """Some of what is in the pipe, without waiting for more."""
    if sys.platform == "win32":
        return os.read(pipe, CHUNK) if windows.has_input(pipe) else b""
    os.set_blocking(pipe, False)
    with suppress(BlockingIOError):
        return os.read(pipe, CHUNK)
    return b""


class Printed(NamedTuple):
    text: str  # stdout, with stderr in it unless that was kept apart
    code: int  # negative for a signal or a crash
    errors: str = ""  # stderr, if it was kept apart

    @classmethod
    def by(cls, child: Child, text: str = "", errors: str = "") -> "Printed":
        return cls(text, -child.returncode if child.returncode in EXCEPTIONS else child.returncode, errors)

    @property
    def ending(self) -> str:
        if -self.code in EXCEPTIONS:
            return f"was ended by exception 0x{-self.code:X}"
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
            source, errors_to = given if stdin else DEVNULL, PIPE if errors_apart else STDOUT
            with running(argv, folder, env, stdin=source, stdout=PIPE, stderr=errors_to) as child:
                outputs = {pipe: bytearray() for pipe in (child.stdout, child.stderr) if pipe}
                failure = await _wait(child, outputs, timeout)
    except FileNotFoundError:
        searched = f"searched PATH={without_home(env.get('PATH', os.defpath))}" if is_bare(argv[0]) else ""
        return Unreadable(f"the program {argv[0]} was not found", searched)
    except OSError as error:
        return Unreadable(f"{argv[0]} could not be started: {error.strerror}")
    except ValueError as error:
        return Unreadable(str(error))
    texts = (WINDOWS_LINE_END.sub("\n", output.decode(errors="replace")) for output in outputs.values())
    return failure or Printed.by(child, *texts)


async def _wait(child: Child, outputs: Mapping[IO[bytes], bytearray], timeout: float) -> Unreadable | None:
    """Fills `outputs`. It waits for the process, not for its pipes, which a child that it left behind may hold open."""
    import asyncio  # slow to import, and a step of a review runs only git

    deadline = time.monotonic() + timeout
    while True:
        finished, pause = child.poll() is not None, POLL
        for pipe, output in outputs.items():
            while len(output) <= limits.PROBE_BYTES and (chunk := _read_waiting(pipe.fileno())):
                output += chunk
                pause = 0  # more may follow at once, and a pipe on Windows holds only 4 KB
            if len(output) > limits.PROBE_BYTES:
                return Unreadable(f"it printed more than the limit of {limits.PROBE_BYTES // limits.MIB} MiB")
        if finished:
            return None
        if time.monotonic() > deadline:
            return Unreadable(f"it was still running after {timeout:g} s")
        await asyncio.sleep(pause)


@contextmanager
def ending_orphans() -> Iterator[None]:
    """On leaving, kills each process that was started within and runs in a session of its own.

    Such a daemon has left its process group, so killing the group misses it. Linux only.
    """
    if sys.platform != "linux":
        yield
        return
    before, prctl = _children(), ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        while orphans := [pid for pid in _children() - before if os.getsid(pid) != os.getsid(0)]:
            for pid in orphans:  # their own children are adopted in turn
                before.add(pid)
                with suppress(ProcessLookupError, PermissionError, ChildProcessError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _children() -> set[int]:
    """The ids of the main thread's child processes. The kernel hands an orphan to that thread."""
    listed = Path(f"/proc/self/task/{os.getpid()}/children")
    return set(map(int, listed.read_text().split())) if listed.exists() else set()
