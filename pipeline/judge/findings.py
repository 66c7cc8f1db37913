"""Gathers drafts into findings: one for each id, however many rows share it."""

from dataclasses import dataclass, field

from pipeline.bind.binding import Binding
from pipeline.bind.case import Case
from pipeline.judge.drafts import Draft
from pipeline.model.finding import READING_ORDER, Finding, RowRef
from pipeline.model.sheet import Place


@dataclass
class Pending:
    draft: Draft
    bindings: list[Binding] = field(default_factory=list)


class PendingFindings:
    def __init__(self, case: Case) -> None:
        self._case = case
        self.by_id: dict[str, Pending] = {}

    def add(self, draft: Draft, *bindings: Binding) -> None:
        pending = self.by_id.setdefault(draft.id(self._case.sheet.id), Pending(draft))
        if (first := pending.draft) is not draft:
            first.kind = min(first.kind, draft.kind, key=READING_ORDER.__getitem__)
            first.weight = max(first.weight, draft.weight)
            first.evidence += [evidence for evidence in draft.evidence if evidence.change is None]
            first.edits += draft.edits
        pending.bindings += bindings

    def findings(self) -> list[Finding]:
        """In reading order."""
        rows = {
            place: RowRef(section=section.id, cmd=row.cmd, desc=row.desc, number=number)
            for number, (place, section, row) in enumerate(self._case.sheet.rows() if self.by_id else ())
        }
        found = [(self._finding(key, pending, rows), pending.draft.weight) for key, pending in self.by_id.items()]
        found.sort(key=lambda pair: (pair[0].state == "accepted", READING_ORDER[pair[0].kind], -pair[1]))
        return [finding for finding, _ in found]

    def _finding(self, finding_id: str, pending: Pending, rows: dict[Place, RowRef]) -> Finding:
        draft, case = pending.draft, self._case
        places = sorted({binding.claim.place for binding in pending.bindings if binding.claim.place})
        decision = case.decisions.get(finding_id) if draft.kind.can_be_accepted else None
        return Finding(
            id=finding_id,
            kind=draft.kind,
            state="accepted" if decision else "open",
            subject=draft.subject,
            message=draft.message,
            evidence=list(dict.fromkeys(draft.evidence)),
            rows=[rows[place] for place in places],
            sections=list(dict.fromkeys(binding.section for binding in pending.bindings if binding.section)),
            hint=draft.hint,
            found_at=draft.found_at,
            departed_from=draft.departed_from,
            changes=draft.digests,
            edits=list({(edit.action, *edit.path): edit for edit in draft.edits}.values()),
            reasons=draft.reasons,
            since=case.first_seen.get(finding_id, case.today),
            new=finding_id not in case.first_seen and not decision,
            decision=decision,
        )
