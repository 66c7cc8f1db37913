"""One score for each row, which sets the reading order and parts `stale` from `touched`. It never hides a change."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.bind.binding import Binding
from pipeline.bind.ties import Tie, best_support
from pipeline.diff.changes import Change, Event
from pipeline.judge.drift.claims import BACKED, LIMITS
from pipeline.read.statements import stems_of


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


def score_of(signals: Signals) -> float:
    """The chance that the row needs an edit."""
    return 1 / (1 + math.exp(-BIAS - sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))))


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
