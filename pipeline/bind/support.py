"""A row's support: the few statements, anywhere in its sources, that best cover the words of its description."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

from pipeline.bind.row import Row
from pipeline.read.lazy import indexed
from pipeline.read.sources import Source, Sources
from pipeline.read.statements import Statement

MOST = 5  # statements
CROWD = 60  # a word that so many statements share is too common to search by
# What a statement's words count for: in the row's own entry, in a passage that names it, in another name's entry
OWN, NEAR, ANOTHERS = 2.0, 1.4, 0.55
# A statement that lies elsewhere may share a word or two with any row. It must bring this share of the row's.
ENOUGH, FEWEST_WORDS = 0.2, 3
UNKNOWN = 0.5  # what a word that no source has counts for in a row, against the rarest
LONG = 15  # words; a longer statement holds more of them by chance


@dataclass
class Weights:
    """What each word of one row counts for. A rare word weighs more, and one that no source has, nothing."""

    by_stem: dict[str, float] = field(default_factory=dict)
    whole: float = 1  # all of the row's words

    def of(self, stems: Collection[str]) -> float:
        """The summed weight of those stems that the row has too."""
        return sum(weight for stem, weight in self.by_stem.items() if stem in stems)

    def share(self, stems: Collection[str]) -> float:
        return self.of(stems) / self.whole


@dataclass
class SourceWords:
    """The words of one source. It is plain data, so that a later run need not make all statements again."""

    size: int  # statements
    counts: dict[str, int]  # of the statements that hold each stem
    places: dict[str, list[tuple[int, int]]]  # for a rare stem, each one's passage and its number in that


@indexed
def _words_of(source: Source) -> SourceWords:
    return source.keep(SourceWords, partial(_count_words, source))


def _count_words(source: Source) -> SourceWords:
    size, places = 0, defaultdict(list)
    for number, passage in enumerate(source.page.passages):
        for place, statement in enumerate(() if passage.foreign or passage.is_title else source.statements_of(passage)):
            size, where = size + 1, (number, place)
            for stem in statement.stems:
                places[stem].append(where)
    rare = {stem: found for stem, found in places.items() if len(found) <= CROWD}
    return SourceWords(size, {stem: len(found) for stem, found in places.items()}, rare)


@indexed
def word_index(sources: Sources) -> "WordIndex":
    return WordIndex(sources)


class WordIndex:
    def __init__(self, sources: Sources) -> None:
        self._words = [(source, _words_of(source)) for source in sources]
        self._size = sum(words.size for _, words in self._words)
        self._counts: Counter[str] = Counter()
        for _, words in self._words:
            self._counts.update(words.counts)

    def weights(self, stems: frozenset[str]) -> Weights:
        counts = {stem: self._counts[stem] for stem in sorted(stems) if stem in self._counts}
        by_stem = {stem: math.log(1 + self._size / count) for stem, count in counts.items()}
        unknown = UNKNOWN * math.log(1 + self._size) * (len(stems) - len(by_stem))
        return Weights(by_stem, sum(by_stem.values()) + unknown or 1)

    def _holding_rare(self, stems: frozenset[str]) -> Iterator[Statement]:
        for stem in (stem for stem in sorted(stems) if 0 < self._counts[stem] <= CROWD):
            for source, words in self._words:
                for number, place in words.places.get(stem, ()):
                    yield source.statements_of(source.page.passages[number])[place]

    def support(self, row: Row, own: Collection[Statement], near: Collection[Statement]) -> list[Statement]:
        """Taken greedily, each for the words that none before it covers."""
        stems, quoted, weights = row.stems, row.quoted, self.weights(row.stems)
        candidates = [s for s in dict.fromkeys([*own, *near, *self._holding_rare(stems)]) if s.stems & stems]
        left = stems
        chosen: list[Statement] = []

        def worth(statement: Statement) -> float:
            covered = statement.stems & left
            weight = weights.of(covered) * brevity(statement)
            if statement in own:
                return OWN * weight
            weight *= NEAR if statement in near else ANOTHERS if statement.passage.signature else 1
            has_words = len(covered) + (statement in near) >= min(FEWEST_WORDS, len(stems)) or covered & quoted
            return weight if weight >= ENOUGH * weights.whole and has_words else 0

        while len(chosen) < MOST and (best := max(candidates, key=worth, default=None)) and worth(best):
            chosen.append(best)
            left -= best.stems
            candidates = [statement for statement in candidates if statement.stems & left]
        return chosen


def brevity(statement: Statement) -> float:
    return min(1.0, math.sqrt(LONG / (len(statement.stems) or 1)))
