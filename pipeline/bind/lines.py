"""The command lines that a row holds."""

import re
from collections.abc import Sequence

from pipeline.usage.shell import Invocation, find_commands

IN_MARKUP = re.compile(r"(`+|<(?:kbd|code)>)(.*?)(`+|</(?:kbd|code)>)")  # `kiln fire`, <code>kiln</code>
# Outside quotes and brackets, what a sheet writes between two spellings or two commands: "a · b", "a / b", "a, b"
BETWEEN = re.compile(r"""("[^"]*"|'[^']*'|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\})| (?:·|/|or) (?=\S)|, (?=[a-z/])""")
ARROW = re.compile(r" (?:→|->|=>) (?![/|·])")  # old → new
FORMER = re.compile(rf"^.*{ARROW.pattern}")


def commands_in(cmd: str, programs: Sequence[str] | None, roughly: bool = False) -> list[Invocation]:
    """Those of `programs` in a row's cmd, or all. Their words' offsets count in `cmd`."""
    text = IN_MARKUP.sub(_unmarked, cmd) if IN_MARKUP.match(cmd) else cmd  # a later backtick is the shell's
    text = FORMER.sub(lambda found: " " * len(found[0]), text)
    text = BETWEEN.sub(lambda found: found[1] or ";".ljust(len(found[0])), text)
    return find_commands(text, programs, roughly)


def lists_alternatives(cmd: str) -> bool:
    """Such a row names things, and need not show their values: "kiln fire --cone | --ramp"."""
    return "| -" in cmd or any(not found[1] for found in BETWEEN.finditer(cmd))


def _unmarked(code: re.Match[str]) -> str:
    """The command ends where its markup does."""
    return " " * len(code[1]) + code[2] + ";".ljust(len(code[3]))
