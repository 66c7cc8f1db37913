"""A usage line, such as "kiln book [-h] --shelf SHELF [--bisque | --glaze] WHEN", taken apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby

from pipeline.patterns import regex
from pipeline.usage.grammar import Operand, Option
from pipeline.usage.option_entries import NAME, drawn_choices, with_values

OPENERS, CLOSERS = "[({<", "])}>"
DEEPEST = 8  # brackets within brackets; real usage lines stay under 5
# Stands for options, and is no operand: "[OPTIONS]", "[global flags]", "<option>..."
ANY_OPTIONS = regex(r"\W*+(?:[\w-]+[ _-])?(?:options?|flags?|opts|switches)\W*", re.IGNORECASE)
OPTIONS_OF_ANOTHER = regex(r"\W*+(?:program|script|app|target)[ _-](?:options|flags)\W*", re.I)  # "[script flags]"
# Stands for a subcommand: "<COMMAND>", "shelves:COMMAND", "..."
ANY_SUBCOMMAND = regex(r"(?:\S*:|\W*+)(?:sub-?)?(?:commands?|cmd|action|verb)\b.*|\.\.\.", re.IGNORECASE)
LITERAL = regex(r"[a-z][\w:-]*(?:\|[\w:-]+)*")  # "add", "install|i"
PLURAL = regex(r"[a-z]{2}s\W*$|\(s\)|list\W*$", re.IGNORECASE)  # "FILES", "<file(s)>"


@dataclass
class Synopsis:
    operands: list[Operand] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    exclusive: list[tuple[str, ...]] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    shows_any_options: bool = False


def read_synopsis(line: str, command: Sequence[str], defined: dict[str, Option]) -> Synopsis:
    """The operands, options and aliases that one usage line shows.

    `command` is the program and the subcommands whose help this is. `defined` holds its options' entries.
    """
    synopsis = Synopsis()
    items = _items(line)
    if items[1:2] == ["-m"] and items[0].rpartition("/")[2].startswith("python"):
        del items[:2]
    path = list(command[1:])
    if items and items[0] in path and items[0] != command[0]:  # the line leaves the program out
        path = path[path.index(items[0]) + 1 :]
    rest, left = [], len(path)
    for item in items[1:]:
        if left and LITERAL.fullmatch(item):
            left -= 1
            synopsis.aliases = item.split("|") if "|" in item else []
        else:
            rest.append(item)
    synopsis.operands = _read(rest, synopsis, defined, depth=0, is_required=True)
    return synopsis


def _items(text: str) -> list[str]:
    """The words of the text and its "|" signs. What brackets hold stays whole."""
    items: list[str] = []
    start = depth = 0
    for at, char in enumerate(text + " "):
        depth = max(0, depth + (char in OPENERS) - (char in CLOSERS))
        is_bar = char == "|" and (text[at + 1 : at + 2] in " -" or text[start] in " -")
        if (not depth and (char == " " or is_bar)) or at == len(text):
            items += filter(None, (text[start:at], char.strip()))
            start = at + 1
    return items


def _inside(item: str) -> str | None:
    """What the item's outer brackets hold, if one pair holds all of it."""
    text = item.rstrip(".")
    if text[:1] not in ("[", "(", "{") and not text.startswith("<-"):
        return None
    depths = list(accumulate((char in OPENERS) - (char in CLOSERS) for char in text))
    return text[1:-1] if all(depths[:-1]) and not depths[-1] else None


def _read(items: list[str], into: Synopsis, defined: dict[str, Option], depth: int, is_required: bool) -> list[Operand]:
    """Adds the options to `into`, and returns the operands of the longest alternative."""
    if "|" not in items:
        return _sequence(items, into, defined, depth, is_required)
    alternatives = [list(group) for is_bar, group in groupby(items, "|".__eq__) if not is_bar]
    firsts = [NAME.match(alternative[0]) for alternative in alternatives]
    if all(firsts):
        into.exclusive.append(tuple(first[0] for first in firsts if first))
    read = [_sequence(alternative, into, defined, depth, False) for alternative in alternatives]
    repeats = any(operand.repeats for operands in read for operand in operands)
    return [replace(operand, repeats=repeats, choices=()) for operand in max(read, key=len, default=[])]


def _sequence(
    items: list[str], into: Synopsis, defined: dict[str, Option], depth: int, is_required: bool
) -> list[Operand]:
    operands: list[Operand] = []
    at, last = 0, list[Operand]()
    while at < len(items):
        item, at, before = items[at], at + 1, last
        inside, last = _inside(item), []
        if name := NAME.match(item):
            joined = [item[name.end() :]] if item[name.end() :].strip(".") else []
            values = joined or _values_after(items[at : at + DEEPEST], defined.get(name[0]), depth)
            at += 0 if joined else len(values)
            into.options.append(with_values(Option((name[0],), is_required=is_required), values))
        elif operands and OPTIONS_OF_ANOTHER.fullmatch(item):
            last = [Operand("ARGS", is_required=False, repeats=True)]
        elif ANY_OPTIONS.fullmatch(item):
            into.shows_any_options = True
        elif item.strip("[]") == "..." and before:
            operands[-1] = replace(operands[-1], repeats=True)
            if not depth and before[-1].name == operands[-1].name and items[at - 2][0] == "[" and "[-h]" in items:
                operands.append(Operand("ARGS", is_required=False, repeats=True))  # all the rest, options too
        elif inside and not drawn_choices(item.rstrip(".")) and depth < DEEPEST:
            last = _read(_items(inside), into, defined, depth + 1, is_required and item[0] != "[")
            last = [replace(operand, repeats=True) for operand in last] if item.endswith("..") else last
        elif inside and inside.startswith("-"):
            last = _read(inside.replace("|", " | ").split(), into, defined, depth + 1, False)
        elif item not in ("--", "-"):
            repeats = ".." in item or "*" in item or bool(PLURAL.search(item) and not drawn_choices(item))
            choices = drawn_choices(item.rstrip(".")) if item[0] in "{[" else ()  # "<name|id>" is two kinds of operand
            last = [Operand(item, is_required and item[0] != "[", repeats, choices)]
        operands += last
    return operands


def _values_after(items: list[str], option: Option | None, depth: int) -> list[str]:
    """Those of the next items that are the option's values."""
    values: list[str] = []
    most = option.most if option and not option.is_vague and not depth else len(items) if depth else 1
    for item in items[:most]:
        is_an_option = item.lstrip("[(").startswith("-") or ANY_OPTIONS.fullmatch(item)
        if is_an_option or (not depth and item[0] == "[" and not (values and "..." in item)):
            break
        values.append(item)
    return values
