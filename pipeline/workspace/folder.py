"""The folder that holds config.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from difflib import get_close_matches
from pathlib import Path

from pipeline.errors import DocfreshError, UsageError
from pipeline.model.config import Config
from pipeline.workspace.config_file import ConfigFile
from pipeline.workspace.sheet_file import SheetFile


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
        paths = sorted(
            path for path in (self.root / "data").glob("*.[jJ][sS][oO][nN]") if not path.name.startswith(".")
        )
        if not paths:
            raise DocfreshError(f"{self.root / 'data'} holds no sheet. Add one, or run `docfresh init`.")
        files: dict[str, SheetFile] = {}
        broken: dict[str, str] = {}
        for path in paths:
            try:
                file = SheetFile.load(path, f"data/{path.name}")
            except DocfreshError as error:
                broken[path.name] = str(error)
                continue
            if (first := files.setdefault(file.sheet.id.lower(), file)) is not file:
                broken[path.name] = f'{file.label}: its id, "{file.sheet.id}", is also that of {first.label}.'
        loaded = list(files.values())
        if not wanted:
            return loaded, list(broken.values()) or self._entries_without_a_sheet(loaded)
        chosen: dict[str, SheetFile] = {}
        errors = []
        for name in wanted:
            filename = Path(name).name.removesuffix(".json") + ".json"
            if found := files.get(name.lower()) or next((f for f in loaded if f.path.name == filename), None):
                chosen[found.sheet.id] = found
            elif filename in broken:
                errors.append(broken[filename])
            else:
                known = ", ".join(file.sheet.id for file in loaded[:20]) or "none"
                raise (DocfreshError if broken else UsageError)(  # a broken sheet may be the one that was meant
                    "\n".join([f'No sheet is called "{name}". The sheets are: {known}.', *broken.values()])
                )
        return list(chosen.values()), errors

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
