"""Whose command a line is: the tool's, or another program's."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from pipeline.read.names import variables_in
from pipeline.sheets.program import EVERYDAY, as_run, commands_run_by, guess_programs
from pipeline.usage.shell import LAUNCHERS, find_commands

PRODUCT = re.compile(r"([A-Za-z]\w*) CLI\b")  # "Oven CLI"
EXPORT = re.compile(r"(?:export |ENV |setx? |\$[Ee]nv:|(?=\w+: ))(\w+)")  # "export A=1", "ENV A 1", "A: 1"
BEFORE_A_FLAG = re.compile(r"(?<![\w/-])(\w++)(?= --?[a-z])")  # "oven" in "oven --all"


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
