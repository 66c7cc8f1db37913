"""A source is one page or help text at one time. Its indexes are made by the modules that use them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Protocol, TypeVar

from pipeline import limits
from pipeline.model.source import Format, Snapshot
from pipeline.read.formats.help_page import read_help
from pipeline.read.formats.markup import is_html, read_text, read_web_page
from pipeline.read.formats.page_part import WHOLE, PagePart
from pipeline.read.lazy import indexed as indexed
from pipeline.read.lazy import lazy
from pipeline.read.names import Name
from pipeline.read.outline import passages_of
from pipeline.read.passages import Block, OverLimit, Passage, Shape
from pipeline.read.statements import Origin, Statement, statements_of
from pipeline.usage.help_layout import TERMINAL_CODES

T = TypeVar("T")


@dataclass(eq=False)
class Page:
    snapshot: Snapshot
    part: PagePart  # of the snapshot, that was read
    passages: list[Passage] = field(default_factory=list)
    refusal: str | None = None  # why the text was not read

    @lazy
    def names(self) -> frozenset[Name]:
        return frozenset(name for passage in self.passages for name in passage.names)

    @property
    def command(self) -> tuple[str, ...]:
        """The words of the name that is its title. For help, that is the command in its usage line."""
        titles = (passage for passage in self.passages[:1] if passage.is_heading and not passage.trail)
        return next((tuple(title.signature.strip("`").split()) for title in titles), ())

    @lazy
    def texts(self) -> list[str]:
        """Each passage's text, in step with `passages`."""
        return [passage.text for passage in self.passages]

    @lazy
    def text(self) -> str:
        return "\n".join(self.texts)

    def holding(self, words: str) -> list[Passage]:
        """The passages whose text has these very characters."""
        found, at = [], self.text.find(words) if self.passages else -1
        while at >= 0:
            found.append(passage := self.passages[bisect_right(self._ends, at)])
            at = self.text.find(words, self._ends[passage.number])
        return found

    @lazy
    def _ends(self) -> list[int]:
        """Where in `text` the passage after each one starts."""
        return list(accumulate(len(passage.text) + 1 for passage in self.passages))


def read_page(snapshot: Snapshot, part: PagePart = WHOLE) -> Page:
    try:
        return Page(snapshot, part, passages_of(blocks_of(snapshot.format, snapshot.text, part)))
    except OverLimit as error:
        return Page(snapshot, part, refusal=str(error))


def blocks_of(form: Format, text: str, part: PagePart) -> list[Block]:
    text = TERMINAL_CODES.sub("", text) if "\x1b" in text or "\b" in text else text
    if form is Format.LIST:
        return [Block(Shape.TEXT, number, line) for number, line in enumerate(text.split("\n"), 1) if line]
    if form is Format.HTML and is_html(text):
        blocks = read_web_page(text, part)
    else:
        blocks = read_help(text) if form is Format.HELP else read_text(text)
    if len(blocks) > limits.PAGE_BLOCKS:
        raise OverLimit(f"it has more than the limit of {limits.PAGE_BLOCKS:,} paragraphs, items and rows")
    return blocks


@dataclass(frozen=True)
class Program:
    """What is known of a tool before its pages are read."""

    names: tuple[str, ...] = ()  # the words with which its command lines start, the main one first
    subcommands: frozenset[str] = frozenset()  # the words that follow them
    flags: frozenset[str] = frozenset()  # without their dashes
    heading: str | None = None  # its own, in a changelog that it shares with other products


class Keeper(Protocol):
    """Gives what `work` gives, or gave in an earlier run.

    That must be plain data, which follows from the source's text or else from these groups of sources.
    """

    def __call__(self, kind: type[T], work: Callable[[], T], /, *groups: Sequence["Source"]) -> T: ...


@dataclass(eq=False)
class Source:
    origin: Origin
    read: Callable[[], Page]  # most nights most pages are never looked at
    program: Program
    probed: str = ""  # the command whose help it is, if that is known
    digest: str = ""  # of its text
    help_text: str = ""  # as printed, if it is help
    keep: Keeper = field(default=lambda kind, work, *groups: work())  # for an index that is slow to make
    indexes: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def name(self) -> str:
        return self.origin.source

    @property
    def is_help(self) -> bool:
        return self.origin.is_help

    @lazy
    def page(self) -> Page:
        return self.read()

    @lazy
    def statements(self) -> list[Statement]:
        return [statement for passage in self.page.passages for statement in self.statements_of(passage)]

    def statements_of(self, passage: Passage) -> list[Statement]:
        if (found := self.indexes.get(passage)) is None:
            found = self.indexes[passage] = statements_of(passage, self.origin)
        return found


@dataclass(eq=False)
class Sources:
    """All that a row is judged on at one time: the `then` or the `now` of `lint` and `drift`."""

    program: Program
    texts: Sequence[Source]
    changelog: Source | None = None
    gone: Mapping[str, str] = field(default_factory=dict)  # why, by name
    unread: frozenset[str] = frozenset()  # these could not be read tonight, so any text of theirs is an older one
    outdated: frozenset[str] = frozenset()  # help from a version older than the sheet's, which is left out
    is_blind: bool = False  # some source has no text here, so that a name is absent proves nothing
    silent: Sequence[Source] = ()  # these no longer count, but had changed by their last reading
    indexes: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def __iter__(self) -> Iterator[Source]:
        return iter(self.texts)

    @lazy
    def by_origin(self) -> dict[Origin, Source]:
        """The source of a statement is `by_origin[statement.origin]`."""
        return {source.origin: source for source in self.texts}


@indexed
def chapters_of(source: Source) -> dict[tuple[str, ...], list[Passage]]:
    """The passages that lie right under each trail of headings."""
    found = defaultdict(list)
    for passage in source.page.passages:
        found[passage.trail].append(passage)
    return dict(found)
