"""Edits that make a row state a fact as its sources now do, in the row's own style."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject, plain
from pipeline.judge.edits import rewrite, swap
from pipeline.judge.rule_findings import listed
from pipeline.model.finding import Edit
from pipeline.model.tokens import MASK
from pipeline.read.facts.choices import MEMBER, choices_in, members_of, runs_in
from pipeline.read.facts.defaults import default_in
from pipeline.read.facts.deprecation import standing_in
from pipeline.read.facts.values import NUMBER_WORDS, unquote
from pipeline.read.heads import CODE_SPAN
from pipeline.read.statements import Statement, padded
from pipeline.read.words import stems, words

GLOSS = 2  # words after a default that may describe it
UNSET = re.compile(r"\b(?:unset|not set|none|empty) by default\b|\bno default\b", re.IGNORECASE)  # "Unset by default"
COUNT = re.compile(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)  # "three" in "the three modes are"
SPELLED = {number: word for word, number in NUMBER_WORDS.items()}
# A short sentence after another, or words in brackets: " Short form `-p`.", " (alias `ls`)"
ASIDE = re.compile(r"(?<=\.) [A-Z](?:`[^`]*`|[^.;`]){1,60}(?:\.(?= |$)|$)| \((?:`[^`]*`|[^();`]){1,60}\)")


def set_default(row: Row, new: str) -> list[Edit]:
    edited, needs_reading = _with_default(row.desc, new)
    return rewrite(row, f"State the default as {new}.", desc=edited, needs_reading=needs_reading)


def keeps_gloss(old: str, new: str) -> bool:
    """Whether the new description states another default, but keeps all the words that described the old one."""
    stated = default_in(new[_sentence_with_default(new) :])
    edited, needs_reading = _with_default(old, stated.written if stated else "")
    return needs_reading and edited != old and stems(CODE_SPAN.sub("", edited)) <= stems(new)


def _with_default(desc: str, new: str) -> tuple[str, bool]:
    """The description with this default, if it plainly states one; and whether the rest may speak of the old value."""
    if len(re.findall(r"\bdefaults?\b(?!`)", desc, re.IGNORECASE)) > 1:
        return desc, False
    if new and MASK not in new and (unset := UNSET.search(desc)):
        said = "Default" if unset[0][0].isupper() else "default"
        return f"{desc[: unset.start()]}{said} `{new}`{desc[unset.end() :]}", False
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


def set_choices(row: Row, subject: Subject, values: Sequence[str], lost: Collection[str] = ()) -> list[Edit]:
    """Give the row's list, in its cmd or its desc, these members. `lost` are members that the list had."""
    stated = subject.choices.values if subject.choices else ()
    joint = next((joint for joint in ("|", ",", " | ") if stated and joint.join(stated) in row.cmd), None)
    cmd = row.cmd.replace(joint.join(stated), joint.join(values), 1) if joint else None
    desc = _with_members(row.desc, values, lost)
    if any(f"`{value}`" in desc for value in (*stated, *lost) if value not in values):
        return []  # the row would be half mended
    return rewrite(row, f"List the choices as {listed(values, 'or')}.", cmd, desc)


def _with_members(desc: str, values: Sequence[str], lost: Collection[str]) -> str:
    """The description with these members in the list that is most like them. Each that stays keeps its gloss."""
    known = {*values, *lost}
    run = max(runs_in(desc), key=lambda run: len(known.intersection(members_of(run))), default=None)
    if not run or 2 * len(known.intersection(members := members_of(run))) < len(members):
        return desc
    written = {unquote(found[1]): found[0] for found in MEMBER.finditer(run[0])}
    quote = '"' if run[0][1] == '"' else ""
    *others, last = [written.get(value, f"`{quote}{value}{quote}`") for value in values]
    before_last = MEMBER.sub("\0", run[0]).split("\0")[-2]
    before_last = before_last.removeprefix(",") if len(others) == 1 and before_last != ", " else before_last
    counts = [found for found in COUNT.finditer(desc, 0, run.start()) if NUMBER_WORDS[found[0].lower()] == len(members)]
    opening = desc[: run.start()]
    for count in counts[-1:] if len(members) > 1 else ():
        word = SPELLED.get(len(values), str(len(values)))
        opening = (
            opening[: count.start()] + (word.capitalize() if count[0].istitle() else word) + opening[count.end() :]
        )
    return opening + (f"{', '.join(others)}{before_last}{last}" if others else last) + desc[run.end() :]


