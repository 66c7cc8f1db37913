"""Subjects that the sources have begun to define, and that no row covers."""

from collections.abc import Iterator, Mapping, Sequence

from pipeline.bind.subjects import Subject
from pipeline.diff.compare import Diff
from pipeline.judge.new_rows import Candidate, summary_of, under_its_heading
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.finding import Kind
from pipeline.read.commands import subcommand
from pipeline.read.definitions import (
    Definition,
    all_definitions,
    definitions_in,
    entries_by_name,
    writes_flags_as_words,
)
from pipeline.read.mentions import mentions, mentions_in
from pipeline.read.names import Name, Type, flags_in, is_distinctive
from pipeline.read.sources import Program, Source
from pipeline.usage.grammar import EVERY_TOOL_HAS


def worth_a_row(source: Source) -> Iterator[tuple[Subject, Definition]]:
    """The flags, commands, keys, variables and settings that a page defines, each under its main name."""
    for name in entries_by_name(source):
        for definition in definitions_in(source, name):
            if subject := _subject(name, definition, source.program):
                yield subject, definition


def _subject(name: Name, definition: Definition, program: Program) -> Subject | None:
    is_foreign = name.type is Type.COMMAND and name.text.partition(" ")[0] not in program.names
    if name.type is Type.PATH or is_foreign or name.text in program.names or not definition.entries:
        return None
    is_setting = any(statement.default for statement in definition.statements)
    in_a_synopsis = definition.origin.is_help and name.type in (Type.FLAG, Type.COMMAND)
    if not (is_distinctive(name) or is_setting) or (definition.is_weak and not in_a_synopsis):
        return None
    return None if definition.is_tombstone or _is_alias(definition) else Subject(name, definition.scope)


def _is_alias(definition: Definition) -> bool:
    """Whether the defined name is only an alias, or an abbreviation of a command.

    An entry's main name is its first, or a flag's long form.
    """
    name = definition.name
    kin = [other for other in definition.head.passage.names if other.type is name.type]
    main = next((other for other in kin if other.text.startswith("--")), next(iter(kin), name))
    if name.type in (Type.COMMAND, Type.SUBCOMMAND):
        return any(
            other.text.startswith(name.text[:-1]) or len(name.text) < 3
            for other in kin
            if len(other.text) > len(name.text)
        )
    return name != main and name.type in (Type.FLAG, Type.SLASH)


def new_entries(diff: Diff, changelog: Source | None, waiting: Mapping[str, str]) -> Iterator[Candidate]:
    """The entries that have come since the baseline, and those of the `waiting` subjects."""
    last_words = {subject.split()[-1].lstrip("-") for subject in waiting}
    older = (
        (name, definition)
        for source in diff.now
        for name in (entries_by_name(source) if source.name in waiting.values() else ())
        if name.text.split()[-1].lstrip("-") in last_words
        for definition in definitions_in(source, name)
    )
    for name, definition in (*diff.arrivals, *older):
        source = diff.source_of(definition.head)
        if name.type is Type.WORD and writes_flags_as_words(source):
            name = Name(Type.FLAG, f"--{name.text}")
        subject = _subject(name, definition, source.program)
        if subject and (str(subject) in waiting or name.text in waiting or not _was_defined(name, definition, diff)):
            yield Candidate.of(subject, definition, changelog)


def newly_mentioned(diff: Diff, programs: Sequence[str], waiting: Mapping[str, str]) -> Iterator[Finding]:
    """A notice for each long flag that nothing defines, and that new text passes to the tool or sets in code type."""
    seen, sources = set[Name](), {each.name: each for each in diff.now}
    flags = ((Name(Type.FLAG, text), sources.get(source)) for text, source in waiting.items() if text.startswith("--"))
    older = (statement for flag, source in flags if source for statement in mentions_in(source, flag))
    for statement in (*(each for change in diff.real for each in change.now if "--" in each.text), *older):
        is_ours = any(program in statement.passage.text for program in programs)
        for flag in flags_in(statement.text) if is_ours and (statement.is_code or "`--" in statement.text) else ():
            is_news = flag not in seen and flag.text.startswith("--") and flag.text not in EVERY_TOOL_HAS
            if is_news and mentions(statement, flag, programs):
                seen.add(flag)
                is_old = flag.text not in waiting and diff.was_named(flag)
                if not (is_old or all_definitions([*diff.then, *diff.now], flag)):
                    message = f"{flag.text} is a new flag, mentioned in {places([statement.source])}."
                    yield Finding(
                        Kind.NEW, flag.text, (), message, [under_its_heading(statement.cite(), statement)], weight=-1
                    )


def _was_defined(name: Name, arrival: Definition, diff: Diff) -> bool:
    """Whether a name that has gained an entry was already defined, and so is not new.

    A name that was only in a synopsis is new, and so is a flag that one more command takes in a sense of its own.
    """
    known = [found for found in all_definitions(diff.then, name) if found.entries]
    known = [found for found in known if arrival.is_weak or not found.is_weak]
    is_for_another = bool(subcommand(arrival.scope)) and all(
        subcommand(f.scope) and f.scope != arrival.scope for f in known
    )
    is_a_copy = any(summary_of(found) == summary_of(arrival) for found in known)
    return bool(known) and (is_a_copy or not is_for_another)
