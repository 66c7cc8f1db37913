"""How well a sheet and its sources cover each other."""

from dataclasses import dataclass

from pipeline.bind.binding import bindings_of
from pipeline.bind.case import Case
from pipeline.bind.sections import sections_of
from pipeline.bind.sources import all_sources
from pipeline.bind.subjects import EVERY_TOOL_HAS
from pipeline.judge.new_rows import Drafter
from pipeline.judge.notices.new import covered_names, worth_a_row
from pipeline.model.finding import Edit, Kind
from pipeline.model.sheet import Origin


@dataclass
class Coverage:
    uncovered: dict[str, list[str]]  # by the first source that defines them
    idle_sources: list[str]
    mentioned_only: list[str]
    idle_pins: list[str]
    origin: Origin
    drafts: dict[str, list[Edit]]  # by the name of an uncovered subject


def coverage_of(case: Case) -> Coverage:
    rows, sources = bindings_of(case), all_sources(case)
    documents = sources.now
    lookups = [lookup for row in rows for lookup in row.lookups]
    covered = covered_names(rows)
    used = {lookup.subject.scope for lookup in lookups} | EVERY_TOOL_HAS
    declined = {decision.subject for decision in case.memory.decisions.values() if decision.kind is Kind.NEW}
    uncovered: dict[str, list[str]] = {}
    drafter, drafts = Drafter(sections_of(case), [row.claim for row in rows], sources), {}
    for document in documents:
        for subject, definition in worth_a_row(document):
            has_a_row = subject.name in covered or drafter.is_a_new_name(subject)
            if not has_a_row and subject.name.text not in used and str(subject) not in declined:
                covered |= {subject.name, *(name for name in definition.names if name.type is definition.name.type)}
                uncovered.setdefault(document.source, []).append(str(subject))
                drafts[str(subject)] = drafter.row_for(subject, [definition])
    backing = {statement.source for lookup in lookups for statement in lookup.now.backing}
    return Coverage(
        uncovered=uncovered,
        idle_sources=[document.source for document in documents if document.source not in backing],
        mentioned_only=[
            f"[{row.section}] {row.claim.cmd}"
            for row in rows
            if not row.pin and row.is_backed and not all(lookup.now.live for lookup in row.lookups)
        ],
        idle_pins=[pin.cmd for pin in case.tool.pins if all(row.pin is not pin for row in rows)],
        origin=case.sheet.origin,
        drafts=drafts,
    )
