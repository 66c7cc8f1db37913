"""A review in a browser: the page, and the parts of it that each step changes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import datetime

from pipeline.errors import DocfreshError
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import linked
from pipeline.nightly.refresh import last_report, refresh, render_together, with_marks
from pipeline.report import html, phrases
from pipeline.review import history
from pipeline.review.desk import Desk, Opened, open_desks
from pipeline.snapshots.cache import Cache
from pipeline.web import actions
from pipeline.web.messages import Reply, Request
from pipeline.web.pieces import abridged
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
        self._shown: dict[str, SheetReport] = {}  # as last judged, so that a step need not judge the other sheets
        self._stamps: dict[str, object] = {}  # what each was judged on
        self._parts: dict[str, str] = {}  # the HTML of each
        self._unpublished: set[str] = set()

    def page(self) -> str:
        self.publish()
        self._shown = {}
        report, parts = self._rendered([], frozenset())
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
        report, parts = self._rendered(changed, request.held)
        reply.title = phrases.title(report)
        reply.main = "".join(["<main>", html.render_overview(report), *parts.values(), "</main>"])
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

    def _rendered(self, changed: list[str], held: frozenset[str]) -> tuple[Report, dict[str, str]]:
        """The report on all sheets, and their HTML without the pieces that are `held`.

        A sheet is judged and rendered again only if a step has `changed` it, or something else has changed its files.
        """
        last, judged, links = last_report(self._workspace), [], linked(self._shown.values())
        try:
            with self._desks(self._sheets) as (desks, errors):
                for desk in desks:
                    name = desk.file.sheet.id
                    errors += [last.failed[name]] if last and name in last.failed else []
                    stamp = _stamp(desk, last)
                    if name in changed or name not in self._shown or stamp != self._stamps[name]:
                        try:
                            self._shown[name], self._stamps[name] = with_marks(desk, last), stamp
                            judged.append(name)
                        except DocfreshError as error:
                            self._shown.pop(name, None)
                            errors.append(str(error))
                by_id = {desk.file.sheet.id: desk for desk in desks}
                self._shown = {name: self._shown[name] for name in by_id if name in self._shown}
                gone = links.keys() - self._shown.keys()
                once_linked = [other for name in (*judged, *gone) for other in links.get(name, ())]
                due = (by_id[name] for name in self._with_linked(judged + once_linked) if name in self._shown)
                self._parts |= render_together(due, list(self._shown.values()), served=True)
        except DocfreshError as error:  # no sheet loads
            self._shown, errors = {}, [str(error)]
        sheets, parts = (
            list(self._shown.values()),
            {name: abridged(name, self._parts[name], held) for name in self._shown},
        )
        return Report(date=self._workspace.day(self._clock()), errors=list(dict.fromkeys(errors)), sheets=sheets), parts


def _stamp(desk: Desk, last: Report | None) -> object:
    """A value that changes with the sheet, its snapshots, the day, or what the last check said of the sheet."""
    name, files = desk.file.sheet.id, {}
    for path in (desk.workspace.root / "snapshots" / name).rglob("*"):
        with suppress(OSError):  # a running check may have just removed it
            stat = path.stat()
            files[path] = stat.st_mtime_ns, stat.st_size
    before = [sheet for sheet in last.sheets if sheet.id == name] if last else []
    marks = [(sheet.notes, {finding.id for finding in sheet.findings if finding.new}) for sheet in before]
    return desk.file.text, desk.file.setting, desk.today, files, marks
