"""A sheet in Markdown or plain text. Each heading starts a section."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.finding import Edit
from pipeline.model.sheet import Group, Origin, Row, Section, Sentence, Sheet, slug
from pipeline.read.heads import CODE_SPAN
from pipeline.sheets import head, rewriting
from pipeline.sheets.blocks import Block, Shape, blocks_of, lines_of
from pipeline.sheets.entries import Entry, in_listing, in_table, in_text
from pipeline.sheets.owners import Owners
from pipeline.sheets.prose import in_prose
from pipeline.sheets.setting import Setting
from pipeline.sheets.spans import Span, Splice, spliced

MARKDOWN = (".md", ".mdx", ".markdown", ".mdc")
BARE_TITLE = re.compile(r"[A-Z].{0,70}[\w)]")
# In plain text, a line such as "tool sync --all", and no sentence
BARE_COMMAND = re.compile(r"(?:\$ )?[a-z][\w-]*(?: [a-z][\w:-]*){0,3}(?: [-|\"<].*)?(?<![.:,])")
NOTHING_TO_WATCH = (
    "has nothing to watch: no table row, list item, line of code or sentence in it names a command, a flag or a "
    "setting of {}."
)


@dataclass
class Chapter:
    titles: tuple[Block, ...] = ()  # its heading, and those above
    parent: "Chapter | None" = None
    cited: list[Span] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)

    @property
    def sources(self) -> list[Span]:
        return [*(self.parent.sources if self.parent else []), *self.cited]


class TextSheet:
    def __init__(self, text: str, setting: Setting) -> None:
        self._text, self._setting = text, setting
        matter = head.front_matter(text)
        self._date, self._version = head.date_in(text), head.version_in(matter)
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
        self._is_markdown = setting.label.lower().endswith(MARKDOWN)
        blocks = blocks_of(lines_of(text, len(matter.text)), self._is_markdown)
        title = next((block.text.text for block in blocks if block.level == 1), "")
        spans = (code for block in blocks for code in CODE_SPAN.findall(block.text.text))
        self.owners = Owners(self._command_lines(blocks), spans, setting.programs, f"{title} {setting.label}")
        self.keeps_date = bool(self._date)
        chapters = list(self._read(blocks, Chapter(cited=head.sources_in(matter))))
        self._chapters = [chapter for chapter in chapters if chapter.entries]
        if not self._chapters:
            raise DocfreshError(f"{setting.label} {NOTHING_TO_WATCH.format(next(iter(self.owners.ours), 'a program'))}")
        self.sheet = self._sheet(title)
        rows = [entry for chapter in self._chapters for entry in chapter.entries]
        watched = {n for entry in rows for n in range(self._line(entry.extent[0]), self._line(entry.extent[1]) + 1)}
        content = {self._line(line.start) for block in blocks if not block.level for line in block.lines if line}
        lines = [self._line(entry.cmd.start) for entry in rows]
        self.sheet.found_in(Origin(setting.label, lines, self.owners.ours, sorted(watched), sorted(content - watched)))

    def _line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def _is_bare_command(self, block: Block) -> bool:
        is_text = block.shape is Shape.PARAGRAPH and not self._is_markdown
        return is_text and all(BARE_COMMAND.fullmatch(line.text) for line in block.lines)

    def _command_lines(self, blocks: list[Block]) -> Iterator[str]:
        for block in blocks:
            if block.shape is Shape.LISTING or self._is_bare_command(block):
                yield from (line.text for line in block.lines if " " in line.text.strip())
            else:
                yield from (code for code in CODE_SPAN.findall(block.text.text) if " -" in code)

    def _read(self, blocks: list[Block], top: Chapter) -> Iterator[Chapter]:
        yield (chapter := top)
        is_anothers = False
        for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
            if self._is_a_title(block):
                is_anothers = block is not blocks[0] and self.owners.heads_anothers(block.text.text, self._text)
            if block.shape is Shape.HEADING:
                while chapter.parent and chapter.titles[-1].level >= block.level:
                    chapter = chapter.parent
                yield (chapter := Chapter((*chapter.titles, block), chapter))
            elif block.shape is Shape.COMMENT:
                chapter.cited += head.urls_in(block.text) if head.SOURCES_COMMENT.match(block.text.text) else []
            elif block.shape is Shape.LISTING or self._is_bare_command(block):
                chapter.entries += in_listing(block, self.owners)
            else:
                is_table = block.shape is Shape.TABLE
                for found in in_table(block, self.owners) if is_table else in_text(block, before, after, self.owners):
                    chapter.entries += (
                        [found] if isinstance(found, Entry) else in_prose(found, self.owners, is_anothers)
                    )

    def _is_a_title(self, block: Block) -> bool:
        """In plain text, that is a short line that stands alone and is no sentence."""
        is_bare = not self._is_markdown and block.shape is Shape.PARAGRAPH and BARE_TITLE.fullmatch(block.text.text)
        return block.shape is Shape.HEADING or bool(is_bare)

    def _sheet(self, title: str) -> Sheet:
        sections: dict[str, Section] = {}
        at = 0
        try:
            for chapter in self._chapters:
                titles = [block.text.text for block in chapter.titles]
                name = slug(titles[-1]) if titles else "top"
                name = name if name not in sections else f"{name}-{len(sections) + 1}"
                rows = []
                for entry in chapter.entries:
                    at = entry.cmd.start
                    rows.append(_row(entry))
                at = chapter.sources[-1].start if chapter.sources else at
                sources = [*(url.text for url in chapter.sources), *self._setting.sources]
                own = " / ".join(titles[titles[0] == title and len(titles) > 1 :]) if titles else None
                sections[name] = Section(id=name, title=own, sources=sources, groups=[Group(rows=rows)])
        except ValidationError as error:
            first = error.errors()[0]
            what = f"{problems.dotted(problems.path_of(first))} {problems.cause_of(first)}"
            raise DocfreshError(f"{self._setting.label}:{self._line(at)}: {what}.") from error
        read = head.read_date(self._date.text)
        if self._date and not read:
            raise DocfreshError(f"{self._setting.label}:{self._line(self._date.start)}: {self._date.text} is no date.")
        return Sheet(
            id=self._setting.sheet_id or "sheet",
            name=title or None,
            version=self._version.text or None,
            lastVerified=read[0] if read else None,
            sections=list(sections.values()),
        )

    def with_edits(self, edits: list[Edit]) -> str:
        return spliced(self._text, (splice for edit in edits for splice in self._splices(edit)))

    def _splices(self, edit: Edit) -> list[Splice]:
        chapter = self._chapters[edit.section]
        if isinstance(edit.value, dict):
            return [rewriting.with_row(self._text, chapter.entries, edit.value["cmd"], edit.value["desc"])]
        if edit.row is not None and edit.value is None:
            return [rewriting.without_row(self._text, chapter.entries[edit.row])]
        assert edit.value is not None
        if edit.row is not None:
            return rewriting.with_field(self._text, chapter.entries[edit.row], edit.field, edit.value)
        if edit.source is None:
            at = chapter.titles[-1].text.end if chapter.titles else chapter.entries[0].extent[0]
            return [rewriting.with_source(self._text, at, bool(chapter.titles), edit.value)]
        if edit.source >= len(chapter.sources):
            raise self._setting.not_in_the_file(self._setting.sources[edit.source - len(chapter.sources)])
        return list(chapter.sources[edit.source].splices(edit.value))

    def as_verified(self, day: date, version: str | None) -> str:
        news = ((self._date, head.respelled(self._date.text, day)), (self._version, version))
        return spliced(self._text, (Splice(span.start, span.end, new) for span, new in news if span and new))

    def marked_stale(self, stale: bool) -> str:
        """Only a JSON sheet has such a mark."""
        return self._text


def _row(entry: Entry) -> Row:
    if entry.names:
        return Sentence(cmd=Sentence.JOINT.join(entry.names), desc=entry.desc.text)
    return Row(cmd=entry.cmd.text, desc=entry.desc.text)
