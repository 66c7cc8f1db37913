"""The passages by which a reader could tell whether a row is true, from every source that speaks of it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import zip_longest

from pipeline.bind.binding import Binding
from pipeline.model.finding import Evidence
from pipeline.read.passages import Passage
from pipeline.read.statements import Statement
from pipeline.read.words import squash, stems

ENTRY, PASSAGE, ALL = 1400, 600, 7000  # characters: of one entry, of any other passage, and of all together
FOR_EACH_SOURCE, BY_WORDS = 3, 5  # passages that name the subject; and those that only share the row's words
BY_CLAUSE = 4  # a row may be wrong in its last few words alone
CLAUSE_END = re.compile(r"[.;:] |, (?:and|but|so) ")


def excerpts_for(row: Binding, withheld: Collection[str]) -> list[Evidence]:
    """They follow from today's text alone, so confirming the row changes none."""
    found: dict[str, Evidence] = {}
    taken: set[Passage] = set()
    room = ALL
    for statement, most in _candidates(row):
        if statement.passage not in taken and statement.source not in withheld and room > 0:
            taken.add(statement.passage)
            excerpt = _around(statement, row, most)
            room -= len(excerpt.quote) * (found.setdefault(squash(excerpt.quote), excerpt) is excerpt)
    return list(found.values())


def _candidates(row: Binding) -> Iterator[tuple[Statement, int]]:
    """Entries first. Then, by turns, what names the subject what is most like the row, and like each clause."""
    words = row.sources.words_now
    yield from ((definition.head, ENTRY) for lookup in row.lookups for definition in lookup.now.described[:4])
    by_source: dict[str, list[Statement]] = defaultdict(list)
    for document in row.sources.now:
        for lookup in row.lookups:
            by_source[document.source] += document.mentions(lookup.subject.name)
    naming = [
        statement
        for found in by_source.values()
        for statement in sorted(found, key=lambda s: -_worth(s, row))[:FOR_EACH_SOURCE]
    ]
    naming.sort(key=lambda statement: -_worth(statement, row))
    alike = words.most_like(row.claim.stems.union(*(lookup.subject.stems for lookup in row.lookups)), BY_WORDS)
    clauses = [words.most_like(stems(clause), BY_CLAUSE) for clause in CLAUSE_END.split(row.claim.prose)[:4]]
    for turn in zip_longest(naming, alike, *clauses):
        yield from ((statement, PASSAGE) for statement in turn if statement)


def _worth(statement: Statement, row: Binding) -> float:
    return row.sources.words_now.weight(statement.stems & row.claim.stems) + bool(statement.prose)


def _around(statement: Statement, row: Binding, most: int) -> Evidence:
    """The statement, and of the rest of its passage what is nearest and most like the row. Gaps are marked."""
    said = row.sources.document_of(statement).statements_of(statement.passage)
    at = said.index(statement)
    order = sorted(range(len(said)), key=lambda n: (abs(n - at) > 1, abs(n - at) / 4 - _worth(said[n], row)))
    kept = {at}
    for number in order:
        if sum(len(said[n].text) for n in {*kept, number}) <= most:
            kept.add(number)
    text = " ".join(f"{'… ' * (n > min(kept) and n - 1 not in kept)}{said[n].text}" for n in sorted(kept))
    under = " › ".join(filter(None, [*statement.passage.trail[-2:], "" if 0 in kept else statement.passage.signature]))
    return statement.origin.cite(said[min(kept)].line, text).model_copy(update={"under": under or None})
