"""The files that `lint` is given, read into rows that know their place."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import islice
from operator import getitem
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.row import Row, titles_of
from pipeline.errors import DocfreshError
from pipeline.read.formats.markdown_page import FRONT_MATTER
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.chapters import read_body
from pipeline.sheets.entries import RowSpans
from pipeline.sheets.form import Setting
from pipeline.sheets.json_sheet import JsonSheet
from pipeline.sheets.jsontext import CHARACTER
from pipeline.sheets.owners import Owners
from pipeline.sheets.prose import in_prose
from pipeline.sheets.spans import Span
from pipeline.workspace.matches import files_matching, is_many

ENDINGS = (".md", ".mdx", ".markdown", ".mdc", ".rst", ".txt", ".cheat")
# In a folder, these tell of the past, whose commands are rightly gone: CHANGELOG.md, blog/2.0.md, upgrading.md
OF_THE_PAST = re.compile(
    r"(?:^|/)(?:change(?:log)?s?|history|news|releases?(?:[-_]?notes)?|blog|upgrading|migrat(?:ion|ing)[\w-]*)[./]",
    re.I,
)
LINE_END = re.compile(r"\r\n?|\n")
EXEMPTING = re.compile(r"docfresh:\s*(?:ignore|off)\W*(?:\n#*.*)?\Z")  # "<!-- docfresh: off -->\n## kiln wipe"
JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*:)?')  # a value, or a key with its colon
# A table that is drawn, so that its columns must stay in line: from "+---+---+" or "====  ====" to its last rule
DRAWN_TABLE = re.compile(r"(?m)^ *\+[-=+]+\+[ \r]*\n(?: *[|+].*\n?)+|^ *=+ +=(?s:.*?)(?:==[ \r]*\n[ \r]*\n|\Z)")


class PlacedRow(NamedTuple):
    row: Row
    span: Span  # its cmd; of a sentence, all of it
    block: int = 0  # the same for the rows of one table or list
    only_names: bool = False  # in a table or a list, a row need not show an option's value
    output: str = ""  # what is shown below it


@dataclass
class Document:
    label: str
    text: str
    rows: list[PlacedRow] = field(default_factory=list)
    lines_to_follow: list[str] = field(default_factory=list)  # commands, code in sentences, and headings over flags

    @cached_property
    def _starts(self) -> list[int]:
        return [int(self.text.startswith("\ufeff")), *(found.end() for found in LINE_END.finditer(self.text))]

    @cached_property
    def drawn_tables(self) -> list[range]:
        return [range(*found.span()) for found in DRAWN_TABLE.finditer(self.text)]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column, both from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def line(self, number: int) -> str:
        end = self._starts[number] if number < len(self._starts) else None
        return self.text[self._starts[number - 1] : end].rstrip("\r\n")


def files_in(written: str) -> list[str]:
    """A file, or the documents of a folder or a glob."""
    if not is_many(Path(), written):
        return [Path(written).as_posix()]
    found = files_matching(Path(), written, ENDINGS)
    if not found and not Path(written).is_dir():
        raise DocfreshError(f"{written}: no file matches.")
    return [name for name in found if not OF_THE_PAST.search(name.removeprefix(Path(written).as_posix()))]


def read_document(label: str, text: str, programs: Sequence[str]) -> Document:
    setting = Setting(label, programs=tuple(programs))
    if label.lower().endswith(".json"):
        rows = list(_rows_of_json(text, setting))
        return Document(label, text, rows, [each.row.cmd for each in rows])
    holding = ["--", *programs, *(name.replace("-", "_") for name in programs)]
    if not any(each in text for each in holding):
        return Document(label, text)
    matter = FRONT_MATTER.match(text)
    body = read_body(text, setting, matter.end() if matter else int(text.startswith("\ufeff")), [], holding)
    document = Document(label, text)
    for chapter in body.chapters:
        titles = titles_of(" / ".join(block.text.text for block in chapter.titles))
        for entry in (each for own in chapter.entries for each in _with_examples(own, body.owners)):
            row = Row(entry.name, entry.desc.text, titles=titles, is_prose=bool(entry.names))
            is_listed = entry.block.shape in (SheetShape.TABLE, SheetShape.ITEM)
            block = id(chapter) if entry.block.shape is not SheetShape.TABLE else id(entry.block)
            document.rows.append(PlacedRow(row, entry.cmd, block, is_listed, text[entry.extent[1] : entry.end]))
            lines = _commands_in_titles(chapter.titles, text) if row.cmd.startswith("-") else [row.cmd]
            in_code = (name for name in entry.names if f"`{name}`" in row.desc)
            document.lines_to_follow += in_code if row.is_prose else lines
    return document


def _commands_in_titles(titles: Sequence[SheetBlock], text: str) -> Iterator[str]:
    """The headings, less those with a comment that exempts them, on their line or right above."""
    for title in (block.text for block in titles):
        if not EXEMPTING.search(text, max(0, title.start - 80), title.end):
            yield titles_of(title.text).strip()


def _with_examples(entry: RowSpans, owners: Owners) -> Iterator[RowSpans]:
    """A row, and the sentences of its description that hold a command."""
    yield entry
    if not entry.names and entry.block.shape is not SheetShape.LISTING:
        for text in [cell.text for cell in entry.cells] or [entry.desc]:
            if any(f"`{program} " in text.text for program in owners.ours):
                yield from in_prose(entry.block, text, owners, False)


def _rows_of_json(text: str, setting: Setting) -> Iterator[PlacedRow]:
    sheet = JsonSheet(text, setting).sheet
    # The sheet again, with each string replaced by its offset in the file
    offsets = json.loads(JSON_STRING.sub(lambda found: found[0] if found[1] else str(found.start()), text).encode())
    for place, section, row in sheet.rows():
        start = reduce(getitem, place.path, offsets)["cmd"] + 1
        written = islice(CHARACTER.finditer(text, start), len(row.cmd))
        span = Span(row.cmd, *zip(*(each.span() for each in written), strict=True))
        titles = titles_of(section.title, section.groups[place.group].title)
        yield PlacedRow(Row(row.cmd, row.desc, titles=titles), span, id(section))
