"""A first sheet, from what a program's help and its pages define. Pure."""

from collections.abc import Mapping
from datetime import date

from pipeline.bind.subjects import Subject
from pipeline.errors import DocfreshError
from pipeline.judge.new_rows import cmd_for, summary_of
from pipeline.judge.notices.new import worth_a_row
from pipeline.model.sheet import slug, unused_id
from pipeline.model.source import Format, Got, Reading, Side, Unreadable, name_of
from pipeline.model.urls import is_url, short_name
from pipeline.read.doubt import stands_in
from pipeline.read.names import Type
from pipeline.read.page import read_page
from pipeline.read.source import Program, Source
from pipeline.read.statements import Origin
from pipeline.start.probes import TriedProgram
from pipeline.usage.lookups import EVERY_TOOL_HAS

TITLES = {
    Type.COMMAND: "Commands",
    Type.FLAG: "Flags",
    Type.SLASH: "Slash commands",
    Type.KEY: "Keys",
    Type.VARIABLE: "Variables",
    Type.WORD: "Settings",
}


def draft_sheet(sheet_id: str, named: TriedProgram, today: date, readings: Mapping[str, Reading]) -> dict[str, object]:
    """A first JSON sheet, with one section for the help and one for what each page adds.

    The help's section cites every page too.
    """
    program, help_text = named.name, _help_of(named)
    pages = [_source(name, reading, program) for name, reading in readings.items()]
    version = named.version.snapshot.text.strip() if isinstance(named.version, Got) else None
    covered: set[Subject] = set()
    sections: dict[str, dict[str, object]] = {}
    for text in (help_text, *pages):
        is_help = text is help_text
        groups: dict[str, list[dict[str, str]]] = {}
        for subject, definition in worth_a_row(text):
            scope = subject.scope if " " in subject.scope else ""
            if scope.partition(" ")[0] not in ("", program) or subject.name.text in EVERY_TOOL_HAS:
                continue
            if covered.isdisjoint({Subject(subject.name, scope), Subject(subject.name)}):
                covered |= {Subject(name, scope) for name in (subject.name, *definition.names)}
                groups.setdefault(TITLES[subject.name.type], []).append(
                    {"cmd": cmd_for(subject, [definition]), "desc": summary_of(definition)}
                )
        if groups:
            section_id = unused_id(
                "help" if is_help else slug(short_name(text.name).rpartition(".")[0] or short_name(text.name)),
                sections,
            )
            sections[section_id] = {
                "id": section_id,
                "sources": [page.name for page in (pages if is_help else [text]) if is_url(page.name)],
                "groups": [{"title": title, "rows": rows} for title, rows in groups.items()],
            }
    head = {"id": sheet_id, "name": program, **({"version": version} if version else {})}
    return {**head, "lastVerified": today.isoformat(), "stale": False, "sections": list(sections.values())}


def subcommands(named: TriedProgram) -> list[list[str]]:
    """A help command for each subcommand that the program's help lists."""
    names = (subject.name.text for subject, _ in worth_a_row(_help_of(named)) if subject.name.type is Type.COMMAND)
    return named.listed_and_used([name for name in names if name != f"{named.name} help"])


def _help_of(named: TriedProgram) -> Source:
    return _source(f"{named.command} --help", named.manual or named.help, named.name)


def _source(source: str, reading: Reading, program: str) -> Source:
    if not isinstance(reading, Got):
        detail = f" ({reading.detail})" if isinstance(reading, Unreadable) and reading.detail else ""
        raise DocfreshError(f"{name_of(source)} could not be read: {reading.reason}{detail}. Nothing was written.")
    page = read_page(reading.snapshot)
    if not reading.is_local and (why := stands_in(page, None)):
        raise DocfreshError(f"{name_of(source)} could not be read: {why}. Nothing was written.")
    is_help = reading.snapshot.format is Format.HELP
    return Source(
        Origin(source, Side.LATEST, "", is_help), lambda: page, Program((program,)), program if is_help else ""
    )
