"""A review in a browser. Nothing is held between requests but what has been read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from pipeline.errors import DocfreshError
from pipeline.model.report import Report
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.nightly.refresh import last_report, with_marks
from pipeline.report import html
from pipeline.review import history, steps
from pipeline.review.desk import Desk, open_desks
from pipeline.snapshots.cases import Cases
from pipeline.snapshots.intake import Reader
from pipeline.workspace.folder import Workspace

OUTDATED = "The sheet or its evidence has changed since this page was loaded, so nothing was done. Here it is afresh."


class Request(BaseModel):
    action: Literal["accept", "fix", "take", "edit", "reopen", "undo", "verify"]
    sheet: str = ""
    step: str = ""
    row: str = ""  # the one to edit
    cmd: str = ""
    desc: str = ""
    value: str = ""
    note: str = ""


class Session:
    def __init__(
        self, workspace: Workspace, sheets: Sequence[str], by: str | None, read: Reader, clock: Callable[[], datetime]
    ) -> None:
        self._workspace, self._sheets, self._by, self._read, self._clock = workspace, sheets, by, read, clock
        self._cases: dict[str, Cases] = {}

    @contextmanager
    def _desks(self, sheets: Sequence[str], writing: bool = False) -> Iterator[tuple[list[Desk], list[str]]]:
        writer = "review" if writing else None
        with open_desks(self._workspace, self._clock(), sheets, writer, self._by) as (desks, errors):
            for desk in desks:
                desk.cases = self._cases.setdefault(desk.file.sheet.id, Cases(self._workspace.config, self._read))
            yield desks, errors

    def page(self) -> str:
        last = last_report(self._workspace)
        with self._desks(self._sheets) as (desks, errors):
            sheets = [with_marks(desk, last) for desk in desks]
            parts = {s.id: html.render_sheet(s, desk.case(), True) for s, desk in zip(sheets, desks, strict=True)}
            return html.render(Report(date=desks[0].today, errors=errors, sheets=sheets), parts, served=True)

    def act(self, request: Request) -> str:
        """Returns what to tell the reviewer."""
        if request.action == "undo":
            return f"Undone: {history.undo(self._workspace, self._clock()).said}"
        with self._desks([request.sheet], writing=True) as ([desk], _):
            is_verify = request.action == "verify"
            done = steps.sign_off(desk) if is_verify else _take_step(desk, _step(desk, request.step), request)
            history.save([desk], done.said, done.rows)
        return done.said


def _step(desk: Desk, wanted: str) -> Step:
    report = desk.report
    whole = steps_of(report)
    parts = (part for step in whole if step.is_a_list for part in step.parted())
    others = map(step_of, (*report.notices, *report.accepted))
    if found := next((step for group in (whole, parts, others) for step in group if step.id == wanted), None):
        return found
    raise DocfreshError(OUTDATED)


def _take_step(desk: Desk, step: Step, request: Request) -> steps.Done:
    if request.action == "edit":
        new = {row: (request.cmd, request.desc) for row in step.rows if row.id == request.row}
        return steps.edit(desk, step, new, request.note)
    if request.action == "take":
        return steps.take(desk, step, request.value, request.note)
    if request.action == "reopen":
        return steps.reopen(desk, step)
    return (steps.mend if request.action == "fix" else steps.accept)(desk, step, request.note)
