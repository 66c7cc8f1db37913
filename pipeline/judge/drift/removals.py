"""A subject that a source backed then, and none backs now."""

from collections.abc import Mapping

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.diff.entries import RELATED
from pipeline.judge import edits
from pipeline.judge.drift.renames import rename_of, renamed
from pipeline.judge.finding import QUOTED, Finding, paired
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.lint.absence import pointer, removal_quotes
from pipeline.judge.messages import places
from pipeline.model.finding import Evidence, Kind
from pipeline.model.urls import short_name
from pipeline.read.names import Name, Type
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

MOST_NEWCOMERS = 500  # to look at for each removal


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
    subject, evidence = str(now.subject), paired(_then_and_now(then, diff))
    if not now.tombstones and (lagging := _lagging(then, now, diff)):
        moved, lags = (places(s.source for s in side) for side in (then.heads, lagging))
        message = f"{subject} is gone from {moved}, but {lags} still speaks of it."
        evidence += [statement.cite() for statement in lagging[:QUOTED]]
        finding = Finding(Kind.CONFLICT, subject, ("left",), message, evidence, departed_from=sorted(leaned_on))
    else:
        evidence += removal_quotes(now) or [mention.cite() for mention in now.mentions[:2] if then.live]
        finding = Finding(Kind.REMOVED, subject, (), _removal(then, now, diff), evidence, weight=bool(then.described))
    finding.hint = pointer(now) or _likely_successor(row, now.subject.name, diff)
    finding.edits = edits.drop(row, now.subject, is_whole_row)
    return [finding]


def source_gone(name: str, reason: str | None) -> Finding:
    hint = "Find its new address and change the sheet's sources, or accept this if the page has no successor."
    return Finding(Kind.SOURCE_GONE, name, (), f"{short_name(name)} is gone: {reason}.", hint=hint)


def _likely_successor(row: Row, name: Name, diff: Diff) -> str | None:
    """A hint that names a new subject of the same type, described in the row's words, if there is one.

    The match is too unsure for an edit.
    """
    kin = (each for each in diff.arrivals[:MOST_NEWCOMERS] if each.name.type is name.type)
    alike = {
        each.name.text: max(
            (likeness(row.stems, s.stems) for s in each.definition.statements[1:3] if not s.default), default=0
        )
        for each in kin
        if each.name != name
    }
    best = max(alike, key=alike.__getitem__, default=None)
    return f"The new {best} may have taken its place." if best and alike[best] >= RELATED else None


def _lagging(then: Backing, now: Backing, diff: Diff) -> list[Statement]:
    """For a subject that has left the help, the unchanged prose about it in sources that never defined it."""
    if not any(definition.origin.is_help for definition in then.described):
        return []
    defined_in = {definition.source for definition in then.live}
    prose = (s for s in now.mentions or now.set_aside if s.source not in defined_in and not s.is_code)
    return [statement for statement in prose if not diff.changes_in([statement])]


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
