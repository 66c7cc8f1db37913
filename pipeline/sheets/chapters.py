"""A Markdown or text file's blocks to its chapters: each heading, with its sources and its rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

from pipeline.read.heads import CODE_SPAN
from pipeline.sheets import head
from pipeline.sheets.blocks import SheetBlock, SheetShape, blocks_of
from pipeline.sheets.entries import RowSpans, in_listing, in_table, in_text
from pipeline.sheets.form import Setting
from pipeline.sheets.inline import Syntax
from pipeline.sheets.program import Owners
from pipeline.sheets.prose import in_prose
from pipeline.sheets.spans import Span

SYNTAXES = {".mdx": Syntax.MDX} | dict.fromkeys((".md", ".markdown", ".mdc"), Syntax.MARKDOWN)
# By its ending or its name, a file that is one listing, and its language
LISTINGS = {".yml": "yaml", ".yaml": "yaml"} | dict.fromkeys((".sh", ".bash", ".cheat", "dockerfile"), "sh")
BARE_TITLE = re.compile(r"[A-Z].{0,70}[\w)]")  # in plain text, a short line that is no sentence
# In plain text, a line such as "tool sync --all", and no sentence
BARE_COMMAND = re.compile(r"(?:\$ )?[a-z][\w-]*(?: [a-z][\w:-]*){0,3}(?: [-|\"<].*)?(?<![.:,])")


@dataclass(eq=False)
class SectionSpans:
    titles: tuple[SheetBlock, ...] = ()  # its heading, and those above
    parent: "SectionSpans | None" = None
    cited: list[Span] = field(default_factory=list)
    entries: list[RowSpans] = field(default_factory=list)
    blocks: list[SheetBlock] = field(default_factory=list)  # from its heading to the next
    end: int = 0  # of its last block with rows, and of any listings right below that

    @property
    def lineage(self) -> list["SectionSpans"]:
        return [*(self.parent.lineage if self.parent else []), self]

    @property
    def sources(self) -> list[Span]:
        return [url for chapter in self.lineage for url in chapter.cited]


class SheetBody(NamedTuple):
    blocks: list[SheetBlock]
    title: str
    owners: Owners
    chapters: list[SectionSpans]


def syntax_of(label: str) -> Syntax:
    return SYNTAXES.get(PurePath(label).suffix.lower(), Syntax.VERBATIM)


def read_body(text: str, setting: Setting, start: int, cited: list[Span], language: str | None = None) -> SheetBody:
    """The blocks and chapters of a file's text, from offset `start` on.

    `cited` are the sources that its front matter gives. `lint` gives a `language`, which is empty unless the file is
    one listing. Sentences are then no rows.
    """
    path, syntax = PurePath(setting.label.lower()), syntax_of(setting.label)
    blocks = blocks_of(text, start, syntax, language or LISTINGS.get(path.suffix or path.name, ""))
    blocks = _with_bare_commands(blocks) if syntax is Syntax.VERBATIM else blocks
    title = next((block.text.text for block in blocks if block.level == 1), "")
    spans = (code for block in blocks for code in CODE_SPAN.findall(block.text.text))
    owners = Owners(text, _command_lines(blocks), spans, setting.programs, f"{title} {setting.label}")
    chapters = _chapters_of(blocks, SectionSpans(cited=cited), owners, syntax is not Syntax.VERBATIM, language is None)
    return SheetBody(blocks, title, owners, list(chapters))


def _with_bare_commands(blocks: list[SheetBlock]) -> list[SheetBlock]:
    """The blocks of a plain text file, with each paragraph of commands made a listing."""
    return [
        replace(block, shape=SheetShape.LISTING)
        if block.shape is SheetShape.PARAGRAPH and all(BARE_COMMAND.fullmatch(line.text) for line in block.lines)
        else block
        for block in blocks
    ]


def _command_lines(blocks: list[SheetBlock]) -> Iterator[str]:
    for block in blocks:
        if block.shape is SheetShape.LISTING:
            yield from (line.text for line in block.lines if " " in line.text.strip())
        else:
            yield from (code for code in CODE_SPAN.findall(block.text.text) if " -" in code)


def _chapters_of(
    blocks: list[SheetBlock], top: SectionSpans, owners: Owners, is_markdown: bool, with_prose: bool
) -> Iterator[SectionSpans]:
    yield (chapter := top)
    is_anothers, is_named_for_another = False, False
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.level or (
            not is_markdown and block.shape is SheetShape.PARAGRAPH and BARE_TITLE.fullmatch(block.text.text)
        ):
            is_anothers = before is not None and owners.heads_anothers(block.text.text)
        if block.shape is SheetShape.LISTING and before and before.end == chapter.end:
            chapter.end = block.end
        if block.shape is SheetShape.HEADING:
            while chapter.parent and chapter.titles[-1].level >= block.level:
                chapter = chapter.parent
            is_named_for_another = owners.is_another_program(block.text.text.strip("`"))
            yield (chapter := SectionSpans((*chapter.titles, block), chapter))
        elif block.shape is SheetShape.COMMENT:
            chapter.cited += head.urls_in(block.text) if head.SOURCES_COMMENT.match(block.text.text) else []
        else:
            for found in _parts_of(block, before, after, owners):
                prose = in_prose(block, found, owners, is_anothers) if with_prose and isinstance(found, Span) else ()
                rows = [found] if isinstance(found, RowSpans) else prose
                chapter.entries += (row for row in rows if not (is_named_for_another and row.name.startswith("-")))
        chapter.blocks.append(block)
        if chapter.entries and chapter.entries[-1].block is block:
            chapter.end = max(chapter.end, block.end, chapter.entries[-1].end)


def _parts_of(
    block: SheetBlock, before: SheetBlock | None, after: SheetBlock | None, owners: Owners
) -> Iterable[RowSpans | Span]:
    """The rows that a block sets out, and its running text."""
    if block.shape is SheetShape.LISTING:
        return in_listing(block, before, owners)
    return in_table(block, owners) if block.shape is SheetShape.TABLE else in_text(block, before, after, owners)
