"""A program that the user named: the help commands that suit it, and a first sheet drafted from its help.

Only its --version and --help are run, and `man`.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from pipeline.bind.subjects import Subject
from pipeline.collect.collector import Collector
from pipeline.collect.probe import why_unread
from pipeline.errors import DocfreshError
from pipeline.judge.new_rows import cmd_for, summary_of
from pipeline.judge.notices.new import worth_a_row
from pipeline.model.config import ManPage, Tool
from pipeline.model.sheet import slug, unused_id
from pipeline.model.source import Format, Got, Reading, Side, Unreadable, help_name, name_of
from pipeline.model.urls import is_url, short_name
from pipeline.read.names import Type
from pipeline.read.sources import Program, Source, read_page
from pipeline.read.stand_ins import stands_in
from pipeline.read.statements import Origin
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.start.config_text import Probe
from pipeline.usage.grammar import EVERY_TOOL_HAS
from pipeline.usage.help_layout import read_layout
from pipeline.usage.shell import program_named

FULLER = 1.5  # a man page is added when it has this many times the options that --help describes
TITLES = {
    Type.COMMAND: "Commands",
    Type.FLAG: "Flags",
    Type.SLASH: "Slash commands",
    Type.KEY: "Keys",
    Type.VARIABLE: "Variables",
    Type.WORD: "Settings",
}


class TriedProgram(NamedTuple):
    command: str  # as it is run
    version: Reading
    help: Reading
    manual: Reading | None  # if it says much more than the help

    @property
    def name(self) -> str:
        return program_named(self.command)

    @property
    def probes(self) -> list[Probe]:
        """The help sources to put in config.yaml: --help, the man page, or both.

        If neither could be read, --help stays: the program may be installed where the check runs.
        """
        own: list[Probe] = [[self.command, "--help"]] if isinstance(self.help, Got) or not self.manual else []
        return [*own, *([{"man": self.name}] if self.manual else [])]

    @property
    def warning(self) -> str | None:
        if isinstance(self.help, Unreadable) and not self.manual:
            return f"`{self.command} --help` could not be read: {self.help.reason}. A check will say so too."
        return None

    def listed_and_used(self, lines: list[str], listing: Reading | None = None) -> list[list[str]]:
        """A probe for each subcommand that `lines` use, and that its help lists, or else `listing`."""
        tool, listing = Tool(help=[[self.command, "--help"]], subcommands=True), listing or self.help
        texts = {help_name(tool.help[0]): listing.snapshot} if isinstance(listing, Got) else {}
        return [each for each in walk_subcommands(tool, lines, texts.get).help[1:] if isinstance(each, list)]


async def try_program(command: str, collector: Collector) -> TriedProgram:
    tool = Tool(version=[command, "--version"], help=[[command, "--help"]])
    version, printed = (await collector.prober.readings(tool)).values()
    manual = await _manual(program_named(command), collector)
    texts = (each.snapshot.text if isinstance(each, Got) else "" for each in (printed, manual))
    in_help, in_manual = (sum(entry.is_option for entry in read_layout(text).entries) for text in texts)
    return TriedProgram(command, version, printed, manual if in_manual > FULLER * in_help else None)


async def subcommand_pages(program: TriedProgram, lines: list[str], collector: Collector) -> list[str]:
    """The listed subcommands that `lines` use and that have a man page: "git commit". To read one runs nothing."""
    probes = (
        [*program.listed_and_used(lines), *program.listed_and_used(lines, program.manual)] if program.manual else []
    )
    names = sorted({f"{program.name} {probe[1]}" for probe in probes})
    return [name for name in names if isinstance(await _manual(name, collector), Got)]


async def _manual(name: str, collector: Collector) -> Reading:
    [reading] = (await collector.prober.readings(Tool(help=[ManPage.model_construct(man=name)]))).values()
    return reading


def draft_sheet(sheet_id: str, named: TriedProgram, today: date, readings: Mapping[str, Reading]) -> dict[str, Any]:
    """A first JSON sheet, with one section for the help and one for what each page adds.

    The help's section cites every page too.
    """
    program = named.name
    help_text = _source(f"{named.command} --help", named.manual or named.help, program)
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
                row = {"cmd": cmd_for(subject, [definition]), "desc": summary_of(definition)}
                groups.setdefault(TITLES[subject.name.type], []).append(row)
        if groups:
            file = short_name(text.name)
            section_id = unused_id("help" if is_help else slug(file.rpartition(".")[0] or file), sections)
            sections[section_id] = {
                "id": section_id,
                "sources": [page.name for page in (pages if is_help else [text]) if is_url(page.name)],
                "groups": [{"title": title, "rows": rows} for title, rows in groups.items()],
            }
    head = {"id": sheet_id, "name": program, **({"version": version} if version else {})}
    return {**head, "lastVerified": today.isoformat(), "stale": False, "sections": list(sections.values())}


def _source(source: str, reading: Reading, program: str) -> Source:
    if not isinstance(reading, Got):
        raise DocfreshError(f"{why_unread(name_of(source), reading)} Nothing was written.")
    page = read_page(reading.snapshot)
    if not reading.is_local and (why := stands_in(page, None)):
        raise DocfreshError(f"{name_of(source)} could not be read: {why}. Nothing was written.")
    is_help = reading.snapshot.format is Format.HELP
    origin = Origin(source, Side.LATEST, "", is_help)
    return Source(origin, lambda: page, Program((program,)), program if is_help else "")
