"""The help of those subcommands that a program lists and a sheet uses. No other word of a sheet is ever run."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple

from pipeline.model.source import Got, Reading
from pipeline.usage.grammar import CommandPath, Usage
from pipeline.usage.help_text import read_usage
from pipeline.usage.matcher import match
from pipeline.usage.shell import Invocation, find_commands

DEEPEST = 5  # levels of subcommands; a help that lists itself again would otherwise never end
Ask = Callable[[CommandPath], Awaitable[Reading]]  # runs the program with these words and --help


class Helps(NamedTuple):
    readings: dict[CommandPath, Reading]  # () is the program's own
    usages: dict[CommandPath, Usage]


async def probe_subcommands(program: str, lines: Iterable[str], ask: Ask) -> Helps:
    """Asks for the program's help, and then once for that of each listed subcommand that `lines` use."""
    helps = Helps({}, {})
    commands: Sequence[Invocation] = [each for line in dict.fromkeys(lines) for each in find_commands(line, [program])]
    wanted: set[CommandPath] = {()}
    for _ in range(DEEPEST + 1):
        for path in sorted(wanted):
            reading = helps.readings[path] = await ask(path)
            helps.usages[path] = read_usage(reading.snapshot.text if isinstance(reading, Got) else "", [program, *path])
        waiting = [(each, paths) for each in commands if (paths := match(each, helps.usages).to_probe)]
        commands, wanted = [each for each, _ in waiting], {path for _, paths in waiting for path in paths}
    return helps
