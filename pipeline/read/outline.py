"""Sorts a page's blocks into passages, by the headings and entries that they lie under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.patterns import regex
from pipeline.read.facts.deprecation import standing_of_what_follows
from pipeline.read.formats.help_page import read_help
from pipeline.read.heads import Head, head_of
from pipeline.read.names import LEADING_WORDS, PROMPT, VARIABLE_TAG, Name, Type, flags_in
from pipeline.read.passages import CODE, HEADING, MEMBER, VALUE, Block, Part, Passage, Shape

# Subheadings that go on describing the command above them; under any other name, all subheadings do
DETAIL_HEADING = regex(r"(?:usage|synopsis|syntax|description|overview|arguments?|examples?|notes?|aliases)$", re.I)
FACT_HEADING = regex(r"default(?: value)?|type", re.IGNORECASE)  # its text is the fact's value
# Headings that belong to the command above them, even when they have its level
COMMAND_PART = regex(r"(?:usage|arguments|options|flags|(?:sub)?commands|examples?)$", re.IGNORECASE)
HALF_A_LEVEL = 0.5
# "sync", "The `sync` command", "Sync options", but not "Global options"
NAMES_A_COMMAND = regex(
    r"(?:[Tt]he )?`?(?!(?:Global|Common|General|Usage|Option|Flag|Argument|Example|Command|Synopsis))"
    r"([A-Za-z][a-z-]*)`?(?: (?:sub)?command| options| flags)?"
)
# "  -v   Say more", "  TOOL_HOME   Where it lives"
HELP_ENTRY = regex(
    r"^ {0,8}(?:--?\w|[A-Z]{2,20}_[A-Z](?=\w*+  ))[^\n#\\]{0,60}?(?:  +[A-Za-z(\[]|\n {8,}[A-Z])", re.MULTILINE
)
ENTRIES_FOR_HELP = 2
DEEPEST_HEADING = 6
FIELDS = regex(r"field|propert|key|param|attribute")  # a column of an object's parts, which are no choices
FACT_COLUMN = regex(r"default|values|choices")  # a column's title: "default", "allowed values"
COMMAND_TYPES = (Type.COMMAND, Type.SUBCOMMAND)
# A heading or tab for the command line: "CLI", "Terminal"
TERMINAL_TAB = regex(r"\b(?:CLI|[Tt]erminal|[Cc]ommand[ -][Ll]ine)\b")
# A short heading or tab that names another way to use the product: "Desktop App", "IDEs"
OTHER_TAB = regex(r"(?:\S+ ){0,2}(?:App|IDEs?|SDK|Desktop|Web|GUI|VS ?Code|JetBrains)")
SYNOPSIS_GROUP = regex(r"[\[(]((?:[^\[\]()]|\[[^\[\]]*\])*+)[\])]")  # [--mode a|b], (-q | -v)
ALTERNATIVE = regex(r" \| |\|(?=--)(?<!-\w\|)")  # parts "--on|--off", but not "-o|--out"
# "-c  Short alias for --continue"
ALIAS_ENTRY = regex(
    r"(?:short |an )?(?:alias|shorthand|synonym) (?:for|of) `?([-/\w]+)`?\.?(?: \(default[^()]*\))?", re.I
)


@dataclass
class _Heading:
    level: float
    text: str
    passage: Passage | None = None  # takes the text that follows
    command: Name | None = None


@dataclass
class Outline:
    passages: list[Passage] = field(default_factory=list)
    listings: list[tuple[Block, tuple[str, ...]]] = field(default_factory=list)  # code blocks, with their trails
    _headings: list[_Heading] = field(default_factory=lambda: [_Heading(0, "")])
    _entries: list[tuple[int, Passage]] = field(default_factory=list)  # open definitions, with their depth
    _loose: Passage | None = None  # a paragraph that holds only a name takes the paragraphs after it
    _lead_in: Passage | None = None  # a paragraph that ends in a colon takes the list or table after it
    _tab: str = ""
    _trail: tuple[str, ...] = ()
    _under: tuple[Name, ...] = ()
    _previous: Block | None = None

    def take(self, block: Block) -> None:
        if block.shape is Shape.TAB:
            self._tab = block.text
            self._relocate()
        if block.shape in (Shape.TAB, Shape.COLUMNS):
            self._title(block)
        elif block.shape is Shape.HEADING:
            self._heading(block)
        elif block.shape is Shape.CODE and len(HELP_ENTRY.findall(block.text)) >= ENTRIES_FOR_HELP:
            self._pasted_help(block)
        else:
            self._body(block)
        self._previous = block

    def _title(self, block: Block) -> None:
        if block.text:
            self._add(Passage(block.line, [Part(block.line, block.text, HEADING)]))

    def _pasted_help(self, listing: Block) -> None:
        """Read a code block that holds help output, so that it defines what that help does."""
        headings = list(self._headings)
        for block in read_help(listing.text):
            block = block._replace(line=block.line + listing.line - 1)
            if block.shape is Shape.HEADING:
                self._heading(block, below=DEEPEST_HEADING)
            else:
                self._body(block)
        self._headings = headings
        self._relocate()

    def _relocate(self) -> None:
        self._entries.clear()
        self._loose = self._lead_in = None
        self._trail = tuple(filter(None, [*(heading.text for heading in self._headings), self._tab]))
        self._under = tuple(heading.command for heading in self._headings if heading.command)

    def _heading(self, block: Block, below: int = 0) -> None:
        level: float = block.depth + below
        if COMMAND_PART.match(block.text) and any(h.command and h.level == level for h in self._headings):
            level += HALF_A_LEVEL
        while self._headings[-1].level >= level:
            self._headings.pop()
        above = self._headings[-1]
        self._relocate()
        head = head_of(block, above.text)
        heading = _Heading(level, block.text, command=_command_in(head, block))
        if head:
            heading.passage = self._define(block, head)
            heading.passage.weak, heading.passage.is_heading = not head.whole, True
            heading.passage.parts += [] if head.signature else [Part(block.line, block.text, HEADING)]
        elif above.passage and _goes_on_describing(above, block.text):
            heading.passage = above.passage
            label = "" if FACT_HEADING.fullmatch(block.text) else HEADING
            above.passage.parts.append(Part(block.line, block.text, label))
        else:
            self._title(block)
            self.passages[-1].is_heading = True
        self._headings.append(heading)
        self._relocate()

    def _body(self, block: Block) -> None:
        if self._continues_last_entry(block):
            return
        while self._entries and self._entries[-1][0] >= block.depth:
            self._entries.pop()
        is_under_a_flag = (
            self._entries and self._entries[-1][1].names[0].type is Type.FLAG
        )  # so its values are no flags
        head = head_of(block, "" if is_under_a_flag else self._headings[-1].text)
        if block.shape is Shape.TEXT and self._entries:
            head = None  # a paragraph inside an entry describes it, however it starts
        elif block.shape is Shape.TEXT and head:
            self._loose = None
        owner = self._entries[-1][1] if self._entries else self._loose or self._headings[-1].passage
        is_listed = self._lead_in and (block.shape in (Shape.ITEM, Shape.ROW) or block.depth)
        if self._lead_in and is_listed and (not head or head.names[0].type in (Type.WORD, Type.KEY)):
            self._lead_in.leads_to = block.line
        self._lead_in = self._lead_in if is_listed else None
        if head:
            self._entry(block, head, owner)
        else:
            self._prose(block, owner)

    def _continues_last_entry(self, block: Block) -> bool:
        """Add the block's names to the last entry if it is a second <dt> for one <dd>, and return whether it was."""
        last, entry = self._previous, self.passages[-1] if self.passages else None
        if not (last and entry and last.shape is block.shape is Shape.TERM and last.depth == block.depth):
            return False
        if entry.line > last.line or entry.parts or not entry.names:
            return False
        head = head_of(block, self._headings[-1].text)
        # Help lists entries with no description too. A spelling has only names of the length that the first lacks.
        lengths = {name.is_short_flag for name in head.names} if head else set()
        if head and (not block.text.startswith("`") or entry.names[-1].is_short_flag not in lengths):
            entry.names += head.names
            return True
        return False

    def _prose(self, block: Block, owner: Passage | None) -> None:
        if block.shape is Shape.CODE:
            self.listings.append((block, self._trail))
        is_of_its_entry = owner and owner.names and block.depth and not block.text.endswith(":")  # "These are ..."
        if standing := block.shape is Shape.TEXT and not is_of_its_entry and standing_of_what_follows(block.text):
            self._trail += (standing,)
        if owner is None:
            self._add(Passage(block.line, _parts(block)))
            if block.shape is Shape.TEXT and block.text.endswith(":"):
                self._lead_in = self.passages[-1]
        else:
            owner.parts += _parts(block)

    def _entry(self, block: Block, head: Head, owner: Passage | None) -> None:
        passage = self._define(block, head)
        if owner and self._nest(block, passage, owner):
            return
        only_names = all(cell.text.startswith("(") and cell.text.endswith(")") for cell in head.rest)
        if block.shape is Shape.TEXT and only_names:
            self._loose = passage
        elif block.shape is not Shape.ROW:
            self._entries.append((block.depth, passage))

    def _nest(self, block: Block, passage: Passage, owner: Passage) -> bool:
        """Relates an entry to the one it lies in. True if it is a mere value, whose own text is the owner's."""
        first, parent = passage.names[0], owner.names[0]
        if parent.type is Type.SLASH and first.type in (Type.WORD, *COMMAND_TYPES):
            in_full = (Name(Type.SLASH, f"{parent.text} {name.text}") for name in passage.names)
            passage.names = (*in_full, *passage.names)
        if self._entries and parent.type in COMMAND_TYPES:
            passage.under = (*owner.under, parent)
        if self._entries and first.type is parent.type is Type.WORD:
            passage.trail += (parent.text,)  # `theme` under `ui` is ui.theme
        if owner.weak or (block.cells and FIELDS.search(block.cells[0].column)):
            return False
        if parent.type is passage.names[0].type is Type.SLASH:
            owner.parts.append(Part(block.line, first.text, MEMBER))
        elif first.type in (Type.WORD, Type.KEY, Type.PATH) and parent.type in (Type.FLAG, Type.VARIABLE):
            passage.weak = True
            owner.parts.append(Part(block.line, block.text, VALUE, block.sequence))
        elif first.type is parent.type is Type.WORD and "." not in first.text:
            owner.parts.append(Part(block.line, block.text, VALUE, block.sequence))
        return passage.weak

    def _define(self, block: Block, head: Head) -> Passage:
        parts = [Part(block.line, cell.text, cell.column) for cell in head.rest]
        return self._add(Passage(block.line, parts, head.names, head.signature, sequence=block.sequence))

    def _add(self, passage: Passage) -> Passage:
        passage.trail, passage.under = self._trail, self._under
        self.passages.append(passage)
        return passage


