"""A subject has left its sources: all of them, or one while another still defines it.

Its new name, if it has one, is read off the alignment or off its tombstone.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.compare import Diff
from pipeline.diff.entry_pairs import NAME_WORD
from pipeline.judge import edits
from pipeline.judge.covering import SENTENCE
from pipeline.judge.judgement import says_it_is_gone
from pipeline.judge.lint.absence import pointer, removal_quotes
from pipeline.judge.rule_findings import QUOTED, Finding, paired, places
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.urls import short_name
from pipeline.read.definitions import Definition
from pipeline.read.facts.arguments import UNITS
from pipeline.read.facts.deprecation import successor_in
from pipeline.read.mentions import names_like
from pipeline.read.names import Name, Type, is_negation
from pipeline.read.passages import Passage
from pipeline.read.statements import Statement, statements_of, stems_of
from pipeline.read.words import squash

TYPED_AT_A_PROMPT = (Type.FLAG, Type.COMMAND, Type.VARIABLE, Type.SLASH)


class Rename(NamedTuple):
    name: str
    then: Evidence
    now: Statement  # the head of the new entry, or the sentence that has the new name
    is_sure: bool = True  # else the text has changed with the name, and the row may need more than the new name


def renamed_entry(old: list[Definition], diff: Diff) -> Rename | None:
    found = ((definition, diff.new_name(definition)) for definition in old)
    return next((Rename(new[0].text, d.cite(), new[1], _means_the_same(d, *new)) for d, new in found if new), None)


def _means_the_same(old: Definition, name: Name, head: Statement) -> bool:
    """Whether a renamed entry means what it did, so that the row needs only the new name.

    It does not if `--timeout-secs` became `--timeout-ms`, or "Turn it on" became "Turn it off".
    """
    was, is_now = ({word.lower() for word in NAME_WORD.findall(each.text)} for each in (old.name, name))
    before, after = (
        [word for word in _opening(passage) if word not in (old.name.text, name.text)]
        for passage in (old.head.passage, head.passage)
    )
    return old.name in head.passage.names or (before == after and UNITS.isdisjoint(was ^ is_now))


def _opening(entry: Passage) -> list[str]:
    """The words of an entry's first sentence, skipping a type such as "number" that comes before it."""
    said = [statement.rest.split() for statement in statements_of(entry)[1:]]
    return next((words for words in said if len(words) >= SENTENCE), [word for words in said for word in words])


def rename_of(then: Backing, now: Backing, diff: Diff) -> Rename | None:
    """The new name of a subject that is missing now, if a notice of removal, an entry or a sentence shows one."""
    for tombstone in now.tombstones:
        said = " ".join(statement.text for statement in tombstone.statements)
        if ("renamed" in said.lower() or "replaced" in said.lower()) and (successor := successor_in(said)):
            return Rename(successor, then.cite(1)[0], tombstone.head)
    return renamed_entry(then.described, diff) or _renamed_in_text(then, now, diff)


def _renamed_in_text(then: Backing, now: Backing, diff: Diff) -> Rename | None:
    """The rename shown by a sentence in which one name replaced another, if there is one.

    For example, "Press Ctrl+D to delete" became "Press F4 to delete".
    """
    name = now.subject.name
    for old in (*then.mentions, *(s for found in then.live for s in found.statements)):
        if heir := diff.successor(old):
            was, is_now = (names_like(name, statement) for statement in (old, heir))
            if len(was - is_now) == len(is_now - was) == 1:
                [new] = is_now - was
                is_free = name.type is Type.KEY or not diff.was_named(new)  # one key does many things
                if is_free and (name.type is Type.PATH or name in was - is_now):
                    return Rename(new.text, old.cite(), heir, _is_a_plain_swap(name, old, heir))
    return None


def _is_a_plain_swap(name: Name, old: Statement, new: Statement) -> bool:
    """Whether the new name in a sentence can simply replace the old one in the row.

    Another command may take other arguments, and an example may just use another variable or value.
    """
    if name.type is Type.COMMAND or (old.is_code and name.type in (Type.VARIABLE, Type.WORD)):
        return False
    if name.type is Type.PATH and not old.is_code and len(names_like(name, old)) > 1:
        return False  # one has left a list, and another has joined it
    return not old.is_head or _opening(old.passage) == _opening(new.passage)


def renamed(row: Row, backing: Backing, rename: Rename, diff: Diff) -> Finding:
    subject, where, passage = str(backing.subject), places([rename.now.source]), rename.now.passage
    now = rename.now.origin.cite(passage.line, passage.text) if rename.now.is_head else rename.now.cite()
    evidence = paired([[rename.then, now]])
    if is_negation(backing.subject.name.text, rename.name):
        message = f"The default of {subject} has flipped: {where} now defines {rename.name} instead."
        return Finding(Kind.DEFAULT, subject, (rename.name,), message, evidence)
    basis = (rename.name, squash(" ".join(part.text for part in passage.parts)))
    edit = edits.rename(row, backing.subject, rename.name, diff.before, rename.is_sure)
    if rename.is_sure:
        message = f"{subject} was renamed to {rename.name} in {where}."
        return Finding(Kind.RENAMED, subject, basis, message, evidence, edits=edit)
    message = f"{subject} is gone from {where}, and {rename.name} seems to have taken its place."
    hint, options = "Compare them: it may not mean the same.", {rename.name: edit} if edit else {}
    return Finding(Kind.RENAMED, subject, basis, message, evidence, hint=hint, options=options)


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
