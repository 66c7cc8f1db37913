"""One score for each row, which sets the reading order and parts `stale` from `touched`. It never hides a change."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.bind.binding import Binding
from pipeline.bind.row import ABSOLUTE, Row
from pipeline.bind.ties import Tie, best_support
from pipeline.diff.changes import Change, Event
from pipeline.judge.drift.bearing import LIMITS, alters_its_best_support
from pipeline.read.facts.deprecation import TAKES_AWAY
from pipeline.read.statements import stems_of
from pipeline.read.words import any_of, stems, word_set, words

NEGATIONS = word_set("no not never cannot without only unless except")
HARD_FACT = re.compile(rf".*\d.*|[^\w\s]+|{'|'.join(sorted(NEGATIONS))}")  # "3", "≥", "never"
CONDITION = re.compile(
    r"\b(?:if|when|unless|while|until|only|except|on (?:mac|linux|win))[^,.;()]*", re.IGNORECASE
)  # "when it is cold"
SWEEPING = any_of(ABSOLUTE.pattern, r"\bone\b")  # "allows all", "comes with one"
JOINT = re.compile(r" (?:and|or) ")  # "gas and wood"
SWAP = 2  # words that may take the place of one: "add" to "take out"
DESCRIPTION = 3  # words; two shorter texts may share none and still mean the same
REPEATS = 0.6  # the share of a sentence's words that a row must have for a "never" put into it to turn the row round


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


def score(signals: Signals) -> float:
    """The chance that the row needs an edit."""
    return 1 / (1 + math.exp(-BIAS - sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))))


def signals_of(then: Binding, now: Binding, ties: Mapping[Change, Tie]) -> Signals:
    row, weight, best = now.row, then.weights.of, best_support(then)
    alike = max((weight(c.old_stems) for c in ties if (c.old_stems - c.new_stems) & row.stems), default=0)
    limits = (_limits_in(change.old_text) - _limits_in(change.new_text) for change in ties)
    said_then, said_now = (weight(stems_of(side.own)) for side in (then, now))
    return Signals(
        likeness=min(1, alike / best) if best else 0,
        length=min(1, len(row.stems) / LONG_ROW),
        is_absolute=bool(row.absolutes),
        has_no_entry=not then.has_entries,
        support_altered=any(alters_its_best_support(change, then) for change in ties),
        limit_lost=any(gone & _limits_in(row.prose) for gone in limits),
        new_text=any(change.now for change in ties),
        entry_lost=max(0, 1 - said_now / said_then) if said_then else 0,
    )


def _limits_in(text: str) -> set[str]:
    return set(LIMITS.findall(text.lower()))


def has_lost_its_meaning(change: Change, then: Binding) -> bool:
    """Whether a sentence of its entry that the row repeats now describes another name, or now says "no effect"."""
    if not (change.then and change.now and change.then[0] in then.own) or change.then[0].is_head:
        return False
    old, new = (set(side[0].passage.names) for side in (change.then, change.now))
    is_swapped = change.event is Event.MOVED and old and new and old.isdisjoint(new)
    is_withdrawn = TAKES_AWAY.search(change.new_text) and not TAKES_AWAY.search(f"{change.old_text} {then.row.prose}")
    lost = change.old_stems if is_swapped else change.old_stems - change.new_stems
    return bool(is_swapped or is_withdrawn) and then.weights.share(lost) >= REPEATS / 2


def changes_a_fact_of_the_row(change: Change, row: Row) -> bool:
    """Whether the change alters a fact in a sentence that the row repeats.

    A fact is one of the row's words, a number, a negation, a condition or a member of a list.
    """
    repeated = change.old_stems & row.stems
    if change.event is not Event.EDITED or len(repeated) < max(1, min(2, len(change.old_stems), len(row.stems))):
        return False
    was, is_now, said = (set(words(text)) for text in (change.old_text, change.new_text, f"{row.cmd} {row.prose}"))
    if any(map(HARD_FACT.fullmatch, (was - is_now) & said)):
        return True
    lost, gained = change.old_stems - change.new_stems, change.new_stems - change.old_stems
    is_a_swap = len(lost) == 1 and gained and (len(gained) <= SWAP or change.old_stems == row.stems)
    if is_a_swap and lost <= row.stems and len(repeated) >= REPEATS * len(row.stems):
        return True
    if row.absolutes and SWEEPING.search(change.old_text) and not SWEEPING.search(change.new_text):
        return True
    drops_a_member = len(JOINT.findall(change.new_text)) < len(JOINT.findall(change.old_text))
    if (
        drops_a_member
        and change.new_stems < change.old_stems
        and repeated - change.new_stems
        and JOINT.search(row.prose)
    ):
        return True
    conditions = " ".join(CONDITION.findall(change.old_text))
    if CONDITION.search(row.prose) and (stems(conditions) - change.new_stems) & row.stems:
        return True
    is_kept_whole = change.old_stems <= change.new_stems and len(repeated) >= REPEATS * len(change.old_stems)
    return is_kept_whole and not NEGATIONS.isdisjoint(is_now - was - said)


def is_described_anew(then: Binding, now: Binding) -> bool:
    """Whether the row has a description, and its entries now share no word with it or with what they said then."""
    old, new = (stems_of(s for s in side.own if s.prose and not (s.is_head or s.is_code)) for side in (then, now))
    has_entries = then.has_entries and now.has_entries
    is_replaced = min(len(old), len(new)) >= DESCRIPTION and old.isdisjoint(new)
    return has_entries and is_replaced and bool(now.row.stems) and new.isdisjoint(now.row.stems)
