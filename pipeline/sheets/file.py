"""A sheet's file. All that differs between formats lies behind `Form`."""

from dataclasses import dataclass
from pathlib import Path

from pipeline.files import read_text, replace_text
from pipeline.model.sheet import Sheet
from pipeline.sheets.form import Form, Setting
from pipeline.sheets.json_sheet import JsonSheet


@dataclass(frozen=True)
class SheetFile:
    path: Path
    setting: Setting
    text: str  # exactly as saved
    form: Form

    @classmethod
    def load(cls, path: Path, setting: Setting) -> "SheetFile":
        text = read_text(path, setting.label)
        if path.suffix.lower() == ".json":
            return cls(path, setting, text, JsonSheet(text, setting))
        from pipeline.sheets.text_sheet import TextSheet  # slow to import

        return cls(path, setting, text, TextSheet(text, setting))

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def sheet(self) -> Sheet:
        return self.form.sheet

    def edited(self, text: str) -> "SheetFile":
        """This file with another text, in memory only."""
        return SheetFile(self.path, self.setting, text, self.form.reading(text))

    def save(self, text: str) -> "SheetFile":
        """Write `text` to the file, unless that has changed meanwhile, and return the new SheetFile.

        `text` comes from a method of `form`, which has read it back, or is an earlier text of this file.
        """
        edited = self.edited(text)
        replace_text(self.path, self.label, self.text, text)
        return edited
