"""Which columns each cell of an HTML table stands in, given `rowspan` and `colspan`."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pipeline import limits
from pipeline.read.passages import TOO_MANY, Cell, OverLimit

WIDEST_SPAN = 50  # colspan="100" means "all of them"
REPEAT_COST = 20  # characters that a repeated cell counts for besides its text, so that empty ones are bounded too


class Placed(NamedTuple):
    text: str
    columns: range
    rows_left: int  # below this one; negative for rowspan="0", which runs to the end of its section


class Grid:
    """Takes the rows of a page's tables in order."""

    def __init__(self) -> None:
        self._above: list[Placed] = []
        self._section = 0
        self._repeated = 0

    def place(self, row: LexborNode, cells: list[LexborNode], texts: list[str]) -> list[Placed]:
        """The row's cells from left to right, with those that reach down into it."""
        section = row.parent.mem_id if row.parent else 0
        above = self._above if section == self._section else []
        placed = [cell._replace(rows_left=cell.rows_left - 1) for cell in above if cell.rows_left]
        self._repeated += sum(len(cell.text) + REPEAT_COST * len(cell.columns) for cell in placed)
        if self._repeated > limits.BODY_BYTES:
            raise OverLimit(TOO_MANY)
        taken, at = {column for cell in placed for column in cell.columns}, 0
        for cell, text in zip(cells, texts, strict=True):
            while at in taken:
                at += 1
            width = min(_span(cell, "colspan") or 1, WIDEST_SPAN)
            placed.append(Placed(text, range(at, at + width), _span(cell, "rowspan") - 1))
            at += width
        self._above, self._section = sorted(placed, key=lambda cell: cell.columns.start), section
        return self._above


def _span(cell: LexborNode, attribute: str) -> int:
    value = (cell.attrs.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else 1


def has_spans(row: list[Placed]) -> bool:
    return any(cell.rows_left or len(cell.columns) > 1 for cell in row)


def titled(columns: dict[int, str], head: list[Placed]) -> dict[int, str]:
    """The columns' titles after one more row of the head: "Default" over "Linux" makes "default linux"."""
    titles = dict(columns)
    for cell in head:
        title = cell.text.strip("`").lower()
        for column in cell.columns:
            upper = columns.get(column, "")
            titles[column] = upper if upper.endswith(title) else f"{upper} {title}".strip()
    return titles


def cells_of(row: list[Placed], columns: dict[int, str]) -> tuple[Cell, ...]:
    """A row's cells, each with its column's title.

    A cell that runs across "Default" and "Meaning" gets no title, unless it is the first, which names the row.
    """
    cells = []
    for cell in row:
        title = columns.get(cell.columns.start, "")
        is_its_own = cell.columns.start == 0 or all(columns.get(column, title) == title for column in cell.columns)
        cells.append(Cell(title if is_its_own else "", cell.text))
    return tuple(cells)
