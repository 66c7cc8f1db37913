"""The second half of the alignment: which new statement succeeds each old one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from pipeline.diff.entry_pairs import Entry, pair_entries
from pipeline.diff.matching import SAME_SOURCE, by_key, by_score
from pipeline.diff.minor_changes import SHORT_CELL
from pipeline.read.passages import HEADING
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.read.words import likeness, words

# The likeness at which one statement is another one edited: in the same entry or chapter, and anywhere else
NEARBY, FAR_AWAY = 0.3, 0.55
SUBSTANCE = 3  # stems; a statement with more can be known again in another place


class Pairing:
    """Pairs old statements with new ones, in `pairs`. What found no partner is left in `lost` and `gained`."""

    def __init__(self, then: list[Source], now: list[Source]) -> None:
        self.then, self.now = then, now
        self._sources = {source.origin: source for source in (*then, *now)}
        old, new = ([(d, p) for d in side for p in d.page.passages] for side in (then, now))
        self._texts = {p: text for d in (*then, *now) for p, text in zip(d.page.passages, d.page.texts, strict=True)}
        self.lost, self.gained = (
            dict.fromkeys(s for source, passage in side for s in source.statements_of(passage)) for side in (old, new)
        )
        old_entries, new_entries = ([Entry(*each) for each in side if each[1].names] for side in (old, new))
        self.successors = pair_entries(old_entries, new_entries)
        self.entry = {statement: entry for entry in (*old_entries, *new_entries) for statement in entry.statements}
        self.pairs: dict[Statement, Statement] = {}
        self.order = {statement: number for number, statement in enumerate((*self.lost, *self.gained))}
        predecessors = {successor: entry for entry, successor in self.successors.items()}
        self._homes: dict[Statement, Hashable] = {
            statement: predecessors.get(entry, entry) if (entry := self.entry.get(statement)) else _chapter(statement)
            for statement in self.order
        }
        self._pair_statements()

    def home(self, statement: Statement) -> Hashable:
        """The entry or chapter that a statement lies in, under one name for then and now."""
        return self._homes[statement]

    def passages_of(self, statements: Iterable[Statement]) -> list[Statement]:
        """All the statements of the passages that these lie in, in order."""
        places = dict.fromkeys((s.origin, s.passage) for s in sorted(statements, key=self.order.__getitem__))
        return [each for origin, passage in places for each in self._sources[origin].statements_of(passage)]

    def is_unpaired(self, statement: Statement) -> bool:
        return statement in self.entry and self.home(statement) not in self.successors

    def _pair_statements(self) -> None:
        """Fill `pairs`, trying the surest signs first and the weakest last."""

        def same(key: Callable[[Statement], Hashable | None]) -> None:
            self._take(by_key(self.lost, self.gained, key))

        def alike(place: Callable[[Statement], Hashable | None], floor: float) -> None:
            def marks(statement: Statement) -> list[Hashable]:
                return [] if (where := place(statement)) is None else [(where, mark) for mark in statement.stems]

            self._take(by_score(self.lost, self.gained, marks, _likeness, floor))

        home, in_entry = self.home, self.entry.__contains__
        # In place: an entry's head, the very same passage, the very same text, the same words
        same(lambda s: home(s) if s.is_head else None)
        same(lambda s: (home(s), s.passage.trail, self._texts[s.passage], s.label, s.text))
        same(lambda s: (home(s), s.passage.trail, s.label, s.text, s.lead and s.lead.text))
        same(lambda s: (home(s), s.label, s.text))
        same(lambda s: (home(s), s.label if _is_short_cell(s) else "", _form_of(s)))
        # Prose that has moved: within its source, then to another
        same(lambda s: None if in_entry(s) else (s.source, _form_of(s)))
        same(lambda s: None if in_entry(s) else _form_of(s))
        # Edited within an entry: the cell of the same column, then the most alike
        same(lambda s: (home(s), s.label) if _is_short_cell(s) else None)
        alike(lambda s: home(s) if in_entry(s) else None, NEARBY)
        # Moved into or out of an entry; much alike, in place and then anywhere
        same(lambda s: _form_of(s) if _has_substance(s) else None)
        alike(lambda s: None if s.is_head else home(s), FAR_AWAY)
        alike(lambda s: s.is_code if _has_substance(s) else None, FAR_AWAY)
        # A little alike, in place
        alike(lambda s: None if s.is_head else home(s), NEARBY)
        # All that is left of its kind in one place
        kinds = {s: (home(s), s.label == HEADING, s.is_code) for s in (*self.lost, *self.gained)}
        counts = Counter(kinds.values())
        same(lambda s: kinds[s] if counts[kinds[s]] == 2 else None)

    def _take(self, pairs: Iterable[tuple[Statement, Statement]]) -> None:
        for old, new in list(pairs):
            self.pairs[old] = new
            del self.lost[old], self.gained[new]


def _likeness(old: Statement, new: Statement) -> float:
    return likeness(old.stems, new.stems) + (old.source == new.source) * SAME_SOURCE


def _chapter(statement: Statement) -> Hashable:
    return statement.source, tuple(title.lower() for title in statement.passage.trail[-1:])


def _form_of(statement: Statement) -> str:
    return statement.squashed if statement.is_code else statement.words.strip() or statement.text


def _is_short_cell(statement: Statement) -> bool:
    return statement.is_cell and len(words(statement.text)) <= SHORT_CELL


def _has_substance(statement: Statement) -> bool:
    return len(statement.stems) > SUBSTANCE and not statement.is_head
