"""The folder that holds config.yaml."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path

from pipeline.errors import DocfreshError, UsageError
from pipeline.model.config import Config, Tool
from pipeline.read.mentions import RUNNERS
from pipeline.sheets.file import SheetFile
from pipeline.sheets.program import probed_commands
from pipeline.sheets.setting import Setting
from pipeline.workspace.config_file import ConfigFile


@dataclass(frozen=True)
class Workspace:
    path: Path  # of config.yaml
    file: ConfigFile
    config: Config

    @classmethod
    def open(cls, path: Path) -> "Workspace":
        file = ConfigFile(path)
        return cls(path.absolute(), file, file.config())

    @property
    def root(self) -> Path:
        return self.path.parent

    def day(self, now: datetime) -> date:
        return now.astimezone(self.config.zone).date()

    def sheets(self, wanted: Sequence[str] = ()) -> tuple[list[SheetFile], list[str]]:
        """The sheets that load, and why the others do not. A sheet is named by its id or its file."""
        places = self._places()
        if not places:
            raise DocfreshError(f"{self.root / 'data'} holds no sheet. Add one, or run `docfresh init`.")
        files: dict[str, SheetFile] = {}
        broken: dict[str, str] = {}
        for path, setting in places:
            try:
                file = SheetFile.load(path, setting)
            except DocfreshError as error:
                broken[setting.sheet_id or path.stem] = str(error)
                continue
            if (first := files.setdefault(file.sheet.id.lower(), file)) is not file:
                broken[path.stem] = f'{file.label}: its id, "{file.sheet.id}", is also that of {first.label}.'
        loaded = list(files.values())
        if not wanted:
            return loaded, list(broken.values()) or self._entries_without_a_sheet(loaded)
        chosen: dict[str, SheetFile] = {}
        errors = []
        for name in wanted:
            filename = Path(name).name
            if found := files.get(name.lower()) or next(
                (f for f in loaded if filename in (f.path.name, f.path.stem)), None
            ):
                chosen[found.sheet.id] = found
            elif error_text := broken.get(name) or broken.get(Path(name).stem):
                errors.append(error_text)
            else:
                known = ", ".join(file.sheet.id for file in loaded[:20]) or "none"
                raise (DocfreshError if broken else UsageError)(  # a broken sheet may be the one that was meant
                    "\n".join([f'No sheet is called "{name}". The sheets are: {known}.', *broken.values()])
                )
        return list(chosen.values()), errors

    def _places(self) -> list[tuple[Path, Setting]]:
        """The files that config.yaml names, and the JSON in data/."""
        named = [
            (self._path(tool.file), Setting(tool.file, key, tuple(tool.sources), _programs(tool)))
            for key, tool in self.config.sheets.items()
            if tool.file
        ]
        taken = {path.resolve() for path, _ in named}
        paths = sorted((self.root / "data").glob("[!.]*.[jJ][sS][oO][nN]"))
        return [*((path, Setting(f"data/{path.name}")) for path in paths if path.resolve() not in taken), *named]

    def _path(self, written: str) -> Path:
        return self.root / os.path.expanduser(written)  # noqa: PTH111 - Path raises for an unknown user

    def sheet(self, name: str) -> SheetFile:
        files, errors = self.sheets([name])
        if errors:
            raise DocfreshError(errors[0])
        return files[0]

    def _entries_without_a_sheet(self, files: list[SheetFile]) -> list[str]:
        """A mistyped id would leave a sheet checked without its help, in silence."""
        ids = [file.sheet.id for file in files]
        return [
            f'{self.file.place(["sheets", key])}: no sheet in data/ has the id "{key}". '
            f'Did you mean "{get_close_matches(key, ids, 1, cutoff=0)[0]}"?'
            for key in self.config.sheets
            if key not in ids
        ]


def _programs(tool: Tool) -> tuple[str, ...]:
    run = (
        next((word for word in words.split() if word not in RUNNERS), "") for words in probed_commands(tool).values()
    )
    return tuple(dict.fromkeys(filter(None, run)))
