"""Which probes suit a program that the user named. Only its --version and --help are run, and `man`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.lines import commands_in
from pipeline.collect.collector import Collector
from pipeline.model.config import ManPage, Tool
from pipeline.model.source import Got, Reading, Unreadable, help_name
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.start.config_text import Probe
from pipeline.usage.shell import ShellWord

SUBCOMMAND = re.compile(r"[a-z][a-z\d-]{1,30}")  # "cherry-pick"
WINDOWS_ENDING = re.compile(r"\.(?:exe|cmd|bat)$", re.IGNORECASE)  # of "kiln.exe"
FULLER = 1.5  # a man page is added when it has this many times the options that --help describes
DESCRIBED = re.compile(r"^\s*--?\w", re.MULTILINE)  # the start of an option's entry
MOST_PAGES = 60  # of subcommands, to look for


class TriedProgram(NamedTuple):
    command: str  # as it is run
    version: Reading
    help: Reading
    manual: Reading | None  # if it says much more than the help

    @property
    def name(self) -> str:
        return name_of_program(self.command)

    @property
    def probes(self) -> list[Probe]:
        """The help sources to put in config.yaml: --help, the man page, or both.

        If neither could be read, --help stays: the program may be installed where the check runs.
        """
        own: list[Probe] = [[self.command, "--help"]] if isinstance(self.help, Got) or not self.manual else []
        return [*own, *([{"man": self.name}] if self.manual else [])]

    @property
    def warning(self) -> str | None:
        if isinstance(self.help, Unreadable) and not self.manual:
            return f"`{self.command} --help` could not be read: {self.help.reason}. A check will say so too."
        return None

    def listed_and_used(self, lines: list[str]) -> list[list[str]]:
        """A probe for each subcommand that its help lists and that `lines` use."""
        tool = Tool(help=[[self.command, "--help"]], subcommands=True)
        texts = {help_name(tool.help[0]): self.help.snapshot} if isinstance(self.help, Got) else {}
        return [each for each in walk_subcommands(tool, lines, texts.get).help[1:] if isinstance(each, list)]


def name_of_program(command: str) -> str:
    """A program's name as a sheet writes it: "kiln" for "bin/kiln.exe"."""
    return WINDOWS_ENDING.sub("", Path(command).name)


async def try_program(command: str, collector: Collector) -> TriedProgram:
    tool = Tool(version=[command, "--version"], help=[[command, "--help"]])
    version, printed = (await collector.prober.readings(tool)).values()
    manual = await _manual(name_of_program(command), collector)
    in_help, in_manual = (len(DESCRIBED.findall(_text(each))) for each in (printed, manual))
    return TriedProgram(command, version, printed, manual if in_manual > FULLER * in_help else None)


async def subcommand_pages(program: TriedProgram, lines: list[str], collector: Collector) -> list[str]:
    """The subcommands that `lines` use and that have a man page, such as "git commit". To read one runs nothing."""
    commands = (command for line in lines for command in commands_in(line, [program.name])) if program.manual else ()
    words = (word.text for each in commands for word in _before_operands(each.arguments))
    found = []
    for name in sorted({f"{program.name} {word}" for word in words if SUBCOMMAND.fullmatch(word)})[:MOST_PAGES]:
        if re.search(rf"^SYNOPSIS\n\s*{re.escape(name)}\b", _text(await _manual(name, collector)), re.MULTILINE):
            found.append(name)  # ssh-add has a page too, but is no subcommand of ssh
    return found


def _before_operands(words: Sequence[ShellWord]) -> Iterator[ShellWord]:
    """The leading words, through the first operand: "-C repo fetch" of "-C repo fetch origin".

    A word that follows an option is taken for its value.
    """
    for before, word in zip([None, *words], words, strict=False):
        yield word
        if not any(each and each.text.startswith("-") for each in (before, word)):
            return


def _text(reading: Reading) -> str:
    return reading.snapshot.text if isinstance(reading, Got) else ""


async def _manual(name: str, collector: Collector) -> Reading:
    [reading] = (await collector.prober.readings(Tool(help=[ManPage.model_construct(man=name)]))).values()
    return reading
