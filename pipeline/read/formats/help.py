"""`--help` output to blocks: Go flag, cobra, argparse, click, clap, commander, yargs and GNU styles."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from pipeline.read.blocks import Block, Shape, tidy
from pipeline.read.names import VARIABLE

USAGE = re.compile(r"\s*(?:usage(?: of)?|synopsis)(?::|\s|$)\s*", re.IGNORECASE)  # "Usage: x", "Usage of x:"
# "tool mcp add" in "/usr/bin/tool.exe mcp add [flags] NAME"
COMMAND = re.compile(
    r"(?:python[\d.]* -m )?(?:\S*[/\\])?([A-Za-z][\w.+-]*?)(?:\.exe)?"
    r"((?: (?!(?:sub)?command\b|options?\b)[a-z][a-z0-9-]*)*)(?=[\s:|\[]|$)"
)
# "Global options:", "FLAGS", "Scan Flags"
TITLE = re.compile(r"[A-Za-z][^:]{0,70}:|[A-Z][A-Z ]{2,40}|[A-Z][\w /-]{0,40} (?:Flags|Options|Commands)")
FLAG = re.compile(r"--?[A-Za-z0-9?#@\[]|\+[a-z], -")  # -v, "+v, --quiet", --verbose, --[no-]color
# One word of an entry's left side: "--out=DIR,", "<file>", "[WHEN]", "{a,b}", "FILE...", "|"
SIGNATURE_WORD = re.compile(
    r"(?:[-+]\S+|<[^<>]*>\S*|\[[^\[\]]*\]\S*|\{[^{}]*\}\S*|[A-Z][A-Z0-9_=:.,-]+|[|/,]|\.\.\.)(?: +|$)"
)
NEXT_COLUMN = re.compile(
    r"(?:--?\w\S*|\[\w+\|\S*\]|[A-Z]{3,})(?:  |$)|--\w\S* [A-Z<]\S*(?:  |$)"
)  # a second name, or a type
INLINE_DEFAULT = re.compile(r"(?<=\w)=(\d[\w.]*|\"[^\"]*\")$")  # kingpin writes "--soak=20"
GAP = re.compile(r"  +")
FRAME = str.maketrans(dict.fromkeys("│┃╭╮╰╯─", " "))  # the boxes of rich-click and typer
FRAME_TITLE = re.compile(r"^╭─ ([^─\n]+) ─.*", re.MULTILINE)  # "╭─ Options ───╮"
SUBPARSERS = re.compile(r"\{[\w,-]+\}(?: \.\.\.)?|<?(?:sub)?command>?", re.IGNORECASE)  # argparse: "{add,list}"
LISTING = re.compile(r"command|variable|environment|argument|positional", re.IGNORECASE)  # a title over entries
TAKES_A_COMMAND = re.compile(r"[ <\[](?:sub)?command\b", re.IGNORECASE)  # in a usage line
NOT_OF_COMMANDS = re.compile(
    r"option|flag|argument|variable|environment|example|value|topic|format|type|^$", re.I
)  # titles
COMMAND_NAMES = re.compile(r"[a-z][a-z\d-]*+(?:, [a-z][a-z\d-]*+)*+(?= |$)")  # "i, install"
MARKED_NAME = re.compile(r"([a-z][\w-]*+)(?: - |:  +)")  # "update - Fetch lists", "auth:  Sign in"
TOPIC_COMMAND = re.compile(r"[a-z][a-z-]*+(?::[a-z][a-z-]*+)++")  # "shelves:add", which follows the program itself
NUMBERED = re.compile(r"\d{1,2}[.)] ")  # "1. the flag"
NAME_LIST = re.compile(r"(?:[a-z][\w-]*+, )++[a-z][\w-]*+,?")  # "add, list, remove,"
LONG_FLAG_INSET = 4  # "    --long" lines up with the "--long" of "-s, --long"


@dataclass
class _Entry:
    indent: int
    is_flag: bool
    text_at: int | None  # the column where its description starts, once known


@dataclass
class _Reader:
    blocks: list[Block] = field(default_factory=list)
    entry: _Entry | None = None
    title: str = ""
    in_usage: bool = False
    after_blank: bool = True
    command: str = ""
    takes_a_command: bool = False
    usages: dict[int, tuple[str, str]] = field(default_factory=dict)  # by block: its command, and its line

    def take(self, number: int, line: str, next_indent: int) -> None:
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        if not text:
            self.in_usage &= not self.command
        elif self.entry and self._continues(self.entry, indent, text):
            self.entry.text_at = self.entry.text_at or indent
            self._describe(number, text)
        elif (usage := USAGE.match(line)) and (":" in text or usage.end() == len(line)):
            self.entry, self.in_usage = None, True
            self._usage(number, line[usage.end() :].strip())
        elif (self.in_usage and self._is_usage(indent, text)) or (self.command and text.startswith("[-")):
            self._usage(number, text)
        elif TITLE.fullmatch(text) and "  " not in text and (indent == 0 or (next_indent > indent and indent <= 2)):
            self._heading(number, text)
        else:
            self.in_usage = False
            self._entry_or_prose(number, indent, text, next_indent)
        self.after_blank = not text

    def _heading(self, number: int, text: str) -> None:
        self.entry, self.in_usage, self.title = None, False, text
        self.blocks.append(Block(Shape.HEADING, number, tidy(text).rstrip(":").capitalize(), 2))

    def _is_usage(self, indent: int, text: str) -> bool:
        if not self.command or text.startswith(self.command.split()[0] + " "):
            return not FLAG.match(text)
        return indent > LONG_FLAG_INSET + 2 and not GAP.search(text)

    def _usage(self, number: int, text: str) -> None:
        command = COMMAND.match(text := text.removeprefix("$ "))
        self.takes_a_command |= bool(TAKES_A_COMMAND.search(text))
        if command and not self.command:
            self.command = command[1] + command[2]
        if not text or text.endswith(":"):
            return
        last = self.blocks[-1] if self.blocks else None
        if last and last.shape is Shape.CODE and not command:
            self.blocks[-1] = last._replace(text=f"{last.text} {tidy(text)}")
        else:
            text = command[1] + command[2] + text[command.end() :] if command else f"{self.command} {text}"
            self.usages[len(self.blocks)] = (command[1] + command[2] if command else self.command, text)
            self.blocks.append(Block(Shape.CODE, number, tidy(text)))

    @staticmethod
    def _continues(entry: _Entry, indent: int, text: str) -> bool:
        if not FLAG.match(text):
            return indent > entry.indent
        return indent >= (entry.text_at or entry.indent + LONG_FLAG_INSET + 1) - 1 and indent > entry.indent + 2

    def _describe(self, number: int, text: str) -> None:
        last = self.blocks[-1]
        if text.startswith(("- ", "* ")):
            self.blocks.append(Block(Shape.ITEM, number, tidy(text[2:]), 1))
        elif NUMBERED.match(text):
            self._step(number, text, 1)
        elif last.shape is Shape.TERM or self.after_blank:
            self.blocks.append(Block(Shape.TEXT, number, tidy(text), 1))
        else:
            self._run_on(text)

    def _step(self, number: int, text: str, depth: int) -> None:
        sequence = (self.blocks[-1].sequence if self.blocks else 0) or number
        self.blocks.append(Block(Shape.ITEM, number, tidy(text.partition(" ")[2]), depth, sequence=sequence))

    def _run_on(self, text: str) -> None:
        last = self.blocks[-1]
        broken_word = last.text.endswith("-") and last.text[-2:-1].isalnum()
        self.blocks[-1] = last._replace(text=last.text + ("" if broken_word else " ") + tidy(text))

    def _entry_or_prose(self, number: int, indent: int, text: str, next_indent: int) -> None:
        is_flag = bool(FLAG.match(text))
        head, rest = _split_entry(text, is_flag)
        is_a_command = bool(indent and rest and self.takes_a_command and not NOT_OF_COMMANDS.search(self.title))
        if is_a_command and "command" not in self.title.lower() and (named := COMMAND_NAMES.match(head)):
            head = ", ".join(f"{self.command} {word}" for word in named[0].split(", ")) + head[named.end() :]
        elif self.command and "command" in self.title.lower() and TOPIC_COMMAND.fullmatch(head):
            head = f"{self.command.partition(' ')[0]} {head}"
        listed = indent > 0 and LISTING.search(self.title) and (rest or " " not in head or next_indent > indent)
        self.entry = None
        if ("example" in self.title.lower() and indent) or (not rest and self._is_a_sample(indent, text)):
            self.blocks.append(Block(Shape.CODE, number, tidy(text)))
        elif NUMBERED.match(text):
            self._step(number, text, 0)
        elif "command" in self.title.lower() and NAME_LIST.fullmatch(text):
            self.blocks += [Block(Shape.TERM, number, f"`{name}`") for name in text.rstrip(",").split(", ")]
        elif not is_flag and not rest and SUBPARSERS.fullmatch(head):
            self._heading(number, "Commands")
        elif (
            (is_flag and (rest or not self._in_prose(indent, next_indent)))
            or listed
            or (rest and (indent or VARIABLE.fullmatch(head)))
        ):
            self.entry = _Entry(indent, is_flag, indent + len(text) - len(rest) if rest else None)
            self.blocks.append(Block(Shape.TERM, number, "`" + INLINE_DEFAULT.sub(r" (default \1)", tidy(head)) + "`"))
            if rest:
                self.blocks.append(Block(Shape.TEXT, number, tidy(rest), 1))
        elif self._in_prose(indent, indent):
            self._run_on(text)
        else:
            self.blocks.append(Block(Shape.TEXT, number, tidy(text)))

    def _is_a_sample(self, indent: int, text: str) -> bool:
        """Whether the line runs the program, and is set off from the prose by a gap and a deeper indent."""
        is_set_off = self.after_blank or (bool(self.blocks) and self.blocks[-1].shape is Shape.CODE)
        runs_it = bool(self.command) and text.startswith(f"{self.command.partition(' ')[0]} ")
        return runs_it and is_set_off and indent > LONG_FLAG_INSET and not LISTING.search(self.title)

    def _in_prose(self, indent: int, next_indent: int) -> bool:
        last = self.blocks[-1] if self.blocks else None
        open_text = last is not None and last.shape is Shape.TEXT and last.depth == 0 and not self.after_blank
        return open_text and next_indent <= indent


def _split_entry(text: str, is_flag: bool) -> tuple[str, str]:
    """An entry's left side and its description."""
    if marked := MARKED_NAME.match(text):
        return marked[1], text[marked.end() :]
    gaps = (gap for gap in GAP.finditer(text) if not (is_flag and NEXT_COLUMN.match(text, gap.end())))
    end = next((gap.start() for gap in gaps), len(text))
    if is_flag:
        end = _end_of_crowded_signature(text[:end])
    return text[:end].strip(), text[end:].strip()


