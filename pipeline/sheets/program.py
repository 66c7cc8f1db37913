"""What a sheet and its help output tell of the tool before any page is read, and so whose command a line is."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile

from pipeline.model.config import ManPage, Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import help_name
from pipeline.read.names import Type, flags_in, is_path, variables_in
from pipeline.read.sources import Page, Program
from pipeline.read.words import COMMON, word_set
from pipeline.usage.shell import LAUNCHERS, Invocation, command_asked, find_commands

ROWS_FOR_A_PROGRAM = 3  # a word that starts this many command lines is a program, even with no help to say so
# Programs that turn up in any tool's guide
EVERYDAY = word_set(
    "apt apt-get awk bash brew cargo cat cd chmod cp curl docker echo find git go grep irm jq ls make mkdir mv node "
    "npm pip pnpm python python3 rm sed sh ssh tar wget winget xargs yarn"
) | set(LAUNCHERS)
PROGRAM = re.compile(r"[a-z][\w+-]*(?:\.\w+)?")  # kiln, g++, run.sh
SUBCOMMAND = re.compile(r"[a-z\d][\w.:-]*")  # fire, shelves:add
NO_ARGUMENT = ("=", ":", "/", "·", "→")  # after a word that is a setting or one of several names
PRODUCT = re.compile(r"([A-Za-z]\w*) CLI\b")  # "Oven CLI"
EXPORT = re.compile(r"(?:export |ENV |setx? |\$[Ee]nv:|(?=\w+: ))(\w+)")  # "export A=1", "ENV A 1", "A: 1"
BEFORE_A_FLAG = re.compile(r"(?<![\w/-])(\w++)(?= --?[a-z])")  # "oven" in "oven --all"


def commands_run_by(line: str) -> list[Invocation]:
    """The commands in a line whose first word could be a program's name."""
    found = find_commands(line, roughly=True)
    return [command for command in found if PROGRAM.fullmatch(command.program) and command.program not in COMMON]


def guess_programs(lines: Iterable[str], title: str, at_least_one: bool) -> list[str]:
    """The programs that a sheet with these command lines is about, likeliest first.

    One counts if the title names it, or if it starts enough lines. A line with a flag counts for more.
    """
    runs, starts, flagged = Counter[str](), Counter[str](), set[str]()
    for commands in map(commands_run_by, lines):
        commands = [each for each in commands if not each.arguments or each.arguments[0].text not in NO_ARGUMENT]
        runs.update(command.program for command in commands)
        for first in (command for command in commands[:1] if command.arguments):
            starts[first.program] += 1
            flagged |= {first.program for word in first.arguments if word.text.startswith("-")}
    named = set(re.findall(r"[\w+-]+", title.lower()))
    likeliest = sorted(runs, key=lambda name: (name not in named, name in EVERYDAY, -runs[name]))
    needed = {name: 1 if name in named else ROWS_FOR_A_PROGRAM - (name in flagged) for name in likeliest}
    return likeliest[:1] if at_least_one else [name for name in likeliest if starts[name] >= needed[name]]


def program_of(sheet: Sheet, tool: Tool, helps: Mapping[str, Page]) -> Program:
    """The tool's names, subcommands and flags, from its sheet and its help.

    `helps` is the output of each probe that has been read.
    """
    in_sheet, probes = programs_in(sheet), commands_as_typed(sheet, tool)
    named = []
    for source in map(help_name, tool.help):
        run = probes.get(source, "").partition(" ")[0]
        declared = helps[source].command[:1] if source in helps else ()
        # `npx tool --help` names the tool in its usage line. If the sheet knows what was run, another name there is
        # that of a subcommand.
        named += [run] if run in in_sheet else [*declared, run]
    names = tuple(dict.fromkeys(name for name in (*named, *in_sheet) if name[:1].isalnum()))
    lines = [*(row.cmd for _, _, row in sheet.rows()), *probes.values()]
    passed = (flag for line in lines for flag in flags_in(line))
    in_help = (name for page in helps.values() for name in page.names)
    return Program(
        names,
        frozenset(words[1] for words in map(str.split, lines) if words[1:] and words[0] in names),
        frozenset(name.text.lstrip("-") for name in (*passed, *in_help) if name.type is Type.FLAG),
        tool.changelog_heading,
    )


