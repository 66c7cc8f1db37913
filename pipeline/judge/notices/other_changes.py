"""The changes that no row rests on: one notice for each source."""

from collections.abc import Iterator

from pipeline.diff.changes import Change, marks_of
from pipeline.diff.compare import Diff
from pipeline.judge.rule_findings import Finding, quote_changes
from pipeline.model.finding import Kind
from pipeline.model.urls import short_name


def other_changes(diff: Diff, tied: set[str]) -> Iterator[Finding]:
    """A notice for each source with changes that no row rests on.

    `tied` are the marks of the changes that rows rest on. A source that has gone as a whole needs no list.
    """
    by_source: dict[str, list[Change]] = {source.name: [] for source in diff.now}
    for change in diff.real:
        if change.source in by_source and not tied >= marks_of([change]):
            by_source[change.source].append(change)
    for source, changes in by_source.items():
        if changes:
            evidence, digests = quote_changes(changes)
            message = (
                f"{short_name(source)} has {len(digests):,} change{'s' * (len(digests) > 1)} that no row rests on."
            )
            yield Finding(Kind.OTHER_CHANGE, source, tuple(sorted(digests)), message, evidence, len(digests))