def _end_of_crowded_signature(left: str) -> int:
    """Where a flag's signature ends. A long one may leave only one space before its description."""
    at, after_placeholder = 0, False
    while (word := SIGNATURE_WORD.match(left, at)) and not (after_placeholder and word[0][0].isupper()):
        at, after_placeholder = word.end(), word[0].rstrip().endswith(">")
    rest = left[at:]
    is_a_type = len(rest.split()) < (2 if after_placeholder else 3)  # "--label string", "--env key value"
    is_another_spelling = ", -" in rest  # "-W file, --what-if file"
    return len(left) if is_a_type or is_another_spelling or not at else at


def read_help(text: str) -> list[Block]:
    text = FRAME_TITLE.sub(r"\1:", text)
    lines = [line.translate(FRAME).expandtabs().rstrip() for line in text.split("\n")]
    reader = _Reader()
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        reader.take(number, line, len(following) - len(following.lstrip()))
    command = _with_usages_as_entries(reader) or _unlabelled_usage(lines)
    title = [Block(Shape.HEADING, 1, f"`{command}`", 1)] if command else []
    return title + reader.blocks


def _with_usages_as_entries(reader: _Reader) -> str:
    """Where usage lines show several commands, each is an entry. Returns the words that they share."""
    program = reader.command.partition(" ")[0]
    own = {at: usage for at, usage in reader.usages.items() if usage[0].partition(" ")[0] == program}
    columns = zip(*(command.split() for command, _ in own.values()), strict=False)
    shared = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    for at, (command, line) in reversed(own.items()):
        if command != shared:
            head, rest = _split_entry(line, is_flag=False)
            number = reader.blocks[at].line
            described = [Block(Shape.TEXT, number, tidy(rest), 1)] if rest else []
            reader.blocks[at : at + 1] = [Block(Shape.TERM, number, f"`{tidy(head)}`"), *described]
    return shared or reader.command


def _unlabelled_usage(lines: list[str]) -> str:
    """The command in a first line that is a bare usage, such as the "tool add <name>" of yargs, or ""."""
    first = next((line for line in lines if line), "")
    command = COMMAND.match(first)
    bare = command and first[:1].islower() and first[command.end() :].lstrip()[:1] in ("", "[", "<")
    return command[1] + command[2] if command and bare else ""
