"""The help commands that `subcommands` adds. They follow from some command lines and the help that has been read."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from pipeline.bind.subjects import commands_in
from pipeline.model.config import ManPage, Tool
from pipeline.model.sheet import Sentence, Sheet
from pipeline.model.source import Snapshot, help_name
from pipeline.sheets.program import probed_commands
from pipeline.usage.grammar import CommandPath
from pipeline.usage.help_text import read_usage
from pipeline.usage.matcher import match
from pipeline.usage.shell import HELP_FLAGS, Invocation

HelpOf = Callable[[str], Snapshot | None]  # given a probe's name
DEEPEST = 5  # levels of subcommands


def with_subcommands(tool: Tool, sheet: Sheet, help_of: HelpOf) -> Tool:
    return walk_subcommands(tool, lines_to_follow(sheet, tool), help_of) if tool.subcommands else tool


def lines_to_follow(sheet: Sheet, tool: Tool) -> tuple[str, ...]:
    """The commands of the rows, but for those of a row that a pin exempts."""
    exempt = {(pin.section, pin.cmd) for pin in tool.pins if pin.exempt}
    rows = (row for _, section, row in sheet.rows() if exempt.isdisjoint({(section.id, row.cmd), (None, row.cmd)}))
    return tuple(line for row in rows for line in row.cmd.split(Sentence.JOINT))


def walk_subcommands(tool: Tool, lines: Sequence[str], help_of: HelpOf) -> Tool:
    """The tool, with a probe for each subcommand that the lines use and that the help above it lists.

    No other word of a line ever gets into a command.
    """
    for _ in range(DEEPEST if tool.subcommands else 0):
        if not (more := list(_next_probes(tool, tuple(lines), help_of))):
            break
        tool = tool.model_copy(update={"help": [*tool.help, *more]})
    return tool


def _next_probes(tool: Tool, lines: tuple[str, ...], help_of: HelpOf) -> Iterator[list[str] | ManPage]:
    """The probes for used subcommands one level below the tool's own. Each asks in the way that its program's does."""
    commands = {name: tuple(words.split()) for name, words in probed_commands(tool).items()}
    roots = {commands.get(help_name(probe), ()): probe for probe in reversed(tool.help) if _can_ask(probe)}
    for program, root in sorted((words[0], root) for words, root in roots.items() if len(words) == 1):
        helps = tuple((words[1:], help_of(name)) for name, words in commands.items() if words[:1] == (program,))
        for path in _listed_and_used(program, lines, helps):
            if isinstance(root, list):
                probe = [*root, *path] if root[-1] == "help" else [*root[:-1], *path, root[-1]]
                asks_about = probed_commands(Tool.model_construct(help=[probe])).get(help_name(probe))
                yield from [probe] if asks_about == " ".join([program, *path]) else []  # or it would pass for another's
            elif len(path) == 1:  # deeper ones are described on that page
                yield ManPage.model_construct(man=" ".join([program, *path]))


def _can_ask(probe: object) -> bool:
    return isinstance(probe, ManPage) or (isinstance(probe, list) and probe[-1] in (*HELP_FLAGS, "help"))


@lru_cache(256)
def _listed_and_used(
    program: str, lines: Sequence[str], helps: Sequence[tuple[CommandPath, Snapshot | None]]
) -> list[CommandPath]:
    usages = {path: read_usage(text.text if text else "", [program, *path]) for path, text in reversed(helps)}
    listed = {name for usage in usages.values() for name in (*usage.subcommands, *usage.aliases)}
    starts = {}  # what follows a line's last subcommand makes no difference
    for command in _commands_of(program, lines):
        words = [word.text for word in command.arguments]
        ends = (at for at, word in enumerate(words, 1) if word in listed or word.partition(":")[0] in listed)
        starts[tuple(words[: max(ends, default=1)])] = command
    return sorted({path for command in starts.values() for path in match(command, usages).to_probe})


@lru_cache(16)  # each level of a walk asks
def _commands_of(program: str, lines: Sequence[str]) -> list[Invocation]:
    return [command for line in set(lines) for command in commands_in(line, [program], roughly=True)]
