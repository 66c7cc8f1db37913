"""A Markdown or text file to its blocks, each with the exact place of its lines.

pyromark finds the structure. What it takes for a paragraph may still hold a table with no head, or a definition.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import accumulate, pairwise
from typing import Any

import pyromark

from pipeline.model.splices import Extent
from pipeline.patterns import regex
from pipeline.read.formats.markdown_page import COLON_FENCE, COMPONENT, FENCE, INDENTING, Margins
from pipeline.sheets.inline import Syntax, as_read, cells_of, html_rows, is_rule, without_comments
from pipeline.sheets.spans import Span
from pipeline.usage.notation import shell_lines

LINE = regex(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
TITLE = regex(r"#+\s*(.*?)(?:(?<!\s)\s+#+|(?<!\s)\s*\{[:#][^{}]*\})?")  # ## Flags {#flags}
ORNAMENT = regex(r"[-*_= ]{3,}|\[[^\[\]]+\]: \S.*")  # a ruler; [name]: https://a.example
WHOLE_COMMENT = regex(r"(?:<!--|\{/\*)(.*?)(?:-->|\*/\}|$)")  # "<!-- a -->", "{/* a */}"
# <table>...</table>, unless it only lays out other tables or Markdown's listings
HTML_TABLE = regex(r"<table\b(?:(?!<table\b|```|\n\r?\n {4,}[^\s<]).)*?</table>", re.DOTALL)
# "<!-- docfresh: ignore -->", "kiln fire  # docfresh: ignore"
IGNORE = regex(r"(?:<!--|\{/\*)\s*docfresh:\s*ignore\s*(?:-->|\*/\})|\s(?:#|//)\s*docfresh:\s*ignore\s*$")
ORDER = regex(r"docfresh:\s*(ignore|off|on)")  # all that a comment says
LEAVES = ("Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table", "Rule")
BULLET = regex(r"(?:[-*+•]|\d{1,3}[.)]|:)\s+")  # ":" starts a definition
NO_CONTENT = regex(r"\{:[^{}]*\}|\{%[^%]*%\}|</?(?!table)\w+[^<>]*>")  # {: .wide}, {% raw %}, <details>
# The "<" of HTML that would hide the Markdown below it: any but a table's, or that of a comment with nothing after it
HIDING_TAG = regex(r"^([ >]*)<(?!table\b|(?:!--|\?\?)(?!.*?(?:--|\?\?)>\s*[^\s<]))")
MDX_COMMENT = regex(r"\{/\*((?:(?!\{/\*).)*?)\*/\}", re.DOTALL)  # {/* a */}
NOT_ASCII = regex(r"[^\x01-\x7f]")
CODE_INDENT = 4


class SheetShape(Enum):
    HEADING = auto()
    COMMENT = auto()
    LISTING = auto()
    TABLE = auto()
    ITEM = auto()
    PARAGRAPH = auto()


@dataclass(eq=False)
class SheetBlock:
    shape: SheetShape
    lines: list[Span]  # without indents, bullets and marks of quotation
    level: int = 0  # of a heading
    mark: str = ""  # an item's bullet, or a listing's language
    end: int = 0  # after a heading's underline, a listing's fence, or all that is nested in an item
    syntax: Syntax = Syntax.VERBATIM
    is_exempt: bool = False  # a heading that a comment exempts still starts its chapter
    is_a_file: bool = False  # a script, in which nothing is output
    text: Span = field(default_factory=Span)  # its lines as one, and as they are read

    @property
    def is_yaml(self) -> bool:
        return self.mark in ("yaml", "yml")


def lines_of(text: str, start: int = 0) -> list[Span]:
    return [Span.at(found[1], found.start()) for found in LINE.finditer(text, start)]


def blocks_of(text: str, start: int, syntax: Syntax, language: str = "") -> list[SheetBlock]:
    """The blocks from offset `start` on, less those that a comment exempts. With a `language`, all is one listing."""
    lines = lines_of(text, start)
    is_listing = language or (syntax is Syntax.VERBATIM and _is_all_listing(lines))
    kept, is_off, skips_next, has_orders = [], False, False, "docfresh:" in text
    whole = SheetBlock(SheetShape.LISTING, lines, mark=language, is_a_file=bool(language))
    for block in [whole] if is_listing else _Parse(text, lines).blocks():
        is_content = block.shape not in (SheetShape.HEADING, SheetShape.COMMENT)
        block.end = max([block.end, *[line.end for line in block.lines if line.text]])
        if is_content and has_orders and any("docfresh:" in line.text for line in block.lines):
            block.lines = _not_ignored(block)
        if is_content and block.shape is not SheetShape.LISTING and block.syntax is not Syntax.HTML:
            block.lines, block.syntax = [without_comments(line) for line in block.lines], syntax
        block.text = Span.joined(block.lines)
        if block.shape in (SheetShape.ITEM, SheetShape.PARAGRAPH):
            block.text = as_read(block.text, syntax)
        if block.shape is SheetShape.COMMENT and (order := ORDER.fullmatch(block.text.text)):
            is_off, skips_next = {"off": True, "on": False}.get(order[1], is_off), order[1] == "ignore"
        else:
            block.is_exempt = is_off or skips_next or (has_orders and bool(IGNORE.search(block.text.text)))
            kept += [block] if block.text and not (is_content and (is_off or skips_next)) else []
            skips_next &= not is_content
    return kept


def _not_ignored(block: SheetBlock) -> list[Span]:
    """A block's lines less those that `docfresh: ignore` exempts.

    In a listing, the comment exempts the whole of a command that takes several lines.
    """
    ignored = {number for number, line in enumerate(block.lines) if IGNORE.search(line.text)}
    for first, parts, _ in (
        shell_lines([line.text for line in block.lines]) if block.shape is SheetShape.LISTING else ()
    ):
        if not ignored.isdisjoint(own := range(first, first + len(parts))):
            ignored.update(own)
    return [line for number, line in enumerate(block.lines) if number not in ignored]


def _is_all_listing(lines: list[Span]) -> bool:
    """Whether a plain text file is one listing: commands, most of them right under a `# comment`."""
    below = [after for line, after in pairwise(lines) if line.text.startswith("#")]
    return 2 * sum(bool(line.strip()) for line in below) > len(below) > 0


class _Parse:
    def __init__(self, text: str, lines: list[Span]) -> None:
        self._text, self._lines = text, lines
        self._laid_out = _laid_out(line.text for line in lines)
        self._source = "\n".join(self._laid_out)
        self._starts = list(accumulate((len(line) + 1 for line in self._laid_out), initial=0))

    def blocks(self) -> Iterator[SheetBlock]:
        quotes: list[int] = []  # where each open one ends
        item_end = read_to = 0
        for tag, detail, (start, end) in self._structure():
            while quotes and quotes[-1] <= start:
                quotes.pop()
            if tag in LEAVES and (lines := self._lines_in(start, end, len(quotes))) and lines[0].start >= read_to:
                if tag == "HtmlBlock" and (table := HTML_TABLE.match(self._text, lines[0].start)):
                    read_to = table.end()
                    yield SheetBlock(
                        SheetShape.TABLE, html_rows(Span.at(table[0], table.start())), end=read_to, syntax=Syntax.HTML
                    )
                else:
                    yield from _leaf(tag, detail, lines, item_end)
            quotes += [end] if tag == "BlockQuote" else []
            item_end = self._end_of(start, end) if tag == "Item" else 0

    def _structure(self) -> Iterator[tuple[str, Any, Extent]]:
        """The start of each block. The bare text of a tight item comes out as a paragraph."""
        bare: Extent | None = None
        leaf_end = 0
        event: Any
        for event, where in pyromark.events_with_range(self._source, options=pyromark.Options.ENABLE_TABLES):
            start, end = where["start"], where["end"]
            if start < leaf_end or "End" in event:
                continue
            tag = event if isinstance(event, str) else event.get("Start", "Text")
            tag, detail = (tag, None) if isinstance(tag, str) else next(iter(tag.items()))
            if tag in (*LEAVES, "List", "Item", "BlockQuote"):
                yield from [("Paragraph", None, bare)] if bare else []
                yield tag, detail, (start, end)
                bare, leaf_end = None, end if tag in LEAVES else 0
            else:  # the range of an escaped character leaves out its backslash
                bare = (bare[0], max(bare[1], end)) if bare else (start - (self._source[start - 1] == "\\"), end)
        yield from [("Paragraph", None, bare)] if bare else []

    def _numbers(self, start: int, end: int) -> range:
        return range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, max(start, end - 1)))

    def _end_of(self, start: int, end: int) -> int:
        end = start + len(self._source[start:end].rstrip(" \n>"))
        return self._lines[self._numbers(start, end)[-1]].end

    def _lines_in(self, start: int, end: int, quotes: int) -> list[Span]:
        """The file's own lines for a range of the parser's, from the first that holds anything."""
        first, *rest = self._numbers(start, start + len(self._source[start:end].rstrip(" ")))
        from_the_end = self._starts[first + 1] - 1 - start
        before = len(self._lines[first].text) - from_the_end
        lines = [(self._lines[first][before:] if before > 0 else self._lines[first]).strip()]
        for line in (self._lines[number] for number in rest):
            marks = re.match(rf"(?:\s*>){{0,{quotes}}}", line.text) if quotes else None
            lines.append(line[marks.end() :].strip() if marks else line.strip())
        return lines if lines[0] else [line for line in lines if line]


def _leaf(tag: str, detail: Any, lines: list[Span], item_end: int) -> list[SheetBlock]:
    end = max(line.end for line in lines if line)
    if tag == "CodeBlock":
        language = None if detail == "Indented" else detail["Fenced"].strip().lower()
        is_closed = len(lines) > 1 and lines[-1].text.startswith(lines[0].text[:3])
        return [
            SheetBlock(
                SheetShape.LISTING,
                lines if language is None else lines[1 : len(lines) - is_closed],
                mark=language or "",
                end=end,
            )
        ]
    if tag == "HtmlBlock" and not lines[0].text.startswith("<table"):
        whole = Span.joined(line for line in lines if not line.text.startswith("#"))  # "#" comments a source out
        return [
            SheetBlock(SheetShape.COMMENT, [whole.group(found, 1).strip()])
            for found in WHOLE_COMMENT.finditer(whole.text)
        ]
    if tag != "Heading":
        return [] if tag == "Rule" else _running_text(lines, item_end, tag == "Table")
    level = int(detail["level"][1])
    if len(lines) == 1 and (title := TITLE.fullmatch(lines[0].text)):
        return [SheetBlock(SheetShape.HEADING, [lines[0].group(title, 1)], level, end=end)]
    blocks = _running_text(lines[:-1], item_end, False)
    if blocks and blocks[-1].shape is SheetShape.PARAGRAPH:  # under a table, the line is a ruler
        blocks[-1] = SheetBlock(SheetShape.HEADING, blocks[-1].lines, level, end=end)
    return blocks


def _running_text(lines: list[Span], item_end: int, is_table: bool) -> list[SheetBlock]:
    """The items, paragraphs and tables in some lines. `item_end` is 0 unless these lines open an item."""
    blocks = [SheetBlock(SheetShape.ITEM, lines[:1], end=item_end)] if item_end and not is_table else []
    shape = SheetShape.ITEM if blocks else None  # of the block that the next line may go on with
    for line, below in pairwise([*lines[len(blocks) :], Span()]):
        if not line or NO_CONTENT.fullmatch(line.text) or ORNAMENT.fullmatch(line.text):
            shape = None
        elif not is_table and (bullet := BULLET.match(line.text)):
            blocks.append(SheetBlock(shape := SheetShape.ITEM, [line[bullet.end() :]], mark=bullet[0].strip()))
        else:
            is_a_row = line.text.startswith("|") or "\t" in line.text or is_rule(below.text)
            is_a_row = is_a_row or (shape is SheetShape.TABLE and len(cells_of(line)) > 1)
            if shape and is_a_row == (shape is SheetShape.TABLE):
                blocks[-1].lines.append(line)
            else:
                blocks.append(SheetBlock(shape := SheetShape.TABLE if is_a_row else SheetShape.PARAGRAPH, [line]))
    return blocks


def _laid_out(lines: Iterable[str]) -> list[str]:
    """The lines as the CommonMark parser needs them: without the dialects' wrappers, and in ASCII.

    In ASCII a byte's offset is a character's. A line keeps its length but for its indent, or else is emptied, so a
    place in it is as far from the line's end as it is in the file. Only the structure is taken from these lines.
    """
    # <??a??> is to CommonMark what {/*a*/} is to MDX: it hides all up to its end
    text = MDX_COMMENT.sub(r"<??\1??>", "\n".join(lines).replace("•", "-").replace("\xa0", " "))
    unwrapped = _unwrapped(NOT_ASCII.sub("x", text).split("\n"))
    return [HIDING_TAG.sub(r"\1x", line) if "<" in line else line for line in unwrapped]


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Takes off an indent that would make code of what a component, a callout or a lead-in holds."""
    margins, above = Margins(), ""
    for written in lines:
        if not (bare := written.strip()):
            yield ""
            continue
        indent = written[: len(written) - len(written.lstrip())].expandtabs(CODE_INDENT)
        line = indent + bare.ljust(len(written.lstrip()))  # pyromark misses a closing fence that has a tab after it
        is_led_in = len(indent) >= CODE_INDENT and not (above.startswith(" ") or BULLET.match(above))
        if is_led_in and (BULLET.match(bare) or FENCE.match(bare)):
            margins.enter(above)
        trimmed, above = margins.trim(line), line
        tag, callout = COMPONENT.fullmatch(bare), INDENTING.match(bare)
        if callout or (tag and tag[2][0].isupper() and not tag[1] and not tag[3].endswith("/")):
            margins.enter(line)
        is_a_bare_callout = (callout or COLON_FENCE.match(bare)) and "`" not in bare and "--" not in bare
        yield "" if is_a_bare_callout or NO_CONTENT.fullmatch(bare) else trimmed
