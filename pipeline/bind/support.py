"""A row's support: the few statements, anywhere in its sources, that best cover the words of its description."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from pipeline.bind.claims import Claim
from pipeline.read.document import Document
from pipeline.read.passages import Passage
from pipeline.read.statements import Statement

MOST = 5  # statements
CROWD = 60  # a word that so many statements share is too common to search by
# What a statement's words count for: in the row's own entry, in a passage that names it, in another name's entry
OWN, NEAR, ANOTHERS = 2.0, 1.4, 0.55
# A statement that lies elsewhere may share a word or two with any row. It must bring this share of the row's.
ENOUGH, FEWEST_WORDS = 0.2, 3
UNKNOWN = 0.5  # what a word that no source has counts for in a row, against the rarest
ONE_MORE = 0.8
LONG = 15  # words; a longer statement holds more of them by chance


class WordIndex:
    def __init__(self, documents: list[Document]) -> None:
        self._holders: dict[str, list[Statement]] = defaultdict(list)
        statements = [
            s for document in documents for s in document.statements if not (s.passage.foreign or s.passage.is_title)
        ]
        self._size = len(statements)
        for statement in statements:
            for stem in statement.stems:
                self._holders[stem].append(statement)

    def weight(self, stems: Iterable[str]) -> float:
        """A rare word weighs more, and one that no source has, nothing."""
        counts = (len(self._holders[stem]) for stem in sorted(stems) if stem in self._holders)
        return sum(math.log(1 + self._size / count) for count in counts)

    def share(self, stems: frozenset[str], row: frozenset[str]) -> float:
        """How much of a row's words these are."""
        return self.weight(stems & row) / self._whole(row) if row else 0

    def _whole(self, row: frozenset[str]) -> float:
        return (
            self.weight(row) + UNKNOWN * math.log(1 + self._size) * sum(stem not in self._holders for stem in row) or 1
        )

    def most_like(self, stems: frozenset[str], most: int) -> list[Statement]:
        """The best statement of each of the best passages. A source counts for less with each that it has given."""
        rare = (found for stem in sorted(stems) if len(found := self._holders.get(stem, [])) <= CROWD)
        worth = {
            s: self.weight(s.stems & stems) * min(1.0, math.sqrt(LONG / len(s.stems))) for found in rare for s in found
        }
        best: dict[Passage, Statement] = {}
        for statement in sorted(worth, key=lambda statement: -worth[statement]):
            best.setdefault(statement.passage, statement)
        given: Counter[str] = Counter()
        for statement in best.values():
            worth[statement] *= ONE_MORE ** given[statement.source]
            given[statement.source] += 1
        return sorted(best.values(), key=lambda statement: -worth[statement])[:most]

    def support(self, claim: Claim, own: Collection[Statement], near: Collection[Statement]) -> list[Statement]:
        """Taken greedily, each for the words that none before it covers."""
        stems, quoted = claim.stems, claim.quoted
        rare = (found for stem in sorted(stems) if len(found := self._holders.get(stem, [])) <= CROWD)
        candidates = [s for s in dict.fromkeys([*own, *near, *(s for found in rare for s in found)]) if s.stems & stems]
        left, enough = stems, ENOUGH * self._whole(stems)
        chosen: list[Statement] = []

        def worth(statement: Statement) -> float:
            covered = statement.stems & left
            weight = self.weight(covered) * min(1.0, math.sqrt(LONG / len(statement.stems)))
            if statement in own:
                return OWN * weight
            weight *= NEAR if statement in near else ANOTHERS if statement.passage.signature else 1
            return (
                weight
                if weight >= enough
                and (len(covered) + (statement in near) >= min(FEWEST_WORDS, len(stems)) or covered & quoted)
                else 0
            )

        while len(chosen) < MOST and (best := max(candidates, key=worth, default=None)) and worth(best):
            chosen.append(best)
            left -= best.stems
            candidates = [statement for statement in candidates if statement.stems & left]
        return chosen
