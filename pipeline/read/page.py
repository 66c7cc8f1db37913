"""A snapshot, read."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from pipeline import limits
from pipeline.model.source import Format, Snapshot
from pipeline.read.assemble import passages_of
from pipeline.read.blocks import Block, OverLimit, Shape
from pipeline.read.formats.help import read_help
from pipeline.read.formats.html import read_html
from pipeline.read.formats.selected import WHOLE, PagePart
from pipeline.read.formats.text import read_text, read_web_page
from pipeline.read.names import Name
from pipeline.read.passages import Passage
from pipeline.usage.layout import TERMINAL_CODES


def _read_list(text: str) -> list[Block]:
    return [Block(Shape.TEXT, number, line) for number, line in enumerate(text.split("\n"), 1) if line]


READERS: dict[Format, Callable[[str], list[Block]]] = {
    Format.MARKDOWN: read_text,
    Format.HTML: read_web_page,
    Format.HELP: read_help,
    Format.LIST: _read_list,
}


@dataclass(eq=False)
class Page:
    passages: list[Passage] = field(default_factory=list)
    refusal: str | None = None  # why the text was not read

    @cached_property
    def names(self) -> frozenset[Name]:
        return frozenset(name for passage in self.passages for name in passage.names)

    @property
    def command(self) -> tuple[str, ...]:
        """The words of the name that is its title. For help, that is the command in its usage line."""
        titles = (passage for passage in self.passages[:1] if passage.is_heading and not passage.trail)
        return next((tuple(title.signature.strip("`").split()) for title in titles), ())

    @cached_property
    def texts(self) -> list[str]:
        """Each passage's text, in step with `passages`."""
        return [passage.text for passage in self.passages]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.texts)

    def holding(self, words: str) -> list[Passage]:
        """The passages whose text has these very characters."""
        found, at = [], self.text.find(words)
        while at >= 0 and self.passages:
            number = bisect_right(self._ends, at)
            found.append(self.passages[number])
            at = self.text.find(words, self._ends[number])
        return found

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(text) + 1 for text in self.texts))


def read_page(snapshot: Snapshot, part: PagePart = WHOLE) -> Page:
    text = TERMINAL_CODES.sub("", snapshot.text) if "\x1b" in snapshot.text or "\b" in snapshot.text else snapshot.text
    try:
        is_cut = part != WHOLE and snapshot.format is Format.HTML
        blocks = read_html(text, part) if is_cut else READERS[snapshot.format](text)
    except OverLimit as error:
        return Page(refusal=str(error))
    if len(blocks) > limits.PAGE_BLOCKS and snapshot.format is not Format.LIST:
        return Page(refusal=f"it has more than the limit of {limits.PAGE_BLOCKS:,} paragraphs, items and rows")
    return Page(passages_of(blocks))
