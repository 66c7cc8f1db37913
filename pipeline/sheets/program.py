"""What a sheet and its help output tell of the tool, before any page is read."""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile

from pipeline.bind.subjects import TOKEN, WORD
from pipeline.model.config import Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import help_name
from pipeline.read.names import FLAG, PROMPT, Type, flags_in
from pipeline.read.page import Page
from pipeline.read.source import Program

ROWS_FOR_A_PROGRAM = 3  # a word that starts this many command lines is a program, even with no help to say so


def program_of(sheet: Sheet, tool: Tool, helps: Mapping[str, Page]) -> Program:
    """`helps` is the output of each probe that has been read."""
    in_sheet, probes = programs_in(sheet), probed_commands(tool)
    named = []
    for source in map(help_name, tool.help):
        run = probes.get(source, "").partition(" ")[0]
        titles = helps[source].passages[:1] if source in helps else []
        declared = [
            title.signature.strip("`").partition(" ")[0] for title in titles if title.is_heading and not title.trail
        ]
        # `npx tool --help` names the tool in its usage line. If the sheet knows what was run, another name there is
        # that of a subcommand.
        named += [run] if run in in_sheet else [*declared, run]
    names = tuple(dict.fromkeys(name for name in (*named, *in_sheet) if name[:1].isalnum()))
    lines = [*(row.cmd for _, _, row in sheet.rows()), *probes.values()]
    passed = (flag for line in lines for flag in flags_in(line))
    in_help = (name for page in helps.values() for name in page.names)
    return Program(
        names,
        frozenset(words[1] for words in map(str.split, lines) if words[1:] and words[0] in names),
        frozenset(name.text.lstrip("-") for name in (*passed, *in_help) if name.type is Type.FLAG),
        tool.changelog_heading,
    )


def probed_commands(tool: Tool) -> dict[str, str]:
    """The command that each probe asks about: "tool sync" for [bin/tool, help, sync]."""
    commands = {}
    for argv in (source for source in tool.help if isinstance(source, list)):
        words = [
            word
            for word in takewhile(WORD.fullmatch, help_name(argv).split()[len(argv[0].split()) :])
            if word != "help"
        ]
        commands[help_name(argv)] = " ".join([argv[0].rpartition("/")[2], *words])
    return commands


def programs_in(sheet: Sheet) -> list[str]:
    """The words with which the sheet's command lines start, commonest first."""
    if sheet.origin.programs:
        return list(sheet.origin.programs)
    lines = [TOKEN.findall(PROMPT.sub("", row.cmd.strip("` "))) for _, _, row in sheet.rows()]
    starts = Counter(line[0] for line in lines if len(line) > 1 and WORD.fullmatch(line[0]) and line[1] not in "=:|/·→")
    flagged = {line[0] for line in lines if any(FLAG.match(word) for word in line[1:])}
    own = {sheet.id.lower(), (sheet.name or "").lower()}
    return [
        word for word, count in starts.most_common() if word in own or count >= ROWS_FOR_A_PROGRAM - (word in flagged)
    ]
