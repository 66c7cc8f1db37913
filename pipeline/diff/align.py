"""The one alignment of then with now. Every statement comes out unchanged, or in exactly one change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from pipeline.diff.changes import Change, Cosmetic, Event, titles_changed
from pipeline.diff.cosmetic import SHORT_CELL, Wording, bare_fact, is_said_in, why_cosmetic
from pipeline.diff.entries import Entry, entries_of, pair_entries
from pipeline.diff.matching import by_key, by_score
from pipeline.read.document import Document
from pipeline.read.facts.arguments import type_in
from pipeline.read.facts.standing import QUALIFIES
from pipeline.read.passages import HEADING
from pipeline.read.statements import Statement
from pipeline.read.words import likeness, words

# The likeness at which one statement is another one edited: in the same entry or chapter, and anywhere else
NEARBY, FAR_AWAY = 0.3, 0.55
SPLIT_OFF = 0.6  # the share of a statement's words that must come from an edited one for it to be a piece of that
COLUMN, FEWEST_FOR_A_COLUMN = 0.5, 3  # the share of a source's entries, and their number, that counts as all
MOST_SPLITS = 30  # edits in one entry or chapter among which a piece's origin is sought


class Settled(NamedTuple):
    """The entries of one source that say what they said. No other source can have a bearing on them."""

    statements: frozenset[Statement]
    pairs: dict[Statement, Statement]
    changes: list[Change]  # all cosmetic


def settle_within(then: Document, now: Document) -> Settled:
    prose = frozenset(s for document in (then, now) for s in document.statements if not s.passage.names)
    alignment = Alignment([then], [now], prose)
    changes, home = alignment.changes(), alignment.home
    links = [*(change.statements for change in changes), *alignment.pairs.items()]
    unsettled = {home(s) for change in changes if not change.cosmetic for s in change.statements}
    unsettled |= {home(s) for link in links if home(link[0]) != home(link[-1]) for s in link}
    statements = frozenset(s for s in alignment.entry if home(s) in alignment.successors and home(s) not in unsettled)
    return Settled(
        statements,
        {old: new for old, new in alignment.pairs.items() if old in statements},
        [change for change in changes if change.statements[0] in statements],
    )


class Alignment:
    def __init__(self, then: list[Document], now: list[Document], left_out: frozenset[Statement] = frozenset()) -> None:
        self._then, self._now = then, now
        old, new = [d for d in then if d not in now], [d for d in now if d not in then]
        self._lost, self._gained = (
            dict.fromkeys(s for document in side for s in document.statements if s not in left_out)
            for side in (old, new)
        )
        old_entries, new_entries = (
            [e for e in entries_of(side) if e.statements[0] not in left_out] for side in (old, new)
        )
        self.successors = pair_entries(old_entries, new_entries)
        self.entry = {statement: entry for entry in (*old_entries, *new_entries) for statement in entry.statements}
        self.pairs: dict[Statement, Statement] = {}
        self._order = {statement: number for number, statement in enumerate((*self._lost, *self._gained))}
        self._headings = {(d.source, title) for d in new for passage in d.page.passages for title in passage.trail}
        self._predecessors = {successor: entry for entry, successor in self.successors.items()}
        self._homes: dict[Statement, Hashable] = {
            statement: self._predecessors.get(entry, entry)
            if (entry := self.entry.get(statement))
            else _chapter(statement)
            for statement in self._order
        }
        self._pair_statements()

    def home(self, statement: Statement) -> Hashable:
        """The entry or chapter that a statement lies in, under one name for then and now."""
        return self._homes[statement]

    def is_unpaired(self, statement: Statement) -> bool:
        return statement in self.entry and self.home(statement) not in self.successors

    def _pair_statements(self) -> None:
        """From the surest sign to the weakest."""

        def same(key: Callable[[Statement], Hashable | None]) -> None:
            self._take(by_key(self._lost, self._gained, key))

        def alike(place: Callable[[Statement], Hashable | None], floor: float) -> None:
            def marks(statement: Statement) -> list[Hashable]:
                return [] if (where := place(statement)) is None else [(where, mark) for mark in _marks(statement)]

            self._take(by_score(self._lost, self._gained, marks, self._likeness, floor))

        home, in_entry = self.home, self.entry.__contains__
        same(lambda s: home(s) if s.is_head else None)
        same(lambda s: (home(s), s.label, s.text))
        same(lambda s: (home(s), s.label if _is_short_cell(s) else "", _wording(s)))
        same(lambda s: None if in_entry(s) else (s.source, _wording(s)))
        same(lambda s: None if in_entry(s) else _wording(s))
        same(lambda s: (home(s), s.label) if _is_short_cell(s) else None)
        alike(lambda s: home(s) if in_entry(s) else None, NEARBY)
        same(lambda s: _wording(s) if _has_substance(s) else None)
        alike(lambda s: None if s.is_head else home(s), FAR_AWAY)
        alike(lambda s: s.is_code if _has_substance(s) else None, FAR_AWAY)
        self._follow_chapters()
        alike(lambda s: None if s.is_head else home(s), NEARBY)

    def _follow_chapters(self) -> None:
        """A chapter under a new heading is the one that most of its known statements came from."""
        old_homes = {self.home(statement) for statement in (*self.pairs, *self._lost)}
        votes: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for old, new in self.pairs.items():
            if old not in self.entry and new not in self.entry and self.home(new) not in old_homes:
                votes[self.home(new)][self.home(old)] += 1
        for statement in self._gained:
            if found := votes.get(self.home(statement)):
                self._homes[statement] = found.most_common(1)[0][0]

    def _likeness(self, old: Statement, new: Statement) -> float:
        return likeness(_marks(old), _marks(new)) + (old.source == new.source) / 100

    def _take(self, pairs: Iterable[tuple[Statement, Statement]]) -> None:
        for old, new in list(pairs):
            self.pairs[old] = new
            del self._lost[old], self._gained[new]

    def changes(self) -> list[Change]:
        """In the order of the sources."""
        edits = [
            Change(Event.EDITED, (old,), (new,))
            for old, new in self.pairs.items()
            if (old.text, old.label) != (new.text, new.label)
        ]
        changes = self._proved([*edits, *self._leftovers(edits)])
        # What says the same may yet have moved. Its move then takes the place of any cosmetic change.
        settled = {old for change in changes if not change.cosmetic or change.statements[2:] for old in change.then}
        moves = list(self._moves({old: new for old, new in self.pairs.items() if old not in settled}))
        moved = {old for move in moves for old in move.then}
        changes = [*(change for change in changes if moved.isdisjoint(change.then)), *moves]
        return sorted(changes, key=lambda change: self._order[change.statements[-1]])

    def _leftovers(self, edits: list[Change]) -> Iterator[Change]:
        """What found no partner: a piece of an edited statement, the only new text where one was lost, or alone."""
        nearby = defaultdict(list)
        for edit in edits:
            if not edit.then[0].is_head:
                nearby[self.home(edit.then[0])].append(edit)
        alone: dict[Hashable, tuple[list[Statement], list[Statement]]] = defaultdict(lambda: ([], []))
        for is_new, side in enumerate((self._lost, self._gained)):
            for statement in side:
                if not _joins(statement, bool(is_new), nearby[self.home(statement)][:MOST_SPLITS]):
                    alone[self.home(statement), statement.label == HEADING, statement.is_code][is_new].append(statement)
        for lost, gained in alone.values():
            if len(lost) == len(gained) == 1:
                yield Change(Event.EDITED, tuple(lost), tuple(gained))
            else:
                yield from (Change(Event.LOST, then=(statement,)) for statement in lost)
                yield from (Change(Event.GAINED, now=(statement,)) for statement in gained)

    def _proved(self, changes: list[Change]) -> list[Change]:
        """Each with its proof of sameness, if it has one."""
        sides: dict[Hashable, tuple[set[Statement], set[Statement]]] = defaultdict(lambda: (set(), set()))
        for change in changes:
            home = sides[self.home(change.statements[0])]
            home[0].update(change.then)
            home[1].update(change.now)
        wordings = {}
        for place, (old, new) in sides.items():
            if isinstance(place, Entry) and place in self.successors:
                old.add(place.statements[0])
                new.add(self.successors[place].statements[0])
            wordings[place] = [Wording(sorted(side, key=self._order.__getitem__)) for side in (old, new)]
        for change in changes:
            change.cosmetic = why_cosmetic(change, *wordings[self.home(change.statements[0])])
            if not change.cosmetic and self._is_repeated(change):
                change.cosmetic = Cosmetic.REPEATED
        self._find_columns([change for change in changes if not change.cosmetic])
        return changes

    def _find_columns(self, changes: list[Change]) -> None:
        alike: dict[Hashable, list[Change]] = defaultdict(list)
        for change in changes:
            if self.home(change.statements[0]) in self.successors and (fact := bare_fact(change)):
                alike[change.source, fact].append(change)
        entries = Counter(entry.document.source for entry in self.successors.values() if not entry.passage.weak)
        for group in alike.values():
            if len(group) >= max(FEWEST_FOR_A_COLUMN, COLUMN * entries[group[0].source]):
                for change in group:
                    change.cosmetic = Cosmetic.COLUMN

    def _is_repeated(self, change: Change) -> bool:
        """A copy of an entry or a chapter has gone, or an entry has gained what another of its name always said."""
        if change.then and change.now:
            return False
        [statement], entry = change.statements, self.entry.get(change.statements[0])
        if entry is None:
            is_gone = all((statement.source, title) not in self._headings for title in statement.passage.trail[-1:])
            return bool(change.then) and is_gone and _has_substance(statement) and _wording(statement) in self._said_now
        if change.then and entry in self.successors:
            return False
        namesakes = [
            definition
            for document in (self._now if change.then else self._then)
            for definition in document.definitions(entry.name)
            if definition.scope.partition(" ")[2] in ("", entry.command) and definition.entries
        ]
        if statement.is_head:
            return any(set(entry.passage.names) <= set(definition.names) for definition in namesakes)
        return any(is_said_in(statement, definition.statements) for definition in namesakes)

    @cached_property
    def _said_now(self) -> set[str]:
        return {_wording(statement) for document in self._now for statement in document.statements}

    def _moved(self, old: Statement, new: Statement) -> Change | None:
        """An entry's head stands for all of it. Where a heading was renamed, that is the change, and not this."""
        titles, same_home = titles_changed(old, new), self.home(old) == self.home(new)
        if same_home and (not titles or (old in self.entry and old is not self.entry[old].statements[0])):
            return None
        left = [(old.source, title) for title in old.passage.trail[-1:] if title in titles.split(" / ")]
        changed_entry = not same_home and old in self.entry and new in self.entry
        is_real = (
            changed_entry
            or QUALIFIES.search(titles)
            or (old.source == new.source and any(title in self._headings for title in left))
        )
        return Change(Event.MOVED, (old,), (new,), None if is_real else Cosmetic.PLACE)

    def _moves(self, pairs: dict[Statement, Statement]) -> Iterator[Change]:
        lists: dict[Hashable, list[Statement]] = defaultdict(list)
        for old, new in pairs.items():
            move = self._moved(old, new)
            if old.sequence and new.sequence and (not move or move.cosmetic):
                lists[old.source, old.sequence, old.label, new.source, new.sequence].append(old)
            elif move:
                yield move
        for items in lists.values():  # one change for each list: the items whose rank is another now
            then = sorted(items, key=self._order.__getitem__)
            now = sorted(then, key=lambda old: pairs[old].line)
            if shifted := [(was, is_now) for was, is_now in zip(then, now, strict=True) if was is not is_now]:
                yield Change(Event.REORDERED, tuple(was for was, _ in shifted), tuple(pairs[s] for _, s in shifted))


