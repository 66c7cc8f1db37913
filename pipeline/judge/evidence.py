"""Finds the passages that back a subject, then and now."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.judge import concepts
from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.rows import Claim, Subject
from pipeline.judge.shelf import Shelf
from pipeline.model.config import Pin
from pipeline.read.names import Name, Type

ARGUMENT = re.compile(r"[<\[](?!(?:sub)?command|options?|flags?|-)\w", re.IGNORECASE)  # <file>, but not <command>


@dataclass
class Seen:
    """What some sources say of a subject. Mentions are sought only when one side has no definition."""

    definitions: list[Excerpt] = field(default_factory=list)
    remarks: list[Excerpt] = field(default_factory=list)
    mentions: list[Excerpt] = field(default_factory=list)

    @cached_property
    def tombstones(self) -> list[Excerpt]:
        return [excerpt for excerpt in (*self.definitions, *self.remarks) if excerpt.is_tombstone]

    @cached_property
    def live(self) -> list[Excerpt]:
        """Definitions, less those of a source that also says the subject is gone."""
        buried = {excerpt.source for excerpt in self.tombstones}
        return [excerpt for excerpt in self.definitions if excerpt.source not in buried]

    @property
    def backing(self) -> list[Excerpt]:
        return self.live or ([] if self.tombstones else self.mentions)


@dataclass
class Trace:
    """One subject of one row, with its evidence. Rules look at nothing else."""

    claim: Claim
    subject: Subject
    shelf: Shelf
    then: Seen
    now: Seen
    left: Seen  # in the last readings of sources that are gone or no longer listed
    is_pinned: bool = False

    @cached_property
    def title(self) -> str:
        """The subject under its main name, so that rows for `-o` and for `--out` share a finding."""
        name = self.subject.name
        definitions = self.then.definitions or self.now.definitions
        if name.type is Type.FLAG and len(name.text) == 2 and definitions:
            name = next((other for other in definitions[0].passage.names if other.text.startswith("--")), name)
        return str(self.subject._replace(name=name))


def trace(claim: Claim, subject: Subject, shelf: Shelf, pin: Pin | None = None) -> Trace:
    """When nothing has changed, then and now are one and the same, and are looked up once."""
    subject = subject if pin else resolve(subject, claim, shelf)
    sides = [shelf.now, list(shelf.left.values()), *([] if shelf.is_unchanged else [shelf.then])]
    seen = [
        Seen(mentions=concepts.pinned(side, subject.name, pin)) if pin else look_up(subject, side) for side in sides
    ]
    now, left, then = seen[0], seen[1], seen[0 if shelf.is_unchanged else 2]
    if subject.name.type is Type.FLAG:
        _keep_in_scope(subject, shelf, then, seen)
    if not (pin or (then.definitions and now.definitions)):
        for found, side in zip(seen, sides, strict=True):
            found.mentions = _mentions(subject, side)
        is_words = subject.name.type is Type.CONCEPT or (subject.name.type is Type.WORD and subject.name.text.isalpha())
        if is_words and not (then.backing or now.backing or now.tombstones):
            for found, side in zip(seen, sides, strict=True):
                found.mentions = concepts.by_words(side, subject, claim)
            now.mentions += [] if shelf.is_unchanged else concepts.successors(shelf.now, then.mentions)
    return Trace(claim, subject, shelf, then, now, left, is_pinned=bool(pin))


def look_up(subject: Subject, catalogs: list[Catalog]) -> Seen:
    return Seen(
        [excerpt for catalog in catalogs for excerpt in catalog.definitions(subject.name)],
        [excerpt for catalog in catalogs for excerpt in catalog.remarks(subject.name)],
    )


def _mentions(subject: Subject, catalogs: list[Catalog]) -> list[Excerpt]:
    name = subject.name
    if name.type is Type.CONCEPT:
        return []
    found = [excerpt for catalog in catalogs for excerpt in catalog.mentions(name)]
    if name.type is Type.FLAG and subject.scope:  # not where another command is being described
        return [e for e in found if not e.scope or _related(e.scope, subject.scope) or subject.scope in e.passage.text]
    if not found and name.type is Type.PATH and "*/" in name.text:  # the folder here, the file's name elsewhere
        folder, _, file = name.text.rpartition("/")
        for catalog in catalogs:
            if catalog.mentions(Name(Type.PATH, file)):
                found += catalog.mentions(Name(Type.PATH, folder))
    if not found and name.type in (Type.COMMAND, Type.SLASH) and " " in name.text:  # named in its parent's text
        parent, _, word = name.text.rpartition(" ")
        listed = re.compile(rf"(?:[`(|\[<]|, ){re.escape(word)}(?:[`)|\],>]| <)")
        for excerpt in (e for catalog in catalogs for e in catalog.definitions(Name(name.type, parent))):
            if listed.search(excerpt.passage.text):
                chosen = [statement for statement in excerpt.statements if word in statement.text] or None
                found.append(Excerpt(excerpt.text, excerpt.passage, name, chosen=chosen))
    return found


def _related(one: str, other: str) -> bool:
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


def resolve(subject: Subject, claim: Claim, shelf: Shelf) -> Subject:
    """Tell the words of a command from its arguments: `tool add left-pad` is about `tool add`."""
    name = subject.name
    if name.type in (Type.COMMAND, Type.SLASH):
        return subject._replace(name=_command(name, shelf))
    if name.type is Type.FLAG and " " in subject.scope:
        return subject._replace(scope=_command(Name(Type.COMMAND, subject.scope), shelf).text)
    if (
        name.type is Type.FLAG and not subject.scope and any(p in claim.titles for p in shelf.programs)
    ):  # a group called "tool sync options"
        scopes = {excerpt.scope for excerpt in look_up(subject, shelf.then).definitions}
        titled = [scope for scope in scopes if scope and f" {scope} " in claim.titles and [scope] != shelf.programs[:1]]
        return subject._replace(scope=max(titled, key=lambda scope: (len(scope), scope), default=""))
    return subject


def _command(name: Name, shelf: Shelf) -> Name:
    first, *rest = name.text.split()
    known = Name(name.type, first)
    catalogs = [*shelf.then, *shelf.now]
    for word in rest:
        longer = Name(name.type, f"{known.text} {word}")
        if longer not in shelf.commands:
            entries = [excerpt for catalog in catalogs for excerpt in catalog.definitions(known)]
            usage = [f"{e.passage.signature} {s.text if s.is_code else ''}" for e in entries for s in e.statements]
            has_subcommands = bool(shelf.commands.get(known))
            if not has_subcommands and any(ARGUMENT.search(line) for line in usage):
                break
            if not has_subcommands and not any(catalog.mentions(longer) for catalog in catalogs):
                break
        known = longer
    return known


def _keep_in_scope(subject: Subject, shelf: Shelf, then: Seen, sides: list[Seen]) -> None:
    """The same flag means different things under different commands."""
    program = subject.scope.partition(" ")[0] or next(iter(shelf.programs), "")
    helps = {catalog.text.source for catalog in shelf.then if catalog.is_help}
    was_global = any(e.scope == program and e.source in helps for e in then.definitions)
    for seen in sides:
        fits = _scope_test(subject.scope, program, {excerpt.scope for excerpt in seen.definitions}, was_global)
        seen.definitions = [excerpt for excerpt in seen.definitions if fits(excerpt.scope)]
        seen.remarks = [excerpt for excerpt in seen.remarks if fits(excerpt.scope)]


def _scope_test(wanted: str, program: str, defined_in: set[str], was_global: bool) -> Callable[[str], bool]:
    """An empty scope is that of a passage under no command."""
    if " " in wanted:
        if wanted in defined_in:
            unambiguous = defined_in <= {wanted, ""}
            return lambda scope: scope == wanted or (unambiguous and not scope)
        return lambda scope: not scope or wanted.startswith(f"{scope} ")
    if was_global or defined_in & {program, ""}:
        return lambda scope: scope in (program, "")
    return lambda scope: not wanted or not scope or _related(scope, wanted)
