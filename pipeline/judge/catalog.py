"""One page, indexed for a sheet: what it defines, remarks on and mentions, and under which command."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pipeline.judge.case import Text
from pipeline.model.finding import Evidence
from pipeline.read.facts.standing import Standing
from pipeline.read.facts.stated import Facts, facts_of, has_cue, remarks_in
from pipeline.read.keys import keys_in
from pipeline.read.mentions import longest_step, mentions
from pipeline.read.names import Name, Type, is_distinctive
from pipeline.read.passages import Passage
from pipeline.read.paths import names_path, paths_in
from pipeline.read.statements import Statement, statements_of
from pipeline.read.words import stems

REFERS_BACK = re.compile(r"(?:It|Its|This|They|Defaults?|The default|By default)\b")
REFERENCE_SIZE = 12  # definitions under one heading; so many have too little in common to be one chapter


@dataclass(eq=False)
class Excerpt:
    """A passage, or some statements of it, as evidence for one name."""

    text: Text
    passage: Passage
    name: Name
    scope: str = ""
    defines: bool = False
    chosen: list[Statement] | None = None  # None for the whole passage
    remarked: Facts = field(default_factory=Facts)

    @property
    def source(self) -> str:
        return self.text.source

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.passage) if self.chosen is None else self.chosen

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.passage, self.statements, self.name) if self.defines else self.remarked

    @property
    def is_tombstone(self) -> bool:
        return self._may_state_facts and Standing.REMOVED in self.facts.standing

    @property
    def is_deprecated(self) -> bool:
        return self._may_state_facts and Standing.DEPRECATED in self.facts.standing

    @property
    def head(self) -> Statement:
        return Statement(self.passage.line, self.passage.signature)

    @cached_property
    def surroundings(self) -> list[Statement]:
        """The whole passage, with any list that it leads in to."""
        return statements_of(Passage(self.passage.line, [*self.passage.parts, *self.passage.follows]))

    @property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*(statement.stems for statement in self.statements))

    @cached_property
    def _may_state_facts(self) -> bool:
        return not self.defines or has_cue(" ".join((*self.passage.trail[-1:], self.passage.text)))

    def cite(self, statement: Statement | None = None) -> Evidence:
        """One statement, or else the start of the excerpt."""
        passage = self.passage
        if statement is None and self.chosen:
            statement = self.chosen[0]
        if statement is None:
            return self.text.cite(passage.line, passage.text or self.name.text)
        if statement.label[:1].isalpha() and " " not in statement.text:  # a lone cell means little without its row
            cells = [passage.signature, *(part.text for part in passage.parts if part.line == statement.line)]
            return self.text.cite(statement.line, " | ".join(filter(None, cells)))
        runs_on = (
            self.defines and statement.text[:1].islower() and statement.line == passage.line and not statement.label
        )
        return self.text.cite(statement.line, f"{passage.signature} {statement.text}" if runs_on else statement.text)


class Chapter(NamedTuple):
    passages: list[Passage]
    heading: frozenset[str]  # its stems
    stems: frozenset[str]


class Catalog:
    def __init__(self, text: Text, programs: list[str], is_help: bool = False, commands: Collection[str] = ()) -> None:
        self.text = text
        self.programs = programs
        self.is_help = is_help
        self._commands = commands  # known from the sheet, in full
        self._scopes: dict[tuple[Name, ...], str] = {(): ""}
        self._remarks: dict[int, list[tuple[Name, Statement, Facts]]] = {}

    def scope_of(self, passage: Passage) -> str:
        under = passage.under
        if under not in self._scopes:
            scope = ""
            for command in under:
                scope = self._in_full(command, scope)
            self._scopes[under] = scope
        return self._scopes[under]

    def _in_full(self, command: Name, scope: str) -> str:
        first = command.text.partition(" ")[0]
        if command.type is Type.CONCEPT and first not in self.programs:
            return scope
        if command.type is Type.WORD and first not in self.programs and not self._has_bare_command_headings:
            return scope
        if command.type is Type.COMMAND or first in self.programs or not (scope or self.programs):
            return command.text
        parent = scope or self.programs[0]
        return f"{parent.removesuffix(f' {first}')} {command.text}"  # "mcp add" under "tool mcp"

    @cached_property
    def _has_bare_command_headings(self) -> bool:
        """If one heading such as "sync" is a command that the sheet knows, the others like it are commands too."""
        words = {name.text for passage in self.text.page.passages for name in passage.under if name.type is Type.WORD}
        return any(command.rpartition(" ")[2] in words for command in self._commands)

    @cached_property
    def defined(self) -> dict[Name, list[tuple[Passage, Name]]]:
        """By full name; the passage knows it by the second."""
        index = defaultdict(list)
        for passage in self.text.page.passages:
            for name in () if passage.foreign else passage.names:
                full = name
                if name.type is Type.SUBCOMMAND or (name.type is Type.WORD and name.text in self.programs):
                    full = Name(Type.COMMAND, self._in_full(name, self.scope_of(passage)))
                index[full].append((passage, name))
        return dict(index)

    def definitions(self, name: Name) -> list[Excerpt]:
        found = self.defined.get(name) or list(self._spelled_otherwise(name))
        return [Excerpt(self.text, passage, own, self.scope_of(passage), defines=True) for passage, own in found]

    def _spelled_otherwise(self, name: Name) -> Iterator[tuple[Passage, Name]]:
        if name.type is Type.FLAG and len(name.text) > 3:  # Go programs take -name and --name alike
            other = name.text[1:] if name.text.startswith("--") else f"-{name.text}"
            yield from self.defined.get(Name(Type.FLAG, other), ())
        elif name.type is Type.WORD:
            parent, _, last = name.text.rpartition(".")
            for full in self._by_last_step.get(last, ()):
                for passage, own in self.defined[full]:
                    under_parent = full.text == last and any(parent in title for title in passage.trail[-2:])
                    if under_parent or full.text.endswith(f"*.{name.text}") or _same_but_for_stars(name, full):
                        yield passage, own
        elif name.type is Type.SLASH and " " not in name.text:  # docs that list "help" under "Slash commands"
            for kind in (Type.WORD, Type.SUBCOMMAND):
                found = self.defined.get(Name(kind, name.text[1:]), ())
                yield from ((passage, own) for passage, own in found if "slash" in " ".join(passage.trail[-1:]).lower())

    @cached_property
    def _by_last_step(self) -> dict[str, list[Name]]:
        index = defaultdict(list)
        for name in self.defined:
            if name.type is Type.WORD:
                index[name.text.rpartition(".")[2]].append(name)
        return index

    def remarks(self, name: Name) -> list[Excerpt]:
        """Facts about a name in passages that do not define it."""
        if name.type is Type.KEY and not is_distinctive(name):
            return []
        return [
            Excerpt(self.text, passage, name, self.scope_of(passage), False, [statement], facts)
            for passage in self.text.page.holding(
                name.text.partition("+")[0] if name.type is Type.KEY else longest_step(name)
            )
            if name not in passage.names and not passage.foreign and has_cue(passage.text)
            for about, statement, facts in self._remarks_in(passage)
            if about == name
        ]

    def _remarks_in(self, passage: Passage) -> list[tuple[Name, Statement, Facts]]:
        if id(passage) not in self._remarks:
            self._remarks[id(passage)] = list(remarks_in(passage))
        return self._remarks[id(passage)]

    def mentions(self, name: Name) -> list[Excerpt]:
        found = []
        for passage in self._candidates(name):
            statements = statements_of(passage)
            chosen = _with_context(passage, statements, [s for s in statements if mentions(s, name, self.programs)])
            if not chosen and name.type in (Type.PATH, Type.WORD):
                chosen = _spread_over_lines(passage, statements, name)
            if not chosen and mentions(head := Statement(passage.line, passage.signature), name, self.programs):
                chosen = [head, *statements[:1]]
            if chosen and not passage.foreign:
                found.append(Excerpt(self.text, passage, name, self.scope_of(passage), chosen=chosen))
        return found

    def _candidates(self, name: Name) -> list[Passage]:
        page = self.text.page
        if name.type is Type.KEY:
            return [passage for passage, keys in zip(page.passages, self._keys, strict=True) if name.text in keys]
        return page.holding(longest_step(name))

    @cached_property
    def _keys(self) -> list[set[str]]:
        return [keys_in(text) for text in self.text.page.texts]

    @cached_property
    def chapters(self) -> list[Chapter]:
        groups = defaultdict(list)
        for passage in self.text.page.passages:
            if not passage.foreign:
                groups[passage.trail].append(passage)
        chapters = []
        for trail, passages in groups.items():
            heading = stems(" ".join(trail[-1:]))
            is_reference = sum(bool(passage.names) for passage in passages) > REFERENCE_SIZE
            for chapter in [[passage] for passage in passages] if is_reference else [passages]:
                chapters.append(Chapter(chapter, heading, heading | stems(" ".join(p.text for p in chapter))))
        return chapters


def _with_context(passage: Passage, statements: list[Statement], mentioning: list[Statement]) -> list[Statement]:
    """A mention goes on in a sentence that refers back to it, in the list that it leads in to, or in its comment."""
    chosen: list[Statement] = []
    direct = set(mentioning)
    for before, statement, after in zip([None, *statements], statements, [*statements[1:], None], strict=False):
        refers_back = (
            chosen and chosen[-1] is before and before.line == statement.line and REFERS_BACK.match(statement.text)
        )
        is_its_comment = after in direct and statement.is_code and statement.text.startswith("# ")
        if statement in direct or refers_back or is_its_comment:
            chosen.append(statement)
    leads_in = chosen and chosen[-1] is statements[-1]
    return chosen + (statements_of(Passage(passage.line, passage.follows)) if leads_in else [])


def _same_but_for_stars(one: Name, other: Name) -> bool:
    steps, others = one.text.split("."), other.text.split(".")
    return len(steps) == len(others) > 1 and all(
        "*" in pair or pair[0] == pair[1] for pair in zip(steps, others, strict=True)
    )


def _spread_over_lines(passage: Passage, statements: list[Statement], name: Name) -> list[Statement]:
    """A path drawn as a tree, or a dotted key nested in a code sample."""
    if name.type is Type.PATH:
        lines = {part.line for path, part in paths_in(passage) if names_path(name.text, path)}
        return [statement for statement in statements if statement.is_code and statement.line in lines]
    steps = [step for step in name.text.split(".") if step != "*"]
    for statement in statements if len(steps) > 1 else ():
        while statement.is_code and mentions(statement, Name(Type.WORD, steps[0]), []):
            steps.pop(0)
            if not steps:
                return [statement]
    return []
