"""One source has changed what it says of a row, and another still says the old thing."""

from collections.abc import Iterator, Mapping

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie
from pipeline.diff.changes import Change
from pipeline.diff.compare import Diff
from pipeline.diff.facts import Fact
from pipeline.judge.drift.facts import fact_changes
from pipeline.judge.finding import Finding
from pipeline.judge.messages import places
from pipeline.model.finding import Kind
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

FEWEST_CHOICES = 3  # fewer may stand together in an entry by chance

A_COPY = 0.5  # the likeness at which a sentence is the old one over again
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
    """The unchanged statements of other sources that still have the row's words which this change replaced.

    Words that were only cut do not count: a source that leaves something out disagrees with no other.
    """
    kept = change.new_stems.union(*(s.stems for s in now.own if s.source == change.source))
    lost, gained = (change.old_stems - kept) & now.row.stems, change.new_stems - change.old_stems
    mentions = (mention for subject in then.subjects for mention in subject.mentions)
    for old in dict.fromkeys([*then.own, *then.support, *mentions]) if lost and gained else ():
        same = diff.successor(old) if old.source != change.source and not diff.changes_in([old]) else None
        if same and same.prose and gained.isdisjoint(same.stems):
            is_a_copy = likeness(same.stems, change.old_stems) >= A_COPY and not lost.isdisjoint(same.stems)
            if is_a_copy or (tie is Tie.ENTRY and len(lost & same.stems) >= TELLING):
                yield same


def old_choices_linger(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    """A conflict if one source has added to the row's choices, and another still gives just the old ones.

    This covers entries that give their choices in a form too loose to compare as a list.
    """
    for change, *_ in fact_changes(then, now, diff, Fact.CHOICES) if row.choices(now.subject) else ():
        old = change.then.facts.choices[0].values if change.then.facts.choices else ()
        others = (each for each in now.described if each.source != change.now.source and not each.closed_list)
        lagging = [each for each in others if all(map(each.has, old)) and not any(map(each.has, change.gained))]
        if lagging and len(old) >= FEWEST_CHOICES and change.gained:
            moved, lags = places([change.now.source]), places(each.source for each in lagging)
            message = f"The choices of {now.title} have changed in {moved}, but {lags} still gives the old ones."
            evidence = [change.now.cite(), lagging[0].cite()]
            yield Finding(Kind.CONFLICT, now.title, (Kind.CHOICES, *change.basis), message, evidence)
