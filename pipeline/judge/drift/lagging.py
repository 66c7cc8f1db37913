"""One source has changed what it says of a row, and another still says the old thing."""

from collections.abc import Iterator, Mapping

from pipeline.bind.binding import Binding
from pipeline.bind.ties import Tie
from pipeline.diff.changes import Change
from pipeline.diff.compare import Diff
from pipeline.judge.finding import Finding
from pipeline.judge.messages import places
from pipeline.model.finding import Kind
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

A_COPY = 0.8  # the likeness at which a sentence is the old one over again
TELLING = 2  # words that the row and the other source have, and that the changed entry has given up


def as_conflict(finding: Finding, then: Binding, now: Binding, diff: Diff, ties: Mapping[Change, Tie]) -> Finding:
    """The finding of these changes, as a conflict if some source lags behind one of them."""
    found = ((change, s) for change, tie in ties.items() for s in _still_saying(change, tie, then, now, diff))
    if pair := next(found, None):
        moved, lags = (places([each.source]) for each in pair)
        finding.kind = Kind.CONFLICT
        finding.message = f"What {moved} says of {finding.subject} has changed, but {lags} still says the old thing."
        finding.evidence.append(pair[1].cite_with_head())
    return finding


def _still_saying(change: Change, tie: Tie, then: Binding, now: Binding, diff: Diff) -> Iterator[Statement]:
    """A source that only leaves something out disagrees with none, so the old words must have been replaced."""
    kept = change.new_stems.union(*(s.stems for s in now.own if s.source == change.source))
    lost, gained = (change.old_stems - kept) & now.row.stems, change.new_stems - change.old_stems
    mentions = (mention for subject in then.subjects for mention in subject.mentions)
    for old in dict.fromkeys([*then.own, *mentions]) if lost and gained else ():
        same = diff.successor(old) if old.source != change.source and not diff.changes_in([old]) else None
        if same and same.prose and gained.isdisjoint(same.stems):
            is_a_copy = likeness(same.stems, change.old_stems) >= A_COPY
            if is_a_copy or (tie is Tie.ENTRY and len(lost & same.stems) >= TELLING):
                yield same
