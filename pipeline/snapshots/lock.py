"""One writer at a time for a workspace. The system frees the lock when its holder dies."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.errors import DocfreshError
from pipeline.files import when_free
from pipeline.snapshots.cache import cache_folder


@contextmanager
def locked(root: Path, command: str, now: datetime) -> Iterator[None]:
    folder = cache_folder(root)
    lock, note = FileLock(folder / "lock", timeout=0), folder / "holder"
    try:
        lock.acquire()
        when_free(partial(note.unlink, missing_ok=True))
        note.write_text(
            f"`docfresh {command}`, process {os.getpid()} on {socket.gethostname()}, since {now:%Y-%m-%d %H:%M %Z}",
            "utf-8",
        )
    except Timeout as error:
        holder = note.read_text("utf-8") if note.is_file() else "another docfresh"
        raise DocfreshError(f"The workspace is locked by {holder}. Try again when it has finished.") from error
    except OSError as error:
        lock.release()
        raise DocfreshError(f"{folder}: cannot take the lock: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
