"""Which changes a row rests on. Each way of resting on one is a function, listed in `TIES`."""

from collections.abc import Iterator
from enum import IntEnum

from pipeline.bind.binding import Binding
from pipeline.bind.row import ABSOLUTE
from pipeline.bind.surroundings import interruptions
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.patterns import regex
from pipeline.read.facts.values import value_of
from pipeline.read.words import stems

FOOTNOTE_MARK = regex(r"\[\^[^\[\]]+\]|\[\d\]|[†‡¹²³]|(?<=[\w.`])\*{1,3}(?![\w*`/.])")  # [^1], †, a trailing *
MOST_PLACES = 8  # that speak of a subject, around which notes are sought
ON_TOPIC = 0.1  # the share of a row's words at which some words are about what the row says
# Support takes each word once, so a second source that says the same is left out of it. A sentence counts as such an
# echo if it was at least this much as like the row as the best one.
ECHO = 0.6
SAME_TOPIC = 0.4  # the share of a claim's words at which a sentence is about the same thing
UNDILUTED = 0.25  # the share of a sentence's words that must be the row's: a long one has a few by chance


class Tie(IntEnum):
    """How a row rests on changed text, closest first."""

    ENTRY = 0
    CLAIM = 1  # it could break a claim of the row, wherever it stands
    SUPPORT = 2
    NOTE = 3  # a banner, a footnote, or a note beside its entry
    MENTION = 4  # in a sentence that names it, or in the chapter of one


def ties_of(then: Binding, now: Binding, diff: Diff) -> dict[Change, Tie]:
    ties: dict[Change, Tie] = {}
    for tie, changes_of in TIES if diff.changes and now.subjects else ():
        for change in changes_of(then, now, diff):
            ties.setdefault(change, tie)
    return ties


def best_support(then: Binding) -> float:
    """The most weight of the row's words that one statement of its support has."""
    return max((then.weights.of(statement.stems) for statement in then.support), default=0)


def _in_entries(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    for change in diff.changes_in([*then.own, *now.own]):
        if not _is_a_copy(change, now if change.then else then):
            yield change


def _is_a_copy(change: Change, other_side: Binding) -> bool:
    """Whether the change adds or removes a whole entry in the same words as another of the row's.

    That happens when one more source or command has a flag, or one fewer.
    """
    if not change.is_whole_entry:
        return False
    changed, values = change.statements[0], {value_of(value) for each in other_side.own for value in each.values}
    return values.issuperset(map(value_of, changed.values)) and any(s.rest == changed.rest for s in other_side.own)


def _against_closed_claims(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    """The changes of prose that could break a row that says "only" or "all".

    Any prose on the row's subject counts. So does prose on the same topic: any for "only", and an exception for "all".
    """
    naming = (s for subject in now.subjects for s in subject.mentions if s.first_name in (None, subject.subject.name))
    changes = diff.changes_in(s for s in naming if now.row.absolutes and not s.is_code and s.prose)
    yield from (change for change in changes if change.event is not Event.MOVED)
    for part in now.row.absolutes:
        claim, is_exclusive = stems(ABSOLUTE.sub("", part)) & now.row.stems, "only" in part.lower()
        for change in diff.changes_with(claim):
            is_prose = any(s.prose and not s.is_code and (not s.passage.names or s.passage.weak) for s in change.now)
            shared = change.new_stems & claim
            is_alike = len(shared) >= max(2, UNDILUTED * len(change.new_stems))
            is_on_topic = is_alike and then.weights.of(shared) >= SAME_TOPIC * then.weights.of(claim)
            is_an_exception = change.limits and len(shared) > 2
            if is_prose and is_on_topic and (is_exclusive or is_an_exception) and change.new_stems - change.old_stems:
                yield change


def _in_support(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    yield from diff.changes_in(then.support)


def _echoes(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """The changes that take the row's words from prose that is nearly as like the row as its support is."""
    for change in diff.changes_with(then.row.stems):
        shared = change.old_stems & then.row.stems
        is_prose = not any(s.passage.signature or s.passage.is_title for s in change.then)
        is_alike = len(shared) >= max(2, UNDILUTED * len(change.old_stems))
        if is_prose and is_alike and shared - change.new_stems and then.weights.of(shared) >= ECHO * best_support(then):
            yield change


def _notes(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    """What has come, gone or changed around a row's entries, and speaks of them without their names."""
    for side in (side for both in zip(then.subjects, now.subjects, strict=True) for side in both):
        heads = side.heads if side.live else [head for head in side.heads if head in then.own or head in now.own]
        for head in heads[:MOST_PLACES]:
            entry, between = head.passage, interruptions(diff.source_of(head))
            marks = tuple(FOOTNOTE_MARK.findall(entry.text))
            for note, change in diff.prose_around(head, bool(marks)):
                is_above = entry.trail[: len(note.passage.trail)] == note.passage.trail
                is_beside = entry.signature and note.passage.trail == entry.trail and note.passage not in between
                if (
                    (is_above and change.withdraws)
                    or (is_beside and change.limits and note.names_nothing)
                    or between.get(note.passage) is entry
                    or (marks and note.passage.text.startswith(marks))
                ):
                    yield change


def _around_mentions(then: Binding, _: Binding, diff: Diff) -> Iterator[Change]:
    """For a row with no entry, the changes to its words in the chapters that mention it.

    With no entry to bound it, what is said of a subject may run on through its chapter.
    """
    mentions = [] if then.has_entries else list(then.own)
    prose = (s for s in (*mentions, *filter(None, map(diff.successor, mentions))) if not s.passage.signature)
    for origin, trail in dict.fromkeys((statement.origin, statement.passage.trail) for statement in prose):
        for _statement, change in diff.prose_under(origin, trail):
            if then.weights.share(change.old_stems ^ change.new_stems) > ON_TOPIC:
                yield change


def _mentions(then: Binding, now: Binding, diff: Diff) -> Iterator[Change]:
    """The changes to sentences that name the row, if they lose that name, lose or gain its words, or set a limit."""
    names = {subject.name for subject in now.row.subjects}
    naming_now = {*now.own, *(mention for subject in now.subjects for mention in subject.mentions)}
    naming = (s for both in zip(then.subjects, now.subjects, strict=True) for side in both for s in side.mentions)
    for change in diff.changes_in(statement for statement in naming if not statement.is_head):
        old, new = change.old_stems, change.new_stems
        loses, gains = (then.weights.share(words) > ON_TOPIC for words in (old - new, new - old))
        in_prose = any(statement.prose and not statement.passage.signature for statement in change.statements)
        is_limited = change.limits and any(statement.first_name in names for statement in change.statements)
        is_replaced = bool(change.then and change.now) and naming_now.isdisjoint(change.now)
        if loses or (in_prose and (is_limited or is_replaced or gains)):
            yield change


TIES = (
    (Tie.ENTRY, _in_entries),
    (Tie.CLAIM, _against_closed_claims),
    (Tie.SUPPORT, _in_support),
    (Tie.SUPPORT, _echoes),
    (Tie.NOTE, _notes),
    (Tie.MENTION, _around_mentions),
    (Tie.MENTION, _mentions),
)
