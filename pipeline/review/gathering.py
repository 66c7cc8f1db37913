"""A sheet's findings: one for each id, however many rows share it, each with the decision that covers it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from pipeline.judge.rule_findings import Finding, digest, few
from pipeline.model.finding import READING_ORDER, Decision, Edit, FindingReport, Kind, RowRef, Verdict
from pipeline.model.review import row_digest
from pipeline.model.sheet import Sheet
from pipeline.snapshots.archive import Archive

NAMED = 4  # subjects in one message; it counts any more
STATED = (Kind.DEFAULT, Kind.CHOICES)


class Findings:
    def __init__(self, archive: Archive, today: date) -> None:
        self.archive, self._today = archive, today
        self.refs = row_refs(archive.sheet)
        self.by_id: dict[str, FindingReport] = {}
        self.verdicts: dict[tuple[str, int], Verdict] = {}  # what each finding makes of each of its rows
        self._parts: dict[str, list[Finding]] = defaultdict(list)
        self._by_changes: dict[frozenset[str], str] = {}

    def add(self, finding: Finding, numbers: Sequence[int] = (), finding_id: str | None = None) -> FindingReport:
        """Add a finding, or merge it into the one that has its id, and return that.

        `numbers` are those of its rows. A finding with edits comes with the one row that they are for.
        """
        if not finding_id:
            finding_id = finding.id(self.archive.known_as)
            if finding.changes:  # rows that rest on the same changes share the finding of the first of them
                finding_id = self._by_changes.setdefault(frozenset(finding.changes), finding_id)
        is_first = finding_id not in self.by_id
        found = self.by_id[finding_id] = self._new(finding_id, finding) if is_first else self.by_id[finding_id]
        self._parts[finding_id].append(finding)
        if verdict := finding.verdict:
            found.verdict = min(verdict, found.verdict or verdict, key=list(Verdict).index)  # the worse
            self.verdicts |= {(finding_id, number): verdict for number in numbers}
        found.evidence += self.archive.located(each for each in finding.evidence if is_first or each.change is None)
        found.rows += (self.refs[number] for number in numbers)
        found.edits += self._placed(finding.edits, numbers)
        for value, edits in finding.options.items():
            found.options[value] = [*found.options.get(value, []), *self._placed(edits, numbers)]
        return found

    def _placed(self, edits: list[Edit], numbers: Sequence[int]) -> list[Edit]:
        """A finding's edits for its row, or none if they would make it the twin of another row."""
        if not (edits and numbers and (place := self.archive.rows[numbers[0]].row.place)):
            return edits
        ref, is_alone = self.refs[numbers[0]], numbers[0] not in self.archive.sheet.origin.in_context
        cmds = {edit.value for edit in edits if edit.path == ["cmd"] and is_alone}
        is_a_twin = cmds and any(other.cmd in cmds and other.section == ref.section for other in self.refs)
        return [] if is_a_twin else [edit.at(place, ref) for edit in edits]

    def _new(self, finding_id: str, finding: Finding) -> FindingReport:
        return FindingReport(
            id=finding_id,
            sheet=self.archive.sheet.id,
            key=finding.key(next(iter(self.archive.program.names), "")) if finding.verdict else None,
            kind=finding.kind,
            subject=finding.subject,
            message=finding.message,
            hint=finding.hint,
            fact=next((fact for fact in STATED if finding.kind is Kind.CONFLICT and finding.basis[0] == fact), None),
            renamed_to=finding.basis[0] if finding.kind is Kind.RENAMED else None,
            departed_from=finding.departed_from,
            changes=finding.changes,
            since=self.archive.state.first_seen.get(finding_id, self._today),
        )

    def decision_on(self, finding_id: str, cmds: Mapping[int, str]) -> Decision | None:
        """The decision that covers a finding, if any. `cmds` are those of the finding's rows, by number.

        A decision on a change holds for the rows that it was shown for, and only until they are confirmed again.
        """
        memory, recalled = self.archive.memory, self.archive.recalled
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
        """Finish the findings, and put them in that order."""
        for found in self.by_id.values():
            _name_after_worst(found, self._parts[found.id])
            found.rows, found.evidence = list(dict.fromkeys(found.rows)), list(dict.fromkeys(found.evidence))
            found.sections = list(dict.fromkeys([*found.sections, *(row.section for row in found.rows)]))
            found.edits = list({(edit.action, *edit.path): edit for edit in found.edits}.values())
            found.new = found.id not in self.archive.state.first_seen and not found.decision
        self.by_id = {found.id: found for found in sorted(self.by_id.values(), key=self._place_of)}
        return list(self.by_id.values())

    def _place_of(self, found: FindingReport) -> tuple[bool, int, float]:
        return bool(found.decision), found.urgency, -max((part.weight for part in self._parts[found.id]), default=0)


def _name_after_worst(found: FindingReport, parts: list[Finding]) -> None:
    """Give a finding the kind and the message that it has for the row that it hits hardest."""
    if not parts:
        return
    lead = min(parts, key=lambda part: (part.is_mild, READING_ORDER[part.kind]))
    found.kind, found.subject, found.message = lead.kind, lead.subject, lead.message
    if lead.kind in (Kind.REWORDED, Kind.TOUCHED):
        found.subject = few((part.subject for part in parts), NAMED)
        found.message = lead.message.replace(f" {lead.subject} ", f" {found.subject} ", 1)


def mark_accepted(finding: FindingReport, decision: Decision) -> None:
    finding.state, finding.decision = "accepted", decision.model_copy(update={"evidence": []})
    finding.key = None


def row_refs(sheet: Sheet) -> list[RowRef]:
    """A reference to each of the sheet's rows, with an id made from its text.

    The second of two rows that are alike gets a digest of the first one's id.
    """
    refs: list[RowRef] = []
    taken: set[str] = set()
    lines = dict(enumerate(sheet.origin.lines))
    for number, (_, section, row) in enumerate(sheet.rows()):
        row_id = row_digest(row.cmd, row.desc)
        while row_id in taken:
            row_id = digest(row_id)
        taken.add(row_id)
        cells = {cell.heading: cell.text for cell in sheet.origin.cells.get(number, ())}
        place = {"sheet": sheet.id, "section": section.id, "number": number, "line": lines.get(number)}
        refs.append(RowRef.model_validate({"id": row_id, "cmd": row.cmd, "desc": row.desc, "cells": cells, **place}))
    return refs
