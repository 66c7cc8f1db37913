"""What every format of sheet is given and offers, and the read-back that each new text must pass."""

from abc import ABC, abstractmethod
from datetime import date
from typing import NamedTuple, Self

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet


class Setting(NamedTuple):
    label: str  # its path, for people
    sheet_id: str | None = None
    sources: tuple[str, ...] = ()  # for every section
    programs: tuple[str, ...] = ()  # those that are asked for their help

    def not_in_the_file(self, url: str) -> DocfreshError:
        return DocfreshError(f"{url} is listed in config.yaml, and not in {self.label}. Change it there.")


class NothingToWatch(DocfreshError):
    """The file is sound, but has no rows."""


class EditRefused(DocfreshError):
    """An edit cannot be written as it was meant. The file is as it was."""

    def __init__(self, setting: Setting, why: str, instead: str = "Make this edit in the file itself.") -> None:
        self.why = f"{why}. {instead}"
        super().__init__(f"{setting.label} was not changed: {self.why}")


class Form(ABC):
    """A file's text, read. Each method gives the new text, read back, or raises `EditRefused`."""

    sheet: Sheet
    keeps_date = True  # `as_verified` writes the date into the file

    def __init__(self, text: str, setting: Setting) -> None:
        self._text, self._setting = text, setting
        self._latest: Self | None = None

    @abstractmethod
    def with_edits(self, edits: list[Edit]) -> str: ...

    @abstractmethod
    def as_verified(self, day: date, version: str | None) -> str: ...

    def marked_stale(self, stale: bool) -> str:
        """The text with its "stale" mark set. Only a JSON sheet has one, so any other stays as it is."""
        return self._text

    def reading(self, text: str) -> Self:
        """The Form of another text of this file. The latest is kept, since saving a text follows reading it back."""
        if text == self._text:
            return self
        if not self._latest or self._latest._text != text:
            self._latest = type(self)(text, self._setting)
        return self._latest

    def _read_back(self, text: str) -> Self:
        try:
            return self.reading(text)
        except DocfreshError as error:
            raise EditRefused(self._setting, "it could not be read afterwards", str(error)) from error
