"""The one exception that a user is meant to see."""

import traceback
from pathlib import PurePath


class DocfreshError(Exception):
    """Says what failed, where, and what to try. The command line prints it and exits 2."""


class UsageError(DocfreshError):
    """A slip on the command line. Whoever typed it sees the message, so no alert is sent."""


class NotOurs(DocfreshError):
    """A file lies where docfresh would write, and belongs to something else."""

    def __init__(self, label: str) -> None:
        super().__init__(
            f"{label} belongs to something else, so it is left alone. Move it, or give docfresh a folder of its own: "
            "run `docfresh init` with `--config docfresh/config.yaml`, and pass that option to each command."
        )


def describe_fault(error: Exception) -> str:
    """An unexpected exception in one line. Its own text is left out, as it could hold a secret."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'the system says'}: {error.strerror}."
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{PurePath(frame.filename).name}:{frame.lineno}"
    return f"a fault in docfresh itself: {type(error).__name__} in {frame.name} ({place}). Please report it."
