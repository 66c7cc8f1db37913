"""Gathers drafts into findings: one for each id, however many rows share it."""

from dataclasses import dataclass, field

from pipeline.judge.case import Case
from pipeline.judge.drafts import Draft
from pipeline.judge.evidence import Trace
from pipeline.model.finding import READING_ORDER, Finding, Kind, RowRef
from pipeline.model.sheet import Place

MOST_EVIDENCE = 24  # quotes; a rewritten chapter is better read in the source's diff


@dataclass
class Item:
    draft: Draft
    traces: list[Trace] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)


class Docket:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.items: dict[str, Item] = {}

    def file(self, draft: Draft, traces: list[Trace], section: str | None = None) -> None:
        item = self.items.setdefault(draft.id(self.case.sheet.id), Item(draft))
        if item.draft is not draft:
            item.draft.weight = max(item.draft.weight, draft.weight)
            item.draft.evidence += draft.evidence
            item.draft.edits += draft.edits
        item.traces += traces
        item.sections += [section] if section else []

    def findings(self) -> list[Finding]:
        """In reading order."""
        case = self.case
        rows = {
            place: RowRef(section=section.id, cmd=row.cmd, desc=row.desc, number=number)
            for number, (place, section, row) in enumerate(case.sheet.rows() if self.items else ())
        }
        ranked = sorted(self.items.items(), key=lambda pair: self._rank(*pair))
        findings = [self._finding(finding_id, item, rows) for finding_id, item in ranked]
        notes: dict[int, list[str]] = {}
        for finding in findings:
            for row in finding.rows if finding.kind is Kind.RELEASE_NOTE else ():
                notes.setdefault(row.number, []).append(finding.id)
        for finding in findings:
            if finding.kind.verdict:
                finding.reasons = list(dict.fromkeys(n for row in finding.rows for n in notes.get(row.number, ())))
        return findings

    def _rank(self, finding_id: str, item: Item) -> tuple[bool, int, float]:
        return self._is_accepted(finding_id, item.draft), READING_ORDER[item.draft.kind], -item.draft.weight

    def _is_accepted(self, finding_id: str, draft: Draft) -> bool:
        return draft.kind.can_be_accepted and finding_id in self.case.decisions

    def _finding(self, finding_id: str, item: Item, rows: dict[Place, RowRef]) -> Finding:
        draft, case = item.draft, self.case
        refs = [rows[place] for place in sorted({trace.claim.place for trace in item.traces if trace.claim.place})]
        accepted = self._is_accepted(finding_id, draft)
        return Finding(
            id=finding_id,
            kind=draft.kind,
            state="accepted" if accepted else "open",
            subject=draft.subject,
            message=draft.message,
            evidence=list(dict.fromkeys(draft.evidence))[:MOST_EVIDENCE],
            rows=refs,
            sections=list(dict.fromkeys([*(ref.section for ref in refs), *item.sections])),
            hint=draft.hint,
            found_at=draft.found_at,
            departed_from=draft.departed_from,
            edits=list({(edit.action, *edit.path): edit for edit in draft.edits}.values()),
            since=case.first_seen.get(finding_id, case.today),
            new=finding_id not in case.first_seen and not accepted,
            decision=case.decisions[finding_id] if accepted else None,
        )
