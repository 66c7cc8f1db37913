"""Flags that an example in the docs passes to the tool, and that nothing defines."""

from collections.abc import Iterator

from pipeline.bind.scopes import resolve
from pipeline.bind.subjects import Subject, subjects_of
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.finding import Kind
from pipeline.read.commands import scope_of, usages_of
from pipeline.read.definitions import all_definitions, entries_by_name
from pipeline.read.names import Type
from pipeline.read.passages import CODE
from pipeline.read.sources import Sources
from pipeline.usage.grammar import EVERY_TOOL_HAS


def undefined_flags(sources: Sources) -> Iterator[Finding]:
    """A notice for each long flag that an example passes, and that no source defines.

    Only commands whose flags are listed somewhere are checked.
    """
    if sources.is_blind or not any(source.is_help for source in sources):
        return
    flags = [(source, name) for source in sources for name in entries_by_name(source) if name.type is Type.FLAG]
    defined = {text.lstrip("-") for text in (*EVERY_TOOL_HAS, *(name.text for _, name in flags))}
    documented = {scope_of(source, passage) for source, name in flags for passage, _ in entries_by_name(source)[name]}
    for source in sources:
        lines = [part for passage in source.page.holding(" --") for part in passage.parts if part.label == CODE]
        for line, flag in ((part, flag) for part in lines for flag in _flags_passed(part.text, sources)):
            is_known = flag.name.text.lstrip("-") in defined or all_definitions(sources, flag.name)
            if flag.scope in documented and not is_known:
                where, quote = places([source.name]), source.origin.cite(line.line, line.text.strip())
                message = f"An example in {where} passes {flag.name.text} to {flag.scope}, but no source defines it."
                yield Finding(Kind.UNDEFINED_FLAG, str(flag), (), message, [quote])


def _flags_passed(line: str, sources: Sources) -> Iterator[Subject]:
    programs = sources.program.names
    for subject in subjects_of(line, programs, usages_of(sources), roughly=True) if "--" in line else ():
        if subject.name.text.startswith("--") and subject.scope.partition(" ")[0] in programs:
            yield from resolve(subject, "", sources)
