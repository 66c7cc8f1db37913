"""Subjects that the sources define and no row covers."""

import re
from collections import Counter
from collections.abc import Iterator

from pipeline.judge.catalog import Catalog, Excerpt
from pipeline.judge.drafts import Draft, clip, places
from pipeline.judge.evidence import Trace
from pipeline.judge.rows import Subject
from pipeline.judge.shelf import Shelf
from pipeline.model.finding import Edit, Kind
from pipeline.model.source import Role
from pipeline.read.names import Name, Type, is_distinctive

EVERY_TOOL_HAS = frozenset({"--help", "--version", "-h"})  # and help often leaves them out
LABEL = re.compile(r"^(?:Description: |\(\w+\)(?::| -)? )")  # "(string): "


def worth_a_row(catalog: Catalog) -> Iterator[tuple[Subject, Excerpt]]:
    """The flags, commands, keys, variables and settings that a page defines, each under its main name."""
    for name in catalog.defined:
        foreign = name.type is Type.COMMAND and name.text.partition(" ")[0] not in catalog.programs
        if name.type is Type.PATH or foreign or name.text in catalog.programs:
            continue
        excerpts = catalog.definitions(name)
        if any(map(_is_alias, excerpts)):
            continue
        for excerpt in excerpts:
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
    for catalog in (catalog for catalog in shelf.now if catalog.text.page not in before):
        for subject, excerpt in worth_a_row(catalog):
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
    rows = [(t.claim.place, t.subject) for t in traces if t.claim.place and t.claim.place.section in citing]
    groups = Counter((place.section, place.group) for place, _ in rows)
    alike = Counter((p.section, p.group) for p, other in rows if other.name.type is subject.name.type)
    command = str(subject).split()[:-1]
    kin = Counter((p.section, p.group) for p, other in rows if command and str(other).split()[:-1] == command)
    if not groups:
        return []
    section, group = max(groups, key=lambda key: (kin[key], alike[key], groups[key]))
    path: list[str | int] = ["sections", section, "groups", group, "rows"]
    summary = f'Draft a row for it in "{sections[section].id}".'
    return [Edit(action="append", path=path, value={"cmd": str(subject), "desc": desc}, summary=summary)]
