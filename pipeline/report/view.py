"""What a step shows. It is built once here, and the page, the terminal, Markdown and `next` each render it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from pipeline.model.finding import Edit, Evidence, FindingReport, Kind, RowRef
from pipeline.model.report import RowReport, SheetReport
from pipeline.model.splices import differences, spliced
from pipeline.model.steps import Step
from pipeline.read.lazy import indexed
from pipeline.read.passages import Passage
from pipeline.read.sources import Source
from pipeline.report.marks import Column, Quote, Stretch, comparisons, unmarked, with_new_words
from pipeline.snapshots.archive import Archive

REASONS = 3  # release notes for one finding
LONGEST = 700  # characters of one passage


class RowView(NamedTuple):
    ref: RowRef
    judged: RowReport
    place: str  # "kiln.md:7"
    backing: list[Quote]


class Write(NamedTuple):
    """One text that a fix or a side would write."""

    side: str | None  # the value to take; None for the fix
    place: str
    field: str  # "cmd", "desc", a cell's heading, "source", or "row" for a whole one
    pieces: list[Stretch] | None  # with its new words marked; None if the row is dropped

    @property
    def title(self) -> str:
        verb = "Fix" if self.side is None else f"Taking {self.side}"
        return (
            f"{verb} writes {self.place}, {self.field}:" if self.pieces is not None else f"{verb} drops {self.place}."
        )


class HunkView(NamedTuple):
    source: str
    under: str
    changes: list[list[Column]]
    near: list[RowRef]


class FindingView(NamedTuple):
    finding: FindingReport
    changes: list[list[Column]]  # less those that an earlier finding of the step has shown
    hunks: list[HunkView]  # in their place, for a page of changes
    reasons: list[str]  # release notes
    edits: list[str]  # their summaries
    writes: list[Write]

    @property
    def notes(self) -> list[tuple[str, str]]:
        """What is said below its evidence, as pairs of a label and a text."""
        hint, decision = self.finding.hint, self.finding.decision
        return [
            *(("Likely reason:", reason) for reason in self.reasons),
            *([("", hint)] if hint else []),
            *([("Note:", decision.note)] if decision and decision.note else []),
            *(("Suggested edit:", summary) for summary in self.edits),
        ]


class StepView(NamedTuple):
    rows: list[RowView]
    findings: list[FindingView]


def view_of(step: Step, sheets: Mapping[str, SheetReport]) -> StepView:
    rows = [row_view(row, sheets[row.sheet]) for row in step.rows]
    shown: set[object] = set()
    return StepView(rows, [_finding(finding, rows, sheets[finding.sheet], shown) for finding in _as_one_fix(step)])


def _as_one_fix(step: Step) -> list[FindingReport]:
    """The step's findings. Where several would edit one text, each shows that text with all their edits made."""
    findings, texts = step.distinct, {(row.sheet, row.id): row.fields for row in step.rows}
    edits = [edit for finding in findings for edit in finding.edits if edit.of and edit.action == "set"]

    def joined(edit: Edit) -> Edit:
        if not edit.of or len(alike := [e for e in edits if (e.of, e.field) == (edit.of, edit.field)]) < 2:
            return edit
        old = texts[edit.of][edit.field]
        splices = sorted({splice for each in alike for splice in differences(old, str(each.value))})
        is_apart = all(one.end < other.start for one, other in pairwise(splices))
        return edit.model_copy(update={"value": spliced(old, splices)}) if is_apart else edit

    return (
        [each.model_copy(update={"edits": list(map(joined, each.edits))}) for each in findings]
        if edits[1:]
        else findings
    )


def row_view(row: RowRef, sheet: SheetReport) -> RowView:
    judged = sheet.rows[row.number]
    return RowView(row, judged, sheet.place_of(row), [unmarked(quote) for quote in judged.backing])


def _finding(finding: FindingReport, rows: list[RowView], sheet: SheetReport, shown: set[object]) -> FindingView:
    changes = []
    for columns in [] if finding.hunks else comparisons(finding.evidence, finding.kind):
        quotes = {
            (quote.evidence.source, quote.evidence.snapshot, quote.text) for each in columns for quote in each.quotes
        }
        changes += [] if quotes <= shown and finding.kind is not Kind.CONFLICT else [columns]
        shown |= quotes
    hunks = [
        HunkView(
            each.source,
            each.under,
            comparisons([quote for quote in finding.evidence if quote.change in each.changes], finding.kind),
            [sheet.ref(number) for number in each.near],
        )
        for each in finding.hunks
    ]
    ways = [(None, finding.edits), *finding.options.items()] if finding.state == "open" else []
    return FindingView(
        finding,
        changes,
        hunks,
        [note.message for note in sheet.reasons_for(finding)[:REASONS]],
        list(dict.fromkeys(edit.summary for edit in finding.edits)),
        [write for side, edits in ways for edit in edits for write in _writes(side, edit, rows, sheet)],
    )


def _writes(side: str | None, edit: Edit, rows: list[RowView], sheet: SheetReport) -> Iterator[Write]:
    if isinstance(edit.value, dict):
        yield Write(side, sheet.file, "row", [Stretch(": ".join(filter(None, edit.value.values())), True)])
    elif not edit.of:
        yield Write(side, sheet.file, "source" if "sources" in edit.path else edit.field, [Stretch(edit.value or "")])
    for row in (row for row in rows if edit.of == (row.ref.sheet, row.ref.id)):
        pieces = with_new_words(row.ref.fields[edit.field], edit.value) if isinstance(edit.value, str) else None
        yield Write(side, row.place, "row" if pieces is None else edit.field, pieces)


class Around(NamedTuple):
    text: str
    is_quoted: bool


@indexed
def _in_order(source: Source) -> list[Passage]:
    return sorted((passage for passage in source.page.passages if passage.parts), key=lambda passage: passage.line)


def around(archive: Archive, evidence: Evidence) -> list[Around]:
    """The passage that holds a quote, with the one before it and the one after."""
    source = archive.source(evidence.source, archive.by_file.get(evidence.file))
    passages = _in_order(source) if source else []
    at = max(0, bisect_right(passages, evidence.line, key=lambda passage: passage.line) - 1)
    near = passages[max(0, at - 1) : at + 2]
    return [Around(_clipped(passage.text, evidence.quote), passage is passages[at]) for passage in near]


def _clipped(text: str, quote: str) -> str:
    start = max(0, text.find(quote[:40]) - LONGEST // 2) if len(text) > LONGEST else 0
    return f"{'… ' * bool(start)}{text[start : start + LONGEST]}{' …' * (len(text) > start + LONGEST)}"
