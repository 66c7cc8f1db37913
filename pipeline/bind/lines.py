"""The command lines that a row holds."""

import re
from collections.abc import Sequence

from pipeline.patterns import regex
from pipeline.usage.shell import Invocation, find_commands

IN_MARKUP = regex(r"(`+|<(?:kbd|code)>)(.*?)(`+|</(?:kbd|code)>)")  # `kiln fire`, <code>kiln</code>
# Outside quotes and brackets, what a sheet writes between two spellings or two commands: "a · b", "a / b", "a, b"
BETWEEN = regex(r"""("[^"]*"|'[^']*'|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\})| (?:·|/|or) (?=\S)|, (?=[a-z/])""")
ARROW = regex(r" (?:→|->|=>) (?![/|·])")  # old → new
FORMER = regex(rf"^.*{ARROW.pattern}")  # the old half of "kiln burn → kiln fire"


def commands_in(cmd: str, programs: Sequence[str] | None, roughly: bool = False) -> list[Invocation]:
    """The commands in a row's cmd that run one of `programs`, or all if that is None. Offsets count in `cmd`."""
    text = IN_MARKUP.sub(_unmarked, cmd) if IN_MARKUP.match(cmd) else cmd  # a later backtick is the shell's
    text = FORMER.sub(lambda found: " " * len(found[0]), text)
    text = BETWEEN.sub(lambda found: found[1] or ";".ljust(len(found[0])), text)
    return find_commands(text, programs, roughly)


def lists_alternatives(cmd: str) -> bool:
    """Whether the cmd lists alternatives: "kiln fire --cone | --ramp". Such a row need not show their values."""
    return "| -" in cmd or any(not found[1] for found in BETWEEN.finditer(cmd))


def _unmarked(code: re.Match[str]) -> str:
    """A code span with its markup blanked out, at the same length. A ";" ends the command where the markup did."""
    return " " * len(code[1]) + code[2] + ";".ljust(len(code[3]))
