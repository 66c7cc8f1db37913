"""A sheet's file. All that differs between formats lies behind `Form`."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Protocol

from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet
from pipeline.sheets.json_sheet import JsonSheet
from pipeline.sheets.setting import Setting
from pipeline.sheets.text_sheet import TextSheet


class Form(Protocol):
    """A file's text, read. Each method gives the new text, and changes no byte that it need not."""

    sheet: Sheet
    keeps_date: bool

    def with_edits(self, edits: list[Edit]) -> str: ...

    def as_verified(self, day: date, version: str | None) -> str: ...

    def marked_stale(self, stale: bool) -> str: ...


@dataclass(frozen=True)
class SheetFile:
    path: Path
    setting: Setting
    text: str  # exactly as saved
    form: Form

    @classmethod
    def load(cls, path: Path, setting: Setting) -> "SheetFile":
        return cls._of(path, setting, read_text(path, setting.label))

    @classmethod
    def _of(cls, path: Path, setting: Setting, text: str) -> "SheetFile":
        is_json = path.suffix.lower() == ".json"
        return cls(path, setting, text, JsonSheet(text, setting) if is_json else TextSheet(text, setting))

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def sheet(self) -> Sheet:
        return self.form.sheet

    def edited(self, text: str) -> "SheetFile":
        """In memory only."""
        return self._of(self.path, self.setting, text)

    def require_unchanged(self) -> None:
        if read_text(self.path, self.label) != self.text:
            raise DocfreshError(f"{self.label} changed while docfresh was working, so it was left alone. Try again.")

    def save(self, text: str) -> "SheetFile":
        edited = self.edited(text)
        self.require_unchanged()
        if text != self.text:
            write_atomically(self.path.resolve(), text)
        return edited
