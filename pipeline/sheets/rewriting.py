"""Edits to a Markdown or text sheet, in the style of the lines around them."""

import re

from pipeline.errors import DocfreshError
from pipeline.sheets.blocks import Shape, cells_of
from pipeline.sheets.entries import Entry
from pipeline.sheets.spans import Span, Splice, spliced

LINE_END = re.compile(r"\r\n?|\n|\Z")
BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
BULLET_ALONE = re.compile(r"\s*(?:[-*+•>]|\d+[.)])?\s*")


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _line_end(text: str, at: int) -> re.Match[str]:
    found = LINE_END.search(text, at)
    assert found
    return found


def _lines(text: str, start: int, end: int) -> tuple[int, int]:
    """From the start of the first line to the end of the last, less its line break."""
    return text.rfind("\n", 0, start) + 1 or text.startswith("\ufeff"), _line_end(text, end).start()


def _escaped(entry: Entry, text: str) -> str:
    return text.replace("|", "\\|") if entry.shape is Shape.TABLE else text


def with_field(text: str, entry: Entry, field: str, value: str) -> list[Splice]:
    """A sentence's `cmd` is only the names in it, so it changes with its `desc`."""
    if field == "cmd" and entry.names:
        return []
    if span := entry.cmd if field == "cmd" else entry.desc:
        return [splice._replace(text=_escaped(entry, splice.text)) for splice in span.splices(value)]
    if entry.shape is Shape.TABLE:
        raise DocfreshError(f"The row for {entry.cmd.text} has no description yet. Write it in the sheet itself.")
    end = _line_end(text, entry.cmd.end).start()
    return [Splice(end, end, f"  # {value}" if entry.shape is Shape.LISTING else f": {value}")]


def without_row(text: str, entry: Entry) -> Splice:
    start, end = _lines(text, *entry.extent)
    if entry.names and not (BULLET_ALONE.fullmatch(text[start : entry.extent[0]]) and end == entry.extent[1]):
        return Splice(entry.extent[0], entry.extent[1] + text.startswith(" ", entry.extent[1]), "")
    end = _line_end(text, end).end()
    is_below_a_blank = start <= 1 or text[:start].endswith(("\n\n", "\n\r\n"))
    blank = BLANK_LINE.match(text, end) if is_below_a_blank else None
    return Splice(start, blank.end() if blank else end, "")


def with_row(text: str, entries: list[Entry], cmd: str, desc: str) -> Splice:
    """A copy of the last row that has a description, with its words changed."""
    newline = _newline(text)
    last = next((entry for entry in reversed(entries) if entry.desc and not entry.names), None)
    if last is None:
        gap = re.compile(r"\r?\n[ \t]*\r?\n(?![ \t])|\s*\Z").search(text, entries[-1].extent[1])
        at = gap.start() if gap else len(text)
        return Splice(at, at, f"{newline}{newline}- `{cmd}`: {desc}")
    start, end = _lines(text, *last.extent)
    if last.shape is Shape.TABLE:
        cells = [cell for cell in cells_of(Span.at(text[start:end], start)) if cell]
        main = next(cell for cell in cells if cell.start <= last.cmd.start < cell.end)
        words = {cell: desc if cell.start == last.desc.start else "" for cell in cells if cell is not main}
        words[main] = f"`{cmd}`" if "`" in main.text else cmd
    else:
        words = {last.cmd: cmd, last.desc: desc if last.desc.text.endswith(".") else desc.removesuffix(".")}
    splices = (Splice(span.start - start, span.end - start, _escaped(last, new)) for span, new in words.items())
    is_spaced = last.shape is not Shape.TABLE and text[:start].endswith(("\n\n", "\n\r\n")) and "\n" in text[start:end]
    return Splice(end, end, newline * (1 + is_spaced) + spliced(text[start:end], splices))


def with_source(text: str, at: int, is_a_heading: bool, url: str) -> Splice:
    newline, (start, end) = _newline(text), _lines(text, at, at)
    if not is_a_heading:
        return Splice(start, start, f"<!-- sources: {url} -->{newline}")
    underline = re.compile(r"\r?\n[=-]{3,}[ \t]*").match(text, end)
    end = underline.end() if underline else end
    return Splice(end, end, f"{newline}{newline}<!-- sources: {url} -->")