def swap_values(row: Row, swaps: Iterable[tuple[str, str]]) -> list[Edit]:
    """Put a new value, key, path or name where the row has the old one once. The row must then be read again."""
    cmd, desc, made = row.cmd, row.desc, []
    for old, new in swaps:
        once = re.compile(rf"(?<![\w/.+~%-]){re.escape(old)}(?![\w/+-]|\.\w)")
        if old and MASK not in new and len(once.findall(f"{cmd} {desc}")) == 1 and not repeats(row, [new]):
            if any(subject.value == old for subject in row.subjects):
                cmd = new.join(once.split(cmd))
            elif once.search(desc):  # anything else in the cmd is its subject, or an example that still works
                desc = new.join(once.split(desc))
            else:
                continue
            made.append(f"{old} to {new}")
    return rewrite(row, f"Change {listed(made)} in the row.", cmd, desc, needs_reading=True)


def repeats(row: Row, values: Iterable[str]) -> bool:
    """Whether the row has one of these values among its words."""
    said = padded(words(f"{row.cmd} {row.prose}"))
    return any(words(value) and padded(words(value)) in said for value in values)


def replace_aliases(row: Row, subject: Subject, lost: Sequence[str], gained: Sequence[str]) -> list[Edit]:
    """Put the one new alias in the place of the one that was lost, or else take the lost ones out."""
    cmd, desc = row.cmd, row.desc
    for alias in (alias for alias in lost if alias != subject.name.text):
        if len(lost) == len(gained) == 1:
            cmd, desc = swap(cmd, alias, gained[0]), swap(desc, alias, gained[0])
        else:
            name = re.escape(alias)
            cmd = re.sub(rf"(?<![\w-]){name}(?:, ?| [|/] )|(?:, ?| [|/] ){name}(?![\w-])", "", cmd, count=1)
            desc = _without(desc, partial(_gives_alias, alias))
    if any(swap(text, alias, "") != text for alias in lost for text in (cmd, desc)):
        return []  # the row would be half mended
    return rewrite(row, f"Take {listed(lost)} out of the row.", cmd, desc)


def _gives_alias(alias: str, clause: str) -> bool:
    return Statement(0, plain(clause)).aliases == [alias] and len(CODE_SPAN.findall(plain(clause))) <= 1


def deprecate(row: Row, successor: str | None, is_sure: bool = False) -> list[Edit]:
    """The edit that adds "Deprecated" to the row, with the successor if there is one.

    A row about several things gets no edit, as it would not be clear which one is meant.
    """
    if row.is_prose or not row.is_about_one_thing or any(successor == subject.name.text for subject in row.subjects):
        return []
    said = f"Deprecated: use `{successor}`." if successor and successor not in row.literals else "Deprecated."
    desc = row.desc.rstrip()
    desc = f"{desc} {said}" if desc.endswith((".", "!", "?")) else f"{desc}. {said[:-1]}".removeprefix(". ")
    return rewrite(row, "Say in the row that it is deprecated.", desc=desc, needs_reading=not is_sure)


def undeprecate(row: Row) -> list[Edit]:
    desc = _without(row.desc, lambda clause: standing_in(plain(clause)) is not None)
    return rewrite(row, "Take the deprecation out of the row.", desc=desc, needs_reading=True)


def _without(desc: str, is_false: Callable[[str], bool]) -> str:
    """The description less each short sentence or aside that says something false, and nothing else."""
    return ASIDE.sub(lambda aside: "" if is_false(aside[0].strip(" ()")) else aside[0], desc).strip()
