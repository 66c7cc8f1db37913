"""A Markdown or text file to its blocks. It forgives what a renderer would not, such as a table with no head."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from pipeline.sheets.spans import Span

LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
HEADING = re.compile(r"(#{1,6})\s+(.*?)(?:\s+#+|\s*\{[:#][^{}]*\})?")
UNDERLINE = re.compile(r"={3,}|-{3,}")
BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|:)\s+")  # ":" starts a definition
QUOTE = re.compile(r"^(?:\s*>)+ ?")
NO_CONTENT = re.compile(r"\{:[^{}]*\}|\{%[^%]*%\}|[-*_= ]{3,}|</?\w+[^<>]*>|\[[^\[\]]+\]: \S+.*")
CELL_END = re.compile(r"(``.+?``|`[^`]*`|\\\|)|\|")
TABS = re.compile(r"\t+")
IGNORE = re.compile(r"<!--\s*docfresh:\s*(ignore|off|on)\s*-->")
COMMENT = re.compile(r"<!--.*?-->")
TRAILING_COMMENT = re.compile(r"\s+(?:#|//)\s*docfresh:\s*ignore\s*$")  # in a listing


class Shape(Enum):
    HEADING = auto()
    COMMENT = auto()
    LISTING = auto()
    TABLE = auto()
    ITEM = auto()
    PARAGRAPH = auto()


@dataclass
class Block:
    shape: Shape
    lines: list[Span] = field(default_factory=list)  # without indents, but for a listing's
    level: int = 0  # of a heading
    mark: str = ""  # an item's bullet, or a listing's language

    @property
    def text(self) -> Span:
        return Span.joined(self.lines)


def lines_of(text: str, start: int = 0) -> list[Span]:
    return [Span.at(found[1], found.start()) for found in LINE.finditer(text, start)]


def cells_of(line: Span) -> list[Span]:
    cells = line.split(CELL_END)
    if len(cells) == 1:
        return [cell.strip() for cell in line.split(TABS)]
    return [cell.strip() for cell in cells[line.text.startswith("|") : len(cells) - (not cells[-1].strip())]]


def blocks_of(lines: list[Span], is_markdown: bool) -> list[Block]:
    """Less what a comment exempts."""
    if not is_markdown and _is_all_listing(lines):
        return [Block(Shape.LISTING, [line for line in lines if not TRAILING_COMMENT.search(line.text)])]
    kept, is_off, skips_next = [], False, False
    for block in _Scanner(lines).blocks():
        if block.shape is Shape.COMMENT and (order := IGNORE.fullmatch(block.text.text)):
            is_off, skips_next = {"off": True, "on": False}.get(order[1], is_off), order[1] == "ignore"
        elif block.shape in (Shape.HEADING, Shape.COMMENT):
            kept.append(block)
        else:
            wanted = (
                line for line in block.lines if not (IGNORE.search(line.text) or TRAILING_COMMENT.search(line.text))
            )
            block.lines = [line if block.shape is Shape.LISTING else line.without(COMMENT).strip() for line in wanted]
            kept += [] if is_off or skips_next or not block.text else [block]
            skips_next = False
    return kept


def _is_all_listing(lines: list[Span]) -> bool:
    """Commands, each under its `# comment`."""
    below = [after for line, after in pairwise(lines) if line.text.startswith("#")]
    return 2 * sum(bool(line.strip()) for line in below) > len(below) > 0


class _Scanner:
    def __init__(self, lines: list[Span]) -> None:
        self._lines, self._at = lines, 0

    def blocks(self) -> Iterator[Block]:
        last: Block | None = None
        is_apart = True  # from the last block, by a blank line
        while self._at < len(self._lines):
            raw = self._lines[self._at]
            self._at += 1
            line, open_block = raw.without(QUOTE).strip(), None if is_apart else last
            if open_block and open_block.shape is Shape.PARAGRAPH and UNDERLINE.fullmatch(line.text):
                open_block.shape, open_block.level = Shape.HEADING, 1 + line.text.startswith("-")
            elif not line or NO_CONTENT.fullmatch(line.text):
                is_apart = True
            elif ((block := self._started_by(raw, line, last, is_apart)) is None and open_block) or (
                block and open_block and block.shape is open_block.shape is Shape.TABLE
            ):
                open_block.lines.append(line)
            else:
                yield from [last] if last else []
                last = block or Block(Shape.PARAGRAPH, [line])
                is_apart = last.shape in (Shape.HEADING, Shape.COMMENT, Shape.LISTING)
        yield from [last] if last else []

    def _started_by(self, raw: Span, line: Span, last: Block | None, is_apart: bool) -> Block | None:
        """None for a line of running text."""
        if fence := FENCE.match(line.text):
            code = self._take_until(
                lambda text: text.strip().startswith(fence[0]) and not text.strip(f" \t{fence[0][0]}")
            )
            self._at += 1
            return Block(Shape.LISTING, code, mark=line.text[fence.end() :].strip().lower())
        if line.text.startswith("<!--") and not line.without(COMMENT).text.strip().partition("<!--")[0]:
            self._at -= 1
            start = self._take_until(lambda text: "-->" in text)
            self._at += 1
            return Block(Shape.COMMENT, [each.strip() for each in (*start, *self._lines[self._at - 1 : self._at])])
        is_in_a_list = last is not None and last.shape is Shape.ITEM
        if is_apart and raw.text.startswith(("    ", "\t")) and not (is_in_a_list or BULLET.match(line.text)):
            return Block(Shape.LISTING, [raw, *self._take_until(lambda text: text[:1] not in ("", " ", "\t"))])
        if heading := HEADING.fullmatch(line.text):
            return Block(Shape.HEADING, [line.group(heading, 2)], len(heading[1]))
        if bullet := BULLET.match(line.text):
            return Block(Shape.ITEM, [line[bullet.end() :]], mark=bullet[0].strip())
        is_in_a_table = not is_apart and last is not None and last.shape is Shape.TABLE
        following = self._lines[self._at].text if self._at < len(self._lines) else ""
        is_a_row = line.text.startswith("|") or "\t" in line.text or is_rule(following)
        if is_a_row or (is_in_a_table and len(cells_of(line)) > 1):
            return Block(Shape.TABLE, [line])
        return Block(Shape.PARAGRAPH, [line]) if is_in_a_table else None

    def _take_until(self, is_end: Callable[[str], bool]) -> list[Span]:
        start = self._at
        while self._at < len(self._lines) and not is_end(self._lines[self._at].text):
            self._at += 1
        return self._lines[start : self._at]


def is_rule(line: str) -> bool:
    """The line under a table's head."""
    return "|" in line and "-" in line and not line.strip("|-: \t")
