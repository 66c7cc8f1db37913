"""The passages by which a reader could tell whether a row is true, from every source that speaks of it."""

import re
from collections.abc import Collection, Iterator
from itertools import zip_longest

from pipeline.bind.binding import Binding
from pipeline.bind.support import Weights, word_index
from pipeline.model.finding import Evidence
from pipeline.read.mentions import mentions_in
from pipeline.read.passages import Passage
from pipeline.read.source import Source, Sources
from pipeline.read.statements import Statement
from pipeline.read.words import squash, stems

ENTRY, PASSAGE, ALL = 1400, 600, 7000  # characters: of one entry, of any other passage, and of all together
FOR_EACH_SOURCE, BY_WORDS = 3, 5  # passages that name the subject; and those that only share the row's words
BY_CLAUSE = 4  # a row may be wrong in its last few words alone
CLAUSE_END = re.compile(r"[.;:] |, (?:and|but|so) ")


def excerpts_for(binding: Binding, now: Sources, withheld: Collection[str]) -> list[Evidence]:
    """They follow from today's text alone, so confirming the row changes none."""
    found: dict[str, Evidence] = {}
    taken: set[Passage] = set()
    room, weights = ALL, word_index(now).weights(binding.row.stems)
    for statement, most in _candidates(binding, now, weights):
        if statement.passage not in taken and statement.source not in withheld and room > 0:
            taken.add(statement.passage)
            excerpt = _around(statement, now.by_origin[statement.origin], weights, most)
            room -= len(excerpt.quote) * (found.setdefault(squash(excerpt.quote), excerpt) is excerpt)
    return list(found.values())


def _candidates(binding: Binding, now: Sources, weights: Weights) -> Iterator[tuple[Statement, int]]:
    """Entries first. Then, by turns, what names the subject, what is most like the row, and like each clause."""
    row, words = binding.row, word_index(now)
    yield from ((definition.head, ENTRY) for each in binding.subjects for definition in each.described[:4])
    by_source = ([s for each in binding.subjects for s in mentions_in(source, each.subject.name)] for source in now)
    naming = [s for found in by_source for s in sorted(found, key=lambda s: -_worth(s, weights))[:FOR_EACH_SOURCE]]
    naming.sort(key=lambda statement: -_worth(statement, weights))
    alike = words.most_like(row.stems.union(*(each.subject.stems for each in binding.subjects)), BY_WORDS)
    clauses = [words.most_like(stems(clause), BY_CLAUSE) for clause in CLAUSE_END.split(row.prose)[:4]]
    for turn in zip_longest(naming, alike, *clauses):
        yield from ((statement, PASSAGE) for statement in turn if statement)


def _worth(statement: Statement, weights: Weights) -> float:
    return weights.of(statement.stems) + bool(statement.prose)


def _around(statement: Statement, source: Source, weights: Weights, most: int) -> Evidence:
    """The statement, and of the rest of its passage what is nearest and most like the row. Gaps are marked."""
    said = source.statements_of(statement.passage)
    at = said.index(statement)
    order = sorted(range(len(said)), key=lambda n: (abs(n - at) > 1, abs(n - at) / 4 - _worth(said[n], weights)))
    kept = {at}
    for number in order:
        if sum(len(said[n].text) for n in {*kept, number}) <= most:
            kept.add(number)
    text = " ".join(f"{'… ' * (n > min(kept) and n - 1 not in kept)}{said[n].text}" for n in sorted(kept))
    under = " › ".join(filter(None, [*statement.passage.trail[-2:], "" if 0 in kept else statement.passage.signature]))
    return statement.origin.cite(said[min(kept)].line, text).model_copy(update={"under": under or None})
