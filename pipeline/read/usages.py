"""The usages that some sources' help texts give, by program."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from pipeline.model.finding import Evidence
from pipeline.read.sources import Source, Sources, indexed
from pipeline.usage.grammar import CommandPath, Usage, Usages
from pipeline.usage.help_layout import read_layout
from pipeline.usage.help_text import read_usage
from pipeline.usage.option_entries import split_option


@indexed
def usages_of(sources: Sources) -> Mapping[str, Usages]:
    found: dict[str, dict[CommandPath, Usage]] = defaultdict(dict)
    for (program, *path), helps in _helps_of(sources).items():
        found[program][tuple(path)] = reduce(_either, map(_usage_of, helps))
    return dict(found)


def own_name(sources: Sources, command: str) -> str:
    """A command under the name that its help gives it: `tool rm --help` may answer as `tool remove`."""
    for asked, (source, *_) in _helps_of(sources).items():
        told = source.page.command if len(asked) > 1 and f"{command} ".startswith(f"{source.probed} ") else asked
        if told != asked and told[:-1] == asked[:-1]:
            return " ".join(told) + command.removeprefix(source.probed)
    return command


@indexed
def cite_usage(sources: Sources, command: tuple[str, ...], option: str = "") -> list[Evidence]:
    """The line of a command's help that lists `option`, or else its usage line."""
    for source in _helps_of(sources).get(command, [])[:1]:
        layout = read_layout(source.help_text)
        for entry in (each for each in layout.entries if each.is_option and option in split_option(each.line)[0]):
            return [source.origin.cite(entry.number, " ".join(entry.line.split()))]
        if layout.usages:
            return [source.origin.cite(layout.usages[0].number, f"Usage: {layout.usage_lines[0]}")]
        return [source.origin.cite(1, " ".join(source.help_text.partition("\n")[0].split()))]
    return []


@indexed
def _helps_of(sources: Sources) -> dict[tuple[str, ...], list[Source]]:
    found = defaultdict(list)
    for source in sources:
        if source.help_text and (command := _command_of(source)):
            found[command].append(source)
    return dict(found)


@indexed
def _command_of(source: Source) -> tuple[str, ...]:
    """The command that was asked. Help from a file or through a wrapper tells its own, in its usage line."""
    programs = source.program.names
    asked = tuple(source.probed.split())
    if asked and asked[0] in programs[:1]:
        return asked
    told = source.page.command
    return told if told and told[0] in programs and told[:1] != asked[:1] else asked


@indexed
def _usage_of(source: Source) -> Usage:
    return read_usage(source.help_text, _command_of(source))


def _either(one: Usage, other: Usage) -> Usage:
    """One usage from two texts for a command, such as its --help and its man page. It has the names of both."""
    return replace(
        one,
        options=(*other.options, *one.options),
        subcommands={**other.subcommands, **one.subcommands},
        mentioned=one.mentioned | other.mentioned,
    )
