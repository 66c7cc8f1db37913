"""Statements that stand in another place: another source, entry, heading or lead-in, or another order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import groupby

from pipeline.diff.changes import Change, Cosmetic, Event, titles_changed
from pipeline.diff.statement_pairs import FAR_AWAY, Pairing
from pipeline.read.facts.deprecation import QUALIFIES
from pipeline.read.lazy import indexed
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.read.words import likeness


class Moves:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._pairs = pairing, pairing.pairs
        self._then, self._now = (set().union(*map(_chapters, side)) for side in (pairing.then, pairing.now))
        edits = ((old, new) for old, new in self._pairs.items() if old.text != new.text)
        self._new_titles = {old.text: new.text for old, new in edits if old.passage.is_title}

    def changes(self, edited: Collection[Statement]) -> list[Change]:
        """The moves and the reorderings. `edited` are old statements whose edit is read, with its place."""
        moves = {old: move for old in self._pairs if old not in edited and (move := self._move(old))}
        stayed = [old for old in self._pairs if old not in moves or moves[old].cosmetic]
        near = list(self._reordered((old for old in stayed if old not in edited), _list_or_paragraph, is_minor=False))
        # What was rewritten is read as new text, wherever it stands.
        shown = {old for old in edited if likeness(old.stems, self._pairs.get(old, old).stems) < FAR_AWAY}
        shown.update(old for change in near for old in change.then)
        far = self._reordered((old for old in stayed if old not in shown), _entry_or_chapter, is_minor=True)
        return [*moves.values(), *near, *far]

    def _move(self, old: Statement) -> Change | None:
        """The move of a paired statement, if it has moved. An entry's first statement stands for all of it."""
        pairing, new = self._pairing, self._pairs[old]
        is_at_home, in_entries = (
            pairing.home(old) == pairing.home(new),
            bool(old.passage.names) + bool(new.passage.names),
        )
        if is_at_home and self._changes_lead(old, new):
            return Change(Event.MOVED, (old,), (new,))
        if not is_at_home and in_entries:
            return Change(Event.MOVED, (old,), (new,), is_minor=in_entries == 1 and not _is_qualified(old, new))
        if (in_entries and old.number) or (old.passage.trail == new.passage.trail and old.source == new.source):
            return None
        move = Change(Event.MOVED, (old,), (new,))
        move.cosmetic = Cosmetic.PLACE if self._follows_its_heading(old, new) and not _is_qualified(old, new) else None
        move.is_minor = not (move.cosmetic or titles_changed(old, new))
        return move

    def _changes_lead(self, old: Statement, new: Statement) -> bool:
        """Whether a statement now stands under another lead-in. A lead-in that came or went is a change of its own."""
        if old.lead in self._pairing.lost or new.lead in self._pairing.gained:
            return False
        heir = old.lead and self._pairs.get(old.lead, old.lead)
        return bool(old.is_code or (heir and new.lead)) and (heir and heir.text) != (new.lead and new.lead.text)

    def _follows_its_heading(self, old: Statement, new: Statement) -> bool:
        """Whether its old chapter is gone and its new one is new. What changed is then a heading, or an address."""
        was, is_now = old.passage.trail, new.passage.trail
        stands = (old.source, was) in self._now or (new.source, is_now) in self._then
        return not stands and all(self._new_titles[title] in is_now for title in was if title in self._new_titles)

    def _reordered(
        self, olds: Iterable[Statement], place: Callable[[Statement], Hashable | None], is_minor: bool
    ) -> Iterator[Change]:
        """One change for each place whose statements have another order: those whose rank is another now."""
        groups: dict[Hashable, list[Statement]] = defaultdict(list)
        for old in olds:
            if (was := place(old)) and (is_now := place(self._pairs[old])):
                groups[was, is_now].append(old)
        for group in (group for group in groups.values() if len(group) > 1):
            then = sorted(group, key=_position)
            runs = groupby(sorted(group, key=lambda old: _position(self._pairs[old])), _is_found_by_name)
            now = [old for is_free, run in runs for old in (sorted(run, key=_position) if is_free else run)]
            if shifted := [(one, self._pairs[other]) for one, other in zip(then, now, strict=True) if one is not other]:
                before, after = zip(*shifted, strict=True)
                yield Change(Event.REORDERED, before, after, is_minor=is_minor)


def _position(statement: Statement) -> tuple[int, int, int]:
    return statement.line, statement.passage.number, statement.number


@indexed
def _chapters(source: Source) -> set[tuple[str, tuple[str, ...]]]:
    """Each chapter, even an empty one, by its source's name and its headings."""
    trails = {(*p.trail, p.signature or p.text) if p.is_heading else p.trail for p in source.page.passages}
    return {(source.name, trail[:depth]) for trail in trails for depth in range(len(trail) + 1)}


def _is_qualified(old: Statement, new: Statement) -> bool:
    return any(map(QUALIFIES.search, titles_changed(old, new)))


def _is_found_by_name(statement: Statement) -> bool:
    """Whether it heads an entry outside any numbered list. Such entries say the same in any order among themselves."""
    return statement.is_head and not statement.sequence


def _list_or_paragraph(statement: Statement) -> Hashable | None:
    label = "" if statement.is_head else statement.label
    if statement.sequence:
        return statement.source, statement.sequence, label
    is_prose = not (statement.is_code or statement.is_head)
    return (statement.source, statement.passage, statement.line, label) if is_prose else None


def _entry_or_chapter(statement: Statement) -> Hashable | None:
    """None for what has no order: the columns of an entry's row, and the flags of a synopsis."""
    passage = statement.passage
    is_a_column = statement.is_cell and passage.signature and statement.line == passage.line
    if is_a_column or (statement.is_head and passage.weak) or (statement.is_code and statement.text.startswith("[-")):
        return None
    return statement.source, passage if passage.signature and not statement.is_head else passage.trail
