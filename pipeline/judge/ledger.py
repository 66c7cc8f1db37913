"""Each change gets one outcome: cosmetic, tied to rows, or other."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum

from pipeline.bind.binding import Binding
from pipeline.diff.changes import Change, Event, titles_changed
from pipeline.read.facts.standing import QUALIFIES
from pipeline.read.words import stems

FOOTNOTE_MARK = re.compile(r"\[\^[^\[\]]+\]|\[\d\]|[†‡¹²³]|(?<=[\w.`])\*{1,3}(?![\w*`/.])")  # [^1], †, a trailing *
SHORTEST_LITERAL = 3  # characters; anything shorter turns up, and goes, by accident
MOST_PLACES = 8  # that speak of a subject, around which notes are sought
# Support takes each word once, so a second source that says the same is left out of it. A sentence counts as such an
# echo if it was at least this much as like the row as the best one.
ECHO = 0.6


class Tie(IntEnum):
    """How a row rests on changed text, closest first."""

    ENTRY = 0
    SUPPORT = 1
    NOTE = 2  # a banner, a footnote, or a note beside its entry
    MENTION = 3


class Outcome(StrEnum):
    COSMETIC = "cosmetic"
    TIED = "tied"  # it is in a row's finding, or that row already says what the source says now
    OTHER = "other"


def marks_of(changes: Iterable[Change]) -> set[str]:
    """Sections have diffs of their own, so a change is known by its statements, which all diffs share."""
    return {f"{s.source} {s.origin.file}:{s.line} {s.label} {s.text}" for change in changes for s in change.statements}


class Ledger:
    def __init__(self, tied: Iterable[str]) -> None:
        self._tied = set(tied)

    def outcome(self, change: Change) -> Outcome:
        if change.cosmetic:
            return Outcome.COSMETIC
        return Outcome.TIED if self._tied >= marks_of([change]) else Outcome.OTHER


def ties_of(binding: Binding) -> dict[Change, Tie]:
    """The changes to what a row rests on. That a person ceased to cite a source is none."""
    ties: dict[Change, Tie] = {}
    for tie, changes_of in TIES if binding.sources.diff.changes and binding.lookups else ():
        for change in changes_of(binding):
            if change.now or change.source not in binding.sources.dropped:
                ties.setdefault(change, tie)
    return ties


def _in_entries(binding: Binding) -> Iterator[Change]:
    for change in binding.sources.diff.changes_in([*binding.own_then, *binding.own_now]):
        if not (_is_a_flag_in_a_synopsis(change) or _is_a_copy(change, binding)):
            yield change


def _in_columns(binding: Binding) -> Iterator[Change]:
    """That a source has ceased to give any defaults is no news, but to a row that rests on one."""
    for change in binding.sources.diff.columns_in(binding.own_then):
        lost = {
            value
            for statement in change.then
            for value in statement.values
            if not change.now or not change.now[0].values
        }
        if any(stems(value) and stems(value) <= binding.claim.stems for value in lost):
            yield change


def _is_a_flag_in_a_synopsis(change: Change) -> bool:
    """A command's synopsis changes with each of its flags, and those have entries of their own."""
    return all(statement.is_code and statement.text.startswith("[-") for statement in change.statements)


def _is_a_copy(change: Change, binding: Binding) -> bool:
    """One more command takes the flag, or one fewer, in the words of the others."""
    if (change.then and change.now) or not binding.sources.diff.is_whole_entry(change):
        return False
    other_side = binding.own_now if change.then else binding.own_then
    return any(statement.words == change.statements[0].words for statement in other_side)


def _in_support(binding: Binding) -> Iterator[Change]:
    for change in binding.sources.diff.changes_in(binding.support):
        if change.event is not Event.MOVED or _moves_its_meaning(change):
            yield change


def _in_lists_of_support(binding: Binding) -> Iterator[Change]:
    """A sentence that ends in a colon says little without the list or table that it leads in to."""
    sources = binding.sources
    for lead_in in (statement for statement in binding.support if statement.text.endswith(":")):
        for side in filter(None, (lead_in, sources.diff.successor(lead_in))):
            yield from sources.diff.changes_in(sources.document_of(side).listed_after(side.passage))


