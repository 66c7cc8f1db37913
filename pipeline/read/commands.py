"""Which command a passage lies under. The same flag means different things under different commands.

A scope is a command in full, "tool sync". The empty scope is that of a passage or a row that names none.
"""

from dataclasses import dataclass, field
from functools import cached_property

from pipeline.read.names import Name, Type
from pipeline.read.page import Page


@dataclass(frozen=True)
class Program:
    """What is known of a tool before its pages are read."""

    names: tuple[str, ...] = ()  # the words with which its command lines start, the main one first
    subcommands: frozenset[str] = frozenset()  # the words that follow them
    flags: frozenset[str] = frozenset()  # without their dashes


def subcommand(scope: str) -> str:
    return scope.partition(" ")[2]


def are_related(one: str, other: str) -> bool:
    """One is the other, or lies under it."""
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


@dataclass
class Scopes:
    page: Page
    program: Program
    probed: str = ""  # the command whose help the page is
    _known: dict[tuple[Name, ...], str] = field(default_factory=lambda: {(): ""})

    def of(self, under: tuple[Name, ...]) -> str:
        if under not in self._known:
            self._known[under] = self.in_full(under[-1], self.of(under[:-1]))
        return self._known[under]

    def in_full(self, command: Name, scope: str) -> str:
        """The command that a heading or an entry names, within `scope`. If it names none, that scope."""
        programs, text = self.program.names, command.text
        first = text.partition(" ")[0]
        if first in programs:
            return text
        if program := next((name for name in programs if first.startswith(f"{name}-") and not scope), None):
            return f"{program} {text.removeprefix(f'{program}-')}"  # a man page's title: tool-sync
        if command.type is Type.CONCEPT or (command.type is Type.WORD and text not in self._command_headings):
            return scope
        if command.type is Type.COMMAND and not scope and self.probed:
            return self.probed  # its usage line leaves the program out
        is_anothers = command.type is Type.COMMAND and first not in (
            *self.program.subcommands,
            scope.rpartition(" ")[2],
        )
        if is_anothers or not (scope or programs):
            return text
        parent = scope or programs[0]
        return f"{parent.removesuffix(f' {first.lower()}')} {text.lower()}"  # "mcp add" under "tool mcp"

    @cached_property
    def _command_headings(self) -> set[str]:
        """If one heading such as "sync" is a known command, so are those like it. "Sync" must also list flags."""
        plain: set[str] = set()
        capitalised: set[str] = set()
        for passage in self.page.passages:
            words = [name.text for name in passage.under if name.type is Type.WORD]
            plain.update(filter(str.islower, words))
            lists_flags = passage.names and passage.names[0].type is Type.FLAG
            if words and not words[-1].islower() and lists_flags and not subcommand(self.probed):
                capitalised.add(words[-1])
        known = self.program.subcommands
        return {word for group in (plain, capitalised) if known & set(map(str.lower, group)) for word in group}
