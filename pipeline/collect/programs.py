"""Starting a program and ending all that it started, alike on every system."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

CHUNK = 65536  # bytes; as much as a pipe holds
EXCEPTIONS = range(0xC0000000, 0xD0000000)  # the exit codes of a crash on Windows
Child = subprocess.Popen[bytes]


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
        from pipeline.collect import windows

        return {"cwd": folder, **windows.invocation(argv, folder, env)}
    return {"cwd": folder, "args": argv, "env": env}


@contextmanager
def running(
    argv: Sequence[str], folder: Path, env: Mapping[str, str], spare_leftovers: bool = False, **streams: Any
) -> Iterator[Child]:
    """The program, cut off from our terminal. On leaving, it ends, with whatever it started.

    With `spare_leftovers`, a program that has finished may leave others running.
    """
    start: Callable[..., Any] = partial(subprocess.Popen, **invocation(argv, folder, env), **streams)
    with _in_a_group(start, spare_leftovers) as child:
        yield child


if sys.platform == "win32":
    from pipeline.collect.windows import Job, has_input

    @contextmanager
    def _in_a_group(start: Callable[..., Child], spare_leftovers: bool) -> Iterator[Child]:
        with closing(Job()) as job, start(creationflags=Job.CREATION_FLAGS) as child:
            try:
                job.run(child)
                yield child
            finally:
                if spare_leftovers and child.returncode is not None:
                    job.spare()
                child.kill()

    def read_waiting(pipe: int) -> bytes:
        """Some of what is in the pipe, without waiting for more."""
        return os.read(pipe, CHUNK) if has_input(pipe) else b""

else:

    @contextmanager
    def _in_a_group(start: Callable[..., Child], spare_leftovers: bool) -> Iterator[Child]:
        with start(start_new_session=True) as child:
            try:
                yield child
            finally:
                if not (spare_leftovers and child.returncode is not None):
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(child.pid, signal.SIGKILL)

    def read_waiting(pipe: int) -> bytes:
        """Some of what is in the pipe, without waiting for more."""
        os.set_blocking(pipe, False)
        try:
            return os.read(pipe, CHUNK)
        except BlockingIOError:
            return b""


def exit_code(child: Child) -> int:
    """A finished child's exit code, which is negative if it was killed or, on Windows, crashed."""
    return -child.returncode if child.returncode in EXCEPTIONS else child.returncode


def describe_exit(code: int) -> str:
    if -code in EXCEPTIONS:
        return f"was ended by exception 0x{-code:X}"
    return f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
