"""Blocks to a page's passages: the outline, and then what only the whole page can tell."""

import re
from collections.abc import Iterator

from pipeline.read.blocks import Block
from pipeline.read.names import LEADING_WORDS, PROMPT, VARIABLE_TAG, Name, Type, flags_in
from pipeline.read.outline import Outline
from pipeline.read.passages import Passage

# A heading or tab for the command line: "CLI", "Terminal"
TERMINAL_TAB = re.compile(r"\b(?:CLI|[Tt]erminal|[Cc]ommand[ -][Ll]ine)\b")
# A short heading or tab that names another way to use the product: "Desktop App", "IDEs"
OTHER_TAB = re.compile(r"(?:\S+ ){0,2}(?:App|IDEs?|SDK|Desktop|Web|GUI|VS ?Code|JetBrains)")
SYNOPSIS_GROUP = re.compile(r"[\[(]((?:[^\[\]()]|\[[^\[\]]*\])*+)[\])]")  # [--mode a|b], (-q | -v)
ALTERNATIVE = re.compile(r" \| |\|(?=--)(?<!-\w\|)")  # parts "--on|--off", but not "-o|--out"
# "-c  Short alias for --continue"
ALIAS_ENTRY = re.compile(
    r"(?:short |an )?(?:alias|shorthand|synonym) (?:for|of) `?([-/\w]+)`?\.?(?: \(default[^()]*\))?", re.I
)


def passages_of(blocks: list[Block]) -> list[Passage]:
    outline = Outline()
    for block in blocks:
        outline.take(block)
    passages = _fold_alias_entries(outline.passages)
    defined = {name for passage in passages if not passage.weak for name in passage.names}
    in_synopses = (passage for listing, trail in outline.listings for passage in _synopsis(listing, trail))
    passages += [passage for passage in (*in_synopses, *_tagged_variables(blocks)) if defined.isdisjoint(passage.names)]
    _mark_foreign(passages)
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


def _tagged_variables(blocks: list[Block]) -> list[Passage]:
    return [
        Passage(block.line, [], (Name(Type.VARIABLE, name),), f"[env: {name}]", weak=True)
        for block in blocks
        if "[" in block.text
        for name in VARIABLE_TAG.findall(block.text)
    ]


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
    foreign = set()
    for trail in trails:
        tabs = [title for title in trail if TERMINAL_TAB.search(title) or OTHER_TAB.fullmatch(title)]
        if tabs and not TERMINAL_TAB.search(tabs[-1]):
            foreign.add(trail)
    for passage in passages:
        passage.foreign = passage.trail in foreign
