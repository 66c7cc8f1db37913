"""Edits to a Markdown or text sheet, as splices in the style of the lines around them."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate

from pipeline.model.splices import Extent, Splice, spliced
from pipeline.sheets.blocks import SheetShape
from pipeline.sheets.entries import RowSpans
from pipeline.sheets.inline import Syntax, code_in, in_backticks, spelling
from pipeline.sheets.spans import Span

LINE_END = re.compile(r"\r\n?|\n|\Z")
BLANK_LINE = re.compile(r"[ \t>]*(?:\r\n?|\n)")  # also in a quotation: ">\n"
BLANK_LINE_ABOVE = re.compile(r"(?:\A\ufeff?|\n[ \t>]*\r?\n)\Z")
NO_WORDS = re.compile(r"[\s>]*+(?:[-*+•|]|\d+[.)])?\s*")  # the start of a line, such as "> 1. "
CELL_BORDER = re.compile(r"[|\t<]")  # between two cells: " | ", or "</td><td>"
# What holds for one row alone: a comment, or the id of an element. Code is stepped over.
NOT_COPIED = re.compile(r"(`[^`]*`)| ?(?:<!--.*?-->|\{/\*.*?\*/\})| (?:id|rowspan)=(?:\"[^\"]*\"|\w+)(?=[^<>]*>)")
PIECE = re.compile(r"\w+|\W")  # a word, or any one other character
LONGEST_DIFF = 400  # words and marks; difflib's time grows as their square, so it then skips the commonest


class Rewriter:
    """Makes the splices for edits to one file's text.

    `is_plain` rewrites a name or a description whole, and adds a row as a bullet. It is for where the style of the file
    cannot hold the new words.
    """

    def __init__(self, text: str, syntax: Syntax, is_plain: bool) -> None:
        self._text, self._syntax, self.is_plain = text, syntax, is_plain
        self._newline = self._line_end(0)[0] or "\n"

    def _line_end(self, at: int) -> re.Match[str]:
        found = LINE_END.search(self._text, at)
        assert found
        return found

    def lines(self, start: int, end: int) -> Extent:
        """The extent of the whole lines that hold these offsets, less the last line break."""
        above = self._text.rfind(self._newline[-1], 0, start)
        return above + 1 or int(self._text.startswith("\ufeff")), self._line_end(end).start()

    def _is_below_a_blank(self, start: int) -> bool:
        return bool(BLANK_LINE_ABOVE.search(self._text, max(0, start - 80), start))

    def _spelling(self, entry: RowSpans, text: str) -> list[str]:
        return spelling(text, entry.block.syntax, self._has_pipes(entry))

    def _has_pipes(self, entry: RowSpans) -> bool:
        """Whether it is a table's row in which a pipe must be escaped. A table of tabs knows no escapes."""
        return entry.block.shape is SheetShape.TABLE and "|" in self._text[slice(*entry.extent)]

    def _written(self, entry: RowSpans, text: str) -> str:
        return "".join(self._spelling(entry, text))

    def _changes(self, old: Span, new: str, written: Callable[[int], list[str]], has_code: bool) -> Iterator[Splice]:
        """The splices that turn `old` into `new`, word by word, so that markup and line breaks stay.

        `written` spells `new` for an offset.
        """
        (was, was_at), (now, now_at) = _pieces(old.text, has_code), _pieces(new, has_code)
        for kind, first, last, start, end in SequenceMatcher(None, was, now, len(now) > LONGEST_DIFF).get_opcodes():
            if kind != "equal":
                gone = old[was_at[first] : was_at[last]]
                at = gone.start if gone else old.ends[was_at[first] - 1] if first else old.start
                yield Splice(at, at, "".join(written(at)[now_at[start] : now_at[end]]))
                for extent in zip(gone.starts, gone.ends, strict=True):
                    if "docfresh:" not in self._text[slice(*extent)]:  # an exempted line, between two of its own
                        yield Splice(*extent)

    def with_words(self, entry: RowSpans, old: Span, room: Extent, new: str) -> list[Splice]:
        """The splices that give a description, a sentence or a cell a new text."""
        written = self._spelling(entry, new)
        if new == old.text:
            return []
        if self.is_plain or not (old and new):
            return [Splice(*room, "".join(written))]
        return list(self._changes(old, new, lambda _: written, True))

    def with_cmd(self, entry: RowSpans, new: str, is_whole: bool = False) -> list[Splice]:
        start, end = entry.term.start, entry.term.end
        if self.is_plain or is_whole:
            is_bare = entry.block.shape is SheetShape.LISTING or not (
                self.is_plain or entry.term.text != entry.cmd.text
            )
            return [Splice(start, end, self._written(entry, new if is_bare else in_backticks(new)))]
        code, bare = code_in(self._text[start:end]), self._spelling(entry, new)
        in_code = spelling(new, Syntax.VERBATIM, self._has_pipes(entry))
        return list(
            self._changes(entry.cmd, new, lambda at: in_code if {at - start - 1, at - start} <= code else bare, False)
        )

    def with_desc(self, entry: RowSpans, new: str) -> list[Splice]:
        """The splices that set, replace or remove the description of a row outside a table."""
        desc, term = entry.desc, entry.term
        if desc and new:
            return self.with_words(entry, desc, (desc.start, desc.end), new)
        if desc and desc.start < term.start:
            return [Splice(self.lines(*entry.extent)[0], self.lines(term.start, term.end)[0])]
        if desc:
            return [Splice(term.end, desc.end)]
        if new and entry.block.is_a_file:  # after an instruction in a Dockerfile, "#" starts no comment
            start = self.lines(*entry.extent)[0]
            indent = self._text[start : term.start].removesuffix(self._text[start : term.start].lstrip())
            return [Splice(start, start, f"{indent}# {new}{self._newline}")]
        lead = {SheetShape.LISTING: "  # ", SheetShape.PARAGRAPH: f"{self._newline}: "}.get(entry.block.shape, ": ")
        return [Splice(term.end, term.end, lead + self._written(entry, new))] if new else []

    def with_cells(self, entry: RowSpans, texts: list[str]) -> list[Splice]:
        pairs = zip(entry.cells, texts, strict=True)
        return [splice for cell, text in pairs for splice in self.with_words(entry, cell.text, cell.room, text)]

    def _has_its_lines(self, entry: RowSpans) -> bool:
        """Whether the row has its lines to itself. A sentence, or a row in HTML, may share one with other text."""
        if not entry.names and entry.block.syntax is not Syntax.HTML:
            return True
        if entry.block.shape is SheetShape.ITEM and entry.desc.text != entry.block.text.text:
            return False
        (first, last), (start, end) = entry.extent, self.lines(*entry.extent)
        return bool(NO_WORDS.fullmatch(self._text, start, first)) and not self._text[last:end].strip(" \t|")

    def joins_cells(self, entry: RowSpans, splices: list[Splice]) -> bool:
        """Whether these splices would cut the border between two cells.

        A table that has no column of names is read as prose, so a sentence may run over several cells.
        """
        desc = entry.desc
        joints = (extent for mark, *extent in zip(desc.text, desc.starts, desc.ends, strict=True) if mark == ":")
        borders = [(start, end) for start, end in joints if CELL_BORDER.search(self._text, start, end)]
        return any(cut.start < end and start < cut.end for start, end in borders for cut in splices)

    def without_row(self, entry: RowSpans) -> Splice | None:
        """The splice that removes a row, with all that belongs to it.

        None for a sentence that takes up some cells of a table's row, and not all.
        """
        if not self._has_its_lines(entry):
            (start, end), whole = entry.extent, entry.block.text
            if entry.names and end in whole.starts and whole.text[at := whole.starts.index(end)] == " ":
                end = whole.ends[at]  # the space or line break after the sentence
            elif entry.names and start in whole.ends and whole.text[at := whole.ends.index(start)] == " ":
                start = whole.starts[at]
            return None if entry.names and self.joins_cells(entry, [Splice(start, end)]) else Splice(start, end)
        start, end = self.lines(entry.extent[0], entry.block.end if entry.block.shape is SheetShape.ITEM else entry.end)
        end = self._line_end(end).end()
        blank = BLANK_LINE.match(self._text, end) if self._is_below_a_blank(start) else None
        return Splice(start, blank.end() if blank else end)

    def with_row_like(self, model: RowSpans, cmd: str, texts: list[str]) -> Splice:
        """A copy of `model` below it, with `cmd`, and with `texts` in its cells or as its description."""
        rooms = [cell.room for cell in model.cells] or [(model.desc.start, model.desc.end)]
        words = [Splice(*room, self._written(model, text)) for room, text in zip(rooms, texts, strict=True)]
        if not model.cells and not texts[0]:
            words = self.with_desc(model, "")
        has_lines = self._has_its_lines(model)
        start, end = self.lines(*model.extent) if has_lines else model.extent
        moved = (Splice(a - start, b - start, new) for a, b, new in [*words, *self.with_cmd(model, cmd, True)])
        copy = Span.at(spliced(self._text[start:end], moved), 0).replaced(NOT_COPIED).text
        at = self._line_end(model.end).start() if has_lines else end
        is_spaced = not model.cells and self._is_below_a_blank(start) and self._newline in copy
        return Splice(at, at, self._newline * (has_lines + is_spaced) + copy)

    def with_bullet(self, at: int, cmd: str, desc: str) -> Splice:
        """The splice that adds a row as a list of its own, after the line that holds `at`."""
        end = self._line_end(at)
        row = in_backticks(cmd) + (f": {''.join(spelling(desc, self._syntax))}" if desc else "")
        is_apart = end.end() == len(self._text) or BLANK_LINE.match(self._text, end.end())
        return Splice(end.start(), end.start(), f"{self._newline * 2}- {row}{'' if is_apart else self._newline}")

    def with_source(self, at: int, is_a_heading: bool, url: str) -> Splice:
        """The splice that adds a `sources:` comment, after the heading that ends at `at` or at the top of the file."""
        comment = f"{{/* sources: {url} */}}" if self._syntax is Syntax.MDX else f"<!-- sources: {url} -->"
        at = self._line_end(at).start() if is_a_heading else at
        return Splice(at, at, self._newline * 2 + comment if is_a_heading else comment + self._newline * 2)


def _pieces(text: str, has_code: bool) -> tuple[list[tuple[str, bool, bool]], list[int]]:
    """Its words and marks, and where each starts. A mark in code is spelled otherwise, so it counts as another."""
    words, code = PIECE.findall(text), code_in(text) if has_code else set()
    starts = list(accumulate(map(len, words), initial=0))
    return [(word, at in code, word == "`" and at + 1 in code) for word, at in zip(words, starts, strict=False)], starts
