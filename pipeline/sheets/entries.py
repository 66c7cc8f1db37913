"""The rows that a file sets out as such in lists, listings and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pipeline.model.sheet import RowCell, Sentence
from pipeline.model.splices import Extent
from pipeline.patterns import regex
from pipeline.read.keys import CHORD
from pipeline.read.names import FLAG, SLASH, is_distinctive, names_in
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.inline import SheetCell, Syntax, as_typed, cells_of, is_rule
from pipeline.sheets.program import Owners
from pipeline.sheets.spans import Span
from pipeline.usage.notation import COMMENT_OR_BLANK, FAINT_PROMPT, shell_lines

_CODE = r"(?:\*\*)?(?:`` .+? ``|`[^`]+`|(?:<(?:kbd|code)>[^<>]+</(?:kbd|code)> ?\+? ?)+)(?:\*\*)?"
_NAMES = rf"{_CODE}(?:(?:, ?| ?[/|] ?| or | ){_CODE})*"
IN_CODE = regex(_NAMES)  # one or more names in code type: "`-o`, `--out`", "<kbd>Esc</kbd>"
# "`--soak <time>`: Hold the peak", "**/plan** - Plan a firing"
TERM = regex(rf"({_NAMES}|\*\*[-/][^*]+\*\*|[-/][\w-]+(?: [<\[]\S+)*)(?:\s*:\s+|\s+[-–—]+\s+|$| (?=[A-Z]))(.*)")
# "# Fire the load", but not a line that a program reads, such as "#!/bin/sh" or "# syntax=docker/dockerfile:1"
COMMENT_LINE = regex(r"\s*+(?!#!|# ?(?:shellcheck|hadolint|yamllint|yaml-language|syntax=))(?:#+|//)\s*(.*)")
FURTHER_TERM = regex(r"[.;] `[-/][^`]+`(?::| [-–—]) ")  # in a description: "Hold. `--vent`: Open"
MORE_OF_A_DEFINITION = regex(r".*\n(?:[ \t\r]*\n)*(?:: |(?:  |\t)\s*\S)")  # below it: another, or indented text
# The " # " of "kiln fire # Fire it". Quoted text is stepped over.
COMMENT_BESIDE = regex(r"""("[^"]*"|'[^']*')|\s+(?:#+|//)\s+""")
GAP = regex(r"\s{2,}(?![\s<\[-])|\t+")  # between a flag and its description
DATA = frozenset({"json", "jsonc", "toml", "yaml", "yml", "ini", "xml", "diff", "markdown", "md"})
# In YAML, what may be a command of a workflow: "- run: kiln fire", "kiln fire", but not "- kiln" or "name: kiln"
STEP = regex(r"(?:- +)?(?:(?:run|script|command|cmd|entry): +\S|[^\s:]+ +\S)")
ASSIGNED = regex(r"""\w=["']?(?:\$\(|`)""")  # output that later lines use: "ID=$(kiln fire)"
KEY = regex(r"""["']?([A-Za-z][\w.-]*)["']? ?[:=]""")  # starts a line of a settings file: "cone": 6
SETTINGS_FILE = regex(r"`([^`\s]*(?:\.(?:jsonc?|toml|ya?ml|ini)|rc))`")  # `kiln.json`, `~/.kilnrc`
LONGEST_CMD = 2000  # what a row can hold
# The titles of columns that state a fact, by what the description calls it
FACTS = {
    "Alias:": regex(r"short.*(?<!cut)(?<!cuts)|alias.*|abbr.*"),
    "Default:": regex(r"defaults?(?: value)?"),
}
EXAMPLE_COLUMN = regex(r"examples?|usage")  # "examples", "usage"
DESCRIPTION_COLUMN = regex(r"desc|does|meaning|purpose|action|effect")  # "description", "what it does"
NO_VALUE = ("", "-", "–", "—", "n/a")


@dataclass
class RowSpans:
    """A row, and the parts of the file that it was read from."""

    block: SheetBlock
    cmd: Span
    desc: Span
    extent: Extent
    end: int = 0  # of what belongs to it: the items nested in it, or a command's output
    term: Span = field(default_factory=Span)  # its cmd with the markup around it
    cells: list[SheetCell] = field(default_factory=list)  # the others of its row, of which its desc is made
    names: tuple[str, ...] = ()  # only a sentence has these; its `cmd` is its `desc`
    holds_more: bool = False  # other text is nested in it, or goes on from it

    @property
    def name(self) -> str:
        """The row's cmd."""
        return Sentence.JOINT.join(self.names) or self.cmd.text

    @property
    def is_a_step(self) -> bool:
        """Whether it is a line of a listing, and no entry for a flag."""
        return self.block.shape is SheetShape.LISTING and not is_a_name(self.name)

    @classmethod
    def of(cls, block: SheetBlock, term: Span, desc: Span, end: int = 0) -> "RowSpans":
        cmd = term if block.shape is SheetShape.LISTING else as_typed(term)
        start, stop = (min(term.start, desc.start), max(term.end, desc.end)) if desc else (term.start, term.end)
        return cls(block, cmd, desc, (start, stop), max(stop, end), term)


def is_a_name(text: str) -> bool:
    """Whether the text starts with a flag, a slash command or a chord, by its spelling alone."""
    return bool(FLAG.match(text) or SLASH.match(text) or CHORD.match(text))


