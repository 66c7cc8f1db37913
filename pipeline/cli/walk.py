"""`docfresh review`: one step at a time, one key for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import typer

from pipeline.cli.console import complain, present, say
from pipeline.cli.prompts import ask, chosen_group, edited
from pipeline.cli.stepping import tell
from pipeline.errors import DocfreshError
from pipeline.model.finding import Kind, RowRef
from pipeline.model.new_row import NewRow, groups_of, new_row_for
from pipeline.model.steps import Step, linked, step_of, steps_of
from pipeline.publish.latest import last_check
from pipeline.publish.sitting import Sitting
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line
from pipeline.report.view import around
from pipeline.review import verify
from pipeline.review.actions import Request
from pipeline.review.gathering import row_refs
from pipeline.review.open_sheet import OpenSheet, OpenSheets
from pipeline.review.selection import find_step

LEAVING = {"u": "undo", "q": "quit"}


class Walk:
    """A review at a terminal, one sheet after the other. A step that several share comes with the first of them."""

    def __init__(self, sitting: Sitting, every_row: bool) -> None:
        self._sitting, self._every_row = sitting, every_row
        self._parted: set[str | None] = set()  # the names of the lists that are walked row by row
        self._in_queue: bool | None = None  # whether new subjects are offered; by default, once it is signed off
        self._skipped: dict[str, Step] = {}  # by token
        self._settled: list[tuple[str, set[str]]] = []  # what each saved step said, and the ids that it left its rows
        self._drafts: dict[str, NewRow] = {}  # by the id of their notice, as the user has changed them
        self._id, self._linked = "", list[str]()  # the sheet in hand, and those that share steps with it

    def through(self, sheet_ids: list[str]) -> None:
        with self._sitting.open(sheet_ids) as opened:
            links = linked(opened.reports.values())
        self._sitting.changed.update(sheet_ids)  # a sheet may be edited by hand meanwhile
        for name in sheet_ids:
            self._id, self._linked = name, [sheet.id for sheet in links.get(name, [])] or [name]
            self._parted, self._in_queue, self._settled = set(), None, []
            if not self._run():
                break

    @contextmanager
    def _open(self, writer: str | None = None) -> Iterator[OpenSheets]:
        """The sheet in hand, and those that share steps with it."""
        with self._sitting.open(self._linked, writer) as opened:
            if len(opened.reports) < len(self._linked):
                raise DocfreshError("\n".join(opened.errors))
            yield opened

    def _waiting(self, opened: OpenSheets) -> dict[str, Step]:
        """The steps that are left for the sheet in hand, by token."""
        sheet, found = opened.by_id[self._id], []
        if any(step.findings and step.findings[0].is_unread for step in self._skipped.values()):
            sheet.report = sheet.in_full()  # the next page may be one that a report has no room for
        reports = opened.reports
        for step in (step for step in steps_of(*reports.values()) if step.can_be_accepted):
            parts = step.parted() if self._every_row or step.list_name in self._parted else [step]
            found += [part for part in parts if self._id in part.sheets]
        if self._every_row:
            seen = {row.id for step in (*found, *self._skipped.values()) for row in step.rows}
            seen = seen.union(*(ids for _, ids in self._settled))
            found += [Step([], [row]) for row in row_refs(sheet.file.sheet) if row.id not in seen]
        if self._in_queue is None and not found and verify.is_signed_off(sheet):
            self._in_queue = True
        found += _new_subjects(sheet) if self._in_queue else []
        return {token: step for step in found if (token := step.token(reports)) not in self._skipped}

    def _run(self) -> bool:
        """Go through the steps of the sheet in hand. Returns False if the maintainer quits."""
        while True:
            with self._open() as opened:
                sheet, waiting = opened.by_id[self._id], self._waiting(opened)
                if not waiting and self._id in self._sitting.verified and verify.is_signed_off(sheet):
                    return True
                token, step = next(iter(waiting.items()), ("", step_of()))
                choices = self._show(opened, step, len(waiting)) if waiting else self._show_the_end(opened)
            if not (waiting or choices.keys() & {"y", "m"}):  # it cannot be verified, and no source has moved
                return True
            choices |= ({"b": "back to the skipped step"} if self._skipped else {}) | LEAVING
            while (key := ask(choices)) == "c":
                present(terminal.in_context(step, sheet.report, partial(around, sheet.archive)))
            if key == "q":
                return False
            try:
                if key == "u":
                    self._undo()
                elif key == "b":
                    self._skipped.popitem()
                elif key == "s":
                    self._skipped[token] = step
                elif waiting:
                    self._act(key, step, token, sheet)
                elif self._finish(key):
                    return True
            except DocfreshError as error:
                complain(str(error))

    def _show(self, opened: OpenSheets, step: Step, waiting: int) -> dict[str, str]:
        """Print a step, and return the keys that act on it."""
        passed = len(self._skipped) + len(self._settled)
        say(terminal.rule(f"{passed + 1} of {passed + waiting}"))
        present(terminal.step_in_full(step, opened.reports))
        if step.findings and (notice := step.findings[0]).kind is Kind.NEW:
            draft = new_row_for(notice, groups_of(opened.by_id[self._id].file.sheet))
            say(terminal.new_row(self._drafts.setdefault(notice.id, draft)))
            alike = _under_its_heading(step, opened.by_id[self._id]).findings
            declining = {"a": "decline"} | ({"h": f"decline all {len(alike)} under its heading"} if alike[1:] else {})
            mending = {"f": "add the row", "e": "edit it", "m": "move it"}
            return {**mending, **declining, "c": "context", "s": "skip", "l": "leave the rest waiting"}
        if step.findings and step.findings[0].is_unread:
            can_edit = {"e": "edit the rows near it"} if _near(step, opened.by_id[self._id]) else {}
            return {"a": "nothing here needs an edit", **can_edit, "c": "context", "s": "skip"}
        is_many = len(step.parted()) > 1
        return {
            "a": f"accept all {len(step.rows)}" if is_many else "accept",
            "n": "accept with a note",
            **({"o": "one by one"} if is_many else {}),
            **({"f": "fix"} if step.can_be_fixed else {}),
            **{str(number): f"take {value}" for number, value in enumerate(step.options[:9], 1)},
            **({"e": "edit"} if step.rows and not is_many else {}),
            "c": "context",
            "s": "skip",
        }

    def _show_the_end(self, opened: OpenSheets) -> dict[str, str]:
        """Print the notices, and what keeps the sheet from being verified. Returns the keys that are left."""
        sheet = opened.by_id[self._id]
        say(terminal.rule(f"{sheet.id}: {count(len(sheet.report.notices), 'notice')}"))
        present(terminal.notices(last_check(sheet.workspace, sheet.now).marked(sheet.report), sheet.today))
        new, moved = [] if self._in_queue else _new_subjects(sheet), _moved_sources(sheet).findings
        if is_blocked := bool(verify.obstacles(sheet)):
            tell(self._sitting.take(opened, Request("verify", sheets=[sheet.id], dry_run=True)))
        return {
            **({} if is_blocked else {"y": f"verify {sheet.id}"}),
            **({"d": f"draft rows for {count(len(new), 'new subject')}"} if new else {}),
            **({"m": f"use the new address of {count(len(moved), 'moved source')}"} if moved else {}),
            "n": "leave it unverified",
        }

    def _act(self, key: str, step: Step, token: str, sheet: OpenSheet) -> None:
        draft = self._drafts.get(notice := step.findings[0].id if step.findings else "")
        if draft and key == "e":
            [fields] = edited([{"cmd": draft.cmd, "desc": draft.desc}], step.findings)
            self._drafts[notice] = draft._replace(cmd=fields["cmd"], desc=fields["desc"])
        elif draft and key == "m":
            self._drafts[notice] = draft._replace(group=chosen_group(groups_of(sheet.file.sheet), draft.group))
        elif key == "l":
            self._in_queue = False
        elif key == "h":
            self._save((alike := _under_its_heading(step, sheet)).token({}), Request("accept", alike))
        elif key == "o":
            self._parted.add(step.list_name)
        elif key == "e":
            self._edit(step, token, sheet)
        elif key == "f":
            self._save(token, Request("add" if draft else "fix", step, new_row=draft, was_shown=True))
        elif key.isdecimal():
            self._save(token, Request("take", step, value=step.options[int(key) - 1], was_shown=True))
        else:
            note = typer.prompt("Note", default="", show_default=False) if key == "n" else ""
            self._save(token, Request("accept", step, note))

    def _edit(self, step: Step, token: str, sheet: OpenSheet) -> None:
        rows = step.rows or _near(step, sheet)
        texts = dict(zip(rows, edited([row.fields for row in rows], step.findings), strict=True))
        try:
            self._save(token, Request("edit", texts=texts))
        except DocfreshError as error:
            typed = (f"  {' :: '.join(fields.values())}" for row, fields in texts.items() if fields != row.fields)
            raise DocfreshError("\nYou wrote:".join([str(error), *typed])) from error

    def _save(self, token: str, request: Request) -> None:
        with self._open("review") as opened:
            step, sheet = find_step(opened, token), opened.by_id[self._id]
            if request.texts and not step.rows:  # the rows near a page of changes
                step = Step([], _near(step, sheet))
            others = {row.id for row in sheet.report.rows} - {row.id for row in step.rows}
            tell(done := self._sitting.take(opened, replace(request, step=step)))
            self._settled.append((done.said, {row.id for row in sheet.report.rows} - others))

    def _undo(self) -> None:
        said = self._sitting.undo().said
        say(one_line(f"Undone: {said}"))
        if self._settled and self._settled[-1][0] == said:  # otherwise it was taken elsewhere
            self._settled.pop()

    def _finish(self, key: str) -> bool:
        """Act on a key that was offered at the end. True if the sheet is done with."""
        self._in_queue = True if key == "d" else self._in_queue
        if key not in "my":
            return key == "n"
        with self._open("review") as opened:
            moved = _moved_sources(opened.by_id[self._id])
            request = Request("verify", sheets=[self._id]) if key == "y" else Request("fix", moved)
            tell(self._sitting.take(opened, request))
        return False


def _near(page: Step, sheet: OpenSheet) -> list[RowRef]:
    return [sheet.report.ref(n) for n in dict.fromkeys(n for hunk in page.findings[0].hunks for n in hunk.near)]


def _new_subjects(sheet: OpenSheet) -> list[Step]:
    return [step_of(notice) for notice in sheet.report.queue] if groups_of(sheet.file.sheet) else []


def _under_its_heading(subject: Step, sheet: OpenSheet) -> Step:
    return step_of(*(notice for notice in sheet.report.queue if notice.under == subject.findings[0].under))


def _moved_sources(sheet: OpenSheet) -> Step:
    return step_of(*(notice for notice in sheet.report.notices if notice.kind is Kind.SOURCE_MOVED and notice.edits))
