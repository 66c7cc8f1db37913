"""Edits to a Markdown or text sheet: splices in the style of the lines around them, and the rows that must result."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from pipeline.model.finding import Edit
from pipeline.model.sheet import Sentence
from pipeline.model.splices import Extent, Splice, occurrences, spliced
from pipeline.patterns import regex
from pipeline.sheets.blocks import SheetShape
from pipeline.sheets.chapters import SectionSpans
from pipeline.sheets.entries import RowSpans, description, row_cells
from pipeline.sheets.form import EditRefused, Setting
from pipeline.sheets.head import is_yaml
from pipeline.sheets.inline import Syntax, code_in, in_backticks, spelling
from pipeline.sheets.spans import Lines, Span

BLANK_LINE = regex(r"[ \t>]*(?:\r\n?|\n)")  # also in a quotation: ">\n"
BLANK_LINE_ABOVE = regex(r"(?:\A\ufeff?|\n[ \t>]*\r?\n)\Z")
NO_WORDS = regex(r"[\s>]*+(?:[-*+•|]|\d+[.)])?\s*")  # the start of a line, such as "> 1. "
CELL_BORDER = regex(r"[|\t<]")  # between two cells: " | ", or "</td><td>"
# What holds for one row alone: a comment, or the id of an element. Code is stepped over.
NOT_COPIED = regex(r"(`[^`]*`)| ?(?:<!--.*?-->|\{/\*.*?\*/\})| (?:id|rowspan)=(?:\"[^\"]*\"|\w+)(?=[^<>]*>)")
PIECE = regex(r"\w+|\W")  # a word, or any one other character
LONGEST_DIFF = 400  # words and marks; difflib's time grows as their square, so it then skips the commonest
LINE_BREAK = regex(r"(?<! ) *[^\S ]\s*")  # or a tab, with the spaces around it


class Rewriter:
    """Makes the splices for edits to one file's text.

    `is_plain` rewrites a name or a description whole, and adds a row as a bullet. It is for where the style of the file
    cannot hold the new words.
    """

    def __init__(self, lines: Lines, syntax: Syntax, is_plain: bool) -> None:
        self._lines, self._syntax, self.is_plain = lines, syntax, is_plain
        self._text, self._newline = lines.text, lines.newline

    def _whole_lines(self, start: int, end: int) -> Extent:
        return self._lines.start_of(start), self._lines.end_of(end)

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
            return [Splice(self._lines.start_of(desc.start), self._lines.start_of(term.start))]
        if desc:
            return [Splice(term.end, desc.end)]
        if new and entry.block.is_a_file:  # after an instruction in a Dockerfile, "#" starts no comment
            start = self._lines.start_of(term.start)
            indent = self._text[start : term.start].removesuffix(self._text[start : term.start].lstrip())
            return [Splice(start, start, f"{indent}# {new}{self._newline}")]
        lead = {SheetShape.LISTING: "  # ", SheetShape.PARAGRAPH: f"{self._newline}: "}.get(entry.block.shape, ": ")
        return [Splice(term.end, term.end, lead + self._written(entry, new))] if new else []

    def _has_its_lines(self, entry: RowSpans) -> bool:
        """Whether the row has its lines to itself. A sentence, or a row in HTML, may share one with other text."""
        if not entry.names and entry.block.syntax is not Syntax.HTML:
            return True
        if entry.block.shape is SheetShape.ITEM and entry.desc.text != entry.block.text.text:
            return False
        (first, last), (start, end) = entry.extent, self._whole_lines(*entry.extent)
        return bool(NO_WORDS.fullmatch(self._text, start, first)) and not self._text[last:end].strip(" \t|")

    def harm_of(self, entry: RowSpans, splices: list[Splice]) -> str | None:
        """What these splices would break around a row, though the row itself might read back.

        A table that has no column of names is read as prose, so a sentence may run over several cells.
        """
        block, desc = entry.block, entry.desc if entry.names else Span()
        if splices and (block.is_yaml or block.mark == "json"):
            start, end = self._whole_lines(block.text.start, block.text.end)
            if is_yaml(self._text[start:end]) and not is_yaml(spliced(self._text[:end], splices)[start:]):
                return f"it would not be valid {block.mark.upper()}"
        joints = (extent for mark, *extent in zip(desc.text, desc.starts, desc.ends, strict=True) if mark == ":")
        borders = [(start, end) for start, end in joints if CELL_BORDER.search(self._text, start, end)]
        first, last = self._whole_lines(*entry.extent)
        partial = [cut for cut in splices if cut.text or cut.start > first or cut.end < last]
        if any(cut.start < end and start < cut.end for start, end in borders for cut in partial):
            return f"the row for {entry.name} runs over several cells, which this edit would join"
        return None

    def without_row(self, entry: RowSpans) -> Splice:
        """The splice that removes a row, with all that belongs to it."""
        if not self._has_its_lines(entry):
            (start, end), whole = entry.extent, entry.block.text
            if entry.names and end in whole.starts and whole.text[at := whole.starts.index(end)] == " ":
                end = whole.ends[at]  # the space or line break after the sentence
            elif entry.names and start in whole.ends and whole.text[at := whole.ends.index(start)] == " ":
                start = whole.starts[at]
            return Splice(start, end)
        last = entry.block.end if entry.block.shape is SheetShape.ITEM else entry.end
        start, end = self._lines.start_of(entry.extent[0]), self._lines.offset(self._lines.number(last) + 1)
        blank = BLANK_LINE.match(self._text, end) if self._is_below_a_blank(start) else None
        return Splice(start, blank.end() if blank else end)

    def with_row_like(self, model: RowSpans, cmd: str, texts: list[str]) -> Splice:
        """A copy of `model` below it, with `cmd`, and with `texts` in its cells or as its description."""
        rooms = [cell.room for cell in model.cells] or [(model.desc.start, model.desc.end)]
        words = [Splice(*room, self._written(model, text)) for room, text in zip(rooms, texts, strict=True)]
        if not model.cells and not texts[0]:
            words = self.with_desc(model, "")
        has_lines = self._has_its_lines(model)
        start, end = self._whole_lines(*model.extent) if has_lines else model.extent
        moved = (Splice(a - start, b - start, new) for a, b, new in [*words, *self.with_cmd(model, cmd, True)])
        copy = Span.at(spliced(self._text[start:end], moved), 0).replaced(NOT_COPIED).text
        at = self._lines.end_of(model.end) if has_lines else end
        is_spaced = not model.cells and self._is_below_a_blank(start) and self._newline in copy
        return Splice(at, at, self._newline * (has_lines + is_spaced) + copy)

    def with_bullet(self, at: int, cmd: str, desc: str) -> Splice:
        """The splice that adds a row as a list of its own, after the line that holds `at`."""
        end, below = self._lines.end_of(at), self._lines.offset(self._lines.number(at) + 1)
        row = in_backticks(cmd) + (f": {''.join(spelling(desc, self._syntax))}" if desc else "")
        is_apart = below == len(self._text) or BLANK_LINE.match(self._text, below)
        return Splice(end, end, f"{self._newline * 2}- {row}{'' if is_apart else self._newline}")

    def with_source(self, at: int, is_a_heading: bool, url: str) -> Splice:
        """The splice that adds a `sources:` comment, after the heading that ends at `at` or at the top of the file."""
        comment = f"{{/* sources: {url} */}}" if self._syntax is Syntax.MDX else f"<!-- sources: {url} -->"
        at = self._lines.end_of(at) if is_a_heading else at
        return Splice(at, at, self._newline * 2 + comment if is_a_heading else comment + self._newline * 2)


def _pieces(text: str, has_code: bool) -> tuple[list[tuple[str, bool, bool]], list[int]]:
    """Its words and marks, and where each starts. A mark in code is spelled otherwise, so it counts as another."""
    words, code = PIECE.findall(text), code_in(text) if has_code else set()
    starts = list(accumulate(map(len, words), initial=0))
    return [(word, at in code, word == "`" and at + 1 in code) for word, at in zip(words, starts, strict=False)], starts


class Expected(NamedTuple):
    at: int  # in the text before the edits
    chapter: SectionSpans
    cmd: str | None  # None for a sentence that was rewritten: its names follow from its words
    desc: str


class Plan:
    def __init__(self, chapters: list[SectionSpans], rewriter: Rewriter, setting: Setting) -> None:
        self._chapters, self._rewriter, self._setting = chapters, rewriter, setting
        self._splices: list[Splice] = []
        self._rows = {
            (section, number): Expected(entry.extent[0], chapter, entry.name, entry.desc.text)
            for section, chapter in enumerate(chapters)
            for number, entry in enumerate(chapter.entries)
        }
        self._added: list[Expected] = []
        self._cited: dict[SectionSpans, list[str]] = defaultdict(list)
        self._repointed: dict[int, str] = {}  # by the offset of the old URL

    def splices_for(self, edits: list[Edit], top: int) -> list[Splice]:
        """`top` is the offset after the front matter."""
        fields: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
        for edit in edits:
            chapter = self._chapters[edit.section]
            if isinstance(edit.value, dict):
                self._add(chapter, _one_line(edit.value["cmd"]), _one_line(edit.value["desc"]))
            elif edit.row is None:
                self._cite(chapter, edit.source, edit.value or "", top)
            elif edit.value is None:
                self._drop(chapter.entries[edit.row])
                self._rows.pop((edit.section, edit.row), None)
            else:
                fields[edit.section, edit.row][edit.field] = _one_line(edit.value)
        for key in fields.keys() & self._rows.keys():
            entry = self._chapters[key[0]].entries[key[1]]
            cmd, desc = self._reword(entry, **fields[key]) if entry.names else self._change(entry, fields[key])
            self._rows[key] = self._rows[key]._replace(cmd=cmd, desc=desc)
        return self._splices

    def _write(self, entry: RowSpans, splices: list[Splice]) -> None:
        if why := self._rewriter.harm_of(entry, splices):
            raise EditRefused(self._setting, why)
        self._splices += splices

    def _drop(self, entry: RowSpans) -> None:
        if entry.holds_more:
            raise EditRefused(self._setting, f"other text belongs to the row for {entry.name}")
        self._write(entry, [self._rewriter.without_row(entry)])

    def _change(self, entry: RowSpans, fields: dict[str, str]) -> tuple[str | None, str]:
        """Plan the edit of a row's cmd, description or cells, and return the cmd and desc to expect."""
        cmd, desc = fields.pop("cmd", entry.name), entry.desc.text
        self._write(entry, self._rewriter.with_cmd(entry, cmd) if cmd != entry.name else [])
        if entry.block.shape is SheetShape.TABLE:
            texts = [fields.pop(cell.heading, cell.text) for cell in row_cells(entry.cells)]
            if fields:
                raise EditRefused(self._setting, f"the row for {entry.name} has no cell for a description")
            for cell, text in zip(entry.cells, texts, strict=True):
                self._write(entry, self._rewriter.with_words(entry, cell.text, cell.room, text))
            desc = description(entry.cells, texts)[0]
        elif "desc" in fields:
            self._write(entry, self._rewriter.with_desc(entry, desc := fields["desc"]))
        return cmd, desc

    def _reword(self, entry: RowSpans, cmd: str | None = None, desc: str | None = None) -> tuple[str | None, str]:
        """Plan the edit of a row that is a sentence, and return the cmd and desc to expect.

        A sentence's cmd is only the names in it, so a new cmd changes those names in the sentence.
        """
        names, words = cmd.split(Sentence.JOINT) if cmd else [], entry.desc.text if desc is None else desc
        if len(names) == len(entry.names):
            for old, new in zip(entry.names, names, strict=True):
                if len(found := occurrences(words, old)) == 1 and not (desc and new in words):
                    words = spliced(words, [Splice(*found[0], new)])
        if any(name not in words for name in names) or (cmd and cmd != entry.name and words == entry.desc.text):
            why = f"the row for {entry.name} is a sentence, and its cmd is only the names in it"
            raise EditRefused(self._setting, why, "Edit its desc.")
        if entry.desc.text.endswith(".") and words[-1:] not in ".!?":  # or it would run into the next
            words += "."
        self._write(entry, self._rewriter.with_words(entry, entry.desc, entry.extent, words))
        return None, words

    def _add(self, chapter: SectionSpans, cmd: str, desc: str) -> None:
        """Plan a new row, in the form of the chapter's last row with a description.

        That is the row that ends last, so never one nested in another. With no such row, the new one is a bullet.
        """
        if chapter.entries[0].block.is_a_file and not self._setting.label.lower().endswith(".cheat"):
            raise EditRefused(self._setting, "a new row in it would be run")
        models = [] if self._rewriter.is_plain else filter(_can_be_copied, chapter.entries)
        fitting = (each for each in models if not (cmd.startswith("-") and _is_a_line_of_code(each)))
        model = max(fitting, key=lambda entry: entry.end, default=None)
        cells = row_cells(model.cells) if model else ()
        if model and any(cell.is_main for cell in cells):
            texts = [desc * cell.is_main for cell in cells]
            splice = self._rewriter.with_row_like(model, cmd, texts)
        elif model and not model.cells:
            desc = desc if model.desc.text.endswith(".") else desc.removesuffix(".")
            splice = self._rewriter.with_row_like(model, cmd, [desc])
        else:
            splice = self._rewriter.with_bullet(chapter.end, cmd, desc)
        self._splices.append(splice)
        self._added.append(Expected(splice.start, chapter, cmd, desc))

    def _cite(self, chapter: SectionSpans, instead_of: int | None, url: str, top: int) -> None:
        if instead_of is None:
            at = chapter.titles[-1].end if chapter.titles else top
            self._splices.append(self._rewriter.with_source(at, bool(chapter.titles), url))
            self._cited[chapter].append(url)
        elif instead_of >= len(chapter.sources):
            raise self._setting.not_in_the_file(self._setting.sources[instead_of - len(chapter.sources)])
        else:
            old = chapter.sources[instead_of]
            self._splices.append(Splice(old.start, old.end, url))
            self._repointed[old.start] = url

    def differences(self, chapters: list[SectionSpans]) -> Iterator[str]:
        """How `chapters`, read from the new text, depart from what was meant."""
        found = [(chapter, entry) for chapter in chapters for entry in chapter.entries][::-1]
        paired: dict[tuple[SectionSpans, SectionSpans], str] = {}
        for row in sorted([*self._added, *self._rows.values()], key=lambda row: row.at):
            if not found or not _reads_as(found[-1][1], row):
                why = " (a sentence is a row only while it names something of the program)" if row.cmd is None else ""
                yield f"it would not hold the row {_quoted(row.cmd, row.desc)}{why}"
                return
            chapter, entry = found.pop()
            paired[row.chapter, chapter] = entry.name
            rest = row.desc.partition(entry.desc.text)[2] if row.cmd is None else ""
            while rest and found and found[-1][1].names and found[-1][1].desc.text in rest:  # one sentence became two
                rest = rest.partition(found.pop()[1].desc.text)[2]
        yield from (f"it would gain the row {_quoted(entry.name, entry.desc.text)}" for _, entry in found)
        for (old, new), name in paired.items():
            urls = [self._repointed.get(url.start, url.text) for url in old.sources]
            urls += [url for chapter in old.lineage for url in self._cited[chapter]]
            if _titles(old) != _titles(new) or set(urls) != {url.text for url in new.sources}:
                yield f"the row for {name} would not have the heading and the sources that were meant"


def _can_be_copied(entry: RowSpans) -> bool:
    """Whether a copy of the row can stand below it, without coming between it and what goes on from it."""
    return bool(entry.desc) and not entry.names and (entry.block.shape is SheetShape.ITEM or not entry.holds_more)


def _is_a_line_of_code(entry: RowSpans) -> bool:
    """Whether the row is a command in a listing that names its language, where a bare flag would be out of place."""
    return entry.is_a_step and bool(entry.block.mark) and not entry.block.is_a_file


def _one_line(text: str) -> str:
    return LINE_BREAK.sub(" ", text).strip()


def _reads_as(entry: RowSpans, row: Expected) -> bool:
    if row.cmd is None:
        return bool(entry.names) and entry.desc.text in row.desc
    return (entry.name, entry.desc.text.strip(": ")) == (row.cmd, row.desc.strip(": "))


def _titles(chapter: SectionSpans) -> list[str]:
    return [block.text.text for block in chapter.titles]


def _quoted(cmd: str | None, desc: str) -> str:
    return f'"{": ".join(filter(None, (cmd, desc))):.100}"'
