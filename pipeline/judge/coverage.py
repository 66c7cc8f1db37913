"""How well a sheet and its sources cover each other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pipeline.bind.binding import Binding
from pipeline.diff.compare import Diff
from pipeline.judge.judgement import rests_on_a_mention
from pipeline.judge.new_rows import Drafter
from pipeline.judge.notices.new import worth_a_row
from pipeline.model.config import Pin
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet, SheetOrigin
from pipeline.usage.grammar import EVERY_TOOL_HAS


@dataclass
class Coverage:
    uncovered: dict[str, list[str]]  # by the first source that defines them
    idle_sources: list[str]
    mentioned_only: list[str]
    idle_pins: list[str]
    origin: SheetOrigin
    drafts: dict[str, list[Edit]]  # by the name of an uncovered subject


def coverage_of(
    sheet: Sheet, bindings: list[Binding], diff: Diff, pins: Sequence[Pin], declined: Collection[str]
) -> Coverage:
    """What the sources define that no row covers, and which sources and pins no row uses.

    `diff` is that of all the sheet's sources. `declined` are subjects for which nobody wants a row.
    """
    backings = [backing for binding in bindings for backing in binding.subjects]
    covered = {backing.subject.name for backing in backings}
    covered |= {
        name for each in backings for found in each.live for name in found.names if name.type is found.name.type
    }
    used = {backing.subject.scope for backing in backings} | EVERY_TOOL_HAS
    uncovered: dict[str, list[str]] = {}
    drafter, drafts = Drafter(sheet.sections, [binding.row for binding in bindings], diff), {}
    for source in diff.now:
        for subject, definition in worth_a_row(source):
            is_wanted = subject.name.text not in used and str(subject) not in declined
            if is_wanted and subject.name not in covered and not drafter.is_a_new_name(subject):
                covered |= {subject.name, *(name for name in definition.names if name.type is definition.name.type)}
                uncovered.setdefault(source.name, []).append(str(subject))
                drafts[str(subject)] = drafter.row_for(subject, [definition])
    in_use = {head.source for backing in backings for head in backing.heads}
    return Coverage(
        uncovered=uncovered,
        idle_sources=[source.name for source in diff.now if source.name not in in_use],
        mentioned_only=[
            f"[{section.id}] {row.cmd}"
            for (_, section, row), binding in zip(sheet.rows(), bindings, strict=True)
            if not binding.row.pin and rests_on_a_mention(binding)
        ],
        idle_pins=[pin.cmd for pin in pins if all(binding.row.pin is not pin for binding in bindings)],
        origin=sheet.origin,
        drafts=drafts,
    )
