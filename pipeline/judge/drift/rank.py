"""One score for each row, which sets the reading order and parts `stale` from `touched`. It never hides a change."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.bind.ties import Tie, best_support, literals_gone
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.read.facts.standing import TAKES_AWAY
from pipeline.read.words import stems, word_set, words

NEGATIONS = word_set("no not never cannot without only unless except")
HARD_FACT = re.compile(rf".*\d.*|[^\w\s]+|{'|'.join(sorted(NEGATIONS))}")  # "3", "≥", "never"
CONDITION = re.compile(
    r"\b(?:if|when|unless|while|until|only|except|on (?:mac|linux|win))[^,.;()]*", re.IGNORECASE
)  # "when it is cold"
REPEATS = 0.6  # the share of a sentence's words that a row must have for a "never" put into it to turn the row round


class Signals(NamedTuple):
    """Each from 0 to 1."""

    likeness: float  # how like the row the best statement that lost a word of it was, against the best of all
    covered: float  # the most of the row's words that one edited or lost statement had
    literal_gone: float  # a name or a value that the row quotes is gone from the changed text
    entry_lost: float  # its own entry lost words
    limited: float  # its own entry gained or lost a limit
    withdrawn: float  # changed text now says that something is deprecated, gone or without effect


# Fitted by scripts/fit.py; docs/figures.md says how.
WEIGHTS = Signals(likeness=1.2, covered=0.6, literal_gone=1.6, entry_lost=0.7, limited=0.3, withdrawn=0.2)
BIAS = -2.7
STALE = 0.25  # the score from which a row is stale


def score(signals: Signals) -> float:
    """The chance that the row needs an edit."""
    return 1 / (1 + math.exp(-BIAS - sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))))


def signals_of(then: Binding, now: Binding, diff: Diff, ties: Mapping[Change, Tie]) -> Signals:
    row, weight, best = now.row.stems, then.weights.of, best_support(then)
    own = [change for change, tie in ties.items() if tie is Tie.ENTRY]
    still_said = frozenset().union(*(s.stems for s in now.own), *(change.new_stems for change in ties))
    gone = frozenset().union(*(change.old_stems for change in ties)) - still_said
    alike = max((weight(c.old_stems) for c in ties if (c.old_stems - c.new_stems) & row), default=0)
    covered = max((weight(c.old_stems) for c in ties if c.old_stems != c.new_stems), default=0)
    return Signals(
        likeness=min(1, alike / best) if best else 0,
        covered=covered / (weight(row) or 1),
        literal_gone=bool(gone & now.row.quoted) or any(change in ties for change in literals_gone(then, now, diff)),
        entry_lost=any(change.old_stems - change.new_stems for change in own),
        limited=any(change.limits for change in own),
        withdrawn=any(change.limits and TAKES_AWAY.search(change.new_text) for change in ties),
    )


def changes_a_fact_of_the_row(change: Change, row: Row) -> bool:
    """The row repeats a sentence, and a number, a sign, a negation or a condition in that has changed."""
    repeated = change.old_stems & row.stems
    if change.event is not Event.EDITED or len(repeated) < max(1, min(2, len(change.old_stems), len(row.stems))):
        return False
    was, is_now, said = (set(words(text)) for text in (change.old_text, change.new_text, f"{row.cmd} {row.prose}"))
    if any(map(HARD_FACT.fullmatch, (was - is_now) & said)):
        return True
    conditions = " ".join(CONDITION.findall(change.old_text))
    if CONDITION.search(row.prose) and (stems(conditions) - change.new_stems) & row.stems:
        return True
    is_kept_whole = change.old_stems <= change.new_stems and len(repeated) >= REPEATS * len(change.old_stems)
    return is_kept_whole and not NEGATIONS.isdisjoint(is_now - was - said)
