"""A table's rows: which column holds the names, how the other cells make a description, and the way back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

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
FULL_STOP = re.compile(r"(?<=\.) ")  # the space in "Hold it. Then cool"
ALIKE = 0.6  # difflib's own cutoff for a close match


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
    titles = dict(enumerate(title.strip("*` ").lower() for title in head)) if has_head else {}
    main = _column_of_names(rows[has_head:], titles, owners)
    for line, row in zip(lines[has_head:], rows[has_head:], strict=True):
        if main is None or not row[main:] or (cmd := as_typed(row[main].text)).text.strip() in NO_VALUE:
            yield Span.joined((cell.text for cell in row), ": ")
        elif not owners.is_anothers(cmd.text):
            cells = [SheetCell(cell.text, cell.room, titles.get(n, "")) for n, cell in enumerate(row) if n != main]
            desc = Span(description(cells, [cell.text.text for cell in cells]))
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
        return any(pattern.fullmatch(titles.get(column, "")) for pattern in (*FACTS.values(), EXAMPLE_COLUMN))

    filled = Counter(column for row in rows for column in range(len(row)))
    columns = sorted((column for column in filled if 2 * filled[column] >= len(rows)), key=is_aside)
    return next(
        (n for n in columns if 2 * sum(is_named(row[n].text) for row in rows if len(row) > n) >= len(rows)), None
    )


def _label(cell: SheetCell) -> str:
    return next((label for label, title in FACTS.items() if title.fullmatch(cell.title)), "")


def description(cells: Sequence[SheetCell], texts: Sequence[str]) -> str:
    """What a row says when its cells hold `texts`: the prose first, then the columns that state a fact."""
    said = [(_label(cell), text) for cell, text in zip(cells, texts, strict=True) if text not in NO_VALUE]
    parts = [f"{label} {text}" if label else text for label, text in sorted(said, key=lambda pair: bool(pair[0]))]
    return " ".join([*(part.removesuffix(".") + "." for part in parts[:-1]), *parts[-1:]])


def shared_out(desc: str, cells: Sequence[SheetCell], is_new: bool = False) -> list[str] | None:
    """The text of each cell for a new description; None if no cell can take it.

    A cell that `desc` does not speak of keeps its text, or in a new row is empty. What is no other cell's goes to the
    main one.
    """
    old = [cell.text.text for cell in cells]
    texts = [""] * len(cells) if is_new else old.copy()
    for number, cell in reversed(list(enumerate(cells))):
        if (label := _label(cell)) and (fact := re.fullmatch(rf"(.*\. )?{label} ((?:(?!\. [A-Z]\w+: ).)+)", desc)):
            desc, texts[number] = (fact[1] or "").rstrip(), fact[2]
    prose = [number for number, cell in enumerate(cells) if not _label(cell)]
    if prose:
        main = max(prose, key=lambda n: (bool(DESCRIPTION_COLUMN.search(cells[n].title)), len(old[n].split())))
        others = [number for number in prose if old[number] not in NO_VALUE and not is_new]
        sentences = FULL_STOP.split(desc)
        for number in [*(n for n in others if n < main), *(n for n in reversed(others) if n > main)]:
            count = len(FULL_STOP.split(old[number]))
            cut = slice(count) if number < main else slice(-count, None)
            is_main_kept = old[main].removesuffix(".") in desc and len(sentences) > count
            if _is_a_version_of(old[number], part := " ".join(sentences[cut]), is_main_kept, len(sentences) > count):
                texts[number], sentences[cut] = part, []
        texts[main] = " ".join(sentences) or (old[main] if old[main] in NO_VALUE else "")
    elif desc:
        return None
    said = [n for n in sorted(range(len(cells)), key=lambda n: n not in prose) if texts[n] not in NO_VALUE]
    for number in said[:-1]:  # the full stop that parts it from the next cell is not its own
        texts[number] = texts[number] if old[number].endswith(".") else texts[number].removesuffix(".")
    return texts


def _is_a_version_of(old: str, new: str, is_main_kept: bool, leaves_some: bool) -> bool:
    """Whether `new` is a side cell's text, edited or not, rather than a part of the main cell's."""
    old, new = old.removesuffix("."), new.removesuffix(".")
    has_its_shape = (len(old.split()), old[:1] == "`", old[:1].isupper()) == (
        len(new.split()),
        new[:1] == "`",
        new[:1].isupper(),
    )
    is_alike = SequenceMatcher(None, old, new).ratio() >= ALIKE
    return old == new or (leaves_some and is_alike) or (is_main_kept and has_its_shape)
