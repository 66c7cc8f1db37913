"""Blocks to passages. A passage either defines some names, or is prose that may mention them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.read.blocks import Block, Shape
from pipeline.read.heads import Head, head_of
from pipeline.read.help import read_help
from pipeline.read.names import LEADING_WORDS, PROMPT, Name, Type, flags_in

# Subheadings that go on describing the name above them
DETAIL_HEADING = re.compile(
    r"(?:usage|synopsis|syntax|description|overview|arguments?|examples?|defaults?|values?|type|notes?|aliases)$",
    re.IGNORECASE,
)
# Headings that belong to the command above them, even when they have its level
COMMAND_PART = re.compile(r"(?:usage|arguments|options|flags|(?:sub)?commands|examples?)$", re.IGNORECASE)
VARIABLE_TAG = re.compile(r"\[(?:env(?: var)?: *\"?|\$)([A-Z][A-Z0-9_]+)")  # "[env: TOOL_HOME=]", "[$TOOL_HOME]"
HELP_ENTRY = re.compile(
    r"^ {1,8}--?\w[^\n#\\]{0,60}?(?:  +[A-Za-z(\[]|\n {8,}[A-Z])", re.MULTILINE
)  # "  -v   Say more"
ENTRIES_FOR_HELP = 2
DEEPEST_HEADING = 6
FIELDS = re.compile(r"field|propert|key|param|attribute")  # a column of an object's parts, which are no choices
TERMINAL_TAB = re.compile(r"\b(?:CLI|[Tt]erminal|[Cc]ommand[ -][Ll]ine)\b")
# A short heading or tab that names another way to use the product: "Desktop App", "IDEs"
OTHER_TAB = re.compile(r"(?:\S+ ){0,2}(?:App|IDEs?|SDK|Desktop|Web|GUI|VS ?Code|JetBrains)")
SYNOPSIS_GROUP = re.compile(r"[\[(]((?:[^\[\]()]|\[[^\[\]]*\])*+)[\])]")  # [--mode a|b], (-q | -v)
# "-c  Short alias for --continue"
ALIAS_ENTRY = re.compile(
    r"(?:short |an )?(?:alias|shorthand|synonym) (?:for|of) `?([-/\w]+)`?\.?(?: \(default[^()]*\))?", re.I
)


class Part(NamedTuple):
    """A paragraph, a cell or a line of code."""

    line: int
    text: str
    label: str = ""  # a table's column, or one of the labels below


CODE = "<code>"
VALUE = "<value>"  # a nested entry that starts with one of the values that its parent takes
MEMBER = "<member>"  # the name of a nested entry that is a passage of its own


@dataclass(slots=True)
class Passage:
    line: int
    parts: list[Part]
    names: tuple[Name, ...] = ()
    signature: str = ""
    trail: tuple[str, ...] = ()  # the headings above it
    under: tuple[Name, ...] = ()  # the commands above it, outermost first
    weak: bool = False  # a heading that only includes the name, a synopsis, a tag, or a flag's value
    foreign: bool = False  # under the tab of another product

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.signature, *(part.text for part in self.parts)]))


@dataclass
class _Heading:
    level: float
    text: str
    passage: Passage | None = None  # takes the text that follows
    command: Name | None = None


@dataclass
class _Outline:
    passages: list[Passage] = field(default_factory=list)
    synopses: list[Passage] = field(default_factory=list)
    headings: list[_Heading] = field(default_factory=lambda: [_Heading(0, "")])
    entries: list[tuple[int, Passage]] = field(default_factory=list)  # open definitions, with their depth
    loose: Passage | None = None  # a paragraph that holds only a name takes the paragraphs after it
    tab: str = ""
    trail: tuple[str, ...] = ()
    under: tuple[Name, ...] = ()
    previous: Block | None = None

    def take(self, block: Block) -> None:
        if block.shape is Shape.TAB:
            self.tab = block.text
            self._relocate()
        elif block.shape is Shape.HEADING:
            self._heading(block)
        elif block.shape is Shape.CODE and len(HELP_ENTRY.findall(block.text)) >= ENTRIES_FOR_HELP:
            self._pasted_help(block)
        else:
            self._body(block)
        self.previous = block

    def _pasted_help(self, listing: Block) -> None:
        """A code block that holds help output defines what that help does."""
        headings = list(self.headings)
        for block in read_help(listing.text):
            is_heading = block.shape is Shape.HEADING
            block = block._replace(line=block.line + listing.line - 1, depth=block.depth + DEEPEST_HEADING * is_heading)
            (self._heading if is_heading else self._body)(block)
        self.headings = headings
        self._relocate()

    def _relocate(self) -> None:
        self.entries.clear()
        self.loose = None
        self.trail = tuple(filter(None, [*(heading.text for heading in self.headings), self.tab]))
        self.under = tuple(heading.command for heading in self.headings if heading.command)

    def _heading(self, block: Block) -> None:
        level: float = block.depth
        if COMMAND_PART.match(block.text) and any(h.command and h.level == level for h in self.headings):
            level += 0.5
        while self.headings[-1].level >= level:
            self.headings.pop()
        above = self.headings[-1]
        self._relocate()
        heading = _Heading(level, block.text)
        if head := head_of(block, above.text):
            heading.passage = self._define(block, head)
            heading.passage.weak = not head.whole
            heading.command = _command_in(head.names, block)
        elif above.passage and not above.passage.weak and DETAIL_HEADING.match(block.text):
            heading.passage = above.passage
        self.headings.append(heading)
        self._relocate()

    def _body(self, block: Block) -> None:
        last = self.previous
        after_term = block.shape is Shape.TERM and last and last.shape is Shape.TERM and last.depth == block.depth
        twin = self.entries[-1][1] if after_term and self.entries and not block.text.startswith("`") else None
        while self.entries and self.entries[-1][0] >= block.depth:
            self.entries.pop()
        head = head_of(block, self.headings[-1].text)
        if head and twin and not twin.parts:  # several <dt> for one <dd>
            twin.names += head.names
            self.entries.append((block.depth, twin))
            return
        if head and block.shape is Shape.TEXT and not self.entries:
            self.loose = None
        owner = self.entries[-1][1] if self.entries else self.loose or self.headings[-1].passage
        if head and not (owner and block.shape is Shape.TEXT and self.entries):
            self._entry(block, head, owner)
            return
        parts = _parts(block)
        if owner:
            owner.parts += parts
        else:
            self.passages.append(Passage(block.line, parts, trail=self.trail, under=self.under))
        if block.shape is Shape.CODE and "[" in block.text:
            self._synopsis(block)

    def _entry(self, block: Block, head: Head, owner: Passage | None) -> None:
        first = head.names[0]
        parent = owner.names[0] if owner else None
        if parent and parent.type is Type.SLASH and first.type in (Type.WORD, Type.SUBCOMMAND, Type.COMMAND):
            members = [Name(Type.SLASH, f"{parent.text} {name.text}") for name in head.names]
            head = head._replace(names=(*members, *head.names))
        passage = self._define(block, head)
        if parent and self.entries and parent.type in (Type.COMMAND, Type.SUBCOMMAND) and owner:
            passage.under = (*owner.under, parent)
        if owner and parent and not owner.weak and not (block.cells and FIELDS.search(block.cells[0].column)):
            if parent.type is head.names[0].type is Type.SLASH:
                owner.parts.append(Part(block.line, first.text, MEMBER))
            elif first.type in (Type.WORD, Type.KEY, Type.PATH) and parent.type in (Type.FLAG, Type.VARIABLE):
                passage.weak = True
                owner.parts.append(Part(block.line, block.text, VALUE))
                return  # what is nested in a value goes on describing the owner
            elif first.type is parent.type is Type.WORD and "." not in first.text:
                owner.parts.append(Part(block.line, block.text, VALUE))
        if block.shape is Shape.TEXT and all(cell.text[0] + cell.text[-1] == "()" for cell in head.rest):
            self.loose = passage
        elif block.shape is not Shape.ROW:
            self.entries.append((block.depth, passage))

    def _define(self, block: Block, head: Head) -> Passage:
        parts = [Part(block.line, cell.text, cell.column) for cell in head.rest]
        passage = Passage(block.line, parts, head.names, head.signature, self.trail, self.under)
        self.passages.append(passage)
        return passage

    def _synopsis(self, block: Block) -> None:
        """`tool add [--force] [--mode a|b] NAME` defines its flags, if nothing else on the page does."""
        command = None
        for offset, line in enumerate(block.text.split("\n")):
            line = PROMPT.sub("", line.strip().removeprefix("Usage: ").removeprefix("usage: "))
            if words := LEADING_WORDS.match(line):
                command = Name(Type.COMMAND, words[0])
            for group in SYNOPSIS_GROUP.findall(line) if command else ():
                for choice in group.split(" | ") if group.startswith("-") else ():
                    if command and (flags := tuple(flags_in(choice))):
                        number = block.line + offset
                        self.synopses.append(Passage(number, [], flags, f"`{choice}`", self.trail, (command,), True))


def _command_in(names: tuple[Name, ...], heading: Block) -> Name | None:
    first, marked = names[0], "`" in heading.text
    if first.type is Type.COMMAND and not marked:
        return Name(Type.CONCEPT, first.text)  # "tool sync" or "getting started": only its program can tell
    if first.type in (Type.COMMAND, Type.SUBCOMMAND):
        return first
    is_title = heading.depth % DEEPEST_HEADING == 1 and heading.text.startswith("`")
    return Name(Type.COMMAND, first.text) if is_title and first.type in (Type.WORD, Type.PATH) else None


def _parts(block: Block) -> list[Part]:
    if block.shape is Shape.CODE:
        lines = enumerate(block.text.split("\n"), block.line)
        return [Part(number, line.rstrip(), CODE) for number, line in lines if line.strip()]
    if block.shape is Shape.ROW:
        return [Part(block.line, cell.text, cell.column) for cell in block.cells if cell.text]
    return [Part(block.line, block.text)]


def passages_of(blocks: list[Block]) -> list[Passage]:
    outline = _Outline()
    for block in blocks:
        outline.take(block)
    passages = _fold_alias_entries(outline.passages)
    defined = {name for passage in passages for name in passage.names}
    in_passing = [*outline.synopses, *_tagged_variables(blocks)]
    passages += [passage for passage in in_passing if defined.isdisjoint(passage.names)]
    _mark_foreign(passages)
    return passages


def _tagged_variables(blocks: list[Block]) -> list[Passage]:
    return [
        Passage(block.line, [], (Name(Type.VARIABLE, name),), f"[env: {name}]", weak=True)
        for block in blocks
        if "[" in block.text
        for name in VARIABLE_TAG.findall(block.text)
    ]


def _fold_alias_entries(passages: list[Passage]) -> list[Passage]:
    """An entry that only says "alias for X" makes its name one more name of X."""
    by_name = {(passage.under, name.text): passage for passage in passages for name in passage.names}
    kept = []
    for passage in passages:
        alias = ALIAS_ENTRY.fullmatch(passage.parts[0].text) if passage.names and len(passage.parts) == 1 else None
        target = by_name.get((passage.under, alias[1])) if alias else None
        if target and target.parts and not ALIAS_ENTRY.fullmatch(target.parts[0].text):
            target.names += passage.names
        else:
            kept.append(passage)
    return kept


def _mark_foreign(passages: list[Passage]) -> None:
    trails = {passage.trail for passage in passages}
    if not any(TERMINAL_TAB.search(title) for trail in trails for title in trail[1:] or trail):
        return
    foreign = set()
    for trail in trails:
        tabs = [title for title in trail if TERMINAL_TAB.search(title) or OTHER_TAB.fullmatch(title)]
        if tabs and not TERMINAL_TAB.search(tabs[-1]):
            foreign.add(trail)
    for passage in passages:
        passage.foreign = passage.trail in foreign
