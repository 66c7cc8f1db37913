"""The sources that a row is judged on, then and now, and their diff."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.bind.concepts import Chapter, chapters_of
from pipeline.bind.grounds import Grounds, Source
from pipeline.bind.support import WordIndex
from pipeline.diff.compare import Diff, Diffs
from pipeline.model.source import Role, Status
from pipeline.read.commands import Program
from pipeline.read.document import Document
from pipeline.read.names import Name, Type
from pipeline.read.statements import Origin, Statement

LISTED_SUBCOMMANDS = re.compile(r"\(([a-z-]+(?:, [a-z-]+){2,})\)")  # "(install, remove, list)" in a description


@dataclass(eq=False)
class Sources:
    program: Program
    diffs: Diffs
    then: list[Document]
    now: list[Document]
    silent: dict[str, Document | None] = field(default_factory=dict)  # last readings of those that ceased to count
    gone: set[str] = field(default_factory=set)
    unread: set[str] = field(default_factory=set)
    outdated: set[str] = field(default_factory=set)
    is_blind: bool = False  # some source has never been read, or proves nothing, so absence means nothing
    before_silence: "Sources | None" = None  # what the silent ones had changed by their last reading, if anything
    _chapters: dict[Document, list[Chapter]] = field(default_factory=dict)

    @property
    def is_unchanged(self) -> bool:
        return self.then == self.now

    @cached_property
    def dropped(self) -> set[str]:
        return self.silent.keys() - self.gone

    @cached_property
    def diff(self) -> Diff:
        return self.diffs.between(self.then, self.now)

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.then)

    @cached_property
    def words_now(self) -> WordIndex:
        return self.words if self.is_unchanged else WordIndex(self.now)

    def chapters(self, side: list[Document]) -> list[Chapter]:
        for document in side:
            if document not in self._chapters:
                self._chapters[document] = chapters_of(document)
        return [chapter for document in side for chapter in self._chapters[document]]

    def document_of(self, statement: Statement) -> Document:
        return self._documents[statement.origin]

    @cached_property
    def _documents(self) -> dict[Origin, Document]:
        return {document.origin: document for document in (*self.then, *self.now)}

    @cached_property
    def commands(self) -> dict[Name, set[str]]:
        """Every command and slash command defined then or now, with the subcommands known of it."""
        tree: dict[Name, set[str]] = defaultdict(set, {Name(Type.COMMAND, name): set() for name in self.program.names})
        for document in dict.fromkeys((*self.then, *self.now)):
            for name, entries in document.defined.items():
                if name.type in (Type.COMMAND, Type.SLASH):
                    lists = LISTED_SUBCOMMANDS.findall(entries[0][0].text) if document.is_help else []
                    tree[name].update(word for found in lists for word in found.split(", "))
                    parent, _, last = name.text.rpartition(" ")
                    if parent:
                        tree[Name(name.type, parent)].add(last)
        return dict(tree)


def cited(grounds: Grounds, pages: Iterable[str]) -> list[Source]:
    """The sheet's help output, and these pages."""
    return [*grounds.having(Role.HELP), *(grounds.sources[name] for name in dict.fromkeys(pages))]


def all_sources(grounds: Grounds) -> Sources:
    """The baseline against now, for what belongs to no one row."""
    past = {s.name: s.then for s in grounds.sources.values() if s.role in (Role.PAGE, Role.HELP) and s.then}
    return compare(grounds, past, cited(grounds, (source.name for source in grounds.having(Role.PAGE))))


def compare(grounds: Grounds, past: Mapping[str, Document | None], listed: list[Source]) -> Sources:
    """`past` is each source as it was then; None for one that had no text."""
    names = dict.fromkeys(source.name for source in listed)
    added = [source for source in listed if source.name not in past]
    past = {**past, **_come_and_gone(grounds, {source.role for source in added})}
    dropped = [name for name in past if name not in names and past[name]]
    outdated = {source.name for source in listed if grounds.is_outdated(source)}
    stand_ins = _stand_ins(grounds, added, dropped)
    live = [s for s in (*listed, *stand_ins) if s.status is not Status.GONE and s.name not in outdated]
    now = [source.now for source in live if source.now]
    earlier = {name: document for name in (*names, *dropped) if (document := past.get(name))}
    heard = {source.name for source in live}
    silent = {
        name: grounds.sources[name].now if name in grounds.sources else None for name in earlier if name not in heard
    }
    changed = {earlier[name]: last for name, last in silent.items() if last and last is not earlier[name]}
    unread = {source.name for source in live if source.status is Status.UNREADABLE or source in stand_ins}
    return Sources(
        grounds.program,
        grounds.diffs,
        then=[document for name, document in earlier.items() if name not in outdated],
        now=now,
        silent=silent,
        gone={source.name for source in listed if source.status is Status.GONE},
        unread=unread,
        outdated=outdated,
        is_blind=bool(outdated) or any(grounds.sources[name].now is None for name in unread),
        before_silence=Sources(grounds.program, grounds.diffs, [*now, *changed], [*now, *changed.values()])
        if changed
        else None,
    )


def _come_and_gone(grounds: Grounds, roles: set[Role]) -> dict[str, Document | None]:
    """Sources that were added and dropped again between two reviews: what came next may be their successor."""
    return {name: grounds.sources[name].then for name in grounds.terms.passing if grounds.sources[name].role in roles}


def _stand_ins(grounds: Grounds, added: list[Source], dropped: list[str]) -> list[Source]:
    """Until its successor has been read, a source that was dropped stands in for it."""
    is_awaited = any(not source.now and source.status is Status.UNREADABLE for source in added)
    return [grounds.sources[name] for name in dropped if is_awaited and name in grounds.sources]
