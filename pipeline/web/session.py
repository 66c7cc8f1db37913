"""A review in a browser: the page, and the parts of it that each step changes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime

from pipeline.errors import DocfreshError
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import linked
from pipeline.nightly.refresh import last_report, refresh, render_together, with_marks
from pipeline.report import html, phrases
from pipeline.review import history
from pipeline.review.desk import Opened, open_desks
from pipeline.snapshots.cache import Cache
from pipeline.web import actions
from pipeline.web.messages import Reply, Request
from pipeline.workspace.folder import Workspace


class Session:
    """One review in a browser.

    The lock is held only while a step is saved, so a page left open cannot block the nightly run.
    """

    def __init__(
        self, workspace: Workspace, sheets: Sequence[str], by: str | None, cache: Cache, clock: Callable[[], datetime]
    ) -> None:
        """With no `sheets`, it reviews all that there are when the page is loaded."""
        self._workspace, self._sheets, self._by, self._cache, self._clock = workspace, sheets, by, cache, clock
        self._shown: dict[str, SheetReport] = {}  # as last sent, so that a step need not judge the other sheets
        self._unpublished: set[str] = set()

    def page(self) -> str:
        self.publish()
        self._shown = {}
        report, parts = self._rendered(None)
        return html.render(report, parts, served=True)

    def answer(self, request: Request) -> Reply:
        """Take the step, if it can be taken. `publish` must follow."""
        changed = self._with_linked([request.sheet])
        try:
            if request.action == "undo":
                step = history.undo(self._workspace, self._clock())
                reply, changed = (
                    Reply(said=f"Undone: {step.said}", step=step.said, rows=step.rows),
                    self._with_linked(list(step.sheets)),
                )
            else:
                with self._desks(changed, "review") as (desks, _):
                    reply = actions.act(desks, request)
        except DocfreshError as error:
            reply = Reply(done=False, said=str(error))
        self._unpublished.update(changed if reply.done else ())
        report, parts = self._rendered(changed)
        reply.title, reply.parts = phrases.title(report), [html.render_overview(report), *parts.values()]
        return reply

    def publish(self) -> None:
        """Bring the reports and badges up to date with the steps that were taken."""
        changed, self._unpublished = self._unpublished, set()
        if changed:
            refresh(self._workspace, self._clock(), changed, self._cache)

    def _with_linked(self, names: list[str]) -> list[str]:
        """These sheets and those that share steps with them, in the order of the page."""
        links = linked(self._shown.values())
        wanted = set(names).union(*(links.get(name, ()) for name in names))
        return list(dict.fromkeys([*(name for name in self._shown if name in wanted), *names]))

    def _desks(self, sheets: Sequence[str], writer: str | None = None) -> AbstractContextManager[Opened]:
        return open_desks(self._workspace, self._clock(), sheets, writer, self._by, self._cache)

    def _rendered(self, changed: Sequence[str] | None) -> tuple[Report, dict[str, str]]:
        """The report on all sheets, and the HTML of those that have `changed`; None stands for all."""
        last, parts, judged = last_report(self._workspace), {}, []
        try:
            with self._desks(self._sheets) as (desks, errors):
                for desk in desks:
                    name = desk.file.sheet.id
                    errors += [last.failed[name]] if last and name in last.failed else []
                    if changed is None or name in changed or name not in self._shown:
                        try:
                            self._shown[name] = with_marks(desk, last)
                            judged.append(name)
                        except DocfreshError as error:
                            self._shown.pop(name, None)
                            errors.append(str(error))
                by_id = {desk.file.sheet.id: desk for desk in desks}
                self._shown = {name: self._shown[name] for name in by_id if name in self._shown}
                due = (by_id[name] for name in self._with_linked(judged))
                parts = render_together(due, list(self._shown.values()), served=True)
        except DocfreshError as error:  # no sheet loads
            desks, errors = [], [str(error)]
        sheets = [self._shown[desk.file.sheet.id] for desk in desks if desk.file.sheet.id in self._shown]
        return Report(date=self._workspace.day(self._clock()), errors=list(dict.fromkeys(errors)), sheets=sheets), parts
