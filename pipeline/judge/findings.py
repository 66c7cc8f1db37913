"""Gathers drafts into findings: one for each id, however many rows share it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pipeline.bind.case import Case
from pipeline.bind.claims import Claim
from pipeline.judge.drafts import Draft, digest
from pipeline.judge.judged import JudgedRow
from pipeline.model.finding import READING_ORDER, Decision, Finding, RowRef
from pipeline.model.review import row_digest
from pipeline.model.sheet import Place, Sheet


@dataclass
class Pending:
    draft: Draft
    rows: list[JudgedRow] = field(default_factory=list)

    @property
    def claims(self) -> list[Claim]:
        return [row.claim for row in self.rows]


class PendingFindings:
    def __init__(self, case: Case) -> None:
        self._case = case
        self.refs = row_refs(case.sheet)
        self.by_id: dict[str, Pending] = {}
        self._by_row: dict[JudgedRow, list[Pending]] = {}

    def add(self, draft: Draft, *rows: JudgedRow) -> None:
        pending = self.by_id.setdefault(draft.id(self._case.known_as), Pending(draft))
        if (first := pending.draft) is not draft:
            first.kind = min(first.kind, draft.kind, key=READING_ORDER.__getitem__)
            first.weight = max(first.weight, draft.weight)
            first.evidence += [evidence for evidence in draft.evidence if evidence.change is None]
            first.edits += draft.edits
            first.options |= {value: first.options.get(value, []) + edits for value, edits in draft.options.items()}
        pending.rows += rows
        for row in rows if draft.kind.verdict else ():
            self._by_row.setdefault(row, []).append(pending)

    def decision_on(self, draft: Draft, claims: Iterable[Claim]) -> Decision | None:
        """One on a change holds for the rows that it was shown for, and only until they are confirmed again."""
        case, finding_id = self._case, draft.id(self._case.known_as)
        decision = case.memory.decisions.get(finding_id) if draft.kind.can_be_accepted else None
        if decision and decision.is_about_a_change and not draft.is_remembered:
            covered = (case.memory.covers(finding_id, c.cmd, case.recalled[c.place]) for c in claims if c.place)
            return decision if all(covered) else None
        return decision

    def is_open_for(self, row: JudgedRow) -> bool:
        return any(not self.decision_on(each.draft, each.claims) for each in self._by_row.get(row, []))

    def findings(self) -> list[Finding]:
        """In reading order."""
        rows = dict(zip(self._case.recalled, self.refs, strict=True))
        found = [(self._finding(key, pending, rows), pending.draft.weight) for key, pending in self.by_id.items()]
        found.sort(key=lambda pair: (pair[0].state == "accepted", READING_ORDER[pair[0].kind], -pair[1]))
        return [finding for finding, _ in found]

    def _finding(self, finding_id: str, pending: Pending, rows: dict[Place, RowRef]) -> Finding:
        draft, case = pending.draft, self._case
        places = dict.fromkeys(row.claim.place for row in pending.rows if row.claim.place)
        decision = self.decision_on(draft, pending.claims)
        return Finding(
            id=finding_id,
            kind=draft.kind,
            state="accepted" if decision else "open",
            subject=draft.subject,
            message=draft.message,
            evidence=list(dict.fromkeys(draft.evidence)),
            rows=[rows[place] for place in places],
            sections=list(dict.fromkeys(row.section for row in pending.rows if row.section)),
            hint=draft.hint,
            found_at=draft.found_at,
            departed_from=draft.departed_from,
            changes=draft.digests,
            edits=list({(edit.action, *edit.path): edit for edit in draft.edits}.values()),
            options=draft.options,
            reasons=draft.reasons,
            since=case.first_seen.get(finding_id, case.today),
            new=finding_id not in case.first_seen and not decision,
            decision=decision and decision.model_copy(update={"evidence": []}),
        )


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
