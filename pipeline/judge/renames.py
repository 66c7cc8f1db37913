"""A rename is the same text under a new name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.evidence import Trace
from pipeline.read.keys import keys_in
from pipeline.read.names import Name, Type, is_distinctive, names_in
from pipeline.read.passages import CODE, Passage
from pipeline.read.standing import successor_in
from pipeline.read.statements import NAME_IN_TEXT
from pipeline.read.words import likeness, stems

# Neighbouring options often share half their words ("Path to the ... file"), so half is not enough.
SAME_TEXT = 0.6
NAME_COUNTS_FOR = 0.25  # a similar spelling makes up for this much difference in the text
TAKES_VALUE = re.compile(r"[=<{\[]|[\w`] [A-Za-z]")  # in a signature: "--out DIR"


class Rename(NamedTuple):
    name: str
    excerpt: Excerpt


def find_rename(trace: Trace, old: list[Excerpt]) -> Rename | None:
    for tombstone in trace.now.tombstones:
        said = " ".join(statement.text for statement in tombstone.statements)
        if ("renamed" in said.lower() or "replaced" in said.lower()) and (successor := successor_in(said)):
            return Rename(successor, tombstone)
    name = trace.subject.name
    scored = [
        (_score(excerpt, candidate), candidate)
        for excerpt in old[:3]
        for candidate in (
            _newly_defined(trace, excerpt) if excerpt.defines else _newly_mentioned(trace, excerpt)
        )
        if candidate.name != name.text
    ]
    score, best = max(scored, key=lambda item: item[0], default=(0.0, None))
    return best if score >= SAME_TEXT else None


def _score(old: Excerpt, new: Rename) -> float:
    if old.name in new.excerpt.passage.names:
        return 1  # the old name lives on as an alias
    names = stems(f"{old.name.text} {new.name}")
    texts = [_description(excerpt) - names for excerpt in (old, new.excerpt)]
    spelling = likeness(_trigrams(old.name.text), _trigrams(new.name.rpartition(" ")[2]))
    opening = likeness(*(_opening(excerpt) - names for excerpt in (old, new.excerpt)))
    values = {bool(TAKES_VALUE.search(excerpt.passage.signature)) for excerpt in (old, new.excerpt)}
    reshaped = old.name.type is Type.FLAG and old.source == new.excerpt.source and len(values) > 1
    return max(likeness(*texts), opening) + NAME_COUNTS_FOR * (spelling - reshaped)


def _description(excerpt: Excerpt) -> frozenset[str]:
    heading = "" if excerpt.defines else " ".join(excerpt.passage.trail[-1:])
    return stems(" ".join([heading, *(part.text for part in excerpt.passage.parts if part.label != CODE)]))


def _opening(excerpt: Excerpt) -> frozenset[str]:
    """The first real sentence; a long entry may be rewritten below it."""
    return next((s.stems for s in excerpt.statements if excerpt.defines and len(s.stems) > 3), frozenset())


def _trigrams(text: str) -> frozenset[str]:
    bare = "".join(filter(str.isalnum, text.lower()))
    return frozenset(bare[at : at + 3] for at in range(len(bare) - 2))


def _newly_defined(trace: Trace, old: Excerpt) -> Iterator[Rename]:
    kind = trace.subject.name.type
    same_source = [catalog for catalog in trace.shelf.then if catalog.text.source == old.source]
    for catalog in trace.shelf.now:
        before = same_source if catalog.text.source == old.source else trace.shelf.then
        for name in catalog.defined:
            if name.type is not kind or (kind is Type.FLAG and len(name.text) == 2 < len(old.name.text)):
                continue
            scopes = {e.scope for other in before if name in other.defined for e in other.definitions(name)}
            for excerpt in catalog.definitions(name) if kind is Type.FLAG or not scopes else ():
                in_scope = (
                    kind is not Type.FLAG or not excerpt.scope or not old.scope or excerpt.scope == old.scope
                )
                if in_scope and scopes.isdisjoint({excerpt.scope, ""}) and not excerpt.is_tombstone:
                    yield Rename(name.text, excerpt)


def _newly_mentioned(trace: Trace, old: Excerpt) -> Iterator[Rename]:
    """ "Press Ctrl+D to delete it" became "Press F4 to delete it"."""
    then: list[Catalog] = [catalog for catalog in trace.shelf.then if catalog.text.source == old.source]
    wanted = _description(old)
    for catalog in trace.shelf.now:
        for passage in catalog.text.page.passages if catalog.text.source == old.source else ():
            excerpt = Excerpt(catalog.text, passage, old.name)
            if likeness(wanted, _description(excerpt)) >= SAME_TEXT / 2:
                for name in _names_mentioned(passage, old.name.type):
                    if not any(before.mentions(name) for before in then):
                        yield Rename(name.text, excerpt)


def _names_mentioned(passage: Passage, kind: Type) -> list[Name]:
    if kind is Type.KEY:
        return [Name(kind, key) for key in sorted(keys_in(passage.text))]
    found = (name for written in NAME_IN_TEXT.findall(passage.text) for name in names_in(written.strip("`")))
    return [name for name in found if name.type is kind and is_distinctive(name)]
