"""The mechanical edits that findings suggest. Each gives no edit rather than a guess."""

import re
from collections.abc import Sequence

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.judge.messages import listed
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet
from pipeline.model.tokens import MASK
from pipeline.model.urls import secrets_in, source_name
from pipeline.read.facts.choices import choices_in
from pipeline.read.facts.defaults import default_in
from pipeline.read.heads import CODE_SPAN
from pipeline.read.keys import respell_chords
from pipeline.read.names import Type, is_distinctive
from pipeline.read.words import stems

GLOSS = 2  # words after a default that may describe it


def rewrite(row: Row, summary: str, cmd: str | None = None, desc: str | None = None) -> list[Edit]:
    """The edits' paths start at the row, until `Edit.at` gives them its place."""
    changed = {
        key: new for key, old, new in (("cmd", row.cmd, cmd), ("desc", row.desc, desc)) if new not in (None, old)
    }
    return [Edit(action="set", path=[key], value=new, summary=summary) for key, new in changed.items()]


def swap(text: str, old: str, new: str) -> str:
    """Replace a name, but not where it is part of a longer one."""
    return re.sub(rf"(?<![\w/.+-]){re.escape(old)}(?![\w+-]|\.\w)", lambda _: new, text)


def rename(row: Row, subject: Subject, new: str) -> list[Edit]:
    old = subject.name.text
    cmd = swap(row.cmd, old, new)
    if cmd == row.cmd and subject.name.type is Type.KEY:
        cmd = swap(respell_chords(row.cmd), old, new)
    if cmd == row.cmd:
        return []
    desc = swap(row.desc, old, new) if is_distinctive(subject.name) else row.desc.replace(f"`{old}`", f"`{new}`")
    return rewrite(row, f"Change {old} to {new} in the row.", cmd, desc)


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


def set_default(row: Row, new: str) -> list[Edit]:
    edited, needs_reading = _with_default(row.desc, new)
    summary = f"State the default as {new}." + " Then read the rest of the row." * needs_reading
    return [each.model_copy(update={"needs_reading": needs_reading}) for each in rewrite(row, summary, desc=edited)]


def keeps_gloss(old: str, new: str) -> bool:
    """The new description states another default, and still has all the words that described the old one."""
    stated = default_in(new[_sentence_with_default(new) :])
    edited, needs_reading = _with_default(old, stated.written if stated else "")
    return needs_reading and edited != old and stems(CODE_SPAN.sub("", edited)) <= stems(new)


def _with_default(desc: str, new: str) -> tuple[str, bool]:
    """The description with this default, if it plainly states one; and whether the rest may speak of the old value."""
    if len(re.findall(r"\bdefaults?\b(?!`)", desc, re.IGNORECASE)) > 1:
        return desc, False
    stated = default_in(desc[(start := _sentence_with_default(desc)) :])
    if not stated or stated.condition or not stated.written or not new or MASK in new:
        return desc, False
    at, (begin, end) = start + stated.at, (start + stated.span[0], start + stated.span[1])
    if at < begin:  # "`a` (default), `b`": the mark moves
        mark, bare = desc[begin:end], desc[:begin] + desc[end:]
        return bare.replace(f"`{new}`", f"`{new}`{mark}", 1) if f"`{new}`" in bare and "(" in mark else desc, False
    if "by default" in desc[begin:end].lower():
        return desc, False
    edited = desc[:at] + desc[at:end].replace(stated.written, new, 1) + desc[end:]
    # "Default `high`, which shows every call" does not become true with another value.
    is_glossed = len(stems(desc[at + len(stated.written) :])) >= GLOSS
    return edited, is_glossed or (f"`{stated.written}`" in edited and not choices_in(desc))


def _sentence_with_default(desc: str) -> int:
    starts = [0, *(stop.end() for stop in re.finditer(r"\.\s+", desc))]
    return max((start for start in starts if default_in(desc[start:])), default=0)


def set_choices(row: Row, subject: Subject, values: Sequence[str]) -> list[Edit]:
    summary = f"List the choices as {listed(values, 'or')}."
    stated = subject.choices.values if subject.choices else ()
    joint = next((joint for joint in ("|", ",", " | ") if stated and joint.join(stated) in row.cmd), None)
    cmd = row.cmd.replace(joint.join(stated), joint.join(values), 1) if joint else None
    desc = _with_choices(row.desc, values)
    if any(f"`{value}`" in desc for value in stated if value not in values):
        return []  # the row would be half mended
    return rewrite(row, summary, cmd, desc)


def _with_choices(desc: str, values: Sequence[str]) -> str:
    if not (found := choices_in(desc)) or len(found.values) < 2:
        return desc
    # Each value that stays keeps its gloss: "`fast` (default)"
    written = {
        value: item
        for value in found.values
        if (item := re.compile(rf"`\"?{re.escape(value)}\"?`(?: \([^()]*\))?").search(desc, found.at))
    }
    if len(written) < len(found.values):
        return desc
    start, end = min(item.start() for item in written.values()), max(item.end() for item in written.values())
    quote = '"' if desc[start + 1] == '"' else ""
    items = [written[value][0] if value in written else f"`{quote}{value}{quote}`" for value in values]
    text = listed(items, "or") if " or " in desc[start:end] else ", ".join(items)
    return desc[:start] + text + desc[end:]


def repoint(sheet: Sheet, old: str, new: str) -> list[Edit]:
    """Wherever the sheet cites a source, cite another. A #fragment stays."""
    edits = []
    for s, section in enumerate(sheet.sections):
        for number, url in enumerate(section.sources):
            if source_name(url) == old and not secrets_in(url) and MASK not in old + new:  # else a token is lost
                value = new + "".join(url.partition("#")[1:])
                edits.append(Edit.citing(s, value, f"Cite {new} instead.", instead_of=number))
    return edits
