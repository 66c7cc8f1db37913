"""Text that knows where each of its characters stands in the file, so that an edit can be written back exactly."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pipeline.model.splices import between

LINE_END = re.compile(r"\r\n?|\n")


class Lines:
    """A file's text, by its lines. Lines and columns count from 1, and a BOM is part of no line."""

    def __init__(self, text: str) -> None:
        self.text, self._lines = text, between(LINE_END, text)
        self._starts = [int(text.startswith("\ufeff")), *(start for start, _ in self._lines[1:])]
        self.newline = found[0] if (found := LINE_END.search(text)) else "\n"

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset) or 1

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column."""
        return self.number(offset), offset - self.start_of(offset) + 1

    def offset(self, line: int, column: int = 1) -> int:
        return self._starts[line - 1] + column - 1 if line <= len(self._starts) else len(self.text)

    def line(self, number: int) -> str:
        return self.text[self.offset(number) : self._lines[number - 1][1]]

    def start_of(self, offset: int) -> int:
        return self.offset(self.number(offset))

    def end_of(self, offset: int) -> int:
        """Where the line that holds this offset ends, before its line break."""
        return self._lines[self.number(offset) - 1][1]


@dataclass(slots=True)
class Span:
    """A piece of text, with the start and end in the file of each of its characters.

    A character may be written as several: `<` as `&lt;`, or a space as a line break and an indent.
    """

    text: str = ""
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()

    @classmethod
    def at(cls, text: str, start: int) -> "Span":
        return cls(text, range(start, start + len(text)), range(start + 1, start + len(text) + 1))

    @classmethod
    def written_as(cls, text: str, start: int, end: int) -> "Span":
        return cls(text, (start,) * len(text), (end,) * len(text))

    @classmethod
    def joined(cls, spans: Iterable["Span"], glue: str = " ") -> "Span":
        """The spans as one, with `glue` standing for whatever lies between two of them in the file."""
        wanted = [span for span in spans if span.text]
        if len(wanted) == 1:
            return wanted[0]
        starts: list[int] = []
        ends: list[int] = []
        for span in wanted:
            if starts:
                starts += [ends[-1]] * len(glue)
                ends += [span.start] * len(glue)
            starts += span.starts
            ends += span.ends
        return cls(glue.join([span.text for span in wanted]), tuple(starts), tuple(ends))

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getitem__(self, cut: slice) -> "Span":
        return Span(self.text[cut], self.starts[cut], self.ends[cut])

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]

    def group(self, found: re.Match[str], name: int | str = 0) -> "Span":
        return self[slice(*found.span(name))] if found[name] else Span()

    def strip(self, characters: str | None = None) -> "Span":
        if (bare := self.text.strip(characters)) == self.text:
            return self
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : start + len(bare)]

    def split(self, pattern: re.Pattern[str]) -> list["Span"]:
        """Cut at each match. A match in which a group took part is stepped over."""
        return [self[start:end] for start, end in between(pattern, self.text)] if pattern.search(self.text) else [self]

    def replaced(self, pattern: re.Pattern[str], meaning: Callable[[str], str] = lambda _: "") -> "Span":
        """The span with each match, as `split` finds them, replaced by what it means: by default, nothing."""
        if len(pieces := between(pattern, self.text)) == 1:
            return self
        parts = [self[: pieces[0][1]]]
        for (_, cut), (start, end) in pairwise(pieces):
            match = self[cut:start]
            parts += [Span.written_as(meaning(match.text), match.start, match.end), self[start:end]]
        return Span.joined(parts, "")
