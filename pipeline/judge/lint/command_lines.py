"""The row's command lines against their programs' usages."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.lines import commands_in, lists_alternatives
from pipeline.bind.row import Row
from pipeline.judge import edits
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Kind
from pipeline.model.sheet import Sentence
from pipeline.model.splices import Splice
from pipeline.read.commands import cite_usage, usages_of
from pipeline.read.names import FLAG
from pipeline.read.sources import Sources, indexed
from pipeline.usage.matcher import Match, match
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
    line: str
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
                yield WrongWord(_finding(row, command, misuse, backing, now), misuse, line, command.program)


def flags_ruled_out(binding: Binding, now: Sources) -> Iterator[WrongWord]:
    """The misuses in a row of bare flags that no source has, checked against the help of the row's command.

    The command must be the only one or be named in the row's titles, and must have no subcommands.
    """
    row = binding.row
    missing = {each.subject.name.text for each in binding.subjects if each.is_missing}
    helps = {" ".join([program, *path]): each for program, own in usages_of(now).items() for path, each in own.items()}
    titled = [name for name in helps if f" {name} " in row.titles or len(helps) == 1] if missing else []
    name = max(titled, key=lambda name: (row.titles.rfind(f" {name} "), len(name)), default="")
    if not name or helps[name].subcommands or row.is_prose or not row.cmd.startswith("-"):
        return
    for flag in (found for found in FLAG.finditer(row.cmd) if found[0] in missing):
        for command in commands_in(f"{name} {flag[0]}", list(usages_of(now))):
            for misuse in match(command, usages_of(now)[command.program]).misuses:
                misuse = misuse._replace(word=misuse.word._replace(start=flag.start(), end=flag.end()))
                finding = _finding(row, command, misuse, _backing_of(misuse, command, binding), now)
                yield WrongWord(finding, misuse, row.cmd, command.program)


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


def _finding(row: Row, command: Invocation, misuse: Misuse, backing: Backing | None, now: Sources) -> Finding:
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
