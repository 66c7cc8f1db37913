"""Help to blocks, by the layout and the entries that its Usage is read from."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from pipeline.patterns import regex
from pipeline.read.names import VARIABLE
from pipeline.read.passages import Block, Shape, tidy
from pipeline.usage.help_layout import COMMAND, LONG_INSET, HelpEntry, read_layout
from pipeline.usage.help_text import read_usage
from pipeline.usage.option_entries import split_option

GAP = regex(r"(?<=[a-z\d]):  +|(?<!\s)  +|$")  # between an entry's left side and its description
DASHED = regex(r"^([a-z][\w-]*+) - ")  # "update - Fetch lists"
INLINE_DEFAULT = regex(r"(?<=\w)=(\d[\w.]*|\"[^\"]*\")$")  # "--soak=20"
SUBPARSERS = regex(r"\{[\w,-]+\}(?: \.\.\.)?|<?(?:sub)?command>?", re.IGNORECASE)  # "{add,list}", over them
LISTING = regex(r"command|variable|environment|argument|positional|topic")  # a title over entries
LEAD_IN = regex(r" +(?:Example:|(?:\S+ ){3,}\S+:)")  # in a description: "  To fire two loads:"
LIST_MARK = regex(r"[-*] |(\d{1,2})[.)] ")  # "- slow", "1. the flag"
NAME_LIST = regex(r"(?:[a-z][\w-]*+, )++[a-z][\w-]*+,?")  # "add, list, remove,"


def read_help(text: str) -> list[Block]:
    layout = read_layout(text)
    command, listed = " ".join(layout.command), read_usage(text, layout.command or [""]).subcommands
    lines = [_title(number, title) for number, title in layout.titles.items()]
    lines += (block for usage in layout.usages for block in _usage(usage, command))
    lines += (block for entry in layout.entries for block in _entry(entry, command, listed))
    title = [Block(Shape.HEADING, 1, f"`{command}`", 1)] if command else []
    return title + _unwrapped(sorted(lines, key=lambda block: block.line))


def _title(number: int, title: str) -> Block:
    if LEAD_IN.match(title):
        return Block(Shape.TEXT, number, tidy(title))
    return Block(Shape.HEADING, number, tidy(title).rstrip(":").capitalize(), 2)


def _usage(usage: HelpEntry, command: str) -> list[Block]:
    """A usage line as code, or as an entry if it shows one of several subcommands."""
    if not (shown := COMMAND.match(usage.whole)):
        return [Block(Shape.CODE, usage.number, tidy(f"{command} {usage.whole}"))]
    line = shown[1] + shown[2] + usage.whole[shown.end() :]
    if line.startswith(f"{command} ") and shown[1] + shown[2] != command:
        return _term(usage.number, *GAP.split(line, 1))
    return [Block(Shape.CODE, usage.number, tidy(line))]


def _entry(entry: HelpEntry, command: str, listed: Collection[str]) -> list[Block]:
    line, number, program = entry.line, entry.number, command.partition(" ")[0]
    head, rest = GAP.split(DASHED.sub(r"\1  ", line), 1)
    is_listed = LISTING.search(entry.title)
    is_a_sample = line.startswith(f"{program} ") and entry.indent > LONG_INSET and not (is_listed or rest)
    if command and line.startswith("[-"):
        return [Block(Shape.CODE, number, tidy(f"{command} {entry.whole}"))]
    if is_a_sample or ("example" in entry.title and entry.indent):
        return _code({number: line, **entry.below})
    if "command" in entry.title and NAME_LIST.fullmatch(line):
        return [Block(Shape.TERM, number, f"`{name}`") for name in re.findall(r"[\w-]+", entry.whole)]
    if SUBPARSERS.fullmatch(line):
        return [Block(Shape.HEADING, number, "Commands", 2), *_text(entry.below, 0)]
    is_described = rest or (is_listed and (entry.below or " " not in head))
    if entry.is_option and (option := split_option(line))[0]:
        head, rest = line.removesuffix(option[2]), option[2]
    elif (first := re.split("[ ,|]", head)[0]) in listed and is_described and (":" in first or not is_listed):
        head = ", ".join(f"{program if ':' in first else command} {name}" for name in head.split(", "))
    elif not (is_described and (entry.indent or VARIABLE.fullmatch(head))):
        has_samples = next(iter(entry.below.values()), "").startswith(f"{program} ")
        return [*_text({number: line}, 0), *(_code(entry.below) if has_samples else _text(entry.below, 0))]
    return [*_term(number, head, rest), *_text(entry.below, 1)]


def _code(lines: dict[int, str]) -> list[Block]:
    return [Block(Shape.CODE, number, tidy(line)) for number, line in lines.items()]


def _term(number: int, head: str, rest: str) -> list[Block]:
    term = Block(Shape.TERM, number, "`" + INLINE_DEFAULT.sub(r" (default \1)", tidy(head)) + "`")
    return [term, Block(Shape.TEXT, number, tidy(rest), 1)] if rest.strip() else [term]


def _text(lines: dict[int, str], depth: int) -> Iterator[Block]:
    for number, line in lines.items():
        mark = LIST_MARK.match(line) if depth or line[0].isdigit() else None
        text = tidy(line[mark.end() :] if mark else line)
        yield Block(Shape.ITEM if mark else Shape.TEXT, number, text, depth, sequence=number if mark and mark[1] else 0)


def _unwrapped(lines: list[Block]) -> list[Block]:
    """The blocks, with each line of text joined to the one right above it, and numbered items to their list."""
    blocks = lines[:1]
    for above, block in pairwise(lines):
        last = blocks[-1]
        runs_on = last.shape in (Shape.TEXT, Shape.ITEM) and last.depth == block.depth and above.line + 1 == block.line
        if block.shape is Shape.TEXT and runs_on:
            is_broken_word = last.text.endswith("-") and last.text[-2:-1].isalnum()
            blocks[-1] = last._replace(text=last.text + ("" if is_broken_word else " ") + block.text)
        else:
            blocks.append(block._replace(sequence=block.sequence and (last.sequence or block.sequence)))
    return blocks
