"""One source has changed what it says of a row, and another still says the old thing."""

from collections.abc import Iterator, Mapping

from pipeline.bind.binding import Binding
from pipeline.diff.changes import Change
from pipeline.judge.drafts import Draft, places
from pipeline.judge.ledger import Tie
from pipeline.model.finding import Kind
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

A_COPY = 0.8  # the likeness at which a sentence is the old one over again
TELLING = 2  # words that the row and the other source have, and that the changed entry has given up


def as_conflict(draft: Draft, row: Binding, ties: Mapping[Change, Tie]) -> Draft:
    """The finding of these changes, as a conflict if some source lags behind one of them."""
    found = ((change, s) for change, tie in ties.items() for s in _still_saying(change, tie, row))
    if pair := next(found, None):
        moved, lags = (places([each.source]) for each in pair)
        draft.kind = Kind.CONFLICT
        draft.message = f"What {moved} says of {draft.subject} has changed, but {lags} still says the old thing."
        draft.evidence.append(pair[1].cite_with_head())
    return draft


def _still_saying(change: Change, tie: Tie, row: Binding) -> Iterator[Statement]:
    """A source that only leaves something out disagrees with none, so the old words must have been replaced."""
    diff = row.sources.diff
    kept = change.new_stems.union(*(s.stems for s in row.own_now if s.source == change.source))
    lost, gained = (change.old_stems - kept) & row.claim.stems, change.new_stems - change.old_stems
    mentions = (mention for lookup in row.lookups for mention in lookup.then.mentions)
    for old in dict.fromkeys([*row.own_then, *mentions]) if lost and gained else ():
        now = diff.successor(old) if old.source != change.source and not diff.changes_in([old]) else None
        if now and now.prose and gained.isdisjoint(now.stems):
            is_a_copy = likeness(now.stems, change.old_stems) >= A_COPY
            if is_a_copy or (tie is Tie.ENTRY and len(lost & now.stems) >= TELLING):
                yield now
