"""A review in a browser: the page, the steps that it asks for, and the parts of it that each one changes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from pipeline.errors import DocfreshError
from pipeline.model.finding import Kind
from pipeline.model.new_row import NewRow, groups_of
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import linked
from pipeline.model.urls import short_name
from pipeline.publish.latest import last_check, publish_steps
from pipeline.report import phrases
from pipeline.report.phrases import first_few
from pipeline.report.web_page import kept_by_the_browser, render_main, render_page, render_sheet
from pipeline.review import history
from pipeline.review.actions import Message, Request, Verb, take_step
from pipeline.review.open_sheet import OpenSheet, OpenSheets, open_sheets
from pipeline.review.selection import find_step
from pipeline.snapshots.cache import Cache
from pipeline.workspace.workspace import Workspace

NAMED = 8  # findings or messages in one reply; it counts any more


class PageRequest(BaseModel):
    action: Verb | Literal["undo"]
    sheet: str = ""
    step: str = ""  # its token
    note: str = ""
    value: str = ""  # the side to take
    row: str = ""  # the id of the one to edit
    fields: dict[str, str] = {}  # its new texts, or those of a new row
    group: NonNegativeInt = 0  # where to add a row
    allow_unreadable: bool = False
    held: frozenset[str] = frozenset()  # the digests of the pieces that the page has


class PageReply(BaseModel):
    done: bool = True
    said: str
    wrote: list[str] = []  # the lines that the step took out of a sheet or put in
    step: str = ""  # what the history calls the step that was taken, or taken back
    rows: list[str] = []  # the ids of that step's rows
    can_insist: bool = False  # the same request would succeed with `allow_unreadable`
    title: str = ""
    main: str = ""  # the page's main element, without the pieces that were `held`


class Session:
    """One review in a browser.

    The lock is held only while a step is saved, so a page left open cannot block the nightly run.
    """

    def __init__(
        self, workspace: Workspace, sheets: Sequence[str], by: str | None, cache: Cache, clock: Callable[[], datetime]
    ) -> None:
        """With no `sheets`, it reviews all that there are when the page is loaded."""
        self._workspace, self._sheets, self._by, self._cache, self._clock = workspace, sheets, by, cache, clock
        self._judged: dict[str, tuple[object, SheetReport]] = {}  # with their stamps, so that a step judges few sheets
        self._unpublished: set[str] = set()
        self._verified: set[str] = set()

    def page(self) -> str:
        self.publish()
        return render_page(*self._rendered(frozenset()), served=True)

    def answer(self, request: PageRequest) -> PageReply:
        """Take the step, if it can be taken. `publish` must follow."""
        try:
            reply = self._undo() if request.action == "undo" else self._take(request.action, request)
        except DocfreshError as error:
            reply = PageReply(done=False, said=str(error))
        report, parts = self._rendered(request.held)
        reply.title, reply.main = phrases.title(report), render_main(report, parts)
        return reply

    def publish(self) -> None:
        """Bring the reports and badges up to date with the steps that were taken."""
        publish_steps(self._workspace, self._clock(), self._cache, self._unpublished, self._verified)
        self._unpublished, self._verified = set(), set()

    def _open(self, sheets: Sequence[str], writer: str | None = None) -> AbstractContextManager[OpenSheets]:
        return open_sheets(self._workspace, self._clock(), sheets, writer, self._by, self._cache)

    def _undo(self) -> PageReply:
        step = history.undo(self._workspace, self._clock())
        self._unpublished.update(step.sheets)
        return PageReply(said=f"Undone: {step.said}", step=step.said, rows=step.rows)

    def _take(self, verb: Verb, asked: PageRequest) -> PageReply:
        together = linked(report for _, report in self._judged.values()).get(asked.sheet, [])
        with self._open([sheet.id for sheet in together] or [asked.sheet], "review") as opened:
            if asked.sheet not in opened.reports:
                raise DocfreshError("\n".join(opened.errors))
            self._unpublished.update(opened.by_id)
            done = take_step(opened, _request(verb, asked, opened))
        self._verified.update(done.verified)
        said = [done.said, *map(_in_words, done.messages[:NAMED])]
        said += [f"And {len(done.messages) - NAMED} more."] if done.messages[NAMED:] else []
        if news := [finding for finding in done.opened if finding.kind not in (Kind.UNCONFIRMED, Kind.OTHER_CHANGE)]:
            said.append(_in_words(Message("Now open:", news)))
        return PageReply(
            done=not done.obstacles,
            said="\n".join(said).strip(),
            wrote=[line for line in done.diff if line[0] in "+-" and not line.startswith(("--- ", "+++ "))],
            step=done.said,
            rows=done.rows,
            can_insist=bool(done.obstacles) and all(obstacle.can_be_passed for obstacle in done.obstacles),
        )

    def _rendered(self, held: frozenset[str]) -> tuple[Report, list[str]]:
        """The report on all sheets, and their HTML without the pieces that are `held`."""
        last, today = last_check(self._workspace, self._clock()), self._workspace.day(self._clock())
        try:
            with self._open(self._sheets) as opened:
                stamps = {sheet.id: _stamp(sheet) for sheet in opened}
                kept = {name: each for name, each in self._judged.items() if each[0] == stamps.get(name)}
                due = OpenSheets({sheet.id: sheet for sheet in opened if sheet.id not in kept}, opened.errors)
                self._judged = kept | {name: (stamps[name], report) for name, report in due.reports.items()}
        except DocfreshError as error:  # no sheet loads
            return Report(date=today, errors=[str(error)], sheets=[]), []
        sheets = [last.marked(self._judged[name][1]) for name in stamps if name in self._judged]
        errors = [*opened.errors, *(why for name, why in last.failed.items() if name in stamps.keys() - self._verified)]
        links, pieces = linked(sheets), kept_by_the_browser(held)
        parts = [
            render_sheet(sheet, links[sheet.id], today, pieces, lambda name: opened.by_id[name].archive, served=True)
            for sheet in sheets
        ]
        return Report(date=today, errors=list(dict.fromkeys(errors)), sheets=sheets), parts


def _request(verb: Verb, asked: PageRequest, opened: OpenSheets) -> Request:
    if verb == "verify":
        return Request(verb, sheets=[asked.sheet], allow_unreadable=asked.allow_unreadable)
    step = find_step(opened, asked.step)
    request = Request(verb, step, asked.note, asked.value, was_shown=True)
    if verb == "add":
        groups = groups_of(opened.by_id[asked.sheet].file.sheet)
        row = NewRow(
            asked.fields.get("cmd", ""), asked.fields.get("desc", ""), groups[min(asked.group, len(groups) - 1)]
        )
        return replace(request, new_row=row)
    return replace(request, texts={row: asked.fields for row in step.within(asked.sheet).rows if row.id == asked.row})


def _in_words(message: Message) -> str:
    named = first_few([f"{short_name(finding.subject)} ({finding.kind})" for finding in message.findings], NAMED)
    return f"{message.text} {named}." if named else message.text


def _stamp(sheet: OpenSheet) -> object:
    """A value that changes with the sheet, its snapshots or the day."""
    files = {}
    for path in (sheet.workspace.root / "snapshots" / sheet.id).rglob("*"):
        with suppress(OSError):  # a running check may have just removed it
            stat = path.stat()
            files[path] = stat.st_mtime_ns, stat.st_size
    return sheet.file.text, sheet.file.setting, sheet.today, files
