"""The commands of the sources: which one a passage lies under, and the usage that its help gives each.

The same flag means different things under different commands. A scope is a command in full, "tool sync". The empty
scope is that of a passage or a row that names none.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from pipeline.model.finding import Evidence
from pipeline.read.lazy import indexed
from pipeline.read.names import Name, Type
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, Sources
from pipeline.usage.grammar import CommandPath, Usage, Usages
from pipeline.usage.help_layout import read_layout
from pipeline.usage.help_text import read_usage
from pipeline.usage.option_entries import split_option


def subcommand(scope: str) -> str:
    return scope.partition(" ")[2]


def are_related(one: str, other: str) -> bool:
    """Whether two scopes are the same command, or one lies under the other."""
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


def scope_of(source: Source, passage: Passage) -> str:
    return _scope_under(source, passage.under) if passage.under else ""


def names_of(source: Source, passage: Passage) -> list[Name]:
    """A passage's names, in the same order, with each command written in full."""

    def is_a_command(name: Name) -> bool:
        if name.type is not Type.WORD:
            return name.type in (Type.COMMAND, Type.SUBCOMMAND)
        programs, is_a_title = source.program.names, passage.is_heading and not passage.trail
        return name.text in programs or (is_a_title and (source.is_help or name.text.startswith(programs)))

    def in_full(name: Name) -> Name:
        command = Name(Type.COMMAND, name.text) if name.type is Type.WORD else name
        return Name(Type.COMMAND, _in_full(source, command, scope_of(source, passage)))

    return [in_full(name) if is_a_command(name) else name for name in passage.names]


@indexed
def _scope_under(source: Source, under: tuple[Name, ...]) -> str:
    return _in_full(source, under[-1], _scope_under(source, under[:-1])) if under else ""


def _in_full(source: Source, command: Name, scope: str) -> str:
    """The command that a heading or an entry names, within `scope`. If it names none, that scope."""
    programs, text = source.program.names, command.text
    first = text.partition(" ")[0]
    if first in programs:
        return text
    if program := next((name for name in programs if first.startswith(f"{name}-") and not scope), None):
        return f"{program} {text.removeprefix(f'{program}-')}"  # a man page's title: tool-sync
    if command.type is Type.CONCEPT or (command.type is Type.WORD and text not in _command_headings(source)):
        return scope
    if command.type is Type.COMMAND and not scope and source.probed:
        return source.probed  # its usage line leaves the program out
    is_ours = first in source.program.subcommands or first == scope.rpartition(" ")[2]
    if (command.type is Type.COMMAND and not is_ours) or not (scope or programs):
        return text
    parent = scope or programs[0]
    return f"{parent.removesuffix(f' {first.lower()}')} {text.lower()}"  # "mcp add" under "tool mcp"


@indexed
def _command_headings(source: Source) -> set[str]:
    """The source's one-word headings that stand for commands.

    If one heading such as "sync" is a known command, so are those like it. "Sync" must also list flags.
    """
    plain: set[str] = set()
    capitalised: set[str] = set()
    for passage in source.page.passages:
        words = [name.text for name in passage.under if name.type is Type.WORD]
        plain.update(filter(str.islower, words))
        lists_flags = passage.names and passage.names[0].type is Type.FLAG
        if words and not words[-1].islower() and lists_flags and not subcommand(source.probed):
            capitalised.add(words[-1])
    known = source.program.subcommands
    return {word for group in (plain, capitalised) if known & set(map(str.lower, group)) for word in group}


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
