"""Ending the daemons that a probe starts. They leave its process group, so killing the group misses them."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36  # prctl(2): a descendant whose parent ends becomes this process's child


@contextmanager
def ending_orphans() -> Iterator[None]:
    """On leaving, kills each process that was started within and runs in a session of its own. Linux only."""
    if sys.platform != "linux":
        yield
        return
    before = _children()
    _adopt_orphans(True)
    try:
        yield
    finally:
        while orphans := [pid for pid in _children() - before if os.getsid(pid) != os.getsid(0)]:
            for pid in orphans:  # their own children are adopted in turn
                before.add(pid)
                with suppress(ProcessLookupError, PermissionError, ChildProcessError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
        _adopt_orphans(False)


def _adopt_orphans(wanted: bool) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, int(wanted), 0, 0, 0)


def _children() -> set[int]:
    """The ids of the main thread's child processes. The kernel hands an orphan to that thread."""
    listed = Path(f"/proc/self/task/{os.getpid()}/children")
    return set(map(int, listed.read_text().split())) if listed.exists() else set()
