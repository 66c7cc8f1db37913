"""The changes to a row's text that no other rule has named: `reworded` if it is likely wrong now, else `touched`."""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher

from pipeline.bind.binding import Binding, main_subjects
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.judge.drift import rank
from pipeline.judge.drift.bearing import Claims
from pipeline.judge.drift.following import HARD, edits_for
from pipeline.judge.finding import Finding, quote_changes
from pipeline.judge.messages import gained_and_lost, listed, places
from pipeline.model.finding import Kind
from pipeline.read.facts.arguments import same_arguments
from pipeline.read.facts.defaults import BY_DEFAULT, STATED
from pipeline.read.facts.lists import whole_lists
from pipeline.read.facts.values import agree
from pipeline.read.names import Type
from pipeline.read.passages import VALUE
from pipeline.read.statements import Statement, padded
from pipeline.read.words import enumerated, sentences, stems, words

DEPRECATES = re.compile(r"\b(?:deprecated|obsolete)\b(?! [a-z]{3,}s\b)", re.IGNORECASE)  # but not "deprecated features"
SHORT = 5  # words; a headline quotes a stretch only if it can do so whole
SAME_LIST = 2  # items that two lists, and the row, must share to be about one thing
COUNTED = {
    Event.EDITED: "edited",
    Event.LOST: "removed",
    Event.GAINED: "added",
    Event.MOVED: "moved",
    Event.REORDERED: "reordered",
}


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
    score = rank.score(rank.signals_of(then, now, ties))
    named = next(filter(None, (_named(title, row, change) for change in changes if ties[change] <= Tie.CLAIM)), None)
    is_certain = bool(named) or any(_rewords_the_row(change, row) for change in changes)
    kind = Kind.REWORDED if is_certain or score >= rank.STALE else Kind.TOUCHED
    kind, message = named or (kind, _message(title, changes, ties))
    evidence, digests = quote_changes(changes)
    finding = Finding(kind, title, (row.cmd,), message, evidence, score + is_certain, changes=digests)
    if not has_edits and (edits := edits_for(now, changes)):
        finding.edits, finding.weight = edits, score + 1
        finding.kind = Kind.REWORDED if kind is Kind.TOUCHED else kind
    return finding


def _rewords_the_row(change: Change, row: Row) -> bool:
    """Whether a sentence had all the row's words, and the change has put others in the place of some."""
    lost, gained = row.stems - change.new_stems, change.new_stems - change.old_stems
    return row.stems <= change.old_stems and bool(lost and gained)


def _named(title: str, row: Row, change: Change) -> tuple[Kind, str] | None:
    """The kind and message for a change of prose that plainly alters a deprecation, list, default or alias, or None.

    A fact in running prose is too loose to look for, but plain enough once it has changed.
    """
    where = places([change.source])
    if DEPRECATES.search(change.new_text) and not DEPRECATES.search(f"{change.old_text} {row.prose}"):
        names = {None, *(subject.name for subject in row.subjects)}
        if change.now[0].first_name in names and not change.now[0].passage.is_title and change.now[0].label != VALUE:
            return Kind.DEPRECATED, f"{title} is now called deprecated in {where}."
    if value := _listed_value(change, row):
        return Kind.CHOICES, f"The list for {title} {'gained' if change.now else 'lost'} {value} in {where}."
    if change.event is not Event.EDITED:
        return None
    old, new = change.then[0], change.now[0]
    was, is_now = (s.default.written if s.default else "" for s in (old, new))
    is_dropped = was not in new.text.replace("`", " ").split() if was else (old.stems - change.new_stems) & row.stems
    if is_dropped and not (was and agree(was, is_now)) and _gives_a_default(old) and _gives_a_default(new):
        return Kind.DEFAULT, f"What {where} says of the default of {title} has changed."
    if old.aliases and new.aliases and set(old.aliases) != set(new.aliases):
        how = gained_and_lost(set(old.aliases), set(new.aliases), "the alias", "the aliases")
        return Kind.ALIAS, f"{title} {how} in {where}."
    before, after = enumerated(old.text), enumerated(new.text)
    in_row = [item for item in before if stems(item) and stems(item) <= row.stems]
    if before != after and all(map(stems, before ^ after)) and min(len(before & after), len(in_row)) >= SAME_LIST:
        kind = Kind.DEFAULT if _gives_a_default(old) and not was else Kind.CHOICES
        return kind, f"The list for {title} {gained_and_lost(before, after)} in {where}."
    return None


def _listed_value(change: Change, row: Row) -> str | None:
    """The value whose own entry the change adds or removes, if the row lists values."""
    first = change.statements[0]
    lists_values = row.listed or any(map(row.choices, row.subjects))
    if not (lists_values and first.is_head) or (change.then and change.now):
        return None
    name = first.passage.names[0]
    return name.text if name.type is Type.WORD and all(name != subject.name for subject in row.subjects) else None


def _gives_a_default(statement: Statement) -> bool:
    return bool(statement.default or STATED.search(statement.text) or BY_DEFAULT.search(statement.text))


def _message(title: str, changes: list[Change], ties: Mapping[Change, Tie]) -> str:
    distinct = list({change.key: change for change in changes}.values())
    what = f"The text for {title}" if Tie.ENTRY in ties.values() else f"Text that backs {title}"
    counts = Counter(change.event for change in distinct)
    (number, verb), *rest = ((counts[event], word) for event, word in COUNTED.items() if counts[event])
    tally = listed([f"{number} passage{'s' * (number > 1)} {verb}", *(f"{n} {word}" for n, word in rest)])
    closest, more = _in_few_words(distinct[0]), len(distinct) - 1
    if closest and more:
        closest = f"{closest}, with {more} more change{'s' * (more > 1)}" if '"' in closest else None
    how = closest or tally
    return f"{what} changed in {places(change.source for change in changes)}: {how}."


def _in_few_words(change: Change) -> str | None:
    if change.event is Event.MOVED:
        return f'it is now under "{change.new_place.replace("`", "")}"' if change.new_place else None
    if change.event is Event.REORDERED:
        return "its order has changed"
    if change.event is not Event.EDITED:
        return f"{'an entry' if change.statements[0].is_head else 'a sentence'} was {COUNTED[change.event]}"
    before, after = (text.replace("`", "").rstrip(".:").split() for text in (change.old_text, change.new_text))
    stretches = [
        code for code in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if code[0] != "equal"
    ]
    if len(stretches) == 1:
        _, start, end, new_start, new_end = stretches[0]
        was, is_now = " ".join(before[start:end]), " ".join(after[new_start:new_end])
        if max(end - start, new_end - new_start) <= SHORT:
            return (
                f'"{was}" became "{is_now}"'
                if was and is_now
                else f'"{was or is_now}" was {"dropped" if was else "added"}'
            )
    return "a sentence was edited"
