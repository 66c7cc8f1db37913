"""How well a sheet and its sources cover each other."""

from dataclasses import dataclass

from pipeline.judge.binding import bind_rows
from pipeline.judge.case import Case
from pipeline.judge.news import EVERY_TOOL_HAS, covered_names, worth_a_row
from pipeline.judge.shelf import Library


@dataclass
class Coverage:
    uncovered: dict[str, list[str]]  # by the first source that defines them
    idle_sources: list[str]
    mentioned_only: list[str]
    idle_pins: list[str]


def coverage_of(case: Case) -> Coverage:
    library = Library(case)
    rows = bind_rows(library)
    traces = [trace for row in rows for trace in row.traces]
    covered = covered_names(traces)
    used = {trace.subject.scope for trace in traces} | EVERY_TOOL_HAS
    uncovered: dict[str, list[str]] = {}
    for catalog in library.whole.now:
        for subject, excerpt in worth_a_row(catalog):
            if subject.name not in covered and subject.name.text not in used:
                covered |= {
                    subject.name,
                    *(name for name in excerpt.passage.names if name.type is excerpt.name.type),
                }
                uncovered.setdefault(catalog.text.source, []).append(str(subject))
    backing = {excerpt.source for trace in traces for excerpt in trace.now.backing}
    return Coverage(
        uncovered=uncovered,
        idle_sources=[catalog.text.source for catalog in library.whole.now if catalog.text.source not in backing],
        mentioned_only=[
            f"[{row.section.id}] {row.row.cmd}"
            for row in rows
            if not row.pin and row.is_backed and not all(trace.now.live for trace in row.traces)
        ],
        idle_pins=[pin.cmd for pin in case.tool.pins if all(row.pin is not pin for row in rows)],
    )
