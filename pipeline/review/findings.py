"""A sheet's findings: one for each id, however many rows share it, each with the decision that covers it."""

from collections.abc import Mapping, Sequence
from datetime import date

from pipeline.judge.finding import Finding, digest
from pipeline.model.finding import READING_ORDER, Decision, FindingReport, Kind, RowRef
from pipeline.model.review import row_digest
from pipeline.model.sheet import Sheet
from pipeline.snapshots.archive import Archive

STATED = (Kind.DEFAULT, Kind.CHOICES)


class Findings:
    def __init__(self, archive: Archive, today: date) -> None:
        self._archive, self._today = archive, today
        self.refs = row_refs(archive.sheet)
        self.by_id: dict[str, FindingReport] = {}
        self._weights: dict[str, float] = {}

    def add(self, finding: Finding, numbers: Sequence[int] = (), finding_id: str | None = None) -> FindingReport:
        """`numbers` are those of its rows. A finding with edits comes with the one row that they are for."""
        finding_id = finding_id or finding.id(self._archive.known_as)
        is_first = finding_id not in self.by_id
        found = self.by_id[finding_id] = self._new(finding_id, finding) if is_first else self.by_id[finding_id]
        self._weights[finding_id] = max(self._weights.get(finding_id, finding.weight), finding.weight)
        found.kind = min(found.kind, finding.kind, key=READING_ORDER.__getitem__)
        found.evidence += [quote for quote in finding.evidence if is_first or quote.change is None]
        found.rows += (self.refs[number] for number in numbers)
        place = self._archive.rows[numbers[0]].row.place if numbers else None
        found.edits += (edit.at(place) if place else edit for edit in finding.edits)
        for value, edits in finding.options.items():
            found.options[value] = [*found.options.get(value, []), *(edit.at(place) for edit in edits if place)]
        return found

    def _new(self, finding_id: str, finding: Finding) -> FindingReport:
        return FindingReport(
            id=finding_id,
            kind=finding.kind,
            subject=finding.subject,
            message=finding.message,
            hint=finding.hint,
            fact=next((fact for fact in STATED if finding.kind is Kind.CONFLICT and finding.basis[0] == fact), None),
            departed_from=finding.departed_from,
            changes=finding.changes,
            since=self._archive.state.first_seen.get(finding_id, self._today),
        )

    def decision_on(self, finding_id: str, cmds: Mapping[int, str]) -> Decision | None:
        """One on a change holds for the rows that it was shown for, and only until they are confirmed again.

        `cmds` are those of the finding's rows, by number.
        """
        memory, recalled = self._archive.memory, self._archive.recalled
        decision = memory.decisions.get(finding_id)
        if decision and decision.is_about_a_change:
            return decision if all(memory.covers(finding_id, cmd, recalled[n]) for n, cmd in cmds.items()) else None
        return decision

    def apply_decisions(self) -> None:
        """Mark the findings so far that were accepted."""
        for found in self.by_id.values():
            cmds = {row.number: row.cmd for row in found.rows}
            if found.kind.can_be_accepted and (decision := self.decision_on(found.id, cmds)):
                mark_accepted(found, decision)

    def in_reading_order(self) -> list[FindingReport]:
        for found in self.by_id.values():
            found.rows, found.evidence = list(dict.fromkeys(found.rows)), list(dict.fromkeys(found.evidence))
            found.sections = list(dict.fromkeys([*found.sections, *(row.section for row in found.rows)]))
            found.edits = list({(edit.action, *edit.path): edit for edit in found.edits}.values())
            found.new = found.id not in self._archive.state.first_seen and not found.decision
        return sorted(
            self.by_id.values(), key=lambda f: (bool(f.decision), READING_ORDER[f.kind], -self._weights[f.id])
        )


def mark_accepted(finding: FindingReport, decision: Decision) -> None:
    finding.state, finding.decision = "accepted", decision.model_copy(update={"evidence": []})


def row_refs(sheet: Sheet) -> list[RowRef]:
    """A row's id comes from its text. The second of two that are alike has that of the first in it too."""
    refs: list[RowRef] = []
    taken: set[str] = set()
    lines = dict(enumerate(sheet.origin.lines))
    for number, (_, section, row) in enumerate(sheet.rows()):
        row_id = row_digest(row.cmd, row.desc)
        while row_id in taken:
            row_id = digest(row_id)
        taken.add(row_id)
        refs.append(
            RowRef(id=row_id, section=section.id, cmd=row.cmd, desc=row.desc, number=number, line=lines.get(number))
        )
    return refs
