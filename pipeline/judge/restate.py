"""Edits that make a row state a fact as its sources now do, in the row's own style."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject, commands_in, plain
from pipeline.judge.edits import rename, rewrite, without_name
from pipeline.judge.rule_findings import listed
from pipeline.model.finding import Edit
from pipeline.model.splices import Splice, occurrences, spliced
from pipeline.model.tokens import MASK
from pipeline.patterns import regex
from pipeline.read.facts.choices import MEMBER, choices_in, members_of, runs_in
from pipeline.read.facts.defaults import default_in
from pipeline.read.facts.deprecation import standing_in
from pipeline.read.facts.values import NUMBER_WORDS, unquote
from pipeline.read.heads import CODE_SPAN
from pipeline.read.names import Type, is_distinctive, names_in
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement, padded
from pipeline.read.words import stems, words

GLOSS = 2  # words after a default that may describe it
UNSET = regex(r"\b(?:unset|not set|none|empty) by default\b|\bno default\b", re.IGNORECASE)  # "Unset by default"
COUNT = regex(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)  # "three" in "the three modes are"
SPELLED = {number: word for word, number in NUMBER_WORDS.items()}
# A short sentence after another, or words in brackets: " Short form `-p`.", " (alias `ls`)"
ASIDE = regex(r"(?<=\.) [A-Z](?:`[^`]*`|[^.;`]){1,60}(?:\.(?= |$)|$)| \((?:`[^`]*`|[^();`]){1,60}\)")


def set_default(row: Row, new: str) -> list[Edit]:
    splices, needs_reading = _with_default(row.desc, new)
    is_its_own = row.is_about_one_thing and not any(_follows_another_name(row, splice.start) for splice in splices)
    return rewrite(row, f"State the default as {new}.", (), splices, needs_reading) if is_its_own else []


def _follows_another_name(row: Row, at: int) -> bool:
    """Whether what stands at this place of the description may be said of another name: "Adds to `--wait` (`5m`)"."""
    sentence = row.desc[max(_sentence_starts(row.desc[:at])) : at]
    names = [name for word in sentence.split() for name in names_in(word.strip("`(),;:"))[:1] if is_distinctive(name)]
    own = {text for subject in row.subjects for text in (subject.name.text, *row.facts(subject).aliases)}
    return any(name.text not in own for name in [name for name in names if name.type is not Type.PATH][-1:])


def keeps_gloss(old: str, new: str) -> bool:
    """Whether the new description states another default, but keeps all the words that described the old one."""
    stated = default_in(new[_sentence_with_default(new) :])
    splices, needs_reading = _with_default(old, stated.written if stated else "")
    edited = spliced(old, splices)
    return needs_reading and edited != old and stems(CODE_SPAN.sub("", edited)) <= stems(new)


def _with_default(desc: str, new: str) -> tuple[list[Splice], bool]:
    """The splices that give the one default of a description this value; and whether the rest may speak of the old."""
    if len(re.findall(r"\bdefaults?\b(?!`)", desc, re.IGNORECASE)) > 1 or not new or MASK in new:
        return [], False
    if unset := UNSET.search(desc):
        return [Splice(*unset.span(), f"{'Default' if unset[0][0].isupper() else 'default'} `{new}`")], False
    stated = default_in(desc[(start := _sentence_with_default(desc)) :])
    if not stated or stated.condition or not stated.written:
        return [], False
    at, (begin, end) = start + stated.at, (start + stated.span[0], start + stated.span[1])
    if at < begin:  # "`a` (default), `b`": the mark moves
        ends = [code.end() for code in CODE_SPAN.finditer(desc) if code[1] == new and "(" in desc[begin:end]]
        return [Splice(begin, end), Splice(ends[0], ends[0], desc[begin:end])] if len(ends) == 1 else [], False
    if "by default" in desc[begin:end].lower() or (value := desc.find(stated.written, at, end)) < 0:
        return [], False
    # "Default `high`, which shows every call" does not become true with another value.
    is_glossed = len(stems(desc[at + len(stated.written) :])) >= GLOSS
    splice = Splice(value, value + len(stated.written), new)
    return [splice], is_glossed or (f"`{stated.written}`" in spliced(desc, [splice]) and not choices_in(desc))


def _sentence_starts(desc: str) -> list[int]:
    return [0, *(stop.end() for stop in re.finditer(r"\.\s+", desc))]


def _sentence_with_default(desc: str) -> int:
    return max((start for start in _sentence_starts(desc) if default_in(desc[start:])), default=0)


def set_choices(row: Row, subject: Subject, values: Sequence[str], lost: Collection[str] = ()) -> list[Edit]:
    """Give the row's list, in its cmd or its desc, these members. `lost` are members that the list had."""
    stated = subject.choices.values if subject.choices else ()
    lists = [(joint, at) for joint in ("|", ",", " | ") if stated for at in occurrences(row.cmd, joint.join(stated))]
    cmd = [Splice(*at, joint.join(values)) for joint, at in lists] if len(lists) == 1 else []
    desc = _with_members(row, values, lost)
    if any(f"`{value}`" in spliced(row.desc, desc) for value in (*stated, *lost) if value not in values):
        return []  # the row would be half mended
    return rewrite(row, f"List the choices as {listed(values, 'or')}.", cmd, desc)


