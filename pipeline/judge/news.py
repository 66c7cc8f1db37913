"""Notices of what the sources have and the sheet does not."""

import re
from collections import Counter
from collections.abc import Iterator

from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.drafts import Draft, clip, places
from pipeline.judge.evidence import Trace
from pipeline.judge.rows import TOKEN, Subject
from pipeline.judge.shelf import Library, Shelf
from pipeline.judge.upkeep import SourceDraft
from pipeline.model.finding import Edit, Kind
from pipeline.model.source import Role
from pipeline.read.mentions import commands_in
from pipeline.read.names import FLAG, Name, Type, flags_in, is_distinctive
from pipeline.read.passages import CODE

EVERY_TOOL_HAS = frozenset({"--help", "--version", "-h"})  # and help often leaves them out
LABEL = re.compile(r"^(?:Description: |\(\w+\)(?::| -)? )")  # "(string): "
SUBCOMMAND = re.compile(r"[a-z][a-z0-9-]*")


def worth_a_row(catalog: Catalog) -> Iterator[tuple[Subject, Excerpt]]:
    """The flags, commands, keys, variables and settings that a page defines, each under its main name."""
    for name in catalog.defined:
        foreign = name.type is Type.COMMAND and name.text.partition(" ")[0] not in catalog.programs
        if name.type is Type.PATH or foreign or name.text in catalog.programs:
            continue
        excerpts = catalog.definitions(name)
        for excerpt in () if any(map(_is_alias, excerpts)) else excerpts:
            passage = excerpt.passage
            is_setting = any(part.label.endswith("default") or "efault:" in part.text for part in passage.parts)
            if (is_distinctive(name) or is_setting) and not (passage.weak or excerpt.is_tombstone):
                yield Subject(name, excerpt.scope if name.type is Type.FLAG else ""), excerpt


def _is_alias(excerpt: Excerpt) -> bool:
    """Any name after an entry's first. A flag's long form counts as its first."""
    name = excerpt.name
    kin = [other for other in excerpt.passage.names if other.type is name.type]
    main = next((other for other in kin if other.text.startswith("--")), kin[0])
    return name != main and name.type in (Type.FLAG, Type.SLASH, Type.SUBCOMMAND)


def covered_names(traces: list[Trace]) -> set[Name]:
    """What the rows are about, with every alias."""
    names = {trace.subject.name for trace in traces if trace.claim.place}
    defined = (e for trace in traces if trace.claim.place for e in trace.now.definitions)
    return names | {name for e in defined for name in e.passage.names if name.type is e.name.type}


def new_subjects(shelf: Shelf, traces: list[Trace]) -> Iterator[Draft]:
    if shelf.is_unchanged:
        return
    before = {catalog.text.page for catalog in shelf.then}
    known = covered_names(traces) | {
        name
        for catalog in shelf.then
        for name, entries in catalog.defined.items()
        if not all(p.weak for p, _ in entries)
    }
    in_rows = {literal for trace in traces for literal in trace.claim.literals}
    found: dict[Name, list[tuple[Subject, Excerpt]]] = {}
    for catalog in shelf.now:
        for subject, excerpt in worth_a_row(catalog) if catalog.text.page not in before else ():
            if subject.name not in known and subject.name.text not in in_rows:
                found.setdefault(subject.name, []).append((subject, excerpt))
    for name, entries in found.items():
        subject, excerpt = min(entries, key=lambda entry: entry[0].scope.count(" "))
        if len({other.scope for other, _ in entries if " " in other.scope}) > 1:
            subject = Subject(name)  # many commands take it
        summary = summary_of(excerpt)
        message = f"{subject} is a new {name.type} in {places(e.source for _, e in entries)}"
        draft = Draft(Kind.NEW, str(subject), (), f'{message}: "{clip(summary, 100)}"' if summary else f"{message}.")
        draft.evidence, draft.weight = [excerpt.cite()], name.type in (Type.FLAG, Type.COMMAND, Type.SLASH)
        draft.edits = _drafted_row(subject, summary, {e.source for _, e in entries}, shelf, traces)
        yield draft


