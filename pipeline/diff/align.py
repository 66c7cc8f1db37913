"""The changes that a pairing shows: what was edited, lost or gained, and what has moved."""

from collections import defaultdict
from collections.abc import Hashable

from pipeline.diff.changes import Change, Cosmetic, Event
from pipeline.diff.entries import Entry
from pipeline.diff.minor import Wording, is_minor, new_columns
from pipeline.diff.moves import Moves
from pipeline.diff.pairing import Pairing
from pipeline.diff.proofs import say_the_same, why_cosmetic


def changes_of(pairing: Pairing) -> list[Change]:
    """All the changes, in the order of the sources."""
    edits = _edits(pairing)
    edited = {old for edit in edits if not (edit.cosmetic or edit.is_minor) for old in edit.then}
    moves = Moves(pairing).changes(edited)
    # A move that is read shows both texts, so it takes the place of a slight edit.
    moved = {old for move in moves if move.event is Event.MOVED and not move.cosmetic for old in move.then}
    changes = [*(edit for edit in edits if moved.isdisjoint(edit.then)), *moves]
    return sorted(changes, key=lambda change: pairing.order[change.statements[-1]])


def _edits(pairing: Pairing) -> list[Change]:
    """The edits, losses and gains, each with its proof of sameness if it has one."""
    pairs = ((old, new) for old, new in pairing.pairs.items() if (old.text, old.label) != (new.text, new.label))
    changes = [Change(Event.EDITED, (old,), (new,)) for old, new in pairs]
    changes += [Change(Event.LOST, (old,), is_whole_entry=pairing.is_unpaired(old)) for old in pairing.lost]
    changes += [Change(Event.GAINED, (), (new,), is_whole_entry=pairing.is_unpaired(new)) for new in pairing.gained]
    by_home: dict[Hashable, list[Change]] = defaultdict(list)
    for change in changes:
        by_home[pairing.home(change.statements[0])].append(change)
    for home, own in by_home.items():
        _weigh(own, pairing, home)
    in_entries = (change for home, own in by_home.items() if home in pairing.successors for change in own)
    for change in new_columns(each for each in in_entries if not (each.cosmetic or each.is_minor)):
        change.is_minor = True
    return changes


def _weigh(changes: list[Change], pairing: Pairing, home: Hashable) -> None:
    """Mark those of one entry's or chapter's changes that are cosmetic, and those that are minor."""
    then, now = {s for change in changes for s in change.then}, {s for change in changes for s in change.now}
    if isinstance(home, Entry) and home in pairing.successors:
        then.add(home.statements[0])
        now.add(pairing.successors[home].statements[0])
    is_laid_out_anew = say_the_same(pairing.passages_of(then), pairing.passages_of(now))
    old, new = (Wording(sorted(side, key=pairing.order.__getitem__)) for side in (then, now))
    for change in changes:
        change.cosmetic = why_cosmetic(change) or (Cosmetic.LAYOUT if is_laid_out_anew else None)
        change.is_minor = not change.cosmetic and is_minor(change, old, new)
