"""The changes to a row's text that no rule has named: `reworded` if the row is likely wrong now, else `touched`.

A score parts the two, and sets the reading order. It never hides a change. Where a change gives the edit by which the
row follows it, the finding has that edit.
"""

import math
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from pipeline.bind.binding import Binding, main_subjects
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie, best_support
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.judge import restate
from pipeline.judge.drift.claims import BACKED, LIMITS, Claims
from pipeline.judge.rule_findings import Finding, listed, places, quote_changes
from pipeline.model.finding import Edit, Kind
from pipeline.model.splices import occurrences
from pipeline.patterns import regex
from pipeline.read.facts.arguments import same_arguments
from pipeline.read.facts.choices import whole_lists
from pipeline.read.facts.values import unquote
from pipeline.read.names import names_in
from pipeline.read.statements import padded, stems_of
from pipeline.read.words import sentences, stems, words

SHORT = 5  # words; a headline quotes a stretch only if it can do so whole
# What a row can repeat letter for letter: `a value`, 3.9, --flag, A_VARIABLE, a/path
HARD = regex(
    r"`[^`]+`|(?<![\w.-])(?:\d+(?:\.\d+)*\w{0,3}|--?[a-z][\w-]*|[A-Z]+(?:_[A-Z\d]+)+|[~%.]?[\w%.-]*/[\w./-]*[\w/]"
    r")(?![\w-])"
)
MOST_SWAPS = 2  # a sentence in which more values have changed says something else altogether


class Signals(NamedTuple):
    """What a row's score is computed from. Each signal runs from 0 to 1."""

    likeness: float  # how like the row the best statement that lost a word of it was, against the best of all
    length: float  # how much the row says, and so can be wrong about
    is_absolute: float  # it says "only" or "all"
    has_no_entry: float  # it rests on prose, where no rule can follow its facts
    support_altered: float  # the sentence that says most of what it says has other words now
    limit_lost: float  # a "not", an "only" or the like that the row repeats has gone
    new_text: float  # something has been said anew, and not merely cut
    entry_lost: float  # how much less of the row its entries say


# A logistic regression; docs/figures.md says how it was fitted.
WEIGHTS = Signals(
    likeness=0.7,
    length=2.8,
    is_absolute=0.7,
    has_no_entry=0.9,
    support_altered=1.0,
    limit_lost=1.2,
    new_text=0.6,
    entry_lost=1.0,
)
BIAS = -3.9
STALE = 0.4  # the score from which a row is stale
LONG_ROW = 16  # words that carry meaning


def has_caught_up(row: Row, change: Change) -> bool:
    """Whether the row already has the change's new text, new values or new name, and not the old."""
    if change.event is not Event.EDITED and change.event is not Event.GAINED:
        return False
    if change.then and change.then[0].is_head:
        was, is_now = (set(side[0].passage.names) for side in (change.then, change.now))
        own = {subject.name for subject in row.subjects}
        is_renamed = bool(own & (is_now - was)) and not own & (was - is_now)
        return is_renamed and same_arguments(change.then[0].passage, change.now[0].passage)
    if change.then and not change.limits and _has_the_new_values(row, change):
        return True
    said = {padded(words(sentence)) for sentence in sentences(row.prose)}
    return all(statement.words in said for statement in change.now) and said.isdisjoint(s.words for s in change.then)


def _has_the_new_values(row: Row, change: Change) -> bool:
    """Whether the change only swaps values or members of a list, and the row has the new ones alone."""
    lost, gained = change.old_stems - change.new_stems, change.new_stems - change.old_stems
    values = stems(" ".join(HARD.findall(f"{change.old_text} {change.new_text}")))
    gives_the_list = set(row.listed) in map(set, whole_lists(change.new_text))
    is_stated = lost.isdisjoint(row.stems) and gained <= row.stems and bool(gained or (lost and gives_the_list))
    return is_stated and lost | gained <= values


def reworded(then: Binding, now: Binding, diff: Diff, ties: Mapping[Change, Tie], has_edits: bool = False) -> Finding:
    """One finding for all the changes that bear on a row and that no rule has named.

    `has_edits` says that another finding of the row has edits. This one then offers none, so that they do not mix.
    """
    row, title = now.row, listed(subject.title for _, subject in main_subjects(then, now))
    changes = Claims(then, now, diff).closest_first(ties)
    log_odds = BIAS + sum(weight * signal for weight, signal in zip(WEIGHTS, signals_of(then, now, ties), strict=True))
    score = 1 / (1 + math.exp(-log_odds))  # the chance that the row needs an edit
    edits = [] if has_edits else edits_for(now, changes)
    is_certain = bool(edits) or any(_rewords_the_row(change, row) for change in changes)
    kind = Kind.REWORDED if is_certain or score >= STALE else Kind.TOUCHED
    (evidence, digests), message = quote_changes(changes), _message(title, changes, ties)
    return Finding(kind, title, (row.cmd,), message, evidence, score + is_certain, changes=digests, edits=edits)


