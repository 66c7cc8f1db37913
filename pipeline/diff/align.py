"""The one alignment of then with now. Every statement comes out unchanged, or in exactly one change."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from pipeline.diff.changes import Change, Cosmetic, Event, titles_changed
from pipeline.diff.pairing import Pairing
from pipeline.diff.proofs import Prover
from pipeline.read.facts.standing import QUALIFIES
from pipeline.read.passages import HEADING
from pipeline.read.statements import Statement

SPLIT_OFF = 0.6  # the share of a statement's words that must come from an edited one for it to be a piece of that
MOST_SPLITS = 30  # edits in one entry or chapter among which a piece's origin is sought


class Alignment(Pairing):
    def changes(self) -> list[Change]:
        """All the changes, in the order of the sources."""
        changes = Prover(self).proved(list(self._edits()))
        # What says the same may yet have moved. Its move then takes the place of any cosmetic change.
        edited = {old for change in changes if not change.cosmetic or change.is_pieced for old in change.then}
        moves = list(self._moves({old: new for old, new in self.pairs.items() if old not in edited}))
        moved = {old for move in moves for old in move.then}
        changes = [*(change for change in changes if moved.isdisjoint(change.then)), *moves]
        return sorted(changes, key=lambda change: self.order[change.statements[-1]])

    def _edits(self) -> Iterator[Change]:
        """The edits, losses and gains, before any is proved cosmetic.

        A statement with no partner joins an edit that it was split from or merged into. Failing that, a lone loss and a
        lone gain in one place make an edit.
        """
        edits: dict[Hashable, list[Change]] = defaultdict(list)
        for old, new in self.pairs.items():
            if (old.text, old.label) != (new.text, new.label):
                edits[self.home(old)].append(Change(Event.EDITED, (old,), (new,)))
        alone: dict[Hashable, tuple[list[Statement], list[Statement]]] = defaultdict(lambda: ([], []))
        for is_new, side in enumerate((self.lost, self.gained)):
            for statement in side:
                nearby = edits[self.home(statement)]
                for number, edit in enumerate(nearby[:MOST_SPLITS]):
                    if joined := _with_piece(edit, statement, bool(is_new)):
                        nearby[number] = joined
                        break
                else:
                    alone[self.home(statement), statement.label == HEADING, statement.is_code][is_new].append(statement)
        yield from (edit for nearby in edits.values() for edit in nearby)
        for lost, gained in alone.values():
            if len(lost) == len(gained) == 1:
                yield Change(Event.EDITED, tuple(lost), tuple(gained))
            else:
                yield from (Change(Event.LOST, then=(statement,)) for statement in lost)
                yield from (Change(Event.GAINED, now=(statement,)) for statement in gained)

    def _moved(self, old: Statement, new: Statement) -> Change | None:
        """The move between two paired statements, if there is one.

        An entry's head stands for all of it. A renamed heading is a change of its own, and the moves under it are
        cosmetic.
        """
        titles, same_home = titles_changed(old, new), self.home(old) == self.home(new)
        if same_home and self._changes_lead(old, new):
            return Change(Event.MOVED, (old,), (new,))
        if same_home and (not titles or (old in self.entry and old is not self.entry[old].statements[0])):
            return None
        left = [(old.source, title) for title in old.passage.trail[-1:] if title in titles]
        changed_entry = not same_home and old in self.entry and new in self.entry
        is_real = (
            changed_entry
            or any(map(QUALIFIES.search, titles))
            or (old.source == new.source and any(title in self.headings for title in left))
        )
        return Change(Event.MOVED, (old,), (new,), None if is_real else Cosmetic.PLACE)

    def _changes_lead(self, old: Statement, new: Statement) -> bool:
        """Whether a statement now stands under another lead-in. A lead-in that came or went is a change of its own."""
        if old.lead in self.lost or new.lead in self.gained or not (old.is_code or (old.lead and new.lead)):
            return False
        heir = old.lead and self.pairs.get(old.lead)
        return (heir and heir.text) != (new.lead and new.lead.text)

    def _moves(self, pairs: dict[Statement, Statement]) -> Iterator[Change]:
        lists: dict[Hashable, list[Statement]] = defaultdict(list)
        for old, new in pairs.items():
            move = self._moved(old, new)
            if old.sequence and new.sequence and (not move or move.cosmetic):
                lists[old.source, old.sequence, "" if old.is_head else old.label, new.source, new.sequence].append(old)
            elif move:
                yield move
        for items in lists.values():  # one change for each list: the items whose rank is another now
            then = sorted(items, key=lambda old: (old.line, self.order[old]))
            now = sorted(then, key=lambda old: pairs[old].line)
            if shifted := [(was, is_now) for was, is_now in zip(then, now, strict=True) if was is not is_now]:
                yield Change(Event.REORDERED, tuple(was for was, _ in shifted), tuple(pairs[s] for _, s in shifted))


def _with_piece(edit: Change, piece: Statement, is_new: bool) -> Change | None:
    """The edit with this statement in it, if that was split from it or merged into it."""
    own, other = (edit.now, edit.then) if is_new else (edit.then, edit.now)
    if len(piece.stems) < 2 or len(other) > 1 or own[0].is_head or own[0].line != piece.line:
        return None
    if len(piece.stems & (other[0].stems - own[0].stems)) < SPLIT_OFF * len(piece.stems):
        return None
    joined = tuple(sorted((*own, piece), key=lambda s: s.passage.text.find(s.text)))
    return replace(edit, now=joined) if is_new else replace(edit, then=joined)
