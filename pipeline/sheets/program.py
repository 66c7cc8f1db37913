"""What a sheet and its help output tell of the tool, before any page is read."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile

from pipeline.model.config import ManPage, Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import help_name
from pipeline.read.names import Type, flags_in, is_path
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