def _with_members(row: Row, values: Sequence[str], lost: Collection[str]) -> list[Splice]:
    """The splices that put these members in the list that is most like them. Each that stays keeps its gloss."""
    known, own = {*values, *lost}, (run for run in runs_in(row.desc) if not _follows_another_name(row, run.start()))
    run = max(own, key=lambda run: len(known.intersection(members_of(run))), default=None)
    if not run or 2 * len(known.intersection(members := members_of(run))) < len(members):
        return []
    written = {unquote(found[1]): found[0] for found in MEMBER.finditer(run[0])}
    quote = '"' if run[0][1] == '"' else ""
    *others, last = [written.get(value, f"`{quote}{value}{quote}`") for value in values]
    before_last = MEMBER.sub("\0", run[0]).split("\0")[-2]
    before_last = before_last.removeprefix(",") if len(others) == 1 and before_last != ", " else before_last
    sentence, word = max(_sentence_starts(row.desc[: run.start()])), SPELLED.get(len(values), str(len(values)))
    counts = [
        each
        for each in COUNT.finditer(row.desc, sentence, run.start())
        if NUMBER_WORDS[each[0].lower()] == len(members)
    ]
    return [
        *(Splice(*count.span(), word.capitalize() if count[0].istitle() else word) for count in counts[-1:]),
        Splice(*run.span(), f"{', '.join(others)}{before_last}{last}" if others else last),
    ]


def swap_values(row: Row, swaps: Iterable[tuple[str, str]]) -> list[Edit]:
    """Put a new value, key, path or name where the row has the old one once. The row must then be read again."""
    cmd, desc, made = [], [], []
    for old, new in swaps:
        in_cmd, in_desc = occurrences(row.cmd, old), occurrences(row.desc, old)
        if not old or MASK in new or len(in_cmd + in_desc) != 1 or repeats(row, [new]):
            continue
        if in_cmd and any(subject.value == old for subject in row.subjects):
            cmd.append(Splice(*in_cmd[0], new))
        elif in_desc and not _follows_another_name(row, in_desc[0][0]):
            desc.append(Splice(*in_desc[0], new))
        else:  # anything else in the cmd is its subject, or an example that still works
            continue
        made.append(f"{old} to {new}")
    return rewrite(row, f"Change {listed(made)} in the row.", cmd, desc, needs_reading=True)


def repeats(row: Row, values: Iterable[str]) -> bool:
    """Whether the row has one of these values among its words."""
    said = padded(words(f"{row.cmd} {row.prose}"))
    return any(words(value) and padded(words(value)) in said for value in values)


def replace_aliases(
    row: Row, subject: Subject, lost: Sequence[str], gained: Sequence[str], sources: Sources
) -> list[Edit]:
    """Put the one new alias in the place of the one that was lost, or else take the lost ones out."""
    gone = [alias for alias in lost if alias != subject.name.text]
    if len(gone) == len(lost) == len(gained) == 1:
        return rename(row, subject._replace(name=subject.name._replace(text=gone[0])), gained[0], sources)
    is_a_list = not commands_in(row.cmd, sources.program.names)
    cmd = [splice for alias in gone if is_a_list for splice in without_name(row.cmd, alias)]
    desc = [splice for alias in gone for splice in _without(row.desc, partial(_gives_alias, alias))]
    if any(occurrences(text, alias) for alias in lost for text in (spliced(row.cmd, cmd), spliced(row.desc, desc))):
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
    end = next((cell.end for cell in row.cells if cell.is_main), -1 if row.cells else len(row.desc.rstrip()))
    said = f" {said}" if row.desc[:end].endswith((".", "!", "?")) else f"{'. ' * bool(end)}{said[:-1]}"
    return rewrite(row, "Say in the row that it is deprecated.", (), [Splice(end, end, said)], not is_sure)


def undeprecate(row: Row) -> list[Edit]:
    desc = _without(row.desc, lambda clause: standing_in(plain(clause)) is not None)
    return rewrite(row, "Take the deprecation out of the row.", desc=desc, needs_reading=True)


def _without(desc: str, is_false: Callable[[str], bool]) -> list[Splice]:
    """The splices that take out each short sentence or aside that says something false, and nothing else."""
    return [Splice(*aside.span()) for aside in ASIDE.finditer(desc) if is_false(aside[0].strip(" ()"))]
