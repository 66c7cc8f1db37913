"""The rows that a file sets out as such: in tables, lists and listings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.read.keys import CHORD
from pipeline.read.names import FLAG, PROMPT, SLASH
from pipeline.sheets.blocks import Block, Shape, cells_of, is_rule
from pipeline.sheets.owners import Owners
from pipeline.sheets.spans import Span

_CODE = r"(?:\*\*)?(?:`` .+? ``|`[^`]+`|(?:<(?:kbd|code)>[^<>]+</(?:kbd|code)> ?\+? ?)+)(?:\*\*)?"
_NAMES = rf"{_CODE}(?:(?:, ?| ?[/|] ?| or | ){_CODE})*"
IN_CODE = re.compile(_NAMES)
# "`--soak <time>`: Hold the peak", "**/plan** - Plan a firing"
TERM = re.compile(rf"({_NAMES}|\*\*[-/][^*]+\*\*|[-/][\w-]+(?: [<\[]\S+)*)(?:\s*:\s+|\s+[-–—]+\s+|$| (?=[A-Z]))(.*)")
MARKUP = re.compile(r"^(?:\*\*)?`` | ``(?:\*\*)?$|^\*\*|\*\*$|</?(?:kbd|code)>")
BACKTICK = re.compile("`")
ESCAPE = re.compile(r"\\(?=\|)")
SHORT_COLUMN, DEFAULT_COLUMN = (
    re.compile(r"short.*(?<!cut)(?<!cuts)|alias.*|abbr.*"),
    re.compile(r"defaults?(?: value)?"),
)
EXAMPLE_COLUMN = re.compile(r"examples?|usage")
NO_VALUE = ("", "-", "–", "—", "n/a")
COMMENT_LINE = re.compile(r"\s*(?:#+|//)\s*(.*)")
COMMENT_BESIDE = re.compile(r"""("[^"]*"|'[^']*')|\s+(?:#+|//)\s+""")
GAP = re.compile(r"\s{2,}(?![\s<\[-])|\t+")  # between a flag and its description
DATA = frozenset({"json", "jsonc", "toml", "yaml", "yml", "ini", "xml", "diff", "markdown", "md"})


@dataclass
class Entry:
    """A row, and the parts of the file that it was read from."""

    cmd: Span
    desc: Span = field(default_factory=Span)
    shape: Shape = Shape.ITEM
    names: tuple[str, ...] = ()  # only a sentence has these; its `cmd` is its `desc`

    @property
    def extent(self) -> tuple[int, int]:
        spans = [span for span in (self.cmd, self.desc) if span]
        return min(span.start for span in spans), max(span.end for span in spans)


def as_typed(span: Span) -> Span:
    """Without the markup around it."""
    bare = span.without(MARKUP)
    return bare if span.text.lstrip("*").startswith("`` ") else bare.without(BACKTICK)


def is_a_name(text: str) -> bool:
    """By its spelling alone."""
    return bool(FLAG.match(text) or SLASH.match(text) or CHORD.match(text))


def in_table(block: Block, owners: Owners) -> Iterator[Entry | Span]:
    """A row that no column names comes out as prose."""
    lines = [line for line in block.lines if not is_rule(line.text)]
    rows = [[cell.without(ESCAPE) for cell in cells_of(line)] for line in lines]
    is_ruled = any(is_rule(line.text) for line in block.lines[1:2])
    is_titled = len(lines) > 1 and all(cell.text[:1].isupper() and not is_a_name(cell.text) for cell in rows[0])
    has_head = bool(lines) and (is_ruled or is_titled) and not IN_CODE.search(lines[0].text)
    titles = dict(enumerate(cell.text.strip("*` ").lower() for cell in rows.pop(0))) if has_head else {}

    def is_named(cell: Span) -> bool:
        text = as_typed(cell).text
        return bool(IN_CODE.match(cell.text)) or is_a_name(text) or (owners.is_ours(text) and text[-1] != ".")

    def fitness(column: int) -> tuple[bool, bool, int]:
        named, title = sum(is_named(row[column]) for row in rows if row[column:]), titles.get(column, "")
        is_aside = any(pattern.fullmatch(title) for pattern in (SHORT_COLUMN, DEFAULT_COLUMN, EXAMPLE_COLUMN))
        return 2 * named >= len(rows), not is_aside, -column

    main = max(range(max(map(len, rows), default=0)), key=fitness, default=0)
    has_names = fitness(main)[0]
    for row in rows:
        if not (has_names and row[main:] and as_typed(row[main]).text.strip() not in NO_VALUE):
            yield Span.joined(row, ": ")
        elif not owners.is_anothers((cmd := as_typed(row[main])).text):
            others = [
                (titles.get(n, ""), cell) for n, cell in enumerate(row) if n != main and cell.text not in NO_VALUE
            ]
            yield Entry(cmd, _description(others), Shape.TABLE)


