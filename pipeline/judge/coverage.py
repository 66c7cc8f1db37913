"""How well a sheet and its sources cover each other."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pipeline.bind.binding import Binding
from pipeline.judge.judgement import rests_on_a_mention
from pipeline.judge.new_rows import Candidate, Drafter
from pipeline.judge.notices.new import worth_a_row
from pipeline.judge.rule_findings import Finding
from pipeline.model.config import Pin
from pipeline.model.sheet import Sheet, SheetOrigin
from pipeline.read.names import Name
from pipeline.read.sources import Sources
from pipeline.usage.grammar import EVERY_TOOL_HAS


@dataclass
class Coverage:
    offers: list[Finding]  # for the subjects that no row covers, the most wanted first
    idle_sources: list[str]
    mentioned_only: list[str]
    idle_pins: list[str]
    origin: SheetOrigin

    @property
    def uncovered(self) -> dict[str, list[str]]:
        """The subjects of the offers, by their source."""
        found = defaultdict(list)
        for offer in self.offers:
            found[offer.evidence[0].source].append(offer.subject)
        return found


def coverage_of(
    sheet: Sheet, bindings: list[Binding], now: Sources, pins: Sequence[Pin], declined: Collection[str]
) -> Coverage:
    """What the sources define that no row covers, and which sources and pins no row uses.

    `now` are all the sheet's sources. `declined` are subjects for which nobody wants a row.
    """
    backings = [backing for binding in bindings for backing in binding.subjects]
    covered = {backing.subject.name for backing in backings}
    definitions = (definition for backing in backings for definition in backing.live)
    covered |= {name for each in definitions for name in each.names if name.type is each.name.type}
    used = {backing.subject.scope for backing in backings} | EVERY_TOOL_HAS
    found: dict[Name, list[Candidate]] = defaultdict(list)
    for subject, definition in (each for source in now for each in worth_a_row(source)):
        if subject.name.text not in used and subject.name not in covered and str(subject) not in declined:
            covered |= {name for name in definition.names if name.type is definition.name.type} - {subject.name, *found}
            found[subject.name].append(Candidate.of(subject, definition, now.changelog))
    drafter = Drafter(sheet.sections, [binding.row for binding in bindings], now)
    offers = drafter.offers(each for own in found.values() for each in own)
    wanted = [offer for offer in offers if offer.subject not in declined]
    in_use = {head.source for backing in backings for head in backing.heads}
    return Coverage(
        offers=sorted(wanted, key=lambda offer: -offer.weight),
        idle_sources=[source.name for source in now if source.name not in in_use],
        mentioned_only=[
            f"[{section.id}] {row.cmd}"
            for (_, section, row), binding in zip(sheet.rows(), bindings, strict=True)
            if not binding.row.pin and rests_on_a_mention(binding)
        ],
        idle_pins=[pin.cmd for pin in pins if all(binding.row.pin is not pin for binding in bindings)],
        origin=sheet.origin,
    )
