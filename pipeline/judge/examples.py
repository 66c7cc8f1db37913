"""Flags that an example in the docs passes to the tool, and that nothing defines."""

from collections.abc import Iterator

from pipeline.judge.drafts import Draft, places
from pipeline.judge.news import EVERY_TOOL_HAS
from pipeline.judge.rows import TOKEN, WORD, Subject
from pipeline.judge.shelf import Shelf
from pipeline.model.finding import Kind
from pipeline.read.mentions import commands_in
from pipeline.read.names import Name, Type, flags_in
from pipeline.read.passages import CODE


def undefined_flags(shelf: Shelf) -> Iterator[Draft]:
    """Only for commands whose flags are listed somewhere; of the others we know nothing."""
    if shelf.blind or not any(catalog.is_help for catalog in shelf.now):
        return
    flags = [(catalog, name) for catalog in shelf.now for name in catalog.defined if name.type is Type.FLAG]
    defined = {text.lstrip("-") for text in (*EVERY_TOOL_HAS, *(name.text for _, name in flags))}
    documented = {catalog.scope_of(passage) for catalog, name in flags for passage, _ in catalog.defined[name]}
    for text in (catalog.text for catalog in shelf.now):
        lines = [part for passage in text.page.holding(" --") for part in passage.parts if part.label == CODE]
        for line, flag in ((part, flag) for part in lines for flag in _flags_passed(part.text, shelf)):
            if flag.scope in documented and flag.name.text.lstrip("-") not in defined:
                where = places([text.source])
                message = f"An example in {where} passes {flag.name.text} to {flag.scope}, but no source defines it."
                yield Draft(Kind.UNDEFINED_FLAG, str(flag), (), message, [text.cite(line.line, line.text.strip())])


def _flags_passed(line: str, shelf: Shelf) -> Iterator[Subject]:
    for words in map(TOKEN.findall, commands_in(line.partition(" #")[0])):
        if not words or words[0] not in shelf.programs:
            continue
        command = words.pop(0)
        while words and Name(Type.COMMAND, f"{command} {words[0]}") in shelf.commands:
            command += f" {words.pop(0)}"
        for previous, word in zip(["", *words], words, strict=False):
            if word == "--" or (WORD.fullmatch(word) and not previous.startswith("-")):
                break  # what follows may belong to a subcommand or a program that we do not know
            if word.startswith("--"):
                yield from (Subject(flag, command) for flag in flags_in(word)[:1])
