"""The probes that `subcommands: true` adds. They follow from the sheet and from the help that has been read."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from pipeline.bind.lines import commands_in
from pipeline.model.config import ManPage, Tool
from pipeline.model.sheet import Sentence, Sheet
from pipeline.model.source import Snapshot, help_name
from pipeline.sheets.program import probed_commands
from pipeline.usage.grammar import CommandPath
from pipeline.usage.help_text import read_usage
from pipeline.usage.matcher import DEEPEST_PROBE, to_probe

HelpOf = Callable[[str], Snapshot | None]  # given a probe's name


def with_subcommands(tool: Tool, sheet: Sheet, help_of: HelpOf) -> Tool:
    """The tool, with a probe for each subcommand that a row uses and that the help above it lists."""
    for _ in range(DEEPEST_PROBE if tool.subcommands else 0):
        if not (more := list(next_probes(tool, sheet, help_of))):
            break
        tool = tool.model_copy(update={"help": [*tool.help, *more]})
    return tool


def next_probes(tool: Tool, sheet: Sheet, help_of: HelpOf) -> Iterator[list[str] | ManPage]:
    """The probes for used subcommands one level below the tool's own. Each asks in the way that its program's does."""
    commands = {name: tuple(words.split()) for name, words in probed_commands(tool).items()}
    lines = tuple(line for _, _, row in sheet.rows() for line in row.cmd.split(Sentence.JOINT))
    roots = {commands.get(help_name(probe), ()): probe for probe in reversed(tool.help) if _can_ask(probe)}
    for program, root in sorted((words[0], root) for words, root in roots.items() if len(words) == 1):
        helps = tuple((words[1:], help_of(name)) for name, words in commands.items() if words[:1] == (program,))
        for path in _listed_and_used(program, lines, helps):
            if isinstance(root, list):
                yield [*root, *path] if root[-1] == "help" else [*root[:-1], *path, root[-1]]
            elif len(path) == 1:  # deeper ones are described on that page
                yield ManPage.model_construct(man=" ".join([program, *path]))


def _can_ask(probe: object) -> bool:
    return isinstance(probe, ManPage) or (isinstance(probe, list) and probe[-1] in ("--help", "-h", "help"))


@lru_cache(256)
def _listed_and_used(
    program: str, lines: Sequence[str], helps: Sequence[tuple[CommandPath, Snapshot | None]]
) -> list[CommandPath]:
    usages = {path: read_usage(text.text if text else "", [program, *path]) for path, text in reversed(helps)}
    return to_probe((each for line in set(lines) for each in commands_in(line, [program], roughly=True)), usages)