def _goes_on_describing(above: _Heading, subheading: str) -> bool:
    assert above.passage
    is_a_chapter = above.level == 1 or above.passage.names[0].type in (*COMMAND_TYPES, Type.SLASH, Type.PATH)
    return not above.passage.weak and (not is_a_chapter or bool(DETAIL_HEADING.match(subheading)))


def _command_in(head: Head | None, heading: Block) -> Name | None:
    """The command that a heading names, if any.

    A heading that only may be a command gives a CONCEPT or a WORD, to be settled once the program is known.
    """
    first = head.names[0] if head else None
    word = NAMES_A_COMMAND.fullmatch(heading.text)
    if first and first.type is Type.COMMAND and "`" not in heading.text and not word:
        return Name(Type.CONCEPT, first.text)  # "tool sync", or "getting started"
    if first and first.type in COMMAND_TYPES and not (word and " " in first.text):
        return first
    if first and heading.depth == 1 and heading.text.startswith("`") and first.type in (Type.WORD, Type.PATH):
        return Name(Type.COMMAND, first.text)  # the program itself
    return Name(Type.WORD, word[1]) if word else None


def _parts(block: Block) -> list[Part]:
    if block.shape is Shape.CODE:
        lines = enumerate(block.text.split("\n"), block.line)
        return [Part(number, line.rstrip(), CODE, block.line) for number, line in lines if line.strip()]
    if any(FACT_COLUMN.search(cell.column) for cell in block.cells):
        return [Part(block.line, cell.text, cell.column) for cell in block.cells if cell.text]
    text = block.text.strip("| ") or block.text  # a row's cells mean something only together
    return [Part(block.line, text, sequence=block.sequence)]


