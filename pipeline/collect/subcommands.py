"""The help of those subcommands that a program lists and a sheet uses. No other word of a sheet is ever run."""

from collections.abc import Awaitable, Callable, Iterable

from pipeline.bind.lines import commands_in
from pipeline.model.source import Got, Reading
from pipeline.usage.grammar import CommandPath, Usage
from pipeline.usage.help_text import read_usage
from pipeline.usage.matcher import DEEPEST_PROBE, to_probe

Ask = Callable[[CommandPath], Awaitable[Reading]]  # runs the program with these words and --help


async def probe_subcommands(program: str, lines: Iterable[str], ask: Ask) -> None:
    """Asks for the program's help, and then once for that of each listed subcommand that `lines` use."""
    commands = [command for line in dict.fromkeys(lines) for command in commands_in(line, [program])]
    usages: dict[CommandPath, Usage] = {}
    wanted: list[CommandPath] = [()]
    while wanted and len(wanted[0]) <= DEEPEST_PROBE:
        for path in wanted:
            reading = await ask(path)
            usages[path] = read_usage(reading.snapshot.text if isinstance(reading, Got) else "", [program, *path])
        wanted = to_probe(commands, usages)
