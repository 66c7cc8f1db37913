"""`docfresh init`. All is read before anything is written, and config.yaml is only added to."""

import asyncio
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.collect.collector import Collector
from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.model.config import SCHEME, Config, Proofreader, Tool
from pipeline.model.sheet import slug
from pipeline.model.source import Got, Reading
from pipeline.model.urls import source_name
from pipeline.processes.programs import ending_orphans
from pipeline.report.phrases import count, first_few
from pipeline.sheets.file import SheetFile
from pipeline.sheets.form import Setting
from pipeline.snapshots.cache import memory_cache
from pipeline.start.config_text import HEAD, NewEntry, with_entries
from pipeline.start.named_files import Docs, Named, as_written, unused_key
from pipeline.start.proofreaders import advice, recipe_for
from pipeline.start.tried_program import TriedProgram, draft_sheet, subcommand_pages, try_program
from pipeline.usage.shell import program_named
from pipeline.workspace.config_file import ConfigFile
from pipeline.workspace.sheet_entries import DATA, Entries, sheets_in_data

NAMED = 8  # files or subcommands in one message; the rest are counted


class Wanted(NamedTuple):
    """The command line."""

    paths: list[str]
    programs: list[str]
    docs: list[str]
    changelog: str | None
    subcommands: bool
    proofreader: str | None = None


@dataclass
class _Start:
    root: Path
    config: Config  # as it was
    wanted: Wanted
    docs: Docs
    now: datetime
    entries: list[NewEntry] = field(default_factory=list)
    drafts: dict[str, str] = field(default_factory=dict)  # the text of each, by its path
    private_hosts: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    _taken: set[str] = field(default_factory=set)

    async def plan(self) -> None:
        wanted, fetch = self.wanted, self.config.fetch
        in_data = sheets_in_data(self.root)
        paths = [as_written(path, self.root) for path in wanted.paths] or ([] if wanted.programs else in_data)
        names = [program_named(program) for program in wanted.programs]
        named = [Named.load(self.root, path, names, self.docs.changelog) for path in dict.fromkeys(paths)]
        self._taken = self._ids_in_use(in_data)
        self.private_hosts = [host for host in await self.docs.private_hosts() if host not in fetch.private_hosts]
        fetch = fetch.model_copy(update={"private_hosts": [*fetch.private_hosts, *self.private_hosts]})
        with memory_cache() as cache:
            async with Collector(fetch, self.root if self.root.is_dir() else Path.cwd(), cache) as collector:
                programs = [await try_program(self._command(each), collector) for each in wanted.programs]
                for each in named:
                    await self._watch(each, programs, collector)
                for program in () if named else programs:
                    await self._draft(program, collector)
        self.said += filter(None, (program.warning for program in programs))
        if named and not self.entries:
            raise DocfreshError("\n".join([*self.said, "Nothing was written."]))

    def _command(self, typed: str) -> str:
        """A typed program as config.yaml will name it.

        A path is run from the workspace, wherever this was typed, so one that lies in it is given from there.
        """
        path = Path(typed).absolute()
        if Path(typed).name == typed:
            return typed
        return f"./{path.relative_to(self.root).as_posix()}" if path.is_relative_to(self.root) else path.as_posix()

    def _ids_in_use(self, in_data: list[str]) -> set[str]:
        """The sheet ids that are taken, in lower case.

        A folder in snapshots/ counts too, as it holds the history of some other sheet.
        """
        ids = [*self.config.sheets, *(path.name for path in self.root.glob("snapshots/*"))]
        for label in in_data:
            try:
                ids.append(SheetFile.load(self.root / label, Setting(label)).sheet.id)
            except DocfreshError as error:
                self.said.append(f"A file in {DATA}/ looks like a sheet, and a check will say: {error}")
        return {each.lower() for each in ids}

    def _entry(self, key: str, file: str, programs: list[TriedProgram]) -> NewEntry:
        """Add an entry with these programs' probes, and return it.

        A sheet has one version, so there is a version command only for a lone program.
        """
        entry = NewEntry(key, file, list(self.docs.sources), self.docs.changelog, subcommands=self.wanted.subcommands)
        entry.help = [*(probe for each in programs for probe in each.probes), *({"man": m} for m in self.docs.manuals)]
        if len(programs) == 1 and (isinstance(programs[0].version, Got) or programs[0].warning):
            entry.version = [programs[0].command, "--version"]
        self.entries.append(entry)
        self._taken.add(key.lower())
        return entry

    def _so_far(self) -> Entries:
        added = (entry for entry in self.entries if entry.key not in self.config.sheets)
        new = {entry.key: Tool(file=entry.file or None) for entry in added}
        return Entries(self.root, self.config.model_copy(update={"sheets": self.config.sheets | new}))

    async def _watch(self, named: Named, programs: list[TriedProgram], collector: Collector) -> None:
        if named.empty:
            self.said.append(f"No command, flag or setting to watch is in {first_few(named.empty, NAMED)}.")
        if named.sheets:
            for key in named.watched_under(self._so_far()) or [named.new_key(self.root, self._taken)]:
                await self._add(key, named, programs, collector)

    async def _add(self, key: str, named: Named, programs: list[TriedProgram], collector: Collector) -> None:
        if any(entry.key == key for entry in self.entries):
            return  # it lies in a folder that was named before it
        is_new = key not in self.config.sheets
        entry = self._entry(key, "" if named.is_in_data and not self.docs.sources else named.written, programs)
        rows = count(sum(1 for file in named.sheets for _ in file.sheet.rows()), "row")
        what = f"{count(len(named.sheets), 'sheet')} with {rows}" if named.is_many else rows
        self.said.append(f'{named.written}: {what}, {"" if is_new else "already "}under "{key}".')
        for program in programs:
            pages = await subcommand_pages(program, named.lines, collector)
            entry.help += [{"man": page} for page in pages]
            if not pages and not entry.subcommands:
                entry.proposed += program.listed_and_used(named.lines)
        if is_new and not self.wanted.docs:
            entry.sources, entry.links = named.links()
            if entry.sources:
                self.said += ["  These of its links look like docs, so a check will fetch them:"]
                self.said += [f"    {url}" for url in entry.sources]
        if is_new and not programs:
            entry.guessed = named.program
            self.said.append(f"  Its program seems to be {entry.guessed}. To ask that for help, add --program to this.")
        if is_new and entry.proposed:
            probes = first_few([" ".join(probe[1:-1]) for probe in entry.proposed], NAMED)
            self.said.append(f"  These help commands are left as comments, for you to try first: {probes}.")

    async def _draft(self, program: TriedProgram, collector: Collector) -> None:
        if os.path.lexists(self.root / (path := f"{DATA}/{slug(program.name)}.json")):
            raise DocfreshError(f"{path} exists already, and init overwrites nothing. To watch it, name it.")
        key = unused_key([slug(program.name)], self._taken)
        spelled_out = Entries(self.root, Config(sheets={key: Tool(file=path, sources=self.docs.sources)})).tools[key]
        pages: dict[str, Reading] = await collector.cited({source_name(each): each for each in spelled_out.sources})
        today = self.now.astimezone(self.config.zone).date()
        sheet = draft_sheet(key, program, today, {each: pages[source_name(each)] for each in spelled_out.sources})
        self.drafts[path] = json.dumps(sheet, indent=2, ensure_ascii=False) + "\n"
        lines = [row["cmd"] for section in sheet["sections"] for group in section["groups"] for row in group["rows"]]
        entry = self._entry(key, "", [program])
        entry.sources = [each for each in entry.sources if not SCHEME.match(each)]  # the draft cites the others
        entry.file = path if entry.sources else ""
        entry.proposed = [] if entry.subcommands else program.listed_and_used(lines)