def _beside_support(binding: Binding) -> Iterator[Change]:
    """For a row with no entry, the paragraph that says most of what it says stands in for one."""
    sources = binding.sources
    for best in () if any(lookup.then.described for lookup in binding.lookups) else binding.support[:1]:
        for side in filter(None, (best, sources.diff.successor(best))):
            said = sources.document_of(side).statements_of(side.passage)
            yield from sources.diff.changes_in(statement for statement in said if statement.line == side.line)


def _moves_its_meaning(move: Change) -> bool:
    then, now = move.then[0], move.now[0]
    return any(map(QUALIFIES.search, titles_changed(then, now))) or then.passage.names != now.passage.names


def _echoes(binding: Binding) -> Iterator[Change]:
    row, weight = binding.claim.stems, binding.sources.words.weight
    for change in binding.sources.diff.prose_that_lost(row):
        if len(change.old_stems & row) > 1 and weight(change.old_stems & row) >= ECHO * binding.best_support:
            yield change


def literals_gone(binding: Binding) -> Iterator[Change]:
    """Where a name or a value that the row quotes last stood, if no source has it now."""
    sources = binding.sources
    for literal in binding.claim.literals:
        if len(literal) >= SHORTEST_LITERAL and not any(document.quoting(literal) for document in sources.now):
            yield from sources.diff.changes_in(s for document in sources.then for s in document.quoting(literal)[:1])


def _notes(binding: Binding) -> Iterator[Change]:
    """What has come, gone or changed around a row's entries, and speaks of them without their names."""
    sources = binding.sources
    for side in (side for lookup in binding.lookups for side in (lookup.then, lookup.now)):
        for head in side.backing[:MOST_PLACES]:
            entry, interruptions = head.passage, sources.document_of(head).interruptions
            marks = tuple(FOOTNOTE_MARK.findall(entry.text))
            for note, change in sources.diff.prose_around(head, bool(marks)):
                is_above = entry.trail[: len(note.passage.trail)] == note.passage.trail
                is_beside = entry.signature and note.passage.trail == entry.trail and note.passage not in interruptions
                if (
                    (is_above and change.withdraws)
                    or (is_beside and change.limits and note.names_nothing)
                    or interruptions.get(note.passage) is entry
                    or (marks and note.passage.text.startswith(marks))
                ):
                    yield change


def _around_mentions(binding: Binding) -> Iterator[Change]:
    """With no entry to bound it, what is said of a subject may run on through its chapter."""
    diff = binding.sources.diff
    mentions = [] if all(lookup.then.described for lookup in binding.lookups) else list(binding.own_then)
    prose = (s for s in (*mentions, *filter(None, map(diff.successor, mentions))) if not s.passage.signature)
    for origin, trail in dict.fromkeys((statement.origin, statement.passage.trail) for statement in prose):
        for _, change in diff.prose_under(origin, trail):
            if binding.is_on_topic(change.old_stems ^ change.new_stems):
                yield change


def _mentions(binding: Binding) -> Iterator[Change]:
    """A sentence that names the row, if it has lost that name, lost or gained words of the row, or sets a limit."""
    names = {subject.name for subject in binding.claim.subjects}
    naming_now = {*binding.own_now, *(mention for lookup in binding.lookups for mention in lookup.now.mentions)}
    naming = (mention for lookup in binding.lookups for side in (lookup.then, lookup.now) for mention in side.mentions)
    for change in binding.sources.diff.changes_in(statement for statement in naming if not statement.is_head):
        lost, gained = change.old_stems - change.new_stems, change.new_stems - change.old_stems
        in_prose = any(statement.prose and not statement.passage.signature for statement in change.statements)
        is_limited = change.limits and any(statement.first_name in names for statement in change.statements)
        is_replaced = bool(change.then and change.now) and naming_now.isdisjoint(change.now)
        if binding.is_on_topic(lost) or (in_prose and (is_limited or is_replaced or binding.is_on_topic(gained))):
            yield change


TIES = (
    (Tie.ENTRY, _in_entries),
    (Tie.ENTRY, _in_columns),
    (Tie.SUPPORT, _in_support),
    (Tie.SUPPORT, _in_lists_of_support),
    (Tie.SUPPORT, _echoes),
    (Tie.SUPPORT, literals_gone),
    (Tie.NOTE, _beside_support),
    (Tie.NOTE, _notes),
    (Tie.NOTE, _around_mentions),
    (Tie.MENTION, _mentions),
)
