"""A review in steps: one for each change, with all its rows in all sheets and all their findings."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from pipeline.model.finding import FindingReport, Kind, RowRef, Verdict
from pipeline.model.report import SheetReport

MOST_ROWS = 5  # that are brought into one step, unless one finding has more


@dataclass
class Step:
    findings: list[FindingReport]
    rows: list[RowRef]  # several, if they share a cause

    def token(self, sheets: Mapping[str, SheetReport]) -> str:
        """A digest of all that the step shows, so that it is not taken once any of that has changed."""
        findings = [_shown_of(finding) for finding in self.findings if finding.kind is not Kind.UNCONFIRMED]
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
        """The step's findings for display. Those with one cause and the same quotes are one, with all their edits."""
        found: dict[object, FindingReport] = {}
        for finding in self.findings:
            quotes = frozenset((each.source, each.snapshot, each.quote) for each in finding.evidence)
            same = finding.key or finding.id, quotes
            if first := found.get(same):
                options = {value: edits + finding.options.get(value, []) for value, edits in first.options.items()}
                finding = first.model_copy(update={"edits": first.edits + finding.edits, "options": options})
            found[same] = finding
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
        return _by_change(self.causes) if self.list_name else [self]


def _shown_of(finding: FindingReport) -> object:
    quotes = finding.is_unread or [quote.quote for quote in finding.evidence]
    return finding.id, finding.state, quotes, [edit.value for edit in finding.edits]


def step_of(*findings: FindingReport) -> Step:
    return Step(list(findings), list(dict.fromkeys(row for finding in findings for row in finding.rows)))


def causes_of(findings: Iterable[FindingReport]) -> list[Step]:
    """A step for each group of findings that share a key, the most urgent first."""
    causes: dict[str, list[FindingReport]] = {}
    for finding in sorted(findings, key=lambda finding: finding.urgency):
        causes.setdefault(finding.key or finding.id, []).append(finding)
    return [step_of(*cause) for cause in causes.values()]


def steps_of(*sheets: SheetReport) -> list[Step]:
    """The steps for these sheets: the findings to review, the most urgent first, and then the unread changes.

    The rows of a sheet that are only touched make one list, and so do its unconfirmed ones.
    """
    steps: dict[object, list[FindingReport]] = {}
    for step in _by_change(causes_of(finding for sheet in sheets for finding in sheet.to_review)):
        first = step.findings[0]
        steps.setdefault((first.sheet, step.list_name or first.id), []).extend(step.findings)
    pages = ([finding] for sheet in sheets for finding in sheet.findings if finding.is_unread)
    return [step_of(*findings) for findings in (*steps.values(), *pages)]


def _by_change(causes: list[Step]) -> list[Step]:
    """The causes joined into steps, so that no row is in two and no change is read twice.

    Causes that share a row are always joined. Those that quote one change are joined while the step stays small.
    """
    groups = [list(cause.findings) for cause in causes]
    home = list(range(len(groups)))  # of each cause, the group that holds it now

    def join(one: int, other: int) -> None:
        first, last = sorted((home[one], home[other]))
        if first != last:
            groups[first], groups[last] = groups[first] + groups[last], []
            home[:] = [first if number == last else number for number in home]

    kinds = (cause.findings[0].kind for cause in causes)
    of_rows = [number for number, kind in enumerate(kinds) if kind.verdict and kind is not Kind.SOURCE_GONE]
    by_row: dict[RowRef, int] = {}
    for number in of_rows:
        for row in causes[number].rows:
            join(by_row.setdefault(row, number), number)
    quotes = ((number, each) for number in of_rows for finding in causes[number].findings for each in finding.evidence)
    spots = sorted({(*each.spot, number) for number, each in quotes if each.change is not None})
    for (*spot, one), (*next_spot, other) in pairwise(spots):
        both = step_of(*groups[home[one]], *groups[home[other]]) if spot == next_spot else None
        if both and len(both.rows) <= MOST_ROWS and not both.options:
            join(one, other)
    return [step_of(*sorted(group, key=lambda finding: finding.urgency)) for group in groups if group]


def by_heading(queue: list[FindingReport]) -> list[Step]:
    """A step for all the new subjects under each heading, in the order of the best of each."""
    groups = defaultdict(list)
    for notice in queue:
        groups[notice.under].append(notice)
    return [step_of(*group) for group in groups.values()]


def linked(sheets: Iterable[SheetReport]) -> dict[str, list[SheetReport]]:
    """For each sheet's id, the sheets that its steps can reach through shared causes, with itself, in order."""
    by_id = {sheet.id: sheet for sheet in sheets}
    found = {name: {name} for name in by_id}
    for cause in causes_of(finding for sheet in by_id.values() for finding in sheet.to_review):
        if not found[cause.sheets[0]].issuperset(cause.sheets):
            joined = set[str]().union(*(found[name] for name in cause.sheets))
            found |= dict.fromkeys(joined, joined)
    return {name: [sheet for other, sheet in by_id.items() if other in found[name]] for name in by_id}