def start(config_path: Path, wanted: Wanted, now: datetime) -> list[str]:
    """Write config.yaml or add to it, with any drafted sheets. Returns the lines to tell the user."""
    if not wanted.paths and len(wanted.programs) != 1 and (wanted.docs or wanted.changelog):
        raise DocfreshError("--docs and --changelog go with a sheet, or with one --program to draft a new sheet.")
    root = Path(os.path.normpath(config_path.absolute().parent))
    with suppress(OSError):  # paths are read from there; a failure is told when the file is written
        root.mkdir(parents=True, exist_ok=True)
    old = read_text(config_path, str(config_path)) if config_path.exists() else None
    config = before = Config() if old is None else ConfigFile(config_path).config()
    reader = recipe_for(wanted.proofreader) if wanted.proofreader else None
    if reader and config.proofreader and config.proofreader.command != reader:
        raise DocfreshError(f"{config_path} has a proofreader already. Take it out first, or change it by hand.")
    config = config.model_copy(update={"proofreader": config.proofreader or (reader and Proofreader(command=reader))})
    plan = _Start(root, config, wanted, Docs.of(wanted.docs, wanted.changelog, root), now)
    if wanted.paths or wanted.programs or not (reader and old):
        with ending_orphans():
            asyncio.run(plan.plan())
    text = with_entries(HEAD if old is None else old, plan.entries, plan.private_hosts, reader)
    is_changed = _read_back(config_path, text, config, plan.entries) != before or old is None
    for path, draft in plan.drafts.items():
        write_atomically(root / path, draft)
    if is_changed:
        write_atomically(config_path.resolve(), text)
    said = [*plan.said, *(f"Wrote {config_path.parent / path}." for path in plan.drafts)]
    said += [f"Its changelog is {plan.docs.changelog}."] if plan.docs.changelog and not wanted.changelog else []
    said.append(f"{'Wrote' if old is None else 'Added to' if is_changed else 'Nothing to add to'} {config_path}.")
    said += advice(wanted.proofreader) if reader or not config.proofreader else []
    if not plan.entries and not config.sheets:
        return [*said, "Next: name your sheets, as in `docfresh init docs --program NAME`."]
    return [*said, "Next: docfresh check"]


def _read_back(path: Path, text: str, old: Config, entries: list[NewEntry]) -> Config:
    """The config in the new text. Raises unless it loads, holds each entry, and leaves all else as it was."""
    new, keys = ConfigFile(path, text).config(), {entry.key for entry in entries}
    aside = {"sheets": keys, "fetch": {"private_hosts"}}
    if not keys <= new.sheets.keys() or new.model_dump(exclude=aside) != old.model_dump(exclude=aside):
        by_hand = "\n".join(entry.text for entry in entries)
        raise DocfreshError(f"{path} could not be added to safely. Put this under its `sheets` by hand:\n{by_hand}")
    return new
