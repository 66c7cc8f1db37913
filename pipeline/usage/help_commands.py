"""Help commands: which command one asks about, and which subcommands are worth asking."""

from collections.abc import Iterable
from itertools import takewhile

from pipeline.usage.grammar import CommandPath, Usages
from pipeline.usage.matcher import match
from pipeline.usage.shell import Invocation, find_commands

HELP_FLAGS = ("--help", "-h")


def command_asked(line: str) -> tuple[str, ...]:
    """The command that a help command asks about: ("kiln", "fire") for "npx kiln help fire" and "man 1 kiln fire"."""
    for command in find_commands(line, roughly=True)[-1:]:
        words = [command.program, *(word.text for word in command.arguments)]
        if command.program == "man":
            words = [word for word in words[1:] if word[:1].isalpha() and "/" not in word] or words
        path = takewhile(lambda word: not word.startswith("-"), words[1:])
        return (words[0], *(word for word in path if word != "help" or words[-1] in HELP_FLAGS))
    return ()


def subcommands_to_ask(commands: Iterable[Invocation], usages: Usages) -> list[CommandPath]:
    """The listed subcommands that the commands use, and whose help is not among `usages`."""
    return sorted({path for command in commands for path in match(command, usages).to_probe})
