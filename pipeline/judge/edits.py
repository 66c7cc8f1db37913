"""The mechanical edits that findings suggest. Each gives no edit rather than a guess."""

import re

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet
from pipeline.model.tokens import MASK
from pipeline.model.urls import secrets_in, source_name
from pipeline.read.keys import respell_chords
from pipeline.read.names import Type, is_distinctive


def rewrite(
    row: Row, summary: str, cmd: str | None = None, desc: str | None = None, needs_reading: bool = False
) -> list[Edit]:
    """The edits that give a row this `cmd` and this `desc`, where they differ from its own.

    The edits' paths start at the row, until `Edit.at` gives them its place.
    """
    changed = {
        key: new for key, old, new in (("cmd", row.cmd, cmd), ("desc", row.desc, desc)) if new not in (None, old)
    }
    summary += " Then read the rest of the row." * needs_reading
    return [
        Edit(action="set", path=[key], value=new, summary=summary, needs_reading=needs_reading)
        for key, new in changed.items()
    ]


def swap(text: str, old: str, new: str) -> str:
    """Replace a name, but not where it is part of a longer one."""
    return re.sub(rf"(?<![\w/.+-]){re.escape(old)}(?![\w+-]|\.\w)", lambda _: new, text)


def rename(row: Row, subject: Subject, new: str, is_sure: bool = True) -> list[Edit]:
    old = subject.name.text
    cmd = swap(row.cmd, old, new)
    if cmd == row.cmd and subject.name.type is Type.KEY:
        cmd = swap(respell_chords(row.cmd), old, new)
    if cmd == row.cmd:
        return []
    desc = swap(row.desc, old, new) if is_distinctive(subject.name) else row.desc.replace(f"`{old}`", f"`{new}`")
    return rewrite(row, f"Change {old} to {new} in the row.", cmd, desc, needs_reading=not is_sure)


def drop(row: Row, subject: Subject, everything_is_gone: bool) -> list[Edit]:
    """Drop the row; or, from `a | b`, the name that is gone."""
    if row.is_prose:
        return []
    if everything_is_gone:
        return [Edit(action="drop", path=[], summary="Drop the row.")]
    pieces = re.split(r"( [|/·] |, )", row.cmd)
    for at in range(0, len(pieces), 2):
        if len(pieces) > 1 and pieces[at].partition(" ")[0].strip('"`') == subject.name.text:
            del pieces[max(0, at - 1) : max(2, at + 1)]
            return rewrite(row, f"Take {subject.name.text} out of the row.", "".join(pieces))
    return []


def repoint(sheet: Sheet, old: str, new: str) -> list[Edit]:
    """Wherever the sheet cites a source, cite another. A #fragment stays."""
    edits = []
    for s, section in enumerate(sheet.sections):
        for number, url in enumerate(section.sources):
            if source_name(url) == old and not secrets_in(url) and MASK not in old + new:  # else a token is lost
                value = new + "".join(url.partition("#")[1:])
                edits.append(Edit.citing(s, value, f"Use {new} as the source instead.", instead_of=number))
    return edits