def _chapter(statement: Statement) -> Hashable:
    return statement.source, tuple(title.lower() for title in statement.passage.trail[-1:])


def _wording(statement: Statement) -> str:
    return statement.squashed if statement.is_code else statement.words.strip() or statement.text


def _is_short_cell(statement: Statement) -> bool:
    return statement.is_cell and len(words(statement.text)) <= SHORT_CELL


def _has_substance(statement: Statement) -> bool:
    """It is long enough to be known again in another place."""
    return len(statement.stems) > SHORT_CELL and not statement.is_head


def _marks(statement: Statement) -> frozenset[str]:
    """Its stems, and the kind of fact that it gives: "[boolean]" is like "[string]"."""
    kind = {"<default>"} if statement.default else {"<type>"} if type_in(statement.text) else set()
    return statement.stems | kind


def _joins(piece: Statement, is_new: bool, edits: list[Change]) -> bool:
    """Add a statement to the edit that it was split from, or merged into, if there is one."""
    for edit in edits if len(piece.stems) > 1 else ():
        own, other = (edit.now, edit.then) if is_new else (edit.then, edit.now)
        unmatched = other[0].stems - own[0].stems
        if (
            len(other) == 1
            and own[0].line == piece.line
            and len(piece.stems & unmatched) >= SPLIT_OFF * len(piece.stems)
        ):
            joined = tuple(sorted((*own, piece), key=lambda s: s.passage.text.find(s.text)))
            edit.then, edit.now = (edit.then, joined) if is_new else (joined, edit.now)
            return True
    return False
