"""A step that may lie in several sheets: each sheet's part is taken at its own desk, and all are saved as one."""

from collections.abc import Iterator, Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import FindingReport, RowRef, Verdict
from pipeline.model.report import SheetReport
from pipeline.model.source import Side
from pipeline.model.steps import Step, step_of
from pipeline.read.words import stems
from pipeline.review import history, steps
from pipeline.review.desk import Desk

Taken = list[tuple[Desk, steps.Done]]


def reports_of(desks: Sequence[Desk], errors: list[str]) -> dict[str, SheetReport]:
    """Each desk's report, by the sheet's id. Why a sheet has none is added to `errors`."""
    reports = {}
    for desk in desks:
        try:
            reports[desk.file.sheet.id] = desk.report
        except DocfreshError as error:
            errors.append(str(error))
    return reports


def _parts(desks: Sequence[Desk], step: Step) -> Iterator[tuple[Desk, Step]]:
    by_id = {desk.file.sheet.id: desk for desk in desks}
    return ((by_id[name], step.within(name)) for name in step.sheets)


def accept(desks: Sequence[Desk], step: Step, note: str = "") -> Taken:
    return [(desk, steps.accept(desk, part, note)) for desk, part in _parts(desks, step)]


def reopen(desks: Sequence[Desk], step: Step) -> Taken:
    return [(desk, steps.reopen(desk, part)) for desk, part in _parts(desks, step)]


def mend(desks: Sequence[Desk], step: Step, note: str = "", was_shown: bool = True) -> Taken:
    """Make the suggested edits. If the step `was_shown`, the rows that a fixed cause only touches are accepted."""
    parts = list(_parts(desks, step))
    due = [(desk, part) for desk, part in parts if part.can_be_fixed] or parts[:1]
    taken = [(desk, steps.mend(desk, part, note)) for desk, part in due]
    fixed = {finding.key for _, done in taken for finding in done.closed if finding.edits}
    for desk, part in parts if was_shown else ():
        keys = fixed & {finding.key for finding in part.findings}
        shown = {row.id for each in part.findings for row in each.rows}
        shown -= {row.id for each in part.findings for row in each.rows if _repeats_what_went(row, each)}
        touched = (f for f in desk.report.to_review if f.key in keys and f.verdict is Verdict.TOUCHED)
        if left := [finding for finding in touched if shown.issuperset(row.id for row in finding.rows)]:
            taken.append((desk, steps.accept(desk, step_of(*left), note, confirms=False)))
    return taken


def _repeats_what_went(row: RowRef, finding: FindingReport) -> bool:
    """Whether the row has a word that only the finding's old text had.

    Such a row may state the old fact in a way that no rule reads.
    """
    then, now = (
        stems(" ".join(quote.quote for quote in finding.evidence if quote.snapshot is side))
        for side in (Side.VERIFIED, Side.LATEST)
    )
    return not stems(f"{row.cmd} {row.desc}").isdisjoint(then - now - stems(finding.subject))


def take(desks: Sequence[Desk], step: Step, value: str, note: str = "") -> Taken:
    """Side with one source, in each sheet that has the conflict. Where no row states a value, none is edited."""
    conflict = next((finding for finding in step.findings if value in finding.options), None)
    if not conflict:
        if not step.options:
            raise DocfreshError("The row states no value that a side could replace. Edit it, or accept the finding.")
        raise DocfreshError(f'"{value}" is the value of no side. Choose {" or ".join(step.options)}.')
    return [
        (desk, steps.take(desk, part, own, value, note))
        for desk, part in _parts(desks, step)
        for own in part.findings
        if own.key == conflict.key
    ]


def edit(desks: Sequence[Desk], step: Step, new: steps.NewTexts, note: str = "") -> Taken:
    """Give the step's rows their new texts, in each sheet. A sheet in which no row is changed keeps its findings."""
    changed = {row.sheet for row, text in new.items() if steps.differences(row, *text)} or set(step.sheets[:1])
    return [
        (desk, steps.edit(desk, part, {row: new[row] for row in part.rows if row in new}, note))
        for desk, part in _parts(desks, step)
        if desk.file.sheet.id in changed
    ]


def save(taken: Taken) -> steps.Done:
    """Write all of it, as one step for `undo`. Returns what was done, in which each sheet is named if several are."""
    desks = list({desk.file.sheet.id: desk for desk, _ in taken}.values())
    for desk, done in taken if desks[1:] else ():
        done.said = done.said if done.verified else f"{desk.file.sheet.id}: {done.said}"
    whole = steps.Done(
        " ".join(done.said for _, done in taken),
        [row for _, done in taken for row in done.rows],
        opened=[finding for _, done in taken for finding in done.opened],
    )
    history.save(desks, whole.said, whole.rows)
    return whole
