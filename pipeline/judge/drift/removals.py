"""A subject has left its sources: all of them, or one while another still defines it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.judge import edits
from pipeline.judge.drift.renames import Rename, rename_of, renamed, renamed_entry
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.lint.absence import pointer, removal_quotes
from pipeline.judge.rule_findings import QUOTED, Finding, paired, places
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.urls import short_name
from pipeline.read.names import Type, is_negation
from pipeline.read.statements import stems_of

TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)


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
        return [renamed(row, now, rename, diff)]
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


def left_one_source(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    live, name = now.live, now.subject.name
    silent = {source.name for source in diff.now} - {definition.source for definition in (*live, *now.tombstones)}
    departed = [definition for definition in then.live if definition.source in silent]
    rename = renamed_entry([*departed, *then.described], diff)
    if live and rename and _sources_agree(rename, then, now):
        yield renamed(row, now, rename, diff)
        return
    # Help may hide a flag once it is deprecated; a page that has begun to say so does not disagree.
    if not (live and departed) or name.type not in TYPED_AT_A_PROMPT or (now.is_deprecated and not then.is_deprecated):
        return
    options: dict[str, list[Edit]] = {}
    from_help = [definition for definition in departed if definition.origin.is_help]
    if rename and rename.now.source in silent:
        what, shown = f"is now {rename.name} in {places([rename.now.source])}", [rename.then, rename.now.cite()]
        if edit := edits.rename(row, now.subject, rename.name, diff.before, rename.is_sure):
            options = {rename.name: edit, name.text: []}
    elif from_help and not any(definition.origin.is_help for definition in live):
        what, shown = f"has left {places(definition.source for definition in from_help)}", [from_help[0].cite()]
    else:
        return
    message = f"{now.subject} {what}, but {places(definition.source for definition in live)} still defines it."
    left = sorted({definition.source for definition in departed})
    evidence = [*shown, *now.cite(QUOTED)]
    yield Finding(Kind.CONFLICT, str(now.subject), ("left",), message, evidence, departed_from=left, options=options)


def _sources_agree(rename: Rename, then: Backing, now: Backing) -> bool:
    """Whether the sources that still define the old name agree with the rename.

    They do if it lives on only as an alias or the opposite of the new name, or as a key bound to something else.
    """
    name, live = now.subject.name, now.live
    is_alias = not name.is_short_flag and any(rename.name == other.text for found in live for other in found.names)
    was, *is_now = (stems_of(found.statements[1:]) for found in (then.live[0], *live))
    is_rebound = name.type is Type.KEY and all(map(was.isdisjoint, is_now))
    return is_alias or is_rebound or is_negation(name.text, rename.name)
