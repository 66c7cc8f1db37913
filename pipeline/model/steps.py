"""A review in steps: one for each row with all its findings, and for each cause with all its rows in all sheets."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pipeline.model.finding import FindingReport, Kind, RowRef, Verdict
from pipeline.model.report import SheetReport


@dataclass
class Step:
    findings: list[FindingReport]
    rows: list[RowRef]  # several, if they share a cause

    def token(self, sheets: Mapping[str, SheetReport]) -> str:
        """A digest of all that the step shows, so that it is not taken once any of that has changed."""
        findings = [
            (each.id, each.state, [quote.quote for quote in each.evidence], [edit.value for edit in each.edits])
            for each in self.findings
            if each.kind is not Kind.UNCONFIRMED
        ]
        rows = [(row.id, [quote.quote for quote in sheets[row.sheet].rows[row.number].backing]) for row in self.rows]
        return hashlib.sha256(repr((self.sheets, bool(self.findings), findings, rows)).encode()).hexdigest()[:12]

    @property
    def sheets(self) -> list[str]:
        """The ids of the sheets that it is in. A report shows it under the first."""
        return list(dict.fromkeys([*(each.sheet for each in self.findings), *(row.sheet for row in self.rows)]))

    def within(self, sheet_id: str) -> "Step":
        findings = [finding for finding in self.findings if finding.sheet == sheet_id]
        return Step(findings, [row for row in self.rows if row.sheet == sheet_id])

    @property
    def causes(self) -> list["Step"]:
        return causes_of(self.findings)

    @property
    def distinct(self) -> list[FindingReport]:
        """The step's findings for display, without repeats.

        One that has the same quotes as another comes without them. If the two have one cause, it only adds its edits to
        the first.
        """
        found: dict[object, FindingReport] = {}
        quoted = set()
        for finding in self.findings:
            quotes = frozenset((quote.source, quote.snapshot, quote.quote) for quote in finding.evidence)
            if first := found.get(same := (finding.key or finding.id, quotes)):
                options = {value: edits + finding.options.get(value, []) for value, edits in first.options.items()}
                found[same] = first.model_copy(update={"edits": first.edits + finding.edits, "options": options})
            else:
                is_repeated = quotes in quoted and finding.kind is not Kind.CONFLICT
                found[same] = finding.model_copy(update={"evidence": []}) if is_repeated else finding
            quoted.add(quotes)
        return list(found.values())

    @property
    def list_name(self) -> str | None:
        """The list that the step belongs in, `touched` or `unconfirmed`, or None.

        The rows of a list are probably true, so they are read through and accepted together.
        """
        if self.findings and all(finding.verdict is Verdict.TOUCHED for finding in self.findings):
            return Verdict.TOUCHED
        return Kind.UNCONFIRMED if {finding.kind for finding in self.findings} == {Kind.UNCONFIRMED} else None

    @property
    def can_be_accepted(self) -> bool:
        return all(finding.kind.can_be_accepted for finding in self.findings)

    @property
    def can_be_fixed(self) -> bool:
        return any(finding.edits for finding in self.findings)

    @property
    def options(self) -> list[str]:
        """The values on which its sources disagree, for the user to choose from."""
        return next((list(finding.options) for finding in self.findings if finding.options), [])

    def parted(self) -> list["Step"]:
        """A list split into the steps that can be taken alone.

        Rows that share a finding stay together. A step that is no list stays whole.
        """
        if self.list_name == Kind.UNCONFIRMED:
            return [Step([finding.for_rows([row]) for finding in self.findings], [row]) for row in self.rows]
        return _by_row(self.causes, with_lists=False) if self.list_name else [self]


def step_of(*findings: FindingReport) -> Step:
    return Step(list(findings), list(dict.fromkeys(row for finding in findings for row in finding.rows)))


def causes_of(findings: Iterable[FindingReport]) -> list[Step]:
    """A step for each group of findings that share a key, the most urgent first."""
    causes: dict[str, list[FindingReport]] = {}
    for finding in sorted(findings, key=lambda finding: finding.urgency):
        causes.setdefault(finding.key or finding.id, []).append(finding)
    return [step_of(*cause) for cause in causes.values()]


def steps_of(*sheets: SheetReport) -> list[Step]:
    """The steps for the findings to review in these sheets, the most urgent first."""
    return _by_row(causes_of(finding for sheet in sheets for finding in sheet.to_review), with_lists=True)


def _by_row(causes: list[Step], with_lists: bool) -> list[Step]:
    """The causes joined into one step for each row.

    A cause with several rows joins the first of them that has a step. `with_lists` also joins a sheet's `touched`
    causes into one step, and its `unconfirmed` ones into another.
    """
    groups: dict[object, list[FindingReport]] = {}
    for cause in causes:
        first = cause.findings[0]
        rows = cause.rows if first.verdict and first.kind is not Kind.SOURCE_GONE else []
        own = (first.sheet, cause.list_name) if with_lists and cause.list_name else rows[0] if rows else first.id
        groups.setdefault(next((row for row in rows if row in groups), own), []).extend(cause.findings)
    return [step_of(*findings) for findings in groups.values()]


def linked(sheets: Iterable[SheetReport]) -> dict[str, list[SheetReport]]:
    """For each sheet's id, the sheets that its steps can reach through shared causes, with itself, in order."""
    by_id = {sheet.id: sheet for sheet in sheets}
    found = {name: {name} for name in by_id}
    for cause in causes_of(finding for sheet in by_id.values() for finding in sheet.to_review):
        if not found[cause.sheets[0]].issuperset(cause.sheets):
            joined = set[str]().union(*(found[name] for name in cause.sheets))
            found |= dict.fromkeys(joined, joined)
    return {name: [sheet for other, sheet in by_id.items() if other in found[name]] for name in by_id}
