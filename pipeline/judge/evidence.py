"""Finds the passages that back a subject, then and now."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.judge import concepts
from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.rows import Claim, Subject
from pipeline.judge.scopes import are_related, foreign_chapters, resolve, scope_test
from pipeline.judge.shelf import Shelf
from pipeline.model.config import Pin
from pipeline.read.names import Name, Type

WITH_A_VALUE = re.compile(r"`?--[\w-]++[ =][a-z][a-z\d-]*+`?")


@dataclass
class Seen:
    """What some sources say of a subject. Mentions are sought only when one side has no definition."""

    definitions: list[Excerpt] = field(default_factory=list)
    remarks: list[Excerpt] = field(default_factory=list)
    mentions: list[Excerpt] = field(default_factory=list)

    @cached_property
    def tombstones(self) -> list[Excerpt]:
        found = (excerpt for excerpt in (*self.definitions, *self.remarks) if excerpt.is_tombstone)
        return [excerpt for excerpt in found if not self._buries_one_value(excerpt)]

    def _buries_one_value(self, tombstone: Excerpt) -> bool:
        """It is headed `--mode old`, and the page has another entry for the flag itself."""
        head = tombstone.passage.signature
        others = (e for e in self.definitions if e.source == tombstone.source and not e.is_tombstone)
        return bool(WITH_A_VALUE.fullmatch(head)) and any(other.passage.signature != head for other in others)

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
        if name.is_short_flag and definitions:
            name = next((other for other in definitions[0].passage.names if other.text.startswith("--")), name)
        return str(self.subject._replace(name=name))


def trace(claim: Claim, subject: Subject, shelf: Shelf, pin: Pin | None = None) -> Trace:
    def on_each_side(look: Callable[[list[Catalog]], Seen]) -> Trace:
        now = look(shelf.now)
        then = now if shelf.is_unchanged else look(shelf.then)
        return Trace(claim, subject, shelf, then, now, look(list(shelf.left.values())), is_pinned=bool(pin))

    if pin:
        return on_each_side(lambda side: Seen(mentions=concepts.pinned(side, subject.name, pin)))
    foreign, subject = foreign_chapters(subject, shelf), resolve(subject, claim, shelf)

    def defining(side: list[Catalog]) -> Seen:
        seen = look_up(subject, side)
        return Seen([e for e in seen.definitions if (e.source, e.passage.trail) not in foreign], seen.remarks)

    found = on_each_side(lambda side: _in_scope(defining(side), subject, shelf))
    if found.then.definitions and found.now.definitions:
        return found
    found = on_each_side(lambda side: _in_scope(defining(side), subject, shelf, _mentions(subject, side)))
    is_plain_words = subject.name.type is Type.CONCEPT or (
        subject.name.type is Type.WORD and subject.name.text.isalpha()
    )
    if is_plain_words and not (found.then.backing or found.now.backing or found.now.tombstones):
        found = on_each_side(lambda side: Seen(mentions=concepts.by_words(side, subject, claim)))
        if not shelf.is_unchanged:
            found.now.mentions += concepts.successors(shelf.now, found.then.mentions)
    return found


def look_up(subject: Subject, catalogs: list[Catalog]) -> Seen:
    return Seen(
        [excerpt for catalog in catalogs for excerpt in catalog.definitions(subject.name)],
        [excerpt for catalog in catalogs for excerpt in catalog.remarks(subject.name)],
    )


def _in_scope(seen: Seen, subject: Subject, shelf: Shelf, mentions: Sequence[Excerpt] = ()) -> Seen:
    fits = scope_test(subject, shelf, seen.definitions) if subject.name.type is Type.FLAG else lambda _: True
    return Seen([e for e in seen.definitions if fits(e.scope)], [e for e in seen.remarks if fits(e.scope)], [*mentions])


def _mentions(subject: Subject, catalogs: list[Catalog]) -> list[Excerpt]:
    name, scope = subject.name, subject.scope
    if name.type is Type.CONCEPT:
        return []
    found = [excerpt for catalog in catalogs for excerpt in catalog.mentions(name)]
    if name.type is Type.FLAG and scope:  # not where another command is being described
        return [e for e in found if not e.scope or are_related(e.scope, scope) or scope in e.passage.text]
    if not found and name.type is Type.PATH and "*/" in name.text:
        return _folder_and_file(name, catalogs)
    if not found and name.type in (Type.COMMAND, Type.SLASH) and " " in name.text:
        return _named_by_parent(name, catalogs)
    return found


def _folder_and_file(path: Name, catalogs: list[Catalog]) -> list[Excerpt]:
    """For "jobs/<name>/job.toml", a page may give the folder in one place and the file's name in another."""
    folder, _, file = (Name(Type.PATH, part) for part in path.text.rpartition("/"))
    return [excerpt for catalog in catalogs if catalog.mentions(file) for excerpt in catalog.mentions(folder)]


def _named_by_parent(command: Name, catalogs: list[Catalog]) -> list[Excerpt]:
    """A subcommand may appear only in its parent's entry: "Manage logs (list, clear)"."""
    parent, _, word = command.text.rpartition(" ")
    as_an_item = re.compile(rf"(?:[`(|\[<]|, ){re.escape(word)}(?:[`)|\],>]| <)")
    return [
        Excerpt(e.text, e.passage, command, chosen=[s for s in e.statements if word in s.text] or None)
        for catalog in catalogs
        for e in catalog.definitions(Name(command.type, parent))
        if as_an_item.search(e.passage.text)
    ]
