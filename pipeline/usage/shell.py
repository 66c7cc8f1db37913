"""The commands of a shell line or block, word by word, also behind a launcher: `sudo kiln`. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, NamedTuple

from pipeline.patterns import regex
from pipeline.usage.notation import LONGEST_COMMAND, WILD, masked, shell_lines

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

WORD = regex(r"""(?:[\w%@+=:,./~*?-]++|'[^']*+'|"[^"\\$`]*+")++""")  # one that the shell only unquotes: -m"a b"
ONLY_WORDS = regex(rf"(?:[ \t|;]++|&&|{WORD.pattern})*+")  # a line that needs no parser
# Without the parser: a word, or what ends a command, such as "|", "$(" or "; then"
WORD_OR_END = regex(
    r"""(?P<word>(?:[^\s|;&()'"`]++|'[^']*+'|"(?:[^"$]|\$(?!\())*+")++)"""
    r"""|[|;&()`]++(?: *(?:do|then|else|elif|if|while|until) )*"""
)
# A quick test for a line that needs `masked`: "kiln <file>", "kiln fire ...", "-a, --all"
MAY_HOLD_NOTATION = regex(r"[^\w '\"@+=:,./~*?-]|\.\.\.|\S  +[A-Z]|[,/] ?-| - | // ", re.ASCII)
# One piece of a word: 'text', "text", an escaped sign, or plain text
PIECE = regex(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(\W)|(.[^'"\\]*)""", re.DOTALL)
UNKNOWN = regex(rf"[{WILD}$`]")  # from here on, the word's text is not known
QUOTE = regex(r"""['"\\]""")  # a quotation mark or a backslash
NEEDS_READING = regex(rf"""[{WILD}$`'"\\]""")  # a word with a quote, an escape or an expansion: "$HOME"
# What follows a program's name in a sentence or a setting, and in no command: "kiln is a tool", "kiln = 2"
NO_COMMAND = regex(r"is|are|was|has|can|will|does|also|and|uses|supports|provides|requires|==?|>=|:|v?\d+\.\d\S*")
RUN_BY_PATH = regex(r"\.[/\\]|.*\bs?bin/|[^/\\]*$")  # with nothing after it, "~/.config/kiln" is a folder
MOST_NESTED = 30  # brackets or launchers in one command; each costs another pass over its words
HELP_FLAGS = ("--help", "-h")
_UV = (
    "--from --with -w --with-editable --with-requirements --python -p --project --directory --package --group "
    "--only-group --extra --env-file --index --index-url -c --constraints"
)
_NODE = "-p --package -w --workspace --filter"
# Programs that start another one, each with its options that take the next word
LAUNCHERS = {
    **dict.fromkeys(("sudo", "doas"), "-u -g -h -p -C -D -U --user --group"),
    **dict.fromkeys(("time", "exec", "nohup", "poetry run", "pdm run", "pipenv run", "hatch run"), ""),
    **dict.fromkeys(("bundle exec", "python -m", "py -m"), ""),
    **dict.fromkeys(("uvx", "uv run", "uv tool run"), _UV),
    **dict.fromkeys(("npx", "pnpx", "bunx", "bun x", "npm exec", "pnpm exec", "pnpm dlx"), _NODE),
    **dict.fromkeys(("yarn dlx", "yarn exec"), _NODE),
    "env": "-u -C --unset --chdir",
    "nice": "-n",
    "watch": "-n --interval",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-a -d -E -I -L -n -P -s",
    "pipx run": "--spec --python --pip-args --index-url",
    "conda run": "-n -p --name --prefix --cwd",
}
FIRST_WORDS = frozenset(name.split()[0] for name in LAUNCHERS)
LONGEST_NAME = 3  # words: "uv tool run"
ASSIGNMENT = regex(r"[A-Za-z_]\w*=(?!=)")  # DEBUG=1
DECORATION = regex(r"(?<=.)(?:@|==|\[).*|\.(?:exe|cmd|bat)$", re.IGNORECASE)  # "@latest", "==2.0", ".exe"
NO_PROGRAM = regex(r"://|^/[^/]*$")  # a URL, or a slash command: "/kiln"
PYTHON = regex(r"python[\d.]*")  # python3.12


def program_named(word: str) -> str:
    """The program that a word runs: "kiln" for "./bin/kiln", "kiln.exe", "kiln@latest" or "@scope/kiln"."""
    return word if NO_PROGRAM.search(word) else DECORATION.sub("", word.replace("\\", "/").rpartition("/")[2])


def launched_at(program: str, words: Sequence[str]) -> int | None:
    """Where among its arguments `program` names the command that it starts, if it starts one."""
    program = "python" if PYTHON.fullmatch(program) else program
    if program not in FIRST_WORDS:
        return None
    for at in range(LONGEST_NAME):
        if (name := " ".join([program, *words[:at]])) in LAUNCHERS:
            while at < len(words) and words[at].startswith("-"):
                at += 2 if words[at] in LAUNCHERS[name].split() else 1
            at += name == "timeout"  # the 60 of `timeout 60 kiln`
            return at if at < len(words) else None
    return None


class ShellWord(NamedTuple):
    text: str  # without its quotes
    start: int  # offsets in the text given, quotes included
    end: int
    known: int  # how many characters of `text` come before any placeholder or expansion
    first_quote: int | None = None  # where in `text` quotes or escapes start to shift the offsets

    @property
    def is_literal(self) -> bool:
        return self.known == len(self.text)

    def part(self, start: int, end: int | None = None) -> ShellWord:
        """A slice of the word. An end that lies within quotes keeps the offset of the whole."""
        text = self.text[start:end]
        known = max(0, min(self.known - start, len(text)))
        exact = len(self.text) if self.first_quote is None else self.first_quote
        first = self.start + start if start <= exact else self.start
        return ShellWord(text, first, self.start + end if end is not None and end <= exact else self.end, known)


class Invocation(NamedTuple):
    program: str  # "kiln" for "./kiln.exe"
    name: ShellWord  # the program as written
    arguments: tuple[ShellWord, ...]
    variables: tuple[ShellWord, ...] = ()  # "DEBUG=1", set before it
    launchers: tuple[str, ...] = ()  # ("sudo", "xargs")
    offered: tuple[ShellWord, ...] = ()  # options that the line offers and need not pass: "[--slow]", "-a|--all"


def find_commands(text: str, programs: Collection[str] | None = None, roughly: bool = False) -> list[Invocation]:
    """The commands in `text`, in order: those of `programs`, or all.

    `sudo kiln fire` gives one for sudo and one for kiln. `python -m my_tool` counts for the program "my-tool".
    `roughly` spares loading the parser. It finds the programs, but takes a redirection for arguments.
    """
    spelled = {spelling: name for name in programs or () for spelling in (name.replace("-", "_"), name)}
    roughly = roughly and not ONLY_WORDS.fullmatch(text)  # both ways are one then, and share a place in the cache
    if programs is None:
        return list(_commands_in(text, roughly))
    found = _commands_in(text, roughly) if any(name in text for name in spelled) else ()
    ours = ((command, spelled[command.program]) for command in found if command.program in spelled)
    return [command if command.program == name else command._replace(program=name) for command, name in ours]


@lru_cache(maxsize=2**14)  # a row is asked about several times
def _commands_in(text: str, roughly: bool) -> tuple[Invocation, ...]:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    found = (_commands_of_line(line.command, starts[line.first], roughly) for line in shell_lines(lines))
    return tuple(command for commands in found for command in commands)


def _commands_of_line(line: str, start: int, roughly: bool) -> Iterator[Invocation]:
    if len(line) > LONGEST_COMMAND or line.lstrip().startswith(("#", "//")):
        return
    mask, hidden = masked(line) if MAY_HOLD_NOTATION.search(line) else (line, [])
    for spans, end in _split(mask) if roughly or ONLY_WORDS.fullmatch(mask) else _parsed(mask):
        words = [_word(line[a:b], mask[a:b], start + a) for a, b in spans]
        offered = tuple(
            ShellWord(name, start + at, start + at + len(name), len(name))
            for at, name in hidden
            if spans[0][0] < at < end
        )
        yield from _behind_launchers(words, offered)


def _split(mask: str) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """For each command, where its words lie and where it ends."""
    spans: list[tuple[int, int]] = []
    for found in WORD_OR_END.finditer(f"{mask};"):
        if found["word"]:
            spans.append(found.span())
        elif spans:
            yield spans, found.start()
            spans = []


def _parsed(mask: str) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """As `_split`, but with the shell parser, so that any line can be read."""
    if mask.count("(") + mask.count("{") + mask.count("[") > MOST_NESTED * MOST_NESTED:
        return
    stack = [(_parser().parse(mask.encode()).root_node, 0)]
    while stack:
        node, depth = stack.pop()
        children = node.named_children
        if node.type == "command" and (spans := _words_of(node, children, mask)):
            yield spans, spans[-1][1]
        if depth < MOST_NESTED * 3:
            stack += [(child, depth + 1) for child in reversed(children) if child.named_child_count]


def _words_of(command: Node, children: list[Node], mask: str) -> list[tuple[int, int]]:
    """The spans of a parsed command's words, without its redirections.

    The parser hangs the words after `> file` on the redirection, and cuts some words in two. Both are undone here.
    """
    nodes = [child for child in children if not child.type.endswith("redirect")]
    if (parent := command.parent) and parent.type == "redirected_statement":
        for redirect in parent.children_by_field_name("redirect"):
            nodes += redirect.children_by_field_name("destination")[1:]
    spans: list[tuple[int, int]] = []
    for start, end in (node.byte_range for node in nodes):
        if spans and spans[-1][1] == start:
            spans[-1] = (spans[-1][0], end)
        elif start < end and not (mask[start:end].isdigit() and mask[end : end + 1] in ("<", ">")):
            spans.append((start, end))
    return spans


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _word(written: str, mask: str, start: int) -> ShellWord:
    if not NEEDS_READING.search(mask):
        return ShellWord(written, start, start + len(written), len(written))
    text, known = "", None
    for piece in PIECE.finditer(mask):
        group = piece.lastindex or 0
        unknown = None if group in (1, 3) else UNKNOWN.search(piece[group])  # no expansion in 'text' or after \
        at = unknown.start() if unknown else piece[group].find(WILD)
        if known is None and at >= 0:
            known = len(text) + at
        text += written[slice(*piece.span(group))]
    quote = QUOTE.search(mask)
    return ShellWord(text, start, start + len(written), len(text) if known is None else known, quote and quote.start())


def _behind_launchers(words: list[ShellWord], offered: tuple[ShellWord, ...]) -> Iterator[Invocation]:
    variables: list[ShellWord] = []
    launchers: tuple[str, ...] = ()
    while len(launchers) < MOST_NESTED:
        first = next((at for at, word in enumerate(words) if not ASSIGNMENT.match(word.text)), None)
        if first is None:
            return
        variables += words[:first]
        name, *words = words[first:]
        if words and NO_COMMAND.fullmatch(words[0].text) and name.text not in ("timeout", "sleep"):
            return
        if not (words or RUN_BY_PATH.match(name.text)):
            return
        program = program_named(name.text)
        own = tuple(option for option in offered if option.start > name.start)
        yield Invocation(program, name, tuple(words), tuple(variables), launchers, own)
        if (at := launched_at(program, [word.text for word in words])) is None:
            return
        words, launchers = words[at:], (*launchers, program)


def command_asked(line: str) -> tuple[str, ...]:
    """The command that a help command asks about: ("kiln", "fire") for "npx kiln help fire" and "man 1 kiln fire"."""
    for command in find_commands(line, roughly=True)[-1:]:
        words = [command.program, *(word.text for word in command.arguments)]
        if command.program == "man":
            words = [word for word in words[1:] if word[:1].isalpha() and "/" not in word] or words
        path = takewhile(lambda word: not word.startswith("-"), words[1:])
        return (words[0], *(word for word in path if word != "help" or words[-1] in HELP_FLAGS))
    return ()
