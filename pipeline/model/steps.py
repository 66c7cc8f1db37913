"""A review in steps: one for each row, with all its findings, so that one action settles it."""

import hashlib
from dataclasses import dataclass

from pipeline.model.finding import FindingReport, Kind, RowRef
from pipeline.model.report import SheetReport

IN_ONE_GO = (Kind.TOUCHED, Kind.UNCONFIRMED)


@dataclass
class Step:
    findings: list[FindingReport]
    rows: list[RowRef]  # several, if they share a finding

    @property
    def id(self) -> str:
        """Another as soon as its rows or its evidence are."""
        parts = [*(finding.id + finding.state for finding in self.findings), *(row.id for row in self.rows)]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:8]

    @property
    def is_a_list(self) -> bool:
        """Rows that are probably true, to be read through and accepted together."""
        return bool(self.findings) and all(finding.kind in IN_ONE_GO for finding in self.findings)

    @property
    def can_be_accepted(self) -> bool:
        return all(finding.kind.can_be_accepted for finding in self.findings)

    @property
    def can_be_fixed(self) -> bool:
        return any(finding.edits for finding in self.findings)

    @property
    def options(self) -> list[str]:
        """The values between which its sources are torn."""
        return next((list(finding.options) for finding in self.findings if finding.options), [])

    def parted(self) -> list["Step"]:
        """A list, as a step for each of its rows."""
        own = ((row, [finding for finding in self.findings if row in finding.rows]) for row in self.rows)
        return [Step([finding.for_rows([row]) for finding in findings], [row]) for row, findings in own]


def step_of(*findings: FindingReport) -> Step:
    return Step(list(findings), list(dict.fromkeys(row for finding in findings for row in finding.rows)))


def steps_of(sheet: SheetReport) -> list[Step]:
    """Most urgent first. A finding that rows share is in the step of the first of them that has one."""
    groups: dict[object, list[FindingReport]] = {}
    for finding in sheet.to_review:
        rows = finding.rows if finding.kind.verdict and finding.kind is not Kind.SOURCE_GONE else []
        own = finding.kind if finding.kind in IN_ONE_GO else rows[0] if rows else finding.id
        groups.setdefault(next((row for row in rows if row in groups), own), []).append(finding)
    return [step_of(*findings) for findings in groups.values()]
