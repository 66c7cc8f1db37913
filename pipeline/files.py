"""Reading a user's file, and writing any file so that it is either old or new, never half of each."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from pipeline import limits
from pipeline.errors import DocfreshError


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


def write_durably(files: Mapping[Path, str]) -> None:
    """Write new files and wait until they are on disk. It is quicker to wait for all at the end than for each."""
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.unlink(missing_ok=True)  # never write through a link that someone left here
        with path.open("xb") as file:
            file.write(text.encode())
    for path in files:
        with path.open("rb") as written:
            os.fsync(written.fileno())


def write_atomically(path: Path, text: str) -> None:
    """Replace a file in one step, keeping its mode. Callers hold the lock, so one draft name is enough."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        write_durably({draft: text})
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise DocfreshError(f"{path}: cannot be written: {error.strerror}.") from error


def make_untracked(folder: Path) -> Path:
    """Create a folder that git ignores."""
    if not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")
    return folder
