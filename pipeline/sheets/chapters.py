"""A Markdown or text file's blocks to its chapters: each heading, with its sources and its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pipeline.read.heads import CODE_SPAN
from pipeline.sheets import head
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.entries import RowSpans, in_listing, in_text
from pipeline.sheets.owners import Owners
from pipeline.sheets.prose import in_prose
from pipeline.sheets.spans import Span
from pipeline.sheets.tables import in_table

BARE_TITLE = re.compile(r"[A-Z].{0,70}[\w)]")  # in plain text, a short line that is no sentence
# In plain text, a line such as "tool sync --all", and no sentence
BARE_COMMAND = re.compile(r"(?:\$ )?[a-z][\w-]*(?: [a-z][\w:-]*){0,3}(?: [-|\"<].*)?(?<![.:,])")
BEFORE_A_FLAG = re.compile(r"(?<![\w/-])(\w++)(?= --?[a-z])")  # "oven" in "oven --all"


@dataclass(eq=False)
class SectionSpans:
    titles: tuple[SheetBlock, ...] = ()  # its heading, and those above
    parent: "SectionSpans | None" = None
    cited: list[Span] = field(default_factory=list)
    entries: list[RowSpans] = field(default_factory=list)
    end: int = 0  # of its last block with rows, and of any listings right below that

    @property
    def lineage(self) -> list["SectionSpans"]:
        return [*(self.parent.lineage if self.parent else []), self]

    @property
    def sources(self) -> list[Span]:
        return [url for chapter in self.lineage for url in chapter.cited]


def with_bare_commands(blocks: list[SheetBlock]) -> list[SheetBlock]:
    """For plain text, where a paragraph of commands is a listing."""
    return [
        replace(block, shape=SheetShape.LISTING)
        if block.shape is SheetShape.PARAGRAPH and all(BARE_COMMAND.fullmatch(line.text) for line in block.lines)
        else block
        for block in blocks
    ]


def command_lines(blocks: list[SheetBlock]) -> Iterator[str]:
    for block in blocks:
        if block.shape is SheetShape.LISTING:
            yield from (line.text for line in block.lines if " " in line.text.strip())
        else:
            yield from (code for code in CODE_SPAN.findall(block.text.text) if " -" in code)


def chapters_of(
    blocks: list[SheetBlock], top: SectionSpans, owners: Owners, text: str, is_markdown: bool
) -> Iterator[SectionSpans]:
    yield (chapter := top)
    is_anothers, before_flags = False, set(BEFORE_A_FLAG.findall(text))
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.level or (
            not is_markdown and block.shape is SheetShape.PARAGRAPH and BARE_TITLE.fullmatch(block.text.text)
        ):
            is_anothers = before is not None and owners.heads_anothers(block.text.text, before_flags)
        if block.shape is SheetShape.LISTING and before and before.end == chapter.end:
            chapter.end = block.end
        if block.shape is SheetShape.HEADING:
            while chapter.parent and chapter.titles[-1].level >= block.level:
                chapter = chapter.parent
            yield (chapter := SectionSpans((*chapter.titles, block), chapter))
        elif block.shape is SheetShape.COMMENT:
            chapter.cited += head.urls_in(block.text) if head.SOURCES_COMMENT.match(block.text.text) else []
        elif block.shape is SheetShape.LISTING:
            chapter.entries += in_listing(block, owners)
        else:
            for found in (
                in_table(block, owners) if block.shape is SheetShape.TABLE else in_text(block, before, after, owners)
            ):
                chapter.entries += (
                    [found] if isinstance(found, RowSpans) else in_prose(block, found, owners, is_anothers)
                )
        if chapter.entries and chapter.entries[-1].block is block:
            chapter.end = max(chapter.end, block.end, chapter.entries[-1].end)
