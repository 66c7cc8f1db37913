"""The folder that holds config.yaml."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from pipeline.errors import DocfreshError, UsageError
from pipeline.files import read_text
from pipeline.model.config import Config, SharedWords, Tool
from pipeline.model.file_names import RESERVED
from pipeline.sheets.file import SheetFile
from pipeline.sheets.form import NothingToWatch, Setting
from pipeline.sheets.program import program_of, programs_probed
from pipeline.workspace.config_file import ConfigFile
from pipeline.workspace.matches import is_our_own, path_in
from pipeline.workspace.sheet_entries import DATA, Entries, sheets_in_data


@dataclass(frozen=True)
class Workspace:
    path: Path  # of config.yaml
    file: ConfigFile
    written: Config  # with its folders and globs as they stand
    _parsed: dict[Setting, SheetFile] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def open(cls, path: Path) -> "Workspace":
        file = ConfigFile(path)
        return cls(path.absolute(), file, file.config())

    @property
    def root(self) -> Path:
        return self.path.parent

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.root, self.written)

    @cached_property
    def config(self) -> Config:
        """The config with an entry for each sheet, and a path for each local source."""
        return self.written.model_copy(update={"sheets": self.entries.tools | dict(self._tools_that_share())})

    def _tools_that_share(self) -> Iterator[tuple[str, Tool]]:
        """The id and Tool of each sheet that has the same probes and sources as another, with their shared words.

        Such sheets read their sources alike, so that one comparison serves them all.
        """
        tools, groups = self.entries.tools, defaultdict[str, list[str]](list)
        for sheet_id in tools:
            entry = self.written.sheets[self.entries.matched.get(sheet_id, sheet_id)]
            groups[repr((entry.help, entry.sources))] += [sheet_id] if entry.file else []
        shared = [ids for ids in groups.values() if len(ids) > 1 and (tools[ids[0]].help or tools[ids[0]].sources)]
        sheets = {file.sheet.id: file.sheet for file in self._load()[0]} if shared else {}
        for ids in shared:
            programs = [program_of(sheets[each], tools[each], {}) for each in ids if each in sheets]
            subcommands = frozenset(word for program in programs for word in program.subcommands)
            words = SharedWords(subcommands, frozenset(flag for program in programs for flag in program.flags))
            yield from ((each, tools[each].sharing(words)) for each in ids)

    def day(self, now: datetime) -> date:
        return now.astimezone(self.written.zone).date()

    def sheets(self, wanted: Sequence[str] = ()) -> tuple[list[SheetFile], list[str]]:
        """The sheets that load, and why the others do not. A sheet is named by its id, its entry or its file."""
        loaded, broken = self._load()
        if not loaded and not broken:
            where = "No file that config.yaml names has a command to watch" if self.entries.matched else None
            raise DocfreshError(f"{where or f'{self.root / DATA} holds no sheet'}. Add one, or run `docfresh init`.")
        if not wanted:
            return loaded, list(broken.values()) or self._entries_without_a_sheet(loaded)
        chosen: dict[str, SheetFile] = {}
        errors: list[str] = []
        for name in wanted:
            found = self._called(name, loaded)
            own = [why for key, why in broken.items() if name in (key, self.entries.matched.get(key))]
            errors += own if found else own or filter(None, [broken.get(Path(name).stem)])
            chosen |= {file.sheet.id: file for file in found}
            if not (found or own or Path(name).stem in broken):
                known = ", ".join(file.sheet.id for file in loaded[:20]) or "none"
                raise (DocfreshError if broken else UsageError)(  # a broken sheet may be the one that was meant
                    "\n".join([f'No sheet is called "{name}". The sheets are: {known}.', *broken.values()])
                )
        return list(chosen.values()), errors

    def _load(self) -> tuple[list[SheetFile], dict[str, str]]:
        """The sheets, and what is wrong with each of the others. One of many files may have nothing to watch."""
        files: dict[str, SheetFile] = {}
        broken = {
            key: f"{self.file.place(['sheets', key, 'file'])}: sheets.{key}.file {problem}."
            for key, problem in self.entries.problems.items()
        }
        for path, setting in self._places():
            try:
                if path.is_symlink() and is_our_own(self.root, path):
                    raise DocfreshError(f"{setting.label} is a link to a file that docfresh writes.")
                file = self._as_it_is_now(path, setting)
                if sys.platform == "win32" and RESERVED.match(file.sheet.id):
                    raise DocfreshError(f'{file.label}: Windows allows no folder "{file.sheet.id}". Change its id.')
            except DocfreshError as error:
                if setting.sheet_id not in self.entries.matched or not isinstance(error, NothingToWatch):
                    broken[setting.sheet_id or path.stem] = str(error)
                continue
            if (first := files.setdefault(file.sheet.id.lower(), file)) is not file:
                broken[path.stem] = f'{file.label}: its id, "{file.sheet.id}", is also that of {first.label}.'
        return list(files.values()), broken

    def _as_it_is_now(self, path: Path, setting: Setting) -> SheetFile:
        """The sheet at `path`, parsed again only if its text has changed."""
        if setting not in self._parsed or self._parsed[setting].text != read_text(path, setting.label):
            self._parsed[setting] = SheetFile.load(path, setting)
        return self._parsed[setting]

    def remember(self, file: SheetFile) -> None:
        """Keep a file that has just been saved, so that it need not be parsed again."""
        self._parsed[file.setting] = file

    def _called(self, name: str, files: list[SheetFile]) -> list[SheetFile]:
        """The sheets that a name stands for.

        It may be an id, an entry's key, a path from here or from the workspace, or a file name that only one sheet has.
        """
        places = [Path(os.path.realpath(folder / name)) for folder in (Path(), self.root)]
        found = (
            [file for file in files if file.sheet.id.lower() == name.lower()]
            or [file for file in files if self.entries.matched.get(file.sheet.id) == name]
            or [file for file in files if any(map(file.path.resolve().is_relative_to, places)) and name]
        )
        alike = [file for file in files if Path(name).name in (file.path.name, file.path.stem)]
        if not found and len(alike) > 1:
            raise UsageError(f'"{name}" could be {" or ".join(file.label for file in alike[:5])}.')
        return found or alike

    def _places(self) -> list[tuple[Path, Setting]]:
        """The files that config.yaml names, and the JSON in data/."""
        named = [
            (path_in(self.root, tool.file), Setting(tool.file, key, tuple(tool.sources), programs_probed(tool)))
            for key, tool in self.entries.tools.items()
            if tool.file
        ]
        taken = {os.path.realpath(path) for path, _ in named}
        own = (label for label in sheets_in_data(self.root) if os.path.realpath(self.root / label) not in taken)
        return [*((self.root / label, Setting(label)) for label in own), *named]

    def sheet(self, name: str) -> SheetFile:
        files, errors = self.sheets([name])
        if errors:
            raise DocfreshError(errors[0])
        if len(files) > 1:
            raise UsageError(f'"{name}" stands for {len(files)} sheets. Name one, such as {files[0].sheet.id}.')
        return files[0]

    def _entries_without_a_sheet(self, files: list[SheetFile]) -> list[str]:
        """An error for each entry whose key is the id of no sheet.

        A mistyped id would otherwise leave a sheet checked without its help, in silence.
        """
        ids = [file.sheet.id for file in files]
        return [
            f'{self.file.place(["sheets", key])}: no sheet in data/ has the id "{key}". '
            f'Did you mean "{get_close_matches(key, ids, 1, cutoff=0)[0]}"?'
            for key, tool in self.written.sheets.items()
            if key not in ids and not tool.file
        ]
