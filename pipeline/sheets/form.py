"""What every format of sheet is given and offers, and the read-back that each new text must pass."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple, Self

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet
from pipeline.model.splices import Extent


class Setting(NamedTuple):
    label: str  # its path, for people
    sheet_id: str | None = None
    sources: tuple[str, ...] = ()  # for every section
    programs: tuple[str, ...] = ()  # those that are asked for their help

    def not_in_the_file(self, url: str) -> DocfreshError:
        return DocfreshError(f"{url} is listed in config.yaml, and not in {self.label}. Change it there.")


class EditRefused(DocfreshError):
    """An edit cannot be written as it was meant. The file is as it was."""

    def __init__(self, label: str, why: str) -> None:
        super().__init__(f"{label} was not changed: {why}")
        self.why = why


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
            raise self._refusal(f"it could not be read afterwards. {error}") from error

    def _require_same_outside(self, before: str, after: str, meant: Iterable[Extent]) -> None:
        """Raise EditRefused unless all of `before`, but for the extents that are `meant`, is in `after` in order."""
        kept, at = [], 0
        for start, end in sorted(meant):
            kept.append(before[at:start])
            at = max(at, end)
        first, *middle = kept or [""]
        found = len(first)
        for piece in middle:
            found = where + len(piece) if (where := after.find(piece, found)) >= 0 else len(after) + 1
        if not (after.startswith(first) and after[found:].endswith(before[at:]) and found <= len(after)):
            raise self._refusal("text outside the edited rows would have changed. Make this edit in the file itself.")

    def _refusal(self, why: str) -> EditRefused:
        return EditRefused(self._setting.label, why)
