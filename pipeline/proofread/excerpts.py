"""The passages by which a reader could tell whether a row is true, from every source that speaks of it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, zip_longest

from pydantic import BaseModel

from pipeline.bind.binding import Binding
from pipeline.bind.row import CLAUSE_END
from pipeline.bind.support import word_index
from pipeline.bind.surroundings import below, listed_after
from pipeline.diff.changes import Change
from pipeline.diff.compare import Diff
from pipeline.proofread.quotes import GAP, place_of, written
from pipeline.read.definitions import Definition
from pipeline.read.mentions import mentions_in
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, Sources, indexed
from pipeline.read.statements import Statement
from pipeline.read.words import squash, stems

# Characters in all. A first reading may find a fault anywhere; after a change, the change says where to look.
FIRST_READING, AFTER_A_CHANGE = 5000, 1400
ENTRY, PASSAGE, NEIGHBOUR = 2000, 600, 160  # most characters of each; few entries are longer than that
ENTRIES = 3  # different ones, for each subject
FOR_EACH_SOURCE, BY_WORDS = 3, 5  # passages that name the subject; and those that only share the row's words
BY_CLAUSE = 4  # a row may be wrong in its last few words alone


class Excerpt(BaseModel, frozen=True):
    source: str
    under: str = ""
    text: str


def excerpts_for(
    binding: Binding, diff: Diff, now: Sources, changes: Sequence[Change], withheld: Collection[str]
) -> list[Excerpt]:
    """The row's entries; then, while there is room, the text around its changes, and other passages."""
    found: dict[str, Excerpt] = {}
    room = AFTER_A_CHANGE if changes else FIRST_READING
    taken, changed = set[Statement](), {statement for change in changes for statement in change.now}
    for statement, most in _candidates(binding, diff, now, changes):
        is_new = statement not in taken and not (statement.passage.is_title and not statement.passage.leads_to)
        if is_new and statement.source not in withheld and (room > 0 or most == ENTRY):
            kept, excerpt = around(statement, now.by_origin[statement.origin], binding.row.stems, most)
            taken.update(kept)
            if most == ENTRY or not changed.issuperset(kept):
                room -= len(excerpt.text) * (found.setdefault(squash(excerpt.text), excerpt) is excerpt)
    return list(found.values())


def _candidates(
    binding: Binding, diff: Diff, now: Sources, changes: Sequence[Change]
) -> Iterator[tuple[Statement, int]]:
    """Statements of today's, each with the most characters to give around it."""
    heads = [head for each in binding.subjects for head in _distinct(each.described)[:ENTRIES]]
    yield from ((head, ENTRY) for head in heads)
    yield from ((head, PASSAGE) for each in binding.subjects if not each.described for head in each.heads[:1])
    for change in changes:
        yield from (
            (statement, PASSAGE) for statement in change.now[:1] or word_index(now).most_like(change.old_stems, 1)
        )
        if not change.now and change.then[0].is_head:  # the list that has lost an entry shows that it is gone
            beside = map(diff.successor, _neighbours(change.then[0], diff.source_of(change.then[0])))
            yield from ((other, NEIGHBOUR) for other in beside if other and other.origin in now.by_origin)
    for head in () if changes else heads[:1]:
        yield from ((other, NEIGHBOUR) for other in _neighbours(head, now.by_origin[head.origin]))
    yield from ((statement, PASSAGE) for statement in _related(binding, now))


def _distinct(definitions: list[Definition]) -> list[Statement]:
    """The heads of the definitions whose text differs. The help of many commands may describe one flag alike."""
    heads: dict[str, Statement] = {}
    for found in definitions:
        heads.setdefault(squash(written(found.statements)), found.head)
    return list(heads.values())


def _related(binding: Binding, now: Sources) -> Iterator[Statement]:
    """Statements related to the row, in turns: one that names a subject, one like the row, one like each clause."""
    row, words = binding.row, word_index(now)
    weights = words.weights(row.stems)

    def best_first(statements: list[Statement]) -> list[Statement]:
        return sorted(statements, key=lambda each: -weights.of(each.stems) - bool(each.prose))

    by_source = ([s for each in binding.subjects for s in mentions_in(source, each.subject.name)] for source in now)
    naming = best_first([statement for found in by_source for statement in best_first(found)[:FOR_EACH_SOURCE]])
    alike = words.most_like(row.stems.union(*(each.subject.stems for each in binding.subjects)), BY_WORDS)
    clauses = [words.most_like(stems(clause), BY_CLAUSE) for clause in CLAUSE_END.split(row.prose)[:4]]
    for turn in zip_longest(naming, alike, *clauses):
        yield from filter(None, turn)


def around(statement: Statement, source: Source, like: frozenset[str], most: int) -> tuple[list[Statement], Excerpt]:
    """The statement's passage, with its list or its subheadings, and the statements that were kept of them.

    Where that is over `most` characters, what is nearest and has most of the stems `like` is kept. Gaps are marked.
    """
    passage = statement.passage
    more = [*listed_after(passage, source), *(below(passage, source) if most == ENTRY else ())]
    said = list(dict.fromkeys([*source.statements_of(passage), *more]))
    at = said.index(statement)
    kept, size = {at}, len(statement.text)
    for n in sorted(range(len(said)), key=lambda n: (abs(n - at) > 1, abs(n - at) / 8 - len(said[n].stems & like))):
        if n != at and size + len(said[n].text) <= most:
            kept.add(n)
            size += len(said[n].text)
    runs = groupby(range(min(kept), len(said)), kept.__contains__)
    text = " ".join(written(said[n] for n in run) if is_kept else GAP for is_kept, run in runs)
    return [said[n] for n in kept], Excerpt(source=source.name, under=place_of(said[min(kept)]), text=text)


def _neighbours(head: Statement, source: Source) -> list[Statement]:
    """The heads of the entries before and after this one. A wrong row often describes one of those."""
    entries = _entries(source).get(head.passage.trail, [])
    at = entries.index(head.passage) if head.passage in entries else None
    beside = [] if at is None else [*entries[max(at - 1, 0) : at], *entries[at + 1 : at + 2]]
    return [first for passage in beside for first in source.statements_of(passage)[:1]]


@indexed
def _entries(source: Source) -> dict[tuple[str, ...], list[Passage]]:
    found: dict[tuple[str, ...], list[Passage]] = {}
    for passage in source.page.passages:
        if passage.names and not passage.weak:
            found.setdefault(passage.trail, []).append(passage)
    return found
