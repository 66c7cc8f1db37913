"""Which statements of one text the other does not make, once equal things compare equal."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from pipeline.judge.catalog import Excerpt
from pipeline.read.facts.values import value_of
from pipeline.read.statements import Statement, padded, statements_of
from pipeline.read.words import word_set, words

# Labels and links between facts, which come and go with a passage's layout
FILLER = word_set(
    "description type default value option choice possible and or is are to of alia aliase note usage example "
    "string boolean bool number integer int array object"
)
DIGITS = re.compile(r"\d[\w.]*")
MOST_PIECES = 200  # statements to try as parts of another; any beyond can only cause a finding, never hide one
NEIGHBOURS = 30  # entries to sample when asking whether all of them carry some words
NEARLY_ALL, FEWEST_ENTRIES = 0.8, 3
LONGEST_BADGE = 8  # words


class Unmatched(NamedTuple):
    statement: Statement
    words: str  # those that the other text lacks
    holds: tuple[Statement, ...]  # the other text's statements that it has swallowed


class Wording:
    """The statements of one side, ready to be searched."""

    def __init__(self, statements: Sequence[Statement], explained: Collection[str] = ()) -> None:
        self.statements = statements
        self.exact = {statement.squashed for statement in statements}
        self.explained = explained  # values whose coming or going another finding reports

    @cached_property
    def _streams(self) -> tuple[str, str]:
        """All words in a row, with and without facts: where one sentence or cell ends does not matter."""
        full = " ".join(statement.words.strip() for statement in self.statements).split()
        rest = " ".join(statement.rest.strip() for statement in self.statements).split()
        return padded(full), padded(rest)

    @cached_property
    def _values(self) -> set[str]:
        return {value_of(value) for value in (*self.explained, *(v for s in self.statements for v in s.values))}

    @cached_property
    def _longest(self) -> list[Statement]:
        return sorted(self.statements, key=lambda other: -len(other.rest))[:MOST_PIECES]

    def lacks(self, statement: Statement) -> Unmatched | None:
        if statement.squashed in self.exact or statement.is_pointer or not statement.words.strip():
            return None
        full, rests = self._streams
        if statement.words in full:
            return None
        missing = [
            value
            for value in statement.values
            if value_of(value) not in {"", *self._values} and padded(words(value)) not in full
        ]
        rest, holds = statement.rest, []
        if rest in rests or rest in full:
            rest = ""
        for other in self._longest if rest else ():
            for form in (other.rest, other.words):
                if form.strip() and form in rest and not FILLER.issuperset(form.split()):
                    rest = rest.replace(form, " ")
                    holds.append(other)
        beyond = [word for word in rest.split() if word not in FILLER]
        if not beyond and not missing and (holds or not rest or statement.values or len(statement.words.split()) <= 3):
            return None
        return Unmatched(statement, " ".join([*(beyond or rest.split()), *missing]), tuple(holds))


def is_badge(found: Unmatched, excerpt: Excerpt, counterpart: Excerpt) -> bool:
    """A few words, perhaps with another number, that nearly every entry has on this side and few on the other."""
    words = found.words.split()
    shape = DIGITS.sub("0", padded([word for word in words if word not in FILLER]))
    if len(words) > LONGEST_BADGE or _share_carrying(shape, excerpt) < NEARLY_ALL:
        return False
    return _share_carrying(shape, counterpart) <= 1 - NEARLY_ALL


def _share_carrying(shape: str, excerpt: Excerpt) -> float:
    trail = excerpt.passage.trail
    entries = [p for p in excerpt.text.page.passages if p.names and p.trail == trail and not p.weak]
    sample = entries[:: max(1, len(entries) // NEIGHBOURS)]
    said = (
        [w for statement in statements_of(entry) for w in statement.words.split() if w not in FILLER]
        for entry in sample
    )
    return sum(shape in DIGITS.sub("0", padded(words)) for words in said) / max(len(sample), FEWEST_ENTRIES)
