"""A sheet's file. All that differs between formats lies behind `Form`."""

from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.model.sheet import Sheet
from pipeline.sheets.form import Form, Setting
from pipeline.sheets.json_sheet import JsonSheet
from pipeline.sheets.text_sheet import TextSheet


@dataclass(frozen=True)
class SheetFile:
    path: Path
    setting: Setting
    text: str  # exactly as saved
    form: Form

    @classmethod
    def load(cls, path: Path, setting: Setting) -> "SheetFile":
        text, is_json = read_text(path, setting.label), path.suffix.lower() == ".json"
        return cls(path, setting, text, JsonSheet(text, setting) if is_json else TextSheet(text, setting))

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def sheet(self) -> Sheet:
        return self.form.sheet

    def edited(self, text: str) -> "SheetFile":
        """This file with another text, in memory only."""
        return SheetFile(self.path, self.setting, text, self.form.reading(text))

    def require_unchanged(self) -> None:
        if read_text(self.path, self.label) != self.text:
            raise DocfreshError(f"{self.label} changed while docfresh was working, so it was left alone. Try again.")

    def save(self, text: str) -> "SheetFile":
        """Write `text` to the file, unless that has changed meanwhile, and return the new SheetFile.

        `text` comes from a method of `form`, which has read it back, or is an earlier text of this file.
        """
        edited = self.edited(text)
        self.require_unchanged()
        if text != self.text:
            write_atomically(self.path.resolve(), text)
        return edited
