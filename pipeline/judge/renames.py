"""A rename is the same text under a new name. A wrong guess would mislead `fix`, so doubt means "removed"."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.evidence import Trace
from pipeline.judge.sameness import FILLER
from pipeline.judge.scopes import subcommand
from pipeline.read.facts.standing import successor_in
from pipeline.read.keys import keys_in
from pipeline.read.names import Name, Type, is_distinctive, names_in
from pipeline.read.passages import CODE, Passage
from pipeline.read.paths import paths_in
from pipeline.read.statements import NAME_IN_TEXT, Statement
from pipeline.read.words import likeness, stems

# Neighbouring options often share half their words ("Path to the ... file"), so half is not enough.
SAME_TEXT = 0.6
NAME_COUNTS_FOR = 0.5  # the same words in the name make up for this much difference in the text
EVERYWHERE = 0.25  # a word in this share of a page's entries ("Requires restart") tells none from another
SOURCES_TRIED = 4  # a global flag is in every subcommand's help, word for word
ENTRIES_SAMPLED = 200  # enough to know a page's stock phrases
TAKES_VALUE = re.compile(r"[=<{\[]|[\w`] [A-Za-z]")  # in a signature: "--out DIR"
NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+")  # max, Turns in maxTurns
NAMESPACE_END = re.compile(r"[ /._]")
FILLER_STEMS = stems(" ".join(FILLER)) | stems("true false enable")


class Rename(NamedTuple):
    name: str
    excerpt: Excerpt


def find_rename(trace: Trace, old: list[Excerpt]) -> Rename | None:
    for tombstone in trace.now.tombstones:
        said = " ".join(statement.text for statement in tombstone.statements)
        if ("renamed" in said.lower() or "replaced" in said.lower()) and (successor := successor_in(said)):
            return Rename(successor, tombstone)
    scored = []
    for excerpt in list({excerpt.source: excerpt for excerpt in old}.values())[-SOURCES_TRIED:]:
        common = _everywhere(excerpt)
        found = _newly_defined(trace, excerpt) if excerpt.defines else _newly_mentioned(trace, excerpt)
        scored += [(_score(excerpt, new, common), new) for new in found if new.name != trace.subject.name.text]
    score, best = max(scored, key=lambda item: item[0], default=(0.0, None))
    return best if score >= SAME_TEXT else None


def is_negation(one: str, other: str) -> bool:
    return one != other and one.replace("--no-", "--", 1) == other.replace("--no-", "--", 1)


def _everywhere(excerpt: Excerpt) -> frozenset[str]:
    entries = [passage for passage in excerpt.text.page.passages if passage.names][:ENTRIES_SAMPLED]
    counts = Counter(stem for passage in entries for stem in stems(passage.text))
    return FILLER_STEMS | {stem for stem, count in counts.items() if count > max(3, EVERYWHERE * len(entries))}


def _score(old: Excerpt, new: Rename, common: frozenset[str]) -> float:
    if old.name in new.excerpt.passage.names or is_negation(old.name.text, new.name):
        return 1  # the old name lives on as an alias, or the switch was turned round
    ignored = common | stems(f"{old.name.text} {new.name}")
    sides = (old, new.excerpt)
    text = max(likeness(*(part(excerpt) - ignored for excerpt in sides)) for part in (_description, _opening))
    spelling = _spelling(old.name.text, new.name)
    values = {bool(TAKES_VALUE.search(excerpt.passage.signature)) for excerpt in sides}
    reshaped = old.name.type is Type.FLAG and old.source == new.excerpt.source and len(values) > 1
    moved = old.name.type is Type.COMMAND and old.scope != new.excerpt.scope
    if old.name.text.startswith("--no-") != new.name.startswith("--no-"):
        return 0  # it would turn the row's meaning round
    if _are_siblings(old, new):
        return 0
    if spelling == 1:
        return 1  # --max-turn to --max-turns
    # A switch is seldom the new name of a flag that took a value, nor one command's child that of another's.
    if text < SAME_TEXT / 2 or ((reshaped or moved) and spelling < SAME_TEXT):
        return 0
    return text + NAME_COUNTS_FOR * spelling


def _are_siblings(old: Excerpt, new: Rename) -> bool:
    """--min-size and --max-size: the names differ in one word of several, and so do their texts, in that word."""
    first, second = ({word.lower() for word in NAME_WORD.findall(name)} for name in (old.name.text, new.name))
    if len(first) < 2 or not len(first - second) == len(second - first) == 1:
        return False
    [own], [other] = first - second, second - first
    was, is_now = (" ".join(part.text for part in excerpt.passage.parts).lower() for excerpt in (old, new.excerpt))
    return own in was and own not in is_now and other in is_now and other not in was


def _description(excerpt: Excerpt) -> frozenset[str]:
    if excerpt.chosen and excerpt.chosen[0].is_code:
        return stems(excerpt.chosen[0].prose)  # a line of a tree is described by its comment
    heading = "" if excerpt.defines else " ".join(excerpt.passage.trail[-1:])
    return stems(" ".join([heading, *(part.text for part in excerpt.passage.parts if part.label != CODE)]))


def _opening(excerpt: Excerpt) -> frozenset[str]:
    """The first real sentence; a long entry may be rewritten below it."""
    return next((s.stems for s in excerpt.statements if excerpt.defines and len(s.stems) > 3), frozenset())


def _spelling(one: str, other: str) -> float:
    """The likeness of two names' words, less a namespace that they share."""
    first, second = (NAMESPACE_END.split(name) for name in (one, other))
    while len(first) > 1 and len(second) > 1 and first[0] == second[0]:
        first, second = first[1:], second[1:]
    return likeness(*(stems(" ".join(NAME_WORD.findall(" ".join(steps)))) for steps in (first, second)))


