"""A table's row to its cells.

The parser's own cells will not do: it cuts `a|b` in two inside backticks, and drops the cells that are then too many.
"""

import re
from typing import NamedTuple

from pipeline.model.splices import Extent, between
from pipeline.sheets.inline import CODE, Syntax, as_read
from pipeline.sheets.spans import Span

PIPE, PIPE_OUTSIDE_CODE = re.compile(r"(\\\|)|\|"), re.compile(rf"(\\[|`]|{CODE})|\|")
ESCAPED_PIPE = re.compile(r"\\\|")
TABS = re.compile(r"\t+")
COMMENTED_OUT = re.compile(r"<!--(?!\s*docfresh:).*?(?:-->|$)", re.DOTALL)  # <!-- <tr>...</tr> -->
# <tr>...</tr>, with any comment after it. End tags are optional in HTML
HTML_ROW = re.compile(r"<tr\b.*?(?:</tr>(?: *<!--[^<>]*-->)?|(?<!\s)(?=\s*(?:<tr\b|</table>)))", re.DOTALL)
HTML_CELL = re.compile(r"<t[dh]\b[^<>]*>(.*?)(?=</t[dhr]>|<t[dh]\b|\Z)", re.DOTALL)  # '<td class="x">Hold it</td>'


class SheetCell(NamedTuple):
    text: Span  # as it is read
    room: Extent  # of all that is written in it, less its padding
    title: str = ""  # of its column


def is_rule(line: str) -> bool:
    """Whether this is the line under a table's head: "|---|---|"."""
    return "|" in line and "-" in line and not line.strip("|-: \t")


def html_rows(table: Span) -> list[Span]:
    table = table.replaced(COMMENTED_OUT)
    return [table.group(found) for found in HTML_ROW.finditer(table.text)]


def cells_of(line: Span, syntax: Syntax = Syntax.VERBATIM, width: int = 0) -> list[SheetCell]:
    """The cells of one row of a table.

    `width` is the table's usual number of cells, which tells a lone backtick from one that opens a code span.
    """
    if syntax is Syntax.HTML:
        return [_cell(line, *found.span(1), syntax) for found in HTML_CELL.finditer(line.text)]
    stretches = _stretches(line.text, PIPE_OUTSIDE_CODE)
    if len(stretches) < width == len(plain := _stretches(line.text, PIPE)):
        is_spaced = all(line.text[end - 1] == " " for _, end in plain[:-1])
        stretches = plain if is_spaced or line.text.count("`") % 2 else stretches
    return [_cell(line, start, end, syntax) for start, end in stretches]


def _stretches(line: str, pipe: re.Pattern[str]) -> list[Extent]:
    found = between(pipe, line)
    if len(found) == 1:
        return between(TABS, line)
    return found[line.startswith("|") : len(found) - (found[-1][0] == len(line))]


def _cell(line: Span, start: int, end: int, syntax: Syntax) -> SheetCell:
    if not (written := line[start:end].strip()):
        at = line.ends[start - (end - start < 2)] if start else line.start
        return SheetCell(written, (at, at))
    text = written if syntax is Syntax.HTML else written.replaced(ESCAPED_PIPE, lambda _: "|")
    return SheetCell(as_read(text, syntax), (written.start, written.end))
