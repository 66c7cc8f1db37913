"""The names that Windows keeps for devices, whatever their ending. No file or folder there can have one."""

import re

DEVICE = "con|prn|aux|nul|com[0-9]|lpt[0-9]"
RESERVED = re.compile(rf"^(?:{DEVICE})(?=\.|$)", re.IGNORECASE)  # the "aux" of "aux.md"
ESCAPED = re.compile(rf"(?<=/)({DEVICE})_(?=\.)")  # the "aux_" of "latest/aux_.md"


def portable(name: str) -> str:
    """A name that every system can hold: "aux_.md" for "aux.md". Any other stays as it is."""
    return RESERVED.sub(r"\g<0>_", name)


def unescaped(path: str) -> str:
    """A path with `portable` undone: "latest/aux.md" for "latest/aux_.md"."""
    return ESCAPED.sub(r"\1", path)
