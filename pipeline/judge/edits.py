"""The mechanical edits that findings suggest. Each replaces spans that a parser found, or else is not offered."""

from collections.abc import Sequence

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject, commands_in, lists_alternatives, subjects_of
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet
from pipeline.model.splices import Extent, Splice, between, occurrences, spliced
from pipeline.model.tokens import MASK
from pipeline.model.urls import secrets_in, source_name
from pipeline.patterns import regex
from pipeline.read.commands import usages_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.keys import KEY_SEQUENCE, key_named
from pipeline.read.names import Type, is_distinctive
from pipeline.read.sources import Sources
from pipeline.usage.matcher import match

ALTERNATIVES = regex(r" [|/·] |, ")  # between two names of one row: "-o, --out", "a | b"


def rewrite(
    row: Row, summary: str, cmd: Sequence[Splice] = (), desc: Sequence[Splice] = (), needs_reading: bool = False
) -> list[Edit]:
    """The edits that make these splices in a row. There are none if one runs over the border of a table's cell.

    The edits' paths start at the row, until `Edit.at` gives them its place.
    """
    fields = {"cmd": (row.cmd, list(cmd))} | ({} if row.cells else {"desc": (row.desc, list(desc))})
    for start, end, text in desc if row.cells else ():
        cell = next((each for each in row.cells if 0 <= each.start <= start and end <= each.end), None)
        if not cell:
            return []
        fields.setdefault(cell.heading, (cell.text, []))[1].append(Splice(start - cell.start, end - cell.start, text))
    summary += " Then read the rest of the row." * needs_reading
    return [
        Edit(action="set", path=[name], value=new.strip(), summary=summary, needs_reading=needs_reading)
        for name, (old, splices) in fields.items()
        if (new := spliced(old, splices)) != old
    ]


def spans_of(subject: Subject, line: str, sources: Sources) -> list[Extent]:
    """Where a cmd or a code span names the subject: as a word of the program's own command, or as a bare name."""
    name, programs = subject.name, sources.program.names
    found = occurrences(line, name.text)
    if name.type is Type.KEY and not found:
        found = [each.span() for each in KEY_SEQUENCE.finditer(line) if key_named(each[0]) == name.text]
    if not (found and (commands := commands_in(line, programs))):
        is_bare = any(own.name == name and own.scope in ("", subject.scope) for own in subjects_of(line, programs))
        return found if is_bare and len(found) == 1 else []
    starts = {each.name.start for each in commands_in(line, None) if each.program == name.text}  # `kiln --a | --b`
    for command in commands:
        matched = match(command, usages_of(sources).get(command.program, {}))
        words = {command.program, *matched.path, *(word.text for word in command.arguments)}
        if name.type is Type.COMMAND:
            starts.add(command.name.end - len(command.program))
        elif words.issuperset(subject.scope.split()):
            starts.update(word.start for word in (*(each.word for each in matched.options), *command.offered))
            starts.update(word.start for word in command.variables)
    return [(start, end) for start, end in found if start in starts]


def spans_in_prose(subject: Subject, text: str, sources: Sources) -> list[Extent]:
    """Where the code spans of a description name the subject."""
    return [
        (code.start(1) + start, code.start(1) + end)
        for code in CODE_SPAN.finditer(text)
        for start, end in spans_of(subject, code[1], sources)
    ]


def rename(row: Row, subject: Subject, new: str, sources: Sources, is_sure: bool = True) -> list[Edit]:
    """Give the subject its new name. If the row has the old one where no parser can place it, it must be read again."""
    old = subject.name.text
    in_cmd = [] if row.is_prose or row.is_note else spans_of(subject, row.cmd, sources)
    in_desc, outside_code = (
        spans_in_prose(subject, row.desc, sources),
        CODE_SPAN.sub(lambda code: "`" * len(code[0]), row.desc),
    )
    loose = occurrences(outside_code, old) if is_distinctive(subject.name) else []
    if row.is_prose and not in_desc and len(loose) == 1:  # it is the name that made this sentence a row
        in_desc, loose = loose, []
    is_its_own = not (row.is_prose or row.is_note) and any(each.name == subject.name for each in row.subjects)
    if is_its_own and not in_cmd:
        return []
    cmd, desc = ([Splice(*span, new) for span in spans] for spans in (in_cmd, in_desc))
    return rewrite(row, f"Change {old} to {new} in the row.", cmd, desc, needs_reading=bool(loose) or not is_sure)


def without_name(cmd: str, name: str) -> list[Splice]:
    """The splice that takes one name out of a cmd such as `a | b`, if the name starts one of its alternatives."""
    pieces = between(ALTERNATIVES, cmd)
    for at, (start, end) in enumerate(pieces if pieces[1:] else ()):
        if cmd[start:end].partition(" ")[0].strip('"`') == name:
            return [Splice(pieces[at - 1][1], end) if at else Splice(start, pieces[1][0])]
    return []


def drop(row: Row, subject: Subject, everything_is_gone: bool) -> list[Edit]:
    """Drop a row that is about what is gone, and nothing else; or, from `a | b`, the name that is gone."""
    program = str(subject).partition(" ")[0] if subject.name.type is Type.COMMAND else subject.scope.partition(" ")[0]
    runs = [each for each in commands_in(row.cmd, None) if each.program[:1].isalpha() and not each.launchers]
    is_one_of_several = bool(program) and len(runs) > 1 and not lists_alternatives(row.cmd)
    if row.is_prose or is_one_of_several:
        return []
    if everything_is_gone:
        return [] if row.is_in_context else [Edit(action="drop", path=[], summary="Drop the row.")]
    return rewrite(row, f"Take {subject.name.text} out of the row.", without_name(row.cmd, subject.name.text))


def repoint(sheet: Sheet, old: str, new: str) -> list[Edit]:
    """Wherever the sheet cites a source, cite another. A #fragment stays."""
    edits = []
    for s, section in enumerate(sheet.sections):
        for number, url in enumerate(section.sources):
            if source_name(url) == old and not secrets_in(url) and MASK not in old + new:  # else a token is lost
                value = new + "".join(url.partition("#")[1:])
                edits.append(Edit.citing(s, value, f"Use {new} as the source instead.", instead_of=number))
    return edits
