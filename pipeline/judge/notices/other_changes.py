"""The changes that no row rests on: one notice for each source."""

from collections import defaultdict
from collections.abc import Iterator

from pipeline.bind.sources import Sources
from pipeline.judge.drafts import Draft, digest, quote_changes
from pipeline.judge.ledger import Ledger, Outcome
from pipeline.model.finding import Kind
from pipeline.model.urls import short_name


def other_changes(sources: Sources, ledger: Ledger) -> Iterator[Draft]:
    """A source that has gone or was dropped is lost as a whole, which needs no list."""
    by_source = defaultdict(list)
    for change in sources.diff.real:
        if ledger.outcome(change) is Outcome.OTHER and change.source not in sources.silent:
            by_source[change.source].append(change)
    for source, changes in by_source.items():
        digests = sorted({digest(change.key) for change in changes})
        message = f"{short_name(source)} has {len(digests):,} change{'s' * (len(digests) > 1)} that no row rests on."
        yield Draft(Kind.OTHER_CHANGE, source, tuple(digests), message, quote_changes(changes), len(digests))