def passages_of(blocks: list[Block]) -> list[Passage]:
    outline = Outline()
    for block in blocks:
        outline.take(block)
    passages = _fold_alias_entries(outline.passages)
    defined = {name for passage in passages if not passage.weak for name in passage.names}
    in_synopses = (passage for listing, trail in outline.listings for passage in _synopsis(listing, trail))
    tags = ((block.line, name) for block in blocks for name in VARIABLE_TAG.findall(block.text))
    in_tags = (Passage(line, [], (Name(Type.VARIABLE, name),), f"[env: {name}]", weak=True) for line, name in tags)
    passages += [passage for passage in (*in_synopses, *in_tags) if defined.isdisjoint(passage.names)]
    _mark_foreign(passages)
    for number, passage in enumerate(passages):
        passage.number = number
    return passages


def _synopsis(listing: Block, trail: tuple[str, ...]) -> Iterator[Passage]:
    """A weak entry for each flag in a listing's synopses, such as `tool add [--force] [--mode a|b] NAME`."""
    command = None
    for number, line in enumerate(listing.text.split("\n"), listing.line):
        line = PROMPT.sub("", line.strip().removeprefix("Usage: ").removeprefix("usage: "))
        if words := LEADING_WORDS.match(line):
            command = Name(Type.COMMAND, words[0])
        groups = (group for group in SYNOPSIS_GROUP.findall(line) if group.startswith("-"))
        for choice in (choice for group in groups for choice in ALTERNATIVE.split(group)):
            if command and (flags := tuple(flags_in(choice))):
                yield Passage(number, [], flags, f"`{choice}`", trail, (command,), weak=True)


def _fold_alias_entries(passages: list[Passage]) -> list[Passage]:
    """The passages without the entries that only say "alias for X". Their names are added to X's entry."""
    by_name = {(passage.under, name.text): passage for passage in passages for name in passage.names}
    kept = []
    for passage in passages:
        alias = ALIAS_ENTRY.fullmatch(passage.parts[0].text) if passage.names and len(passage.parts) == 1 else None
        target = by_name.get((passage.under, alias[1])) if alias else None
        if target and target.parts and not ALIAS_ENTRY.fullmatch(target.parts[0].text):
            target.names += passage.names
            target.signature += f", {passage.signature}"
        else:
            kept.append(passage)
    return kept


def _mark_foreign(passages: list[Passage]) -> None:
    trails = {passage.trail for passage in passages}
    if not any(TERMINAL_TAB.search(title) for trail in trails for title in trail[1:] or trail):
        return
    tabs = {trail: [t for t in trail if TERMINAL_TAB.search(t) or OTHER_TAB.fullmatch(t)] for trail in trails}
    for passage in passages:
        passage.foreign = any(not TERMINAL_TAB.search(title) for title in tabs[passage.trail][-1:])
