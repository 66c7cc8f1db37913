"""The sources that a row is judged on, then and now, and their diff."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.bind.case import Case, Source
from pipeline.bind.concepts import Chapter, chapters_of
from pipeline.bind.support import WordIndex
from pipeline.diff.compare import Diff, Memo
from pipeline.model.source import Role, Status
from pipeline.read.commands import Program
from pipeline.read.document import Document
from pipeline.read.names import Name, Type
from pipeline.read.statements import Origin, Statement

LISTED_SUBCOMMANDS = re.compile(r"\(([a-z-]+(?:, [a-z-]+){2,})\)")  # "(install, remove, list)" in a description


@dataclass(eq=False)
class Sources:
    program: Program
    memo: Memo
    then: list[Document]
    now: list[Document]
    silent: list[Document]  # the last readings of sources that have ceased to count: gone, dropped or outdated
    gone: set[str]
    unread: set[str]
    is_blind: bool  # some source has never been read, or proves nothing, so absence means nothing
    first_read: frozenset[str] = frozenset()  # newly cited, and unchanged since
    _chapters: dict[Document, list[Chapter]] = field(default_factory=dict)

    @property
    def is_unchanged(self) -> bool:
        return self.then == self.now

    @cached_property
    def dropped(self) -> set[str]:
        return {document.source for document in self.silent} - self.gone

    @cached_property
    def diff(self) -> Diff:
        return Diff(self.then, self.now, self.memo, self.first_read)

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.then)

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


def sources_of(case: Case, cited_then: Iterable[str], cited_now: Iterable[str], memo: Memo) -> Sources:
    """The sheet's help output, with the pages that were cited and those that are."""
    before, cited = list(cited_then), list(cited_now)
    helps = [source.name for source in case.sources.values() if source.role is Role.HELP]
    known = [case.sources[name] for name in dict.fromkeys([*helps, *cited, *before]) if name in case.sources]
    added = [source for source in known if source.name in cited and source.name not in before]
    dropped = {name for name in before if name not in cited}
    # Until its successor has been read, a page that was dropped stands in for it.
    stand_ins = dropped if any(not source.now for source in added if source.status is Status.UNREADABLE) else set()

    def is_listed(source: Source) -> bool:
        return source.listed if source.role is Role.HELP else source.name in cited or source.name in stand_ins

    counted = [source for source in known if not case.is_outdated(source)]
    live = [source for source in counted if is_listed(source) and source.status is not Status.GONE]
    unread = {source.name for source in live if source.status is Status.UNREADABLE} | stand_ins
    # A page that replaces another is compared with that, and not with its own first reading.
    first_read = frozenset(source.name for source in added if not dropped and source.then in (None, source.now))
    without_a_past = [source for source in added if dropped or source.name in first_read]
    return Sources(
        case.program,
        memo,
        then=[source.then for source in counted if source.then and source not in without_a_past],
        now=[source.now for source in live if source.now],
        silent=[source.now for source in known if source.now and source not in live],
        gone={source.name for source in counted if source.status is Status.GONE and is_listed(source)},
        unread=unread,
        is_blind=len(counted) < len(known) or any(case.sources[name].now is None for name in unread),
        first_read=first_read,
    )


def before_silence(case: Case, sources: Sources) -> Sources | None:
    """What the silent sources had changed by their last reading, beside the others as they are; None if nothing."""
    baselines = {document: case.sources[document.source].then for document in sources.silent}
    if all(then in (last, None) for last, then in baselines.items()):
        return None
    then = list(dict.fromkeys([*sources.now, *filter(None, baselines.values())]))
    return Sources(
        case.program, sources.memo, then, [*sources.now, *sources.silent], [], set(), set(), sources.is_blind
    )
