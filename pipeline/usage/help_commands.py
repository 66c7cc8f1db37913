"""Which command a help command asks about."""

from itertools import takewhile

from pipeline.usage.shell import find_commands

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
