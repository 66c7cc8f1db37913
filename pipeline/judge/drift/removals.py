"""A subject that a source backed then, and none backs now."""

from collections.abc import Mapping
from dataclasses import replace

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge import edits
from pipeline.judge.drift.renames import rename_of, renamed
from pipeline.judge.finding import QUOTED, Finding, paired
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.lint.absence import pointer, removal_quotes
from pipeline.judge.messages import places
from pipeline.model.finding import Evidence, Kind
from pipeline.model.urls import short_name
from pipeline.read.names import Type


def vanished(
    row: Row, then: Backing, now: Backing, diff: Diff, gone: Mapping[str, str], is_whole_row: bool
) -> list[Finding]:
    """The findings for a subject that nothing backs now: it was removed or renamed, or its source is gone.

    `gone` gives the reason for each source that is gone. `is_whole_row` says that the row has no subject left.
    """
    leaned_on = {statement.source for statement in then.heads}
    if leaned_on and leaned_on <= gone.keys():
        return [source_gone(name, gone[name]) for name in sorted(leaned_on)]
    if not leaned_on or says_it_is_gone(row, now):
        return []
    if rename := rename_of(then, now, diff):
        return [renamed(row, now, rename)]
    evidence = paired(_then_and_now(then, diff))
    evidence += removal_quotes(now) or [mention.cite() for mention in now.mentions[:2] if then.live]
    finding = Finding(Kind.REMOVED, str(now.subject), (), _removal(then, now, diff), evidence, bool(then.described))
    return [replace(finding, hint=pointer(now), edits=edits.drop(row, now.subject, is_whole_row))]


def source_gone(name: str, reason: str | None) -> Finding:
    hint = "Find its new address and change the sheet's sources, or accept this if the page has no successor."
    return Finding(Kind.SOURCE_GONE, name, (), f"{short_name(name)} is gone: {reason}.", hint=hint)


def _then_and_now(then: Backing, diff: Diff) -> list[list[Evidence]]:
    if then.live:
        return [[quote] for quote in then.cite(QUOTED)]
    return [[s.cite() for s in (mention, diff.successor(mention)) if s] for mention in then.mentions[:QUOTED]]


def _removal(then: Backing, now: Backing, diff: Diff) -> str:
    subject, sources = now.subject, [statement.source for statement in then.heads]
    if now.tombstones:
        return f"{subject} was removed, says {places(definition.source for definition in now.tombstones)}."
    if now.mentions:
        return f"{subject} is no longer defined in {places(sources)}; only a passing mention is left."
    if all(source.name not in sources for source in diff.now):
        return f"{subject} was backed only by {places(sources)}, which is no longer listed."
    if subject.name.type is Type.CONCEPT:
        return f'The text that backed "{subject}" is gone from {places(sources)}.'
    return f"{subject} is gone from {places(sources)}."