def summary_of(excerpt: Excerpt) -> str:
    """The first sentence of a definition that is more than a label."""
    prose = [statement for statement in excerpt.statements if not statement.is_code and statement.rest.strip()]
    best = next((s for s in prose if len(s.words.split()) > 3), max(prose, key=lambda s: len(s.text), default=None))
    return LABEL.sub("", best.text) if best else ""


def _drafted_row(subject: Subject, desc: str, sources: set[str], shelf: Shelf, traces: list[Trace]) -> list[Edit]:
    """It goes where rows like it are, in a section that cites its source."""
    sections = shelf.case.sheet.sections
    in_help = any(shelf.case.sources[source].role is Role.HELP for source in sources)
    citing = {n for n, section in enumerate(sections) if in_help or not sources.isdisjoint(section.source_names)}
    votes: Counter[tuple[int, int]] = Counter()
    for trace in traces:
        if (place := trace.claim.place) and place.section in citing:
            alike = trace.subject.name.type is subject.name.type
            votes[place.section, place.group] += (
                1 + 100 * alike + 1000 * (alike and str(trace.subject).split()[:-1] == str(subject).split()[:-1])
            )
    return [
        Edit(
            action="append",
            path=["sections", section, "groups", group, "rows"],
            value={"cmd": str(subject), "desc": desc},
            summary=f'Draft a row for it in "{sections[section].id}".',
        )
        for (section, group), _ in votes.most_common(1)
    ]


def undefined_flags(shelf: Shelf) -> Iterator[Draft]:
    """Flags that an example passes to the tool and nothing defines, for commands whose flags are listed."""
    if shelf.blind or not any(catalog.is_help for catalog in shelf.now):
        return
    flags = [(catalog, name) for catalog in shelf.now for name in catalog.defined if name.type is Type.FLAG]
    defined = {name.text.lstrip("-") for _, name in flags}
    documented = {catalog.scope_of(passage) for catalog, name in flags for passage, _ in catalog.defined[name]}
    for catalog in shelf.now:
        for passage in catalog.text.page.passages:
            for part in passage.parts:
                for command, flag in _passed(part.text, shelf) if part.label == CODE and " --" in part.text else ():
                    if command in documented and flag.lstrip("-") not in defined and flag not in EVERY_TOOL_HAS:
                        subject = str(Subject(Name(Type.FLAG, flag), command))
                        message = f"An example in {places([catalog.text.source])} passes {flag} to {command}, but no source defines it."
                        yield Draft(
                            Kind.UNDEFINED_FLAG,
                            subject,
                            (),
                            message,
                            [catalog.text.cite(part.line, part.text.strip())],
                        )


def _passed(line: str, shelf: Shelf) -> Iterator[tuple[str, str]]:
    for command in commands_in(line.partition(" #")[0]):
        program, *tokens = TOKEN.findall(command) or [""]
        while (
            program.split(" ")[0] in shelf.programs
            and tokens
            and Name(Type.COMMAND, f"{program} {tokens[0]}") in shelf.commands
        ):
            program += f" {tokens.pop(0)}"
        previous = ""
        for token in tokens if program.split(" ")[0] in shelf.programs else ():
            if token == "--" or (SUBCOMMAND.fullmatch(token) and not previous.startswith("-")):
                break  # what follows may belong to a subcommand or a program that we do not know
            if token.startswith("--") and FLAG.match(token):
                yield program, flags_in(token)[0].text
            previous = token


def new_pages(library: Library) -> Iterator[Draft]:
    cited = library.case.sheet.urls
    for index in library.case.having(Role.INDEX):
        if index.then and index.now:
            known = set(index.then.page.texts)
            for passage in index.now.page.passages:
                if passage.text not in known and passage.text not in cited:
                    evidence = [index.now.cite(passage.line, passage.text)]
                    yield SourceDraft(
                        Kind.NEW_PAGE,
                        passage.text,
                        (),
                        f"The index lists a new page, {passage.text}.",
                        evidence,
                    )
