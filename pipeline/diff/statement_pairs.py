"""The second half of the alignment: which new statement succeeds each old one.

Most are paired within one entry or one page. That is done once, however many lists of sources hold the page.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from itertools import pairwise, repeat

from pipeline.diff.entry_pairs import Entry, in_play, pair_entries
from pipeline.diff.matching import SAME_SOURCE, Pairs
from pipeline.diff.minor_changes import SHORT_CELL
from pipeline.read.lazy import indexed
from pipeline.read.passages import HEADING
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

# The likeness at which one statement is another one edited: in the same entry or chapter, and anywhere else
NEARBY, FAR_AWAY = 0.3, 0.55
SUBSTANCE = 3  # stems; a statement with more can be known again in another place
Key = Callable[[Statement], Hashable | None]


class Pairing(Pairs[Statement]):
    """The pairs of two lists of sources, less those of chapters and entries to which nothing has happened.

    The surest signs are tried first, and the weakest last.
    """

    def __init__(self, then: list[Source], now: list[Source], others: Mapping[Source, Source]) -> None:
        """`others` gives for a source the one of its name on the other side."""
        self.then, self.now = then, now
        self.successors = pair_entries(then, now, others)
        self._homes = {(e.source.origin, e.passage): old for old, new in self.successors.items() for e in (old, new)}
        in_prose = [_in_prose(old, others[old]) for old in then if old in others]
        in_entries = [within(old.source, old, new) for old, new in self.successors.items()]
        super().__init__(*([s for each in side for s in _in_play(each, others.get(each))] for side in (then, now)))
        for found in (*in_prose, *in_entries):
            for old, new in found.pairs.items():
                del self.lost[old], self.gained[new]
            self.pairs.update(found.stirred if isinstance(found, EntryPairs) else found.pairs)
        self._pair_the_rest()

    def home(self, statement: Statement) -> Hashable:
        """The entry or chapter that a statement lies in, under one name for then and now."""
        if not statement.passage.names:
            return _chapter(statement)
        return self._homes.get(place := (statement.origin, statement.passage), place)

    def is_unpaired(self, statement: Statement) -> bool:
        return bool(statement.passage.names) and (statement.origin, statement.passage) not in self._homes

    def _pair_the_rest(self) -> None:
        home = self.home
        # Prose that has moved to another source, or is the cell of the same column
        self.same(lambda s: None if s.passage.names else _form_of(s))
        self.same(lambda s: (home(s), s.label) if _is_short_cell(s) else None)
        # Moved into or out of an entry; much alike, in place and then anywhere
        self.same(lambda s: _form_of(s) if _has_substance(s) else None)
        _pair_alike(self, lambda s: None if s.is_head else home(s), FAR_AWAY)
        _pair_alike(self, lambda s: s.is_code if _has_substance(s) else None, FAR_AWAY)
        # A little alike, in place
        _pair_alike(self, lambda s: None if s.is_head else home(s), NEARBY)
        # All that is left of its kind in one place
        kinds = {s: (home(s), s.label == HEADING, s.is_code) for s in (*self.lost, *self.gained)}
        counts = Counter(kinds.values())
        self.same(lambda s: kinds[s] if counts[kinds[s]] == 2 else None)


class EntryPairs(Pairs[Statement]):
    """The pairs within an entry and its successor. `stirred` are those that may have been edited or moved."""

    def __init__(self, old: Entry, new: Entry) -> None:
        super().__init__(old.statements, new.statements)
        self.same(lambda s: s.is_head or None)
        _pair_in_place(self, lambda _: None)
        # Edited: the cell of the same column, then the most alike
        self.same(lambda s: s.label if _is_short_cell(s) else None)
        _pair_alike(self, lambda _: True, NEARBY)
        is_in_order = not (old.passage.sequence or new.passage.sequence) and self._keeps_its_order()
        self.stirred = [(a, b) for a, b in self.pairs.items() if not (is_in_order and a.number) or is_edited(a, b)]

    def _keeps_its_order(self) -> bool:
        """Whether the pairs stand in the same order, each under the same lead-in."""
        numbers = sorted((old.number, new.number) for old, new in self.pairs.items())
        leads = ((old.lead and self.pairs.get(old.lead, old.lead), new.lead) for old, new in self.pairs.items())
        return all(one[1] < other[1] for one, other in pairwise(numbers)) and all(was is now for was, now in leads)


@indexed
def within(_: Source, old: Entry, new: Entry) -> EntryPairs:
    return EntryPairs(old, new)


@indexed
def _in_prose(old: Source, new: Source) -> Pairs[Statement]:
    """The pairs of one source's prose that have the same words: in their chapter, and then anywhere."""
    sides = _in_play(old, new), _in_play(new, old)
    found = Pairs(*([statement for statement in side if not statement.passage.names] for side in sides))
    _pair_in_place(found, _chapter)
    found.same(_form_of)
    return found


@indexed
def _in_play(source: Source, other: Source | None) -> list[Statement]:
    return [statement for passage in in_play(source, other) for statement in source.statements_of(passage)]


def _pair_in_place(found: Pairs[Statement], home: Key) -> None:
    """Pair the very same passage, then the very same text, then the same words."""
    found.same(lambda s: (s.passage.trail, s.passage.text, s.label, s.text))
    found.same(lambda s: (s.passage.trail, s.label, s.text, s.lead and s.lead.text))
    found.same(lambda s: (home(s), s.label, s.text))
    found.same(lambda s: (home(s), s.label if _is_short_cell(s) else "", _form_of(s)))


def _pair_alike(found: Pairs[Statement], place: Key, floor: float) -> None:
    places = set(map(place, found.lost)).intersection(map(place, found.gained)) - {None}
    found.best(lambda s: zip(repeat(where), s.stems) if (where := place(s)) in places else (), _likeness, floor)


def is_edited(old: Statement, new: Statement) -> bool:
    return old.text != new.text or old.label != new.label


def _likeness(old: Statement, new: Statement) -> float:
    return likeness(old.stems, new.stems) + (old.source == new.source) * SAME_SOURCE


def _chapter(statement: Statement) -> Hashable:
    return statement.source, "".join(statement.passage.trail[-1:]).lower()


def _form_of(statement: Statement) -> str:
    return statement.squashed if statement.is_code else statement.words.strip() or statement.text


def _is_short_cell(statement: Statement) -> bool:
    return statement.is_cell and len(statement.words.split()) <= SHORT_CELL


def _has_substance(statement: Statement) -> bool:
    return len(statement.stems) > SUBSTANCE and not statement.is_head
