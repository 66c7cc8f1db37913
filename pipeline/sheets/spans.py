"""Text that knows where each of its characters stands in the file, so that an edit can be written back exactly."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

PIECE = re.compile(r"\w+|\W")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Span:
    text: str = ""
    offsets: tuple[int | None, ...] = ()  # None for words that were put in, such as "Default: "

    @classmethod
    def at(cls, text: str, start: int) -> "Span":
        return cls(text, tuple(range(start, start + len(text))))

    @classmethod
    def joined(cls, spans: Iterable["Span | str"], glue: str = " ") -> "Span":
        parts = [span for span in spans if span]
        parts = [each for part in parts for each in (glue, part)][1:]
        whole = [part if isinstance(part, Span) else cls(part, (None,) * len(part)) for part in parts]
        return cls("".join(part.text for part in whole), tuple(at for part in whole for at in part.offsets))

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getitem__(self, cut: slice) -> "Span":
        return Span(self.text[cut], self.offsets[cut])

    @property
    def start(self) -> int:
        return next(at for at in self.offsets if at is not None)

    @property
    def end(self) -> int:
        return next(at for at in reversed(self.offsets) if at is not None) + 1

    def group(self, found: re.Match[str], number: int = 0) -> "Span":
        return self[slice(*found.span(number))] if found[number] else Span()

    def strip(self, characters: str | None = None) -> "Span":
        return self[len(self.text) - len(self.text.lstrip(characters)) : len(self.text.rstrip(characters))]

    def split(self, pattern: re.Pattern[str]) -> list["Span"]:
        """At each match; a match of the pattern's first group, if it has one, is stepped over."""
        cuts = [found.span() for found in pattern.finditer(self.text) if not found.lastindex]
        bounds = zip([0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(self.text)], strict=True)
        return [self[start:end] for start, end in bounds]

    def without(self, pattern: re.Pattern[str]) -> "Span":
        return Span.joined(self.split(pattern), "")

    def splices(self, new: str) -> Iterator[Splice]:
        """What makes it read `new`. The markup and the line breaks between its characters stay."""
        old_pieces, new_pieces = PIECE.findall(self.text), PIECE.findall(new)
        for kind, first, last, start, end in SequenceMatcher(None, old_pieces, new_pieces, False).get_opcodes():
            if kind != "equal":
                begin, stop = (len("".join(old_pieces[:number])) for number in (first, last))
                gone = [at for at in self.offsets[begin:stop] if at is not None]
                before = [at + 1 for at in self.offsets[:begin] if at is not None]
                place = gone[0] if gone else before[-1] if before else self.start
                yield Splice(place, place, "".join(new_pieces[start:end]))
                yield from (Splice(at, at + 1, "") for at in gone)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, at = [], 0
    for splice in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
        pieces += [text[at : splice.start], splice.text]
        at = max(at, splice.end)
    return "".join([*pieces, text[at:]])