def in_text(
    block: SheetBlock, before: SheetBlock | None, after: SheetBlock | None, owners: Owners
) -> Iterator[RowSpans | Span]:
    """The row that a bullet or a paragraph sets out, or else its text, to be read as prose.

    A row is a bullet that starts with a name, a term and its definition, or a command alone below what it does.
    """
    text = block.text
    if (after and leads_to_command(block, after)) or (before and block.mark == ":" and _is_a_command(before)):
        return
    if _is_a_command(block):
        is_below = before is not None and leads_to_command(before, block)
        desc = before.text.strip(":") if before and is_below else after.text if after and after.mark == ":" else Span()
        entry = RowSpans.of(block, text, desc, before.end if before and is_below else 0)
        entry.holds_more = bool(desc and not is_below and MORE_OF_A_DEFINITION.match(owners.text, entry.end))
    elif block.shape is SheetShape.ITEM and (term := TERM.fullmatch(text.text)):
        entry = RowSpans.of(block, text.group(term, 1), text.group(term, 2), block.end)
        entry.holds_more = block.end > block.lines[-1].end or bool(FURTHER_TERM.search(term[2]))
    else:
        yield text
        return
    yield from [] if owners.is_anothers(entry.cmd.text) else [entry]


def _is_a_command(block: SheetBlock) -> bool:
    return block.shape is SheetShape.PARAGRAPH and bool(IN_CODE.fullmatch(block.text.text))


def leads_to_command(block: SheetBlock, after: SheetBlock) -> bool:
    return block.shape is SheetShape.ITEM and block.text.text.endswith(":") and _is_a_command(after)


def in_listing(block: SheetBlock, before: SheetBlock | None, owners: Owners) -> list[RowSpans]:
    files = SETTINGS_FILE.findall(before.text.text) if before and block.mark in DATA else []
    if any(program in file and "workflows/" not in file for file in files for program in owners.ours or [""]):
        return [*_settings(block)]
    above: list[Span] = []
    entries: list[RowSpans] = []
    is_anothers = False  # so are the flags that are listed under it
    described = None  # the row on the line above, if it has a description
    for line, end in joined_lines(block.lines) if block.is_yaml or block.mark not in DATA else ():
        if COMMENT_OR_BLANK.match(line.text):
            comment, described = COMMENT_LINE.fullmatch(line.text), None
            above = [*above, line.group(comment, 1)] if comment else []
            continue
        cmd, *beside = line.split(COMMENT_BESIDE)
        is_named = is_a_name(cmd.text) and not block.is_yaml
        if is_named and not beside:
            cmd, *beside = cmd.split(GAP)
        if described and not beside:
            described.holds_more = True
        is_anothers = owners.is_anothers(cmd.text) or (is_anothers and cmd.text.startswith("-") and not block.is_yaml)
        is_run = owners.is_ours(cmd.text) and (not block.is_yaml or STEP.match(cmd.text))
        if is_a_row := owners.exports_ours(cmd.text) or (not is_anothers and (is_named or is_run)):
            entries.append(RowSpans.of(block, cmd.strip(), Span.joined(beside or above).strip(": "), end))
            entries[-1].holds_more = block.is_yaml or bool(
                ASSIGNED.search(cmd.text)
            )  # the rest of a step, or a variable
        above, described = [], entries[-1] if is_a_row and entries[-1].desc else None
    return entries


def joined_lines(lines: list[Span], is_a_script: bool = False) -> Iterator[tuple[Span, int]]:
    """Each line without its prompt and with those that continue it, and where its output ends."""
    for first, parts, output in shell_lines([line.text for line in lines], is_a_script):
        own = lines[first : first + len(parts) + output]
        spans = (
            line[len(part) - len(part.lstrip()) : len(part.rstrip())] for line, part in zip(own, parts, strict=False)
        )
        line = Span.joined(spans)
        line = line[prompt.end() :] if (prompt := FAINT_PROMPT.match(line.text)) else line
        line = line[: line.text.rfind(" ", 0, LONGEST_CMD)] if len(line.text) > LONGEST_CMD else line
        yield line, own[-1].end if output and own[-1] else 0


def _settings(block: SheetBlock) -> Iterator[RowSpans]:
    """A row for each distinctive key in a sample of the tool's settings file.

    Like a name in a sentence, a key counts only if a source has it, or had it.
    """
    for line in (line.strip() for line in block.lines):
        if (key := KEY.match(line.text)) and any(map(is_distinctive, names_in(key[1]))):
            yield RowSpans(block, line, line, (line.start, line.end), line.end, names=(key[1],))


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
    for line, row, below in zip(lines[has_head:], rows[has_head:], [*rows[has_head + 1 :], []], strict=False):
        if main is None or not row[main:] or (cmd := as_typed(row[main].text)).text.strip() in NO_VALUE:
            yield Span.joined((cell.text for cell in row), ": ")
        elif not owners.is_anothers(cmd.text):
            cells = [SheetCell(cell.text, cell.room, titles.get(n, "")) for n, cell in enumerate(row) if n != main]
            desc = Span(description(cells, [cell.text.text for cell in cells])[0])
            term = Span.written_as(row[main].text.text, *row[main].room)
            heads_a_group = any(own.text and not under.text for own, under in zip(row[:main], below, strict=False))
            is_beside_another = any(cell.text and cell.title == titles.get(main) for cell in cells)
            holds_more = heads_a_group or is_beside_another or "rowspan" in line.text
            yield RowSpans(block, cmd, desc, (line.start, line.end), line.end, term, cells, holds_more=holds_more)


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
