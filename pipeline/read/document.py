"""One snapshot of one source, indexed: its statements, and what it defines and mentions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby, takewhile

from pipeline.model.urls import short_name
from pipeline.read.commands import Program, Scopes
from pipeline.read.definitions import Definition
from pipeline.read.facts.stated import Facts, has_cue, remarks_in
from pipeline.read.facts.values import unquote
from pipeline.read.keys import key_named, keys_in
from pipeline.read.mentions import longest_step, mentioning
from pipeline.read.names import Name, Type, is_distinctive
from pipeline.read.page import Page
from pipeline.read.passages import Passage
from pipeline.read.statements import Origin, Statement, statements_of

NEGATED_FLAG = re.compile(r"--(?:no-)?(.+)")
SETTING_AFTER_A_COMMAND = re.compile(r" (\w+[-.][\w.-]+)$")  # "set max-cone"
FLAGS_AS_WORDS = 2  # with so many of the tool's flags written without dashes, a page writes them all that way


class Document:
    """Most nights most of a page is never looked at, so everything here is worked out when first asked for."""

    def __init__(self, origin: Origin, read: Callable[[], Page], program: Program, probed: str = "") -> None:
        """`probed` is the command whose help it is, if that is known."""
        self.origin, self._read, self.program = origin, read, program
        self.source, self.is_help = origin.source, origin.is_help
        self.probed = probed
        self._statements: dict[Passage, list[Statement]] = {}
        self._remarks: dict[Passage, list[tuple[Name, Statement, Facts]]] = {}
        self._definitions: dict[Name, list[Definition]] = {}

    @cached_property
    def page(self) -> Page:
        return self._read()

    @cached_property
    def _scopes(self) -> Scopes:
        return Scopes(self.page, self.program, self.probed)

    def statements_of(self, passage: Passage) -> list[Statement]:
        if passage not in self._statements:
            self._statements[passage] = statements_of(passage, self.origin)
        return self._statements[passage]

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for passage in self.page.passages for statement in self.statements_of(passage)]

    def scope_of(self, passage: Passage) -> str:
        return self._scopes.of(passage.under)

    def names_of(self, passage: Passage) -> list[Name]:
        """In step with `passage.names`, but with commands in full."""
        return [self._in_full(name, passage) for name in passage.names]

    def _in_full(self, name: Name, passage: Passage) -> Name:
        is_a_title = passage.is_heading and not passage.trail and name.text.startswith(self.program.names)
        if name.type is Type.WORD and not (name.text in self.program.names or is_a_title or self._is_title(passage)):
            return name
        if name.type not in (Type.WORD, Type.COMMAND, Type.SUBCOMMAND):
            return name
        command = Name(Type.COMMAND, name.text) if name.type is Type.WORD else name
        return Name(Type.COMMAND, self._scopes.in_full(command, self.scope_of(passage)))

    def _is_title(self, passage: Passage) -> bool:
        return self.is_help and passage.is_heading and not passage.trail

    @cached_property
    def defined(self) -> dict[Name, list[tuple[Passage, Name]]]:
        """The entries of each name in full, with that name as the entry writes it."""
        index = defaultdict(list)
        for passage in self.page.passages:
            if passage.names and not passage.foreign:
                for full, written in zip(self.names_of(passage), passage.names, strict=True):
                    index[full].append((passage, written))
        return dict(index)

    def definitions(self, name: Name) -> list[Definition]:
        """One for each command. A remark joins the entries, if those all lie under one."""
        if name not in self._definitions:
            found: dict[str, Definition] = {}
            for passage, written in self._entries(name):
                scope = self.scope_of(passage) if name.type is Type.FLAG else ""
                definition = found.setdefault(scope, Definition(written, self.origin, scope))
                definition.entries[passage] = self.statements_of(passage)
            only = next(iter(found)) if len(found) == 1 else None
            for statement, facts in self._remarks_on(name):
                scope = self.scope_of(statement.passage) if name.type is Type.FLAG else ""
                scope = scope if only is None or " " in scope else only
                found.setdefault(scope, Definition(name, self.origin, scope)).remarks.append((statement, facts))
            self._definitions[name] = list(found.values())
        return self._definitions[name]

    def _entries(self, name: Name) -> list[tuple[Passage, Name]]:
        found = self.defined.get(name, [])
        return [*found, *self._spelled_otherwise(name)] if all(passage.weak for passage, _ in found) else found

    def _spelled_otherwise(self, name: Name) -> Iterator[tuple[Passage, Name]]:
        if name.type is Type.FLAG and len(name.text) > 3:  # Go programs take -name and --name alike
            other = name.text[1:] if name.text.startswith("--") else f"-{name.text}"
            yield from self.defined.get(Name(Type.FLAG, other), ())
            if (long := NEGATED_FLAG.fullmatch(name.text)) and self.writes_flags_as_words:
                words = (self.defined.get(Name(Type.WORD, word), []) for word in (name.text[2:], long[1]))
                yield from next(filter(None, words), [])
        elif name.type is Type.WORD:
            if "-" in name.text:  # a key of a config file, which the docs give as the flag that it stands for
                yield from self.defined.get(Name(Type.FLAG, f"--{name.text}"), ())
            parent, _, last = name.text.rpartition(".")
            for full in self._by_last_step.get(last, ()):
                for passage, own in self.defined[full] if full != name else ():
                    under_parent = full.text == last and self._is_under(parent.rpartition(".")[2], passage)
                    if under_parent or full.text.endswith(f"*.{name.text}") or _same_but_for_stars(name, full):
                        yield passage, own
        elif name.type is Type.COMMAND and (setting := SETTING_AFTER_A_COMMAND.search(name.text)):
            yield from self.defined.get(Name(Type.WORD, setting[1]), ())
        elif name.type is Type.SLASH and " " not in name.text:  # docs that list "help" under "Slash commands"
            for kind in (Type.WORD, Type.SUBCOMMAND):
                found = self.defined.get(Name(kind, name.text[1:]), ())
                yield from ((passage, own) for passage, own in found if "slash" in " ".join(passage.trail[-1:]).lower())

    def _is_under(self, parent: str, passage: Passage) -> bool:
        """`move` under "Importer options", or on the page import.html, is import.move."""
        return any(parent.lower() in title.lower() for title in (*passage.trail, short_name(self.source)))

    def nested_definitions(self, name: Name) -> list[Definition]:
        """Those of `ui.theme`, for `theme`."""
        return [found for full in self._by_last_step.get(name.text, ()) for found in self.definitions(full)]

    @cached_property
    def commands_with_flags(self) -> set[str]:
        flags = (entries for name, entries in self.defined.items() if name.type is Type.FLAG)
        return {self.scope_of(passage) for entries in flags for passage, _ in entries if not passage.weak} - {""}

    @cached_property
    def writes_flags_as_words(self) -> bool:
        words = {name.text for name in self.defined if name.type is Type.WORD} & self.program.flags
        return len(words) >= FLAGS_AS_WORDS and any("-" in word for word in words)

    @cached_property
    def _by_last_step(self) -> dict[str, list[Name]]:
        index = defaultdict(list)
        for name in self.defined:
            if name.type is Type.WORD:
                index[name.text.rpartition(".")[2]].append(name)
        return index

    def remarks_in(self, passage: Passage) -> list[tuple[Name, Statement, Facts]]:
        """Facts that a passage states about names that it does not define."""
        if passage not in self._remarks:
            found = remarks_in(passage, self.statements_of(passage)) if has_cue(passage.text) else ()
            self._remarks[passage] = [each for each in found if each[0] not in passage.names and not passage.foreign]
        return self._remarks[passage]

    @cached_property
    def remarked(self) -> set[Name]:
        return {name for passage in self.page.passages for name, _, _ in self.remarks_in(passage)}

    def _remarks_on(self, name: Name) -> Iterator[tuple[Statement, Facts]]:
        if name.type is not Type.KEY or is_distinctive(name):
            for passage in self._candidates(name):
                yield from ((statement, facts) for about, statement, facts in self.remarks_in(passage) if about == name)

    def mentions(self, name: Name, program: str = "") -> list[Statement]:
        """The statements that name it. A flag passed to any program but the tool, or this one, is that program's."""
        programs = (*self.program.names, program) if program and self.program.names else self.program.names
        return [
            statement
            for passage in self._candidates(name)
            if not passage.foreign
            for statement in mentioning(self.statements_of(passage), name, programs)
        ]

    def quoting(self, literal: str) -> list[Statement]:
        """The statements that hold a name or a value, in any markup."""
        if "+" in literal and (key := key_named(literal)):
            return self.mentions(Name(Type.KEY, key)) or [d.head for d in self.definitions(Name(Type.KEY, key))]
        text = unquote(literal)
        pattern = re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])")
        return [s for passage in self.page.holding(text) for s in self.statements_of(passage) if pattern.search(s.text)]

    def _candidates(self, name: Name) -> list[Passage]:
        return self._by_key.get(name.text, []) if name.type is Type.KEY else self.page.holding(longest_step(name))

    @cached_property
    def _by_key(self) -> dict[str, list[Passage]]:
        index = defaultdict(list)
        for passage, text in zip(self.page.passages, self.page.texts, strict=True):
            for key in keys_in(text):
                index[key].append(passage)
        return dict(index)

    @cached_property
    def _numbers(self) -> dict[Passage, int]:
        return {passage: number for number, passage in enumerate(self.page.passages)}

    def after(self, passage: Passage) -> Iterator[Passage]:
        passages = self.page.passages
        return (passages[number] for number in range(self._numbers[passage] + 1, len(passages)))

    @cached_property
    def interruptions(self) -> dict[Passage, Passage]:
        """Prose between two entries under one heading, with the first of them: it is most likely about that one."""
        found: dict[Passage, Passage] = {}
        for _, chapter in groupby(self.page.passages, lambda passage: passage.trail):
            entry = None
            since: list[Passage] = []
            for passage in chapter:
                if passage.signature and not passage.weak:
                    found |= dict.fromkeys(since, entry) if entry else {}
                    entry, since = passage, []
                else:
                    since.append(passage)
        return found

    def below(self, entry: Passage) -> list[Statement]:
        """The prose under an entry's subheadings, less the entries and the commands that lie there too."""
        inside = list(
            takewhile(lambda p: len(p.trail) > len(entry.trail), self.after(entry) if entry.is_heading else ())
        )
        own = {self.scope_of(entry), *(name.text for name in self.names_of(entry))}
        return [
            s
            for p in inside
            if not (p.names or _is_a_pointer(p)) and self.scope_of(p) in own
            for s in self.statements_of(p)
        ]

    def listed_after(self, lead_in: Passage) -> list[Statement]:
        items = takewhile(lambda passage: lead_in.line <= passage.line <= lead_in.leads_to, self.after(lead_in))
        return [statement for passage in items for statement in self.statements_of(passage)]


def _is_a_pointer(passage: Passage) -> bool:
    return "see also" in (passage.text if passage.is_title else "".join(passage.trail[-1:])).lower()


def _same_but_for_stars(one: Name, other: Name) -> bool:
    steps, others = one.text.split("."), other.text.split(".")
    return len(steps) == len(others) > 1 and all(
        "*" in pair or pair[0] == pair[1] for pair in zip(steps, others, strict=True)
    )