def _newly_defined(trace: Trace, old: Excerpt) -> Iterator[Rename]:
    kind = trace.subject.name.type
    same_source = [catalog for catalog in trace.shelf.then if catalog.text.source == old.source]
    for catalog in trace.shelf.now:
        before = same_source if catalog.text.source == old.source else trace.shelf.then
        for name in catalog.defined:
            if name.type is not kind or name.is_short_flag != old.name.is_short_flag:
                continue
            scopes = {e.scope for other in before if name in other.defined for e in other.definitions(name)}
            for excerpt in catalog.definitions(name) if kind is Type.FLAG or not scopes else ():
                in_scope = kind is not Type.FLAG or subcommand(excerpt.scope) == subcommand(old.scope)
                if in_scope and scopes.isdisjoint({excerpt.scope, old.scope, ""}) and not excerpt.is_tombstone:
                    yield Rename(name.text, excerpt)


def _newly_mentioned(trace: Trace, old: Excerpt) -> Iterator[Rename]:
    """ "Press Ctrl+D to delete it" became "Press F4 to delete it"."""
    then: list[Catalog] = [catalog for catalog in trace.shelf.then if catalog.text.source == old.source]
    wanted = _description(old)
    for catalog in trace.shelf.now:
        for passage in catalog.text.page.passages if catalog.text.source == old.source else ():
            for name, line in _names_mentioned(passage, old.name.type):
                excerpt = Excerpt(catalog.text, passage, old.name, chosen=line)
                is_alike = likeness(wanted, _description(excerpt)) >= SAME_TEXT / 2
                if is_alike and not any(before.mentions(name) for before in then):
                    said = (e for e in catalog.mentions(name) if e.passage is passage)
                    yield Rename(name.text, next(said, excerpt))


def _names_mentioned(passage: Passage, kind: Type) -> list[tuple[Name, list[Statement] | None]]:
    """Each with its own line, if that is one of a listing."""
    if kind is Type.KEY:
        return [(Name(kind, key), None) for key in sorted(keys_in(passage.text))]
    if kind is Type.PATH:
        found = paths_in(passage)
        return [(Name(kind, path), [Statement(*part)] if part.label == CODE else None) for path, part in found]
    names = (name for written in NAME_IN_TEXT.findall(passage.text) for name in names_in(written.strip("`")))
    return [(name, None) for name in names if name.type is kind and is_distinctive(name)]
