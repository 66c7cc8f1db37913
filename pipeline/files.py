"""Reading a user's file, and writing any file so that it is either old or new, never half of each."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from pipeline import limits
from pipeline.errors import DocfreshError

# Seconds between tries at a file that is open elsewhere. A virus scanner or an indexer lets go within their sum.
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def read_text(path: Path, label: str) -> str:
    """The file's exact text, with its BOM and line ends. `label` names it in errors."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.SHEET_BYTES + 1)
    except OSError as error:
        raise DocfreshError(f"{label}: cannot be read: {error.strerror}.") from error
    if len(data) > limits.SHEET_BYTES:
        raise DocfreshError(f"{label}: larger than the limit of {limits.SHEET_BYTES // limits.MIB} MiB.")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocfreshError(f"{label}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from error


def when_free(change: Callable[..., object], *arguments: object) -> None:
    """Rename or delete a file. Windows refuses while any program has it open, so there it is tried for a while."""
    for pause in PAUSES:
        try:
            change(*arguments)
            return
        except PermissionError:
            time.sleep(pause)
    change(*arguments)


def write_durably(files: Mapping[Path, str]) -> None:
    """Write new files and wait until they are on disk. It is quicker to wait for all at the end than for each."""
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.unlink(missing_ok=True)  # never write through a link that someone left here
        with path.open("xb") as file:
            file.write(text.encode())
    for path in files:
        with path.open("r+b") as written:  # Windows flushes only what is open for writing
            os.fsync(written.fileno())


def write_atomically(path: Path, text: str) -> None:
    """Replace a file in one step, keeping its mode. Callers hold the lock, so one draft name is enough."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        write_durably({draft: text})
        if sys.platform != "win32" and path.exists():  # there, a read-only draft could not be deleted again
            shutil.copymode(path, draft)
        when_free(draft.replace, path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise DocfreshError(f"{path}: cannot be written: {why_refused(error)}.") from error


def replace_text(path: Path, label: str, old: str, new: str) -> None:
    """Give a user's file a new text, unless it no longer has the `old` one. A link to it stays a link."""
    if read_text(path, label) != old:
        raise DocfreshError(f"{label} changed while docfresh was working, so it was left alone. Try again.")
    if new != old:
        write_atomically(path.resolve(), new)


def why_refused(error: OSError) -> str:
    is_held = sys.platform == "win32" and isinstance(error, PermissionError)
    return f"{(error.strerror or '').rstrip('.')}{'; it may be read-only, or open in another program' * is_held}"


def make_untracked(folder: Path) -> Path:
    """Create a folder that git ignores."""
    if not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")
    return folder