def probed_commands(tool: Tool) -> dict[str, str]:
    """The command that each probe asks about, up to any file that it names: "python" for [python, kiln.py, -h]."""
    commands = {help_name(source): source.command for source in tool.help if isinstance(source, ManPage)}
    for name in (help_name(source) for source in tool.help if isinstance(source, list)):
        if words := command_asked(name):
            path = takewhile(lambda word: SUBCOMMAND.fullmatch(word) and not is_path(word), words[1:])
            commands[name] = " ".join([words[0], *path])
    return commands


def programs_probed(tool: Tool) -> tuple[str, ...]:
    return tuple(dict.fromkeys(command.partition(" ")[0] for command in probed_commands(tool).values()))


def commands_as_typed(sheet: Sheet, tool: Tool) -> dict[str, str]:
    programs = programs_in(sheet)
    return {name: as_run(command, programs) for name, command in probed_commands(tool).items()}


def as_run(command: str, programs: Collection[str]) -> str:
    """A probe's command as a sheet runs it: "git log" for the man page "git-log", if `programs` have only git."""
    first, _, rest = command.partition("-")
    return f"{first} {rest}" if rest and first in programs and command.partition(" ")[0] not in programs else command


def programs_in(sheet: Sheet) -> list[str]:
    lines = (row.cmd.strip("` ") for _, _, row in sheet.rows() if " " in row.cmd and not row.cmd.startswith("-"))
    return list(sheet.origin.programs) or guess_programs(lines, f"{sheet.id} {sheet.name or ''}", at_least_one=False)


class Owners:
    def __init__(
        self, text: str, command_lines: Iterable[str], spans: Iterable[str], known: Sequence[str], title: str
    ) -> None:
        """Work out the programs of one file's text. With none `known`, one is guessed.

        Its `spans` of code may be any words.
        """
        self.text, lines = text, list(command_lines)
        self.runs = Counter(command.program for line in lines for command in commands_run_by(line))
        if not known or any("-" in name and name not in self.runs for name in known):
            lines += (span for span in spans if " " in span)
            run = {command.program for line in lines for command in commands_run_by(line)}
            known = [as_run(name, run).partition(" ")[0] for name in known]
        self.ours = tuple(dict.fromkeys(known or guess_programs(lines, title, at_least_one=True)))
        self.others = (EVERYDAY | self.runs.keys()) - set(self.ours)
        self.known = self.others | set(self.ours)

    def is_ours(self, line: str) -> bool:
        return bool(find_commands(line, self.ours, roughly=True))

    def exports_ours(self, line: str) -> bool:
        """Whether the line sets a variable with the tool's prefix, which the file does not read back itself."""
        found = EXPORT.match(line)
        names = variables_in(found[1], self.ours) if found else []
        return any(not re.search(rf"(?:[$%{{]|env\.){name}\b", self.text) for name in names)

    def is_anothers(self, line: str) -> bool:
        commands = find_commands(line, roughly=True) if " " in line else []
        first = next((command.program for command in commands if command.program not in LAUNCHERS), None)
        return first in self.others and not self.is_ours(line)

    @cached_property
    def _before_flags(self) -> set[str]:
        return set(BEFORE_A_FLAG.findall(self.text))

    def heads_anothers(self, heading: str) -> bool:
        """Whether a heading starts with another product, such as "Oven CLI", which the file runs: "oven --all"."""
        program = found[1].lower() if (found := PRODUCT.match(heading)) else None
        if not program or any(name in heading.lower() for name in self.ours):
            return False
        return program in self.runs or program in self._before_flags

    def is_another_program(self, heading: str) -> bool:
        """Whether a heading names a program that the file runs with flags, and no subcommand of the tool."""
        is_run = heading in self.runs and heading in self.others and heading in self._before_flags
        return is_run and not any(f"{program} {heading}" in self.text for program in self.ours)

    @cached_property
    def is_mostly_anothers(self) -> bool:
        """Whether the file runs some other program more often than the tool, and so is about that program."""
        ours = sum(self.runs[program] for program in self.ours)
        return any(count > ours and program not in EVERYDAY for program, count in self.runs.items())