def _description(cells: list[tuple[str, Span]]) -> Span:
    """The prose first, then the columns that state a fact."""
    labels = ((SHORT_COLUMN, "Alias:"), (DEFAULT_COLUMN, "Default:"))
    labelled = [(next((label for kind, label in labels if kind.fullmatch(title)), ""), cell) for title, cell in cells]
    parts = [Span.joined(pair) for pair in sorted(labelled, key=lambda pair: bool(pair[0]))]
    return Span.joined([*(p if p.text.endswith(".") else Span.joined([p, "."], "") for p in parts[:-1]), *parts[-1:]])


def in_text(block: Block, before: Block | None, after: Block | None, owners: Owners) -> Iterator[Entry | Span]:
    """A bullet that starts with a name; a term and its definition; or a command alone, below what it does."""
    text = block.text
    if (after and leads_to_command(block, after)) or (before and block.mark == ":" and _is_a_command(before)):
        return
    if _is_a_command(block):
        is_below = before is not None and leads_to_command(before, block)
        desc = before.text.strip(":") if before and is_below else after.text if after and after.mark == ":" else Span()
        entry = Entry(as_typed(text), desc)
    elif block.shape is Shape.ITEM and (term := TERM.fullmatch(text.text)):
        entry = Entry(as_typed(text.group(term, 1)), text.group(term, 2))
    else:
        yield text
        return
    yield from [] if owners.is_anothers(entry.cmd.text) else [entry]


def _is_a_command(block: Block) -> bool:
    return block.shape is Shape.PARAGRAPH and bool(IN_CODE.fullmatch(block.text.text))


def leads_to_command(block: Block, after: Block) -> bool:
    return block.shape is Shape.ITEM and block.text.text.endswith(":") and _is_a_command(after)


def in_listing(block: Block, owners: Owners) -> Iterator[Entry]:
    lines = _continued(block.lines) if block.mark not in DATA else []
    has_prompts = any(PROMPT.match(line.text) for line in lines)
    above: list[Span] = []
    is_anothers = False  # so are the flags that are listed under it
    for line in lines:
        if not line or (comment := COMMENT_LINE.fullmatch(line.text)):
            above = [*above, line.group(comment, 1)] if line and comment else []
            continue
        cmd, *beside = line.without(PROMPT).split(COMMENT_BESIDE)
        if is_a_name(cmd.text) and not beside:
            cmd, *beside = cmd.split(GAP)
        is_output = has_prompts and not PROMPT.match(line.text)
        is_anothers = owners.is_anothers(cmd.text) or (is_anothers and cmd.text.startswith("-"))
        if not (is_output or is_anothers) and (owners.is_ours(cmd.text) or is_a_name(cmd.text)):
            yield Entry(cmd.strip(), Span.joined(beside or above).strip(": "), Shape.LISTING)
        above = []


def _continued(lines: list[Span]) -> list[Span]:
    """A line that ends in a backslash goes on in the next."""
    whole: list[Span] = []
    for line in (line.strip() for line in lines):
        if whole and whole[-1].text.endswith(" \\"):
            whole[-1] = Span.joined([whole[-1][:-1].strip(), line])
        else:
            whole.append(line)
    return whole
