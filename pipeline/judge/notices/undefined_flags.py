"""Flags that an example in the docs passes to the tool, and that nothing defines."""

from collections.abc import Iterator

from pipeline.bind.sources import Sources
from pipeline.bind.subjects import EVERY_TOOL_HAS, TOKEN, WORD, Subject
from pipeline.judge.drafts import Draft, places
from pipeline.model.finding import Kind
from pipeline.read.mentions import commands_in
from pipeline.read.names import Name, Type, flags_in
from pipeline.read.passages import CODE


def undefined_flags(sources: Sources) -> Iterator[Draft]:
    """Only for commands whose flags are listed somewhere; of the others we know nothing."""
    if sources.is_blind or not any(document.is_help for document in sources.now):
        return
    flags = [(document, name) for document in sources.now for name in document.defined if name.type is Type.FLAG]
    defined = {text.lstrip("-") for text in (*EVERY_TOOL_HAS, *(name.text for _, name in flags))}
    documented = {document.scope_of(passage) for document, name in flags for passage, _ in document.defined[name]}
    for document in sources.now:
        lines = [part for passage in document.page.holding(" --") for part in passage.parts if part.label == CODE]
        for line, flag in ((part, flag) for part in lines for flag in _flags_passed(part.text, sources)):
            is_known = flag.name.text.lstrip("-") in defined or any(d.definitions(flag.name) for d in sources.now)
            if flag.scope in documented and not is_known:
                where, quote = places([document.source]), document.origin.cite(line.line, line.text.strip())
                message = f"An example in {where} passes {flag.name.text} to {flag.scope}, but no source defines it."
                yield Draft(Kind.UNDEFINED_FLAG, str(flag), (), message, [quote])


def _flags_passed(line: str, sources: Sources) -> Iterator[Subject]:
    for words in map(TOKEN.findall, commands_in(line.partition(" #")[0])):
        if not words or words[0] not in sources.program.names:
            continue
        command = words.pop(0)
        while words and Name(Type.COMMAND, f"{command} {words[0]}") in sources.commands:
            command += f" {words.pop(0)}"
        for previous, word in zip(["", *words], words, strict=False):
            if word == "--" or (WORD.fullmatch(word) and not previous.startswith("-")):
                break  # what follows may belong to a subcommand or a program that we do not know
            if word.startswith("--"):
                yield from (Subject(flag, command) for flag in flags_in(word)[:1])
