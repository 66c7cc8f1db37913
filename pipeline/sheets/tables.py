"""A table's rows: which column holds the names, and how the other cells make a description."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.model.sheet import RowCell
from pipeline.sheets.blocks import SheetBlock
from pipeline.sheets.cells import SheetCell, cells_of, is_rule
from pipeline.sheets.entries import IN_CODE, RowSpans, is_a_name
from pipeline.sheets.inline import Syntax, as_typed
from pipeline.sheets.owners import Owners
from pipeline.sheets.spans import Span

# The titles of columns that state a fact, by what the description calls it
FACTS = {
    "Alias:": re.compile(r"short.*(?<!cut)(?<!cuts)|alias.*|abbr.*"),
    "Default:": re.compile(r"defaults?(?: value)?"),
}
EXAMPLE_COLUMN = re.compile(r"examples?|usage")  # "examples", "usage"
DESCRIPTION_COLUMN = re.compile(r"desc|does|meaning|purpose|action|effect")  # "description", "what it does"
NO_VALUE = ("", "-", "–", "—", "n/a")


def in_table(block: SheetBlock, owners: Owners) -> Iterator[RowSpans | Span]:
    """The rows of a table. One that has no name in the column of names comes out as text, to be read as prose."""
    lines = [line for line in block.lines if line and not is_rule(line.text)]
    rows = [cells_of(line, block.syntax) for line in lines]
    if not rows:
        return
    is_ruled = any(is_rule(line.text) for line in block.lines[1:2])
    is_ruled |= block.syntax is Syntax.HTML and "<td" not in lines[0].text
    width = len(rows[0]) if is_ruled else max(Counter(map(len, rows)).items(), key=lambda pair: pair[::-1])[0]
    rows = [
        cells_of(line, block.syntax, width) if len(row) < width else row for line, row in zip(lines, rows, strict=True)
    ]
    head = [cell.text.text for cell in rows[0]]
    is_titled = len(rows) > 1 and all(title[:1].isupper() and not is_a_name(title) for title in head)
    has_head = (is_ruled or is_titled) and not IN_CODE.search(" ".join(head))
    titles = dict(enumerate(title.strip("*` ") for title in head)) if has_head else {}
    main = _column_of_names(rows[has_head:], titles, owners)
    for line, row in zip(lines[has_head:], rows[has_head:], strict=True):
        if main is None or not row[main:] or (cmd := as_typed(row[main].text)).text.strip() in NO_VALUE:
            yield Span.joined((cell.text for cell in row), ": ")
        elif not owners.is_anothers(cmd.text):
            cells = [SheetCell(cell.text, cell.room, titles.get(n, "")) for n, cell in enumerate(row) if n != main]
            desc = Span(description(cells, [cell.text.text for cell in cells])[0])
            term = Span.written_as(row[main].text.text, *row[main].room)
            yield RowSpans(block, cmd, desc, (line.start, line.end), line.end, term, cells)


def _column_of_names(rows: list[list[SheetCell]], titles: dict[int, str], owners: Owners) -> int | None:
    """The number of the first column that mostly holds names, or None.

    A column of aliases, defaults or examples is the last resort.
    """

    def is_named(cell: Span) -> bool:
        if IN_CODE.match(cell.text):
            return True
        text = as_typed(cell).text
        return is_a_name(text) or (owners.is_ours(text) and text[-1] != ".")

    def is_aside(column: int) -> bool:
        return any(pattern.fullmatch(titles.get(column, "").lower()) for pattern in (*FACTS.values(), EXAMPLE_COLUMN))

    filled = Counter(column for row in rows for column in range(len(row)))
    columns = sorted((column for column in filled if 2 * filled[column] >= len(rows)), key=is_aside)
    return next(
        (n for n in columns if 2 * sum(is_named(row[n].text) for row in rows if len(row) > n) >= len(rows)), None
    )


def _label(cell: SheetCell) -> str:
    return next((label for label, title in FACTS.items() if title.fullmatch(cell.title.lower())), "")


def description(cells: Sequence[SheetCell], texts: Sequence[str]) -> tuple[str, dict[int, int]]:
    """What a row says when its cells hold `texts`: the prose first, then the columns that state a fact.

    It comes with the place in it of each cell that says anything, by the cell's number.
    """
    desc, starts = "", {}
    for number in sorted(range(len(cells)), key=lambda number: bool(_label(cells[number]))):
        if texts[number] not in NO_VALUE:
            desc = (desc.removesuffix(".") + ". " if desc else "") + f"{_label(cells[number])} ".lstrip()
            desc, starts[number] = desc + texts[number], len(desc)
    return desc, starts


def row_cells(cells: Sequence[SheetCell]) -> tuple[RowCell, ...]:
    """A row's cells as fields that can be edited, each under a name of its own."""
    texts, titles = [cell.text.text for cell in cells], [cell.title.lower() for cell in cells]
    starts, prose = description(cells, texts)[1], [n for n, cell in enumerate(cells) if not _label(cell)]
    main = max(prose, key=lambda n: (bool(DESCRIPTION_COLUMN.search(titles[n])), len(texts[n].split())), default=None)
    is_usable = [titles.count(title) == 1 and title not in ("", "cmd", "desc") and "=" not in title for title in titles]
    names = (cell.title if is_usable[n] else f"cell {n + 1}" for n, cell in enumerate(cells))
    if main == 0 and len(cells) == 1:
        return (RowCell("desc", texts[0], starts.get(0, -1), True),)
    return tuple(RowCell(name, texts[n], starts.get(n, -1), n == main) for n, name in enumerate(names))
