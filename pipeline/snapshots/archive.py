"""A sheet with all that is stored for it, read into the rows and sources that judging takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple

from pipeline.bind.row import Row, titles_of
from pipeline.model.config import Config
from pipeline.model.finding import Evidence
from pipeline.model.review import Action
from pipeline.model.sheet import Sentence, Sheet
from pipeline.model.source import Format, Role, Side, Snapshot, Status, Unreadable, sources_of
from pipeline.model.urls import source_name
from pipeline.model.versions import find_version, is_older
from pipeline.read.formats.page_part import WHOLE, part_of_page
from pipeline.read.names import Type
from pipeline.read.sources import Program, Source
from pipeline.read.statements import Origin
from pipeline.sheets.program import commands_as_typed, program_of
from pipeline.snapshots.cache import Cache, digest_of
from pipeline.snapshots.memory import Memory, Recalled
from pipeline.snapshots.state import Kept, State, confirmed_file, file_of
from pipeline.snapshots.subcommands import with_subcommands

NOT_STORED = "it has no snapshot yet; run `docfresh check`"


class Watched(NamedTuple):
    """A row, with the pages that it cites and the texts that it was last seen with."""

    row: Row
    pages: tuple[str, ...]
    readings: Mapping[str, str] | None = None  # by source, the digest of its text; None for the baseline


@dataclass
class Archive:
    """A sheet with its stored state, and the rows and sources that follow from the two.

    It caches what it works out. After a change to the sheet or the state, make a new one with `replace`.
    """

    sheet: Sheet
    state: State
    config: Config
    cache: Cache
    failures: Mapping[str, Unreadable] = field(default_factory=dict)  # tonight's, whose reasons may not be stored

    def __post_init__(self) -> None:
        """Work out the sheet's date, probes and sources.

        A file in which `verify` cannot write the date has that of its last review, unless its own is later.
        """
        last = next((review for review in reversed(self.state.reviews) if review.action is Action.VERIFY), None)
        stated = self.sheet.last_verified
        if last and not (stated and (self.sheet.origin.keeps_date or stated > last.date)):
            dated = {"last_verified": last.date, "version": self.sheet.version or last.version}
            self.sheet = self.sheet.model_copy(update=dated)
        self.tool = with_subcommands(self.config.tool(self.sheet.id), self.sheet, self.state.latest)
        self.known_as = self.state.known_as or self.sheet.id  # goes into the ids of findings
        self.roles = sources_of(self.sheet, self.tool)
        self.texts = self.state.texts
        self.folder = f"snapshots/{self.sheet.id}/"

    def located(self, quotes: Iterable[Evidence]) -> list[Evidence]:
        """Quotes from judging, with their files in this sheet's folder.

        Sheets that share their sources share what is worked out from them, so that names no folder.
        """
        moved = (quote.model_copy(update={"file": self.folder + quote.file}) for quote in quotes)
        return list(moved if self.tool.shared else quotes)

    @cached_property
    def kept(self) -> dict[str, Kept]:
        """Each source that is listed or stored. One that is listed and has no text counts as unreadable."""
        found = {name: Kept(role, Status.OK, date.min) for name, role in self.roles.items()}
        for name, kept in (found | dict(sorted(self.state.sources.items()))).items():
            if kept.latest is None and kept.status in (Status.OK, Status.MOVED):
                kept = replace(kept, status=Status.UNREADABLE, reason=NOT_STORED)
            found[name] = kept if self.roles.get(name, kept.role) is kept.role else replace(kept, role=self.roles[name])
        return found

    def having(self, role: Role) -> list[str]:
        """The names of the sources with that role that are in use."""
        return self._by_role[role]

    @cached_property
    def _by_role(self) -> dict[Role, list[str]]:
        in_use = {name: kept.role for name, kept in self.kept.items() if name in self.roles or kept.role is Role.LEAD}
        return {role: [name for name, own in in_use.items() if own is role] for role in Role}

    def cited(self, pages: Iterable[str]) -> list[str]:
        """The sources of a row that cites these pages: the sheet's help, and those."""
        return [*self.having(Role.HELP), *pages]

    def is_outdated(self, name: str) -> bool:
        """Whether a source is help from a program older than the sheet's version, which proves nothing."""
        kept = self.kept[name]
        return kept.role is Role.HELP and is_older(kept.installed or kept.version, self.sheet.version)

    @property
    def installed(self) -> str | None:
        printed = (self.kept[name] for name in self.having(Role.VERSION))
        return next((find_version(kept.installed or kept.text.text) for kept in printed if kept.text), None)

    @cached_property
    def program(self) -> Program:
        helps = {name: kept.latest for name, kept in self.state.sources.items() if kept.role is Role.HELP}
        pages = {name: self.cache.page(snapshot) for name, snapshot in helps.items() if snapshot}
        program = program_of(self.sheet, self.tool, pages)
        if words := self.tool.shared:
            subcommands, flags = program.subcommands | words.subcommands, program.flags | words.flags
            program = replace(program, subcommands=subcommands, flags=flags)
        return self.cache.once(Program, program, lambda: program)  # equal ones as one, which is quick to compare

    @cached_property
    def _probed(self) -> dict[str, str]:
        commands = commands_as_typed(self.sheet, self.tool)
        return {name: words for name, words in commands.items() if words.split()[0] in self.program.names}

    @cached_property
    def passing(self) -> list[str]:
        """Sources that were added and dropped again, with no row ever seen beside them."""
        seen = {name for review in self.state.reviews for each in review.seen for name in each.readings}
        unlisted = (name for name, kept in self.kept.items() if name not in self.roles and kept.role is not Role.LEAD)
        return [name for name in unlisted if name not in seen]

    def source(self, name: str, snapshot: Snapshot | None) -> Source | None:
        """The Source for one snapshot of the named source, or None if there is no snapshot."""
        if snapshot is None:
            return None
        side = Side.LATEST if name in self.kept and snapshot == self.kept[name].latest else Side.VERIFIED
        file = ("" if self.tool.shared else self.folder) + self.state.file_of(name, snapshot)
        origin, probed = Origin(name, side, file, snapshot.format is Format.HELP), self._probed.get(name, "")
        part = part_of_page(self.config.fetch, name)
        digest = snapshot.digest if part == WHOLE else digest_of(snapshot.digest, part)
        read, keep = partial(self.cache.page, snapshot, part), partial(self.cache.result, f"{snapshot.format} {digest}")
        # A page needs only the flags that it writes as words, so most edits to a cmd change no source.
        words = keep(list[str], lambda: [each.text for each in read().names if each.type is Type.WORD])
        program = replace(self.program, flags=self.program.flags.intersection(words))
        make = partial(Source, origin, read, program, probed, digest, snapshot.text if origin.is_help else "", keep)
        return self.cache.once(Source, (origin, digest, program, probed), make)

    @cached_property
    def by_file(self) -> dict[str, Snapshot]:
        """Each text that a finding may quote, by the file that its evidence names."""
        files = {confirmed_file(text): text for text in self.state.confirmed.values()}
        for name, kept in self.state.sources.items():
            sides = ((Side.VERIFIED, kept.verified), (Side.LATEST, kept.latest))
            files |= {file_of(name, side, text.format): text for side, text in sides if text}
        return {self.folder + file: text for file, text in files.items()}

    def latest(self, name: str) -> Source | None:
        """The last good reading, however old."""
        return self.source(name, self.kept[name].text) if name in self.kept else None

    def baseline(self, name: str) -> Source | None:
        return self.source(name, self.kept[name].verified)

    @property
    def changelog(self) -> Source | None:
        name = source_name(self.tool.changelog) if self.tool.changelog else ""
        return None if self.roles.get(name) is Role.INDEX else self.latest(name)

    @cached_property
    def memory(self) -> Memory:
        return Memory(self.state.reviews, self.sheet, self.texts.__contains__)

    @cached_property
    def recalled(self) -> list[Recalled | None]:
        """For each row, its own record, or that of the row it was edited from."""
        return [self.memory.of(row, each.id) or self.memory.before_edit(row) for _, each, row in self.sheet.rows()]

    @cached_property
    def rows(self) -> list[Watched]:
        pins = {(pin.section, pin.cmd): pin for pin in self.tool.pins}
        pages = {section.id: tuple(section.source_names) for section in self.sheet.sections}
        found, origin = [], self.sheet.origin
        for number, ((place, section, row), then) in enumerate(zip(self.sheet.rows(), self.recalled, strict=True)):
            titles = titles_of(section.title, section.groups[place.group].title)
            pin = pins.get((section.id, row.cmd)) or pins.get((None, row.cmd))
            judged = Row(row.cmd, row.desc, place, titles, pin, is_prose=isinstance(row, Sentence) and not pin)
            judged.cells, judged.is_in_context = origin.cells.get(number, ()), number in origin.in_context
            found.append(Watched(judged, pages[section.id], then.readings if then else None))
        return found
