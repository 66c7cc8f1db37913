"""The passages that two texts of one source have in common. Setting them aside spares most of a large page's diff."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from pipeline.read.commands import names_of, scope_of
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, indexed


@indexed
def twins_of(then: Source, now: Source) -> dict[Passage, Passage]:
    """Old passages, each with a new one that is the same in all but its lines, and has no bearing on any change.

    Prose counts only by the whole chapter, and an entry only if no entry that shares a name with it has changed.
    """
    old, new = _groups(then), _groups(now)
    ranked = _in_lists_with_entries(then) | _in_lists_with_entries(now)
    same = {
        key: (passages, others)
        for key, passages in old.items()
        if [_content(then, each) for each in passages] == [_content(now, each) for each in new.get(key, ())]
        and ranked.isdisjoint((*passages, *(others := new[key])))
    }
    changed = {
        name
        for source, groups in ((then, old), (now, new))
        for key in groups.keys() - same.keys()
        for passage in groups[key]
        for name in names_of(source, passage)
    }
    pairs = (pair for sides in same.values() for pair in zip(*sides, strict=True))
    return {one: other for one, other in pairs if not changed or changed.isdisjoint(names_of(then, one))}


def _groups(source: Source) -> dict[Hashable, list[Passage]]:
    """A source's passages in groups: entries by their names, and prose by its heading."""
    groups: dict[Hashable, list[Passage]] = defaultdict(list)
    for passage in source.page.passages:
        groups[passage.names or "".join(passage.trail[-1:]).lower()].append(passage)
    return groups


def _content(source: Source, passage: Passage) -> object:
    place = passage.trail, passage.names and (scope_of(source, passage), names_of(source, passage))
    return passage.signature, [part[1:3] for part in passage.parts], place, passage.weak


def _in_lists_with_entries(source: Source) -> set[Passage]:
    """The passages in an ordered list or a listing that has an entry and some other passage.

    Their ranks depend on each other, so none can be set aside.
    """
    lists = {
        passage: {passage.sequence, *(part.sequence for part in passage.parts)} - {0}
        for passage in source.page.passages
        if passage.sequence or any(part.sequence for part in passage.parts)
    }
    sizes = Counter(sequence for own in lists.values() for sequence in own)
    shared = {sequence for passage, own in lists.items() if passage.names for sequence in own if sizes[sequence] > 1}
    return {passage for passage, own in lists.items() if own & shared}
