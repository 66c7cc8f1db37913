"""Edits to a Markdown or text sheet: the splices that make them, and the rows that the file must then hold."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.model.finding import Edit
from pipeline.model.sheet import Sentence
from pipeline.model.splices import Extent, Splice, occurrences, spliced
from pipeline.sheets.blocks import SheetShape
from pipeline.sheets.chapters import SectionSpans
from pipeline.sheets.entries import RowSpans
from pipeline.sheets.form import EditRefused, Setting
from pipeline.sheets.rewriting import Rewriter
from pipeline.sheets.tables import description, row_cells

LINE_BREAK = re.compile(r"(?<! ) *[^\S ]\s*")  # or a tab, with the spaces around it
OVER_CELLS = "the row for {} runs over several cells, which this edit would join. Make it in the file itself."


class Expected(NamedTuple):
    at: int  # in the text before the edits
    chapter: SectionSpans
    cmd: str | None  # None for a sentence that was rewritten: its names follow from its words
    desc: str


class Plan:
    def __init__(self, chapters: list[SectionSpans], rewriter: Rewriter, setting: Setting, top: int) -> None:
        """`top` is the offset after the front matter."""
        self._chapters, self._rewriter, self._setting, self._top = chapters, rewriter, setting, top
        self.splices: list[Splice] = []
        self.meant: list[Extent] = []  # all that may change
        self._rows = {
            (section, number): Expected(entry.extent[0], chapter, entry.name, entry.desc.text)
            for section, chapter in enumerate(chapters)
            for number, entry in enumerate(chapter.entries)
        }
        self._added: list[Expected] = []
        self._cited: dict[SectionSpans, list[str]] = defaultdict(list)
        self._repointed: dict[int, str] = {}  # by the offset of the old URL

    def make(self, edits: list[Edit]) -> None:
        fields: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
        drops: list[RowSpans] = []
        for edit in edits:
            chapter = self._chapters[edit.section]
            if isinstance(edit.value, dict):
                self._add(chapter, _one_line(edit.value["cmd"]), _one_line(edit.value["desc"]))
            elif edit.row is None:
                self._cite(chapter, edit.source, edit.value or "")
            elif edit.value is None:
                drops.append(chapter.entries[edit.row])
                self._rows.pop((edit.section, edit.row), None)
            else:
                fields[edit.section, edit.row][edit.field] = _one_line(edit.value)
        self._drop(drops)
        for key in fields.keys() & self._rows.keys():
            entry = self._chapters[key[0]].entries[key[1]]
            self.meant.append(entry.extent if entry.names else self._rewriter.lines(*entry.extent))
            cmd, desc = self._reword(entry, **fields[key]) if entry.names else self._change(entry, fields[key])
            self._rows[key] = self._rows[key]._replace(cmd=cmd, desc=desc)

    def write(self, splice: Splice) -> None:
        self.splices.append(splice)
        self.meant.append((splice.start, splice.end))

    def _drop(self, drops: list[RowSpans]) -> None:
        """Plan the removal of these rows. Refuses if a row that stays is nested in one of them."""
        kept = list(self._rows.values())
        for entry in drops:
            if entry.block.is_yaml and not entry.names:
                why = f"the row for {entry.name} is part of a step. Drop the whole step in the file itself."
                raise EditRefused(self._setting.label, why)
            if not (drop := self._rewriter.without_row(entry)):
                raise EditRefused(self._setting.label, OVER_CELLS.format(entry.name))
            self.write(drop)
            for row in kept[slice(*(bisect_left(kept, at, key=lambda row: row.at) for at in (drop.start, drop.end)))]:
                why = f"the row {_quoted(row.cmd, row.desc)} is nested in the one to drop. Move or drop it first."
                raise EditRefused(self._setting.label, why)
            if entry.holds_more:
                why = f"other text belongs to the row for {entry.name}. Drop it in the file itself."
                raise EditRefused(self._setting.label, why)

    def _change(self, entry: RowSpans, fields: dict[str, str]) -> tuple[str | None, str]:
        """Plan the edit of a row's cmd, description or cells, and return the cmd and desc to expect."""
        cmd, desc = fields.pop("cmd", entry.name), entry.desc.text
        self.splices += self._rewriter.with_cmd(entry, cmd) if cmd != entry.name else []
        if entry.block.shape is SheetShape.TABLE:
            texts = [fields.pop(cell.heading, cell.text) for cell in row_cells(entry.cells)]
            if fields:
                raise EditRefused(self._setting.label, f"the row for {entry.name} has no cell for a description.")
            self.splices += self._rewriter.with_cells(entry, texts)
            desc = description(entry.cells, texts)[0]
        elif "desc" in fields:
            self.splices += self._rewriter.with_desc(entry, desc := fields["desc"])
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
            why = f"the row for {entry.name} is a sentence, and its cmd is only the names in it. Edit its desc."
            raise EditRefused(self._setting.label, why)
        if entry.desc.text.endswith(".") and words[-1:] not in ".!?":  # or it would run into the next
            words += "."
        splices = self._rewriter.with_words(entry, entry.desc, entry.extent, words)
        if self._rewriter.joins_cells(entry, splices):
            raise EditRefused(self._setting.label, OVER_CELLS.format(entry.name))
        self.splices += splices
        return None, words

    def _add(self, chapter: SectionSpans, cmd: str, desc: str) -> None:
        """Plan a new row, in the form of the chapter's last row with a description.

        That is the row that ends last, so never one nested in another. With no such row, the new one is a bullet.
        """
        if chapter.entries[0].block.is_a_file and not self._setting.label.lower().endswith(".cheat"):
            raise EditRefused(self._setting.label, "a new row in it would be run. Add it in the file itself.")
        models = [] if self._rewriter.is_plain else filter(_can_be_copied, chapter.entries)
        model = max(models, key=lambda entry: entry.end, default=None)
        cells = row_cells(model.cells) if model else ()
        if model and any(cell.is_main for cell in cells):
            texts = [desc * cell.is_main for cell in cells]
            splice = self._rewriter.with_row_like(model, cmd, texts)
        elif model and not model.cells:
            desc = desc if model.desc.text.endswith(".") else desc.removesuffix(".")
            splice = self._rewriter.with_row_like(model, cmd, [desc])
        else:
            splice = self._rewriter.with_bullet(chapter.end, cmd, desc)
        self.write(splice)
        self._added.append(Expected(splice.start, chapter, cmd, desc))

    def _cite(self, chapter: SectionSpans, instead_of: int | None, url: str) -> None:
        if instead_of is None:
            at = chapter.titles[-1].end if chapter.titles else self._top
            self.write(self._rewriter.with_source(at, bool(chapter.titles), url))
            self._cited[chapter].append(url)
        elif instead_of >= len(chapter.sources):
            raise self._setting.not_in_the_file(self._setting.sources[instead_of - len(chapter.sources)])
        else:
            old = chapter.sources[instead_of]
            self.write(Splice(old.start, old.end, url))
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
    is_whole = entry.block.shape is SheetShape.ITEM or not (entry.holds_more or entry.block.is_yaml)
    return bool(entry.desc) and not entry.names and is_whole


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
