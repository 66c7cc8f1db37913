"""Whose command a line is: the tool's, or another program's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pipeline.read.mentions import RUNNERS, commands_in
from pipeline.read.words import COMMON, word_set

# Programs that turn up in any tool's guide
EVERYDAY = word_set(
    "apt apt-get awk bash brew cargo cat cd chmod cp curl docker echo find git go grep irm jq ls make mkdir mv node "
    "npm pip pnpm rm sed sh ssh tar wget winget xargs yarn"
)
PROGRAM = re.compile(r"[a-z][\w+-]*(?:\.\w+)?")
PRODUCT = re.compile(r"([A-Za-z]\w*) CLI\b")
LEADS_IN = re.compile(r"[A-Z][A-Z\d_]*=\S*|-\w+")  # between a runner and its program


def programs_run_by(line: str) -> Iterator[str]:
    for command in commands_in(line):
        words = [word for word in command.split() if word not in RUNNERS]
        is_bare = len(words) == len(command.split()) and command.startswith("-")
        first = "" if is_bare else next((word for word in words if not LEADS_IN.fullmatch(word)), "")
        if PROGRAM.fullmatch(first := first.removeprefix("./")) and first not in COMMON:
            yield first


class Owners:
    def __init__(self, command_lines: Iterable[str], spans: Iterable[str], known: Sequence[str], title: str) -> None:
        """`spans` of code may be command lines, or any words. With no program `known`, the tool is the one that the
        title names, or else that runs most often."""
        self.runs = Counter(program for line in command_lines for program in programs_run_by(line))
        in_title = re.findall(r"[\w+-]+", title.lower())
        runs = self.runs + Counter(program for span in spans if " " in span for program in programs_run_by(span))
        likeliest = sorted(runs, key=lambda name: (name not in in_title, name in EVERYDAY, -runs[name]))
        self.ours = tuple(known) or tuple(likeliest[:1])
        self.others = (EVERYDAY | self.runs.keys()) - set(self.ours)

    def is_ours(self, line: str) -> bool:
        return any(program in self.ours for program in programs_run_by(line))

    def is_anothers(self, line: str) -> bool:
        first = next(programs_run_by(line), None)
        return first in self.others and " " in line and not self.is_ours(line)

    def heads_anothers(self, heading: str, before_flags: set[str]) -> bool:
        """The heading starts with another product, such as "Oven CLI", which the file runs: "oven --all".

        `before_flags` holds each word of the file that a flag follows.
        """
        program = found[1].lower() if (found := PRODUCT.match(heading)) else None
        if not program or any(name in heading.lower() for name in self.ours):
            return False
        return program in self.runs or program in before_flags

    @property
    def is_mostly_anothers(self) -> bool:
        """The file is about another program, which uses the tool."""
        ours = sum(self.runs[program] for program in self.ours)
        return any(count > ours and program not in EVERYDAY for program, count in self.runs.items())
