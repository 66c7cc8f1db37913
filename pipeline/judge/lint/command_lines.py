"""The row's command lines against their programs' usages."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.bind.subjects import commands_in, lists_alternatives
from pipeline.judge import edits
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Kind
from pipeline.model.sheet import Sentence
from pipeline.model.splices import Splice
from pipeline.read.commands import cite_usage, usages_of
from pipeline.read.lazy import indexed
from pipeline.read.sources import Sources
from pipeline.usage.cursor import Match
from pipeline.usage.matcher import match
from pipeline.usage.misuse import Misuse, MisuseKind
from pipeline.usage.shell import Invocation

# A finding's basis is the kind of misuse and the word, but for these
BASES: dict[MisuseKind, tuple[str, ...]] = {
    MisuseKind.MISSING_VALUE: ("no value",),
    MisuseKind.VALUE_FOR_SWITCH: ("switch",),
}


class MatchedLine(NamedTuple):
    line: str  # the row's cmd, or a code span of its sentence; the words' offsets count in it
    command: Invocation
    match: Match


class WrongWord(NamedTuple):
    finding: Finding
    misuse: Misuse
    program: str


def matched_lines(row: Row, now: Sources) -> list[MatchedLine]:
    """The row's commands that there is help for, each matched against its usage. In a sentence, only code counts."""
    spans = (name for name in row.cmd.split(Sentence.JOINT) if f"`{name}`" in row.desc)
    lines = spans if row.is_prose else [] if row.is_note or row.pin else [row.cmd]
    return [found for line in lines for found in _matched(now, line)]


@indexed
def _matched(now: Sources, line: str) -> list[MatchedLine]:
    usages = usages_of(now)
    commands = commands_in(line, list(usages))
    return [MatchedLine(line, command, match(command, usages[command.program])) for command in commands]


def wrong_words(binding: Binding, now: Sources) -> Iterator[WrongWord]:
    row = binding.row
    for line, command, found in matched_lines(row, now):
        for misuse in found.misuses:
            backing, only_names = _backing_of(misuse, command, binding), row.is_prose or lists_alternatives(line)
            if not (only_names and misuse.kind is MisuseKind.MISSING_VALUE) and not _is_hidden(misuse, backing):
                yield WrongWord(finding_of(row, command, misuse, backing, now), misuse, command.program)


def _backing_of(misuse: Misuse, command: Invocation, binding: Binding) -> Backing | None:
    """The backing of the row's subject that the word at fault names, if there is one."""
    word = misuse.word.text
    names = (word, " ".join([command.program, *misuse.path, word]))
    return next((each for each in binding.subjects if each.subject.name.text in names), None)


def _is_hidden(misuse: Misuse, backing: Backing | None) -> bool:
    """Whether to drop a misuse because a page has the name, or a source says that it was removed.

    Help leaves out names that work, and a notice of removal has its own finding.
    """
    may_be_hidden = misuse.kind.is_of_a_name or misuse.kind is MisuseKind.EXTRA_OPERAND
    if not (backing and may_be_hidden):
        return False
    return bool(backing.tombstones) or any(not head.origin.is_help for head in backing.heads)


def finding_of(row: Row, command: Invocation, misuse: Misuse, backing: Backing | None, now: Sources) -> Finding:
    word, path = misuse.word, (command.program, *misuse.path)
    kind, subject = Kind.MISMATCH, backing.title if backing else " ".join(path)
    basis = BASES.get(misuse.kind, (misuse.kind.value, word.text))
    if backing and backing.is_missing and misuse.kind.is_of_a_name:  # it stands for the finding of `absence`
        subject = str(backing.subject)
        kind, basis = (Kind.MISMATCH, ("misplaced",)) if backing.elsewhere else (Kind.UNSUPPORTED, ())
    evidence = list(cite_usage(now, path, word.text))
    finding = Finding(kind, subject, basis, f"{misuse.message[0].upper()}{misuse.message[1:]}.", evidence)
    if meant := misuse.replacement:
        finding.hint = f"Did you mean `{meant.text}`?"
    if meant and not row.is_prose:
        mended = [Splice(word.start, word.end, meant.text)]
        edit = edits.rewrite(row, f"Change {word.text} to {meant.text} in the row.", mended)
        finding.edits, finding.options = (edit, {}) if meant.is_sure or not edit else ([], {meant.text: edit})
    return finding