def _rewords_the_row(change: Change, row: Row) -> bool:
    """Whether a sentence had all the row's words, and the change has put others in the place of some."""
    lost, gained = row.stems - change.new_stems, change.new_stems - change.old_stems
    return row.stems <= change.old_stems and bool(lost and gained)


def _message(title: str, changes: list[Change], ties: Mapping[Change, Tie]) -> str:
    what = f"The text for {title}" if Tie.ENTRY in ties.values() else f"Text that backs {title}"
    more = len({change.key for change in changes}) - 1
    others = f", with {more} more change{'s' * (more > 1)}" if more else ""
    return f"{what} changed in {places(change.source for change in changes)}: {_in_few_words(changes[0])}{others}."


def _in_few_words(change: Change) -> str:
    if change.event is Event.MOVED:
        return f'it is now under "{change.new_place.replace("`", "")}"' if change.new_place else "it has moved"
    if change.event is Event.REORDERED:
        return "its order has changed"
    if change.event is not Event.EDITED:
        return (
            f"{'an entry' if change.statements[0].is_head else 'a sentence'} was {'added' if change.now else 'removed'}"
        )
    before, after = (text.replace("`", "").rstrip(".:").split() for text in (change.old_text, change.new_text))
    stretches = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    edits = [(before[start:end], after[at:to]) for tag, start, end, at, to in stretches if tag != "equal"]
    if len(edits) != 1 or max(map(len, edits[0])) > SHORT:
        return "a sentence was edited"
    was, is_now = map(" ".join, edits[0])
    return (
        f'"{was}" became "{is_now}"' if was and is_now else f'"{was}" was dropped' if was else f'"{is_now}" was added'
    )


def signals_of(then: Binding, now: Binding, ties: Mapping[Change, Tie]) -> Signals:
    row, weight, best = now.row, then.weights.of, best_support(then)
    alike = max((weight(c.old_stems) for c in ties if (c.old_stems - c.new_stems) & row.stems), default=0)
    limits = (_limits_in(change.old_text) - _limits_in(change.new_text) for change in ties)
    of_support = (c for c in ties if c.event is Event.EDITED and [*c.then] == then.support[:1])
    said_then, said_now = (weight(stems_of(side.own)) for side in (then, now))
    return Signals(
        likeness=min(1, alike / best) if best else 0,
        length=min(1, len(row.stems) / LONG_ROW),
        is_absolute=bool(row.absolutes),
        has_no_entry=not then.has_entries,
        support_altered=any(c.old_stems != c.new_stems and then.share_of(c.old_stems) >= BACKED for c in of_support),
        limit_lost=any(gone & _limits_in(row.prose) for gone in limits),
        new_text=any(change.now for change in ties),
        entry_lost=max(0, 1 - said_now / said_then) if said_then else 0,
    )


def _limits_in(text: str) -> set[str]:
    return set(LIMITS.findall(text.lower()))


def edits_for(now: Binding, changes: Sequence[Change]) -> list[Edit]:
    """The edits that make the row follow a changed list, a swapped value or a lifted deprecation, if any.

    `changes` are those that bear on the row, the closest first.
    """
    row, said = now.row, " ".join(statement.text for statement in now.own)
    for change in (change for change in changes if change.event is Event.EDITED):
        if edits := _list_edit(row, change):
            return edits
        swaps = [(old, new) for old, new in swapped(change) if not occurrences(said, old)]
        is_in_place = change.then[0].prose and change.then[0].passage.names == change.now[0].passage.names
        if is_in_place and len(swaps) <= MOST_SWAPS and (edits := restate.swap_values(row, swaps)):
            return edits
    was_deprecated = any(statement.standing for change in changes for statement in change.then)
    if was_deprecated and not any(each.is_deprecated for subject in now.subjects for each in subject.definitions):
        return restate.undeprecate(row)
    return []


def _list_edit(row: Row, change: Change) -> list[Edit]:
    """The edit that updates the row's list, if the change has made that very list longer or shorter."""
    own = set(row.listed)
    if not row.subjects or own not in map(set, whole_lists(change.old_text)):
        return []
    new = max(whole_lists(change.new_text), key=lambda members: len(own.intersection(members)), default=[])
    return restate.set_choices(row, row.subjects[0], new, own) if len(own.intersection(new)) > 1 else []


def swapped(change: Change) -> list[tuple[str, str]]:
    """The (old, new) values that an edit has replaced one for one. Both have the same shape and the same position."""
    old, new = ([unquote(value) for value in HARD.findall(text)] for text in (change.old_text, change.new_text))
    stretches = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    pairs = [
        (old[start], new[at])
        for tag, start, end, at, to in stretches
        if (tag, end - start, to - at) == ("replace", 1, 1)
    ]
    return [
        (was, is_now) for was, is_now in pairs if was not in new and is_now not in old and _shape(was) == _shape(is_now)
    ]


def _shape(value: str) -> object:
    return value[:1].isdigit() or [name.type for name in names_in(value)[:1]]
