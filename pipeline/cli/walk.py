"""`docfresh review`: one row at a time, one key for each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import typer

from pipeline.cli import console
from pipeline.cli.actions import save, sign_off
from pipeline.cli.console import complain, present, say
from pipeline.cli.prompts import ask, chosen_group, edited
from pipeline.errors import DocfreshError
from pipeline.model.finding import Kind, RowRef
from pipeline.model.new_row import GroupRef, NewRow, groups_of, new_row_for, require_no_twin
from pipeline.model.steps import Step, linked, step_of, steps_of
from pipeline.nightly.refresh import last_report, with_marks
from pipeline.report import terminal
from pipeline.report.context import Contexts
from pipeline.report.phrases import count, one_line
from pipeline.review import across, history, steps, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.review.findings import row_refs
from pipeline.snapshots.cache import Cache
from pipeline.workspace.folder import Workspace

LEAVING = {"u": "undo", "q": "quit"}


class Walk:
    """The review of one sheet at a terminal.

    The lock is held only while a step is saved, so a review left open cannot block the nightly run.
    """

    def __init__(
        self,
        workspace: Workspace,
        sheet_id: str,
        by: str | None,
        cache: Cache,
        every_row: bool,
        together: Sequence[str],
    ) -> None:
        """`together` are the ids of the sheets under review that share steps with this one, and its own."""
        self._workspace, self._sheet_id, self._by, self._every_row = workspace, sheet_id, by, every_row
        self._cache, self._linked = cache, together
        self._parted: set[str | None] = set()  # the names of the lists that are walked row by row
        self._with_new_subjects = False
        self.skipped: list[Step] = []
        self._settled: list[tuple[str, set[str]]] = []  # what each saved step said, and the ids that it left its rows
        self._drafts: dict[str, NewRow] = {}  # by the id of their step, as the user has changed them

    @contextmanager
    def _desks(self, writing: bool = False) -> Iterator[tuple[Desk, list[Desk]]]:
        """The sheet's own desk, and those of all the linked sheets."""
        writer = "review" if writing else None
        with open_desks(self._workspace, console.now(), self._linked, writer, self._by, self._cache) as (desks, errors):
            if errors:
                raise DocfreshError("\n".join(errors))
            yield desks[self._linked.index(self._sheet_id)], desks

    def _waiting(self, desk: Desk, desks: list[Desk]) -> list[Step]:
        found = []
        for step in steps_of(*(each.report for each in desks)):
            if step.can_be_accepted:
                parts = step.parted() if self._every_row or step.list_name in self._parted else [step]
                found += [part for part in parts if self._sheet_id in part.sheets]
        if self._every_row:
            seen = {row.id for step in (*found, *self.skipped) for row in step.rows}
            seen = seen.union(*(ids for _, ids in self._settled))
            found += [Step([], [row]) for row in row_refs(desk.file.sheet) if row.id not in seen]
        skipped = {step.id for step in self.skipped}
        found += _new_subjects(desk) if self._with_new_subjects else []
        return [step for step in found if step.id not in skipped]

    def run(self) -> bool:
        """Go through the sheet's steps, one key for each. Returns False if the maintainer quits."""
        while True:
            with self._desks() as (desk, desks):
                waiting = self._waiting(desk, desks)
                choices = self._show(desk, desks, waiting) if waiting else self._show_the_end(desk)
                contexts, groups = Contexts(desk.archive), groups_of(desk.file.sheet)
            if not (waiting or choices.keys() & {"y", "m"}):  # it cannot be verified, and no source has moved
                return True
            choices |= ({"b": "back to the skipped step"} if self.skipped else {}) | LEAVING
            while (key := ask(choices)) == "c":
                present(terminal.in_context(waiting[0], desk.report, contexts))
            if key == "q":
                return False
            try:
                if key == "u":
                    self._undo()
                elif key == "b":
                    self.skipped.pop()
                elif key == "s":
                    self.skipped.append(waiting[0])
                elif not waiting:
                    if self._finish(key):
                        return True
                elif waiting[0].id in self._drafts:
                    self._act_on_a_draft(key, waiting[0], groups)
                else:
                    self._act(key, waiting[0])
            except DocfreshError as error:
                complain(str(error))

    def _show(self, desk: Desk, desks: list[Desk], waiting: list[Step]) -> dict[str, str]:
        """Print the next step, and return the keys that act on it."""
        step, passed = waiting[0], len(self.skipped) + len(self._settled)
        say(terminal.rule(f"{passed + 1} of {passed + len(waiting)}"))
        present(terminal.step_in_full(step, across.reports_of(desks, [])))
        if step.findings and step.findings[0].kind is Kind.NEW:
            row = self._drafts.setdefault(step.id, new_row_for(step.findings[0], groups_of(desk.file.sheet)))
            say(terminal.new_row(row))
            return {"f": "add the row", "e": "edit it", "m": "move it", "a": "decline", "c": "context", "s": "skip"}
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

    def _show_the_end(self, desk: Desk) -> dict[str, str]:
        """Print the notices, and what keeps the sheet from being verified. Returns the keys that are left."""
        say(terminal.rule(f"{self._sheet_id}: {count(len(desk.report.notices), 'notice')}"))
        present(terminal.notices(with_marks(desk, last_report(self._workspace)), desk.today))
        new, moved = [] if self._with_new_subjects else _new_subjects(desk), _moved_sources(desk).findings
        if is_blocked := bool(verify.obstacles(desk)):
            sign_off([desk])  # only says why not
        return {
            **({} if is_blocked else {"y": f"verify {self._sheet_id}"}),
            **({"d": f"draft rows for {count(len(new), 'new subject')}"} if new else {}),
            **({"m": f"use the new address of {count(len(moved), 'moved source')}"} if moved else {}),
            "n": "leave it unverified",
        }

    def _act(self, key: str, step: Step) -> None:
        if key == "o":
            self._parted.add(step.list_name)
        elif key == "e":
            new = edited(step)
            try:
                self._save(step, lambda desks: across.edit(desks, step, new))
            except DocfreshError as error:
                typed = (f"  {cmd} :: {desc}" for row, (cmd, desc) in new.items() if (cmd, desc) != (row.cmd, row.desc))
                raise DocfreshError("\nYou wrote:".join([str(error), *typed])) from error
        elif key == "f":
            self._save(step, lambda desks: across.mend(desks, step))
        elif key.isdecimal():
            self._save(step, lambda desks: across.take(desks, step, step.options[int(key) - 1]))
        else:
            note = typer.prompt("Note", default="", show_default=False) if key == "n" else ""
            self._save(step, lambda desks: across.accept(desks, step, note))

    def _act_on_a_draft(self, key: str, step: Step, groups: list[GroupRef]) -> None:
        row = self._drafts[step.id]

        def add(desks: list[Desk]) -> across.Taken:
            desk = desks[self._linked.index(self._sheet_id)]
            require_no_twin(desk.report, row.cmd)
            return [(desk, steps.add_row(desk, row.group.section, row.cmd, row.desc, row.group.number))]

        if key == "e":
            shown = RowRef(id="", section=row.group.section, cmd=row.cmd, desc=row.desc, number=0)
            self._drafts[step.id] = NewRow(*edited(Step(step.findings, [shown]))[shown], row.group)
        elif key == "m":
            self._drafts[step.id] = row._replace(group=chosen_group(groups, row.group))
        else:
            self._save(step, add if key == "f" else lambda desks: across.accept(desks, step))

    def _save(self, step: Step, action: Callable[[list[Desk]], across.Taken]) -> None:
        with self._desks(writing=True) as (desk, desks):
            if step not in self._waiting(desk, desks):
                raise DocfreshError("The sheet or its evidence has changed meanwhile, so nothing was done.")
            others = {row.id for row in desk.report.rows} - {row.id for row in step.rows}
            done = save(action(desks))
            self._settled.append((done.said, {row.id for row in row_refs(desk.file.sheet)} - others))

    def _undo(self) -> None:
        said = history.undo(self._workspace, console.now()).said
        say(one_line(f"Undone: {said}"))
        if self._settled and self._settled[-1][0] == said:  # otherwise it was taken elsewhere
            self._settled.pop()

    def _finish(self, key: str) -> bool:
        """Act on a key that was offered at the end. True if the walk is over."""
        self._with_new_subjects |= key == "d"
        if key in "my":
            with self._desks(writing=True) as (desk, _):
                if key == "y":
                    return sign_off([desk])
                save([(desk, steps.mend(desk, _moved_sources(desk)))])
        return key == "n"


def _new_subjects(desk: Desk) -> list[Step]:
    notices = desk.report.notices if groups_of(desk.file.sheet) else []
    return [step_of(notice) for notice in notices if notice.kind is Kind.NEW]


def _moved_sources(desk: Desk) -> Step:
    return step_of(*(notice for notice in desk.report.notices if notice.kind is Kind.SOURCE_MOVED and notice.edits))


def walk_through(workspace: Workspace, sheet_ids: list[str], by: str | None, cache: Cache, every_row: bool) -> None:
    """Review these sheets one after the other. A step that several share comes up once, with the first of them."""
    with open_desks(workspace, console.now(), sheet_ids, cache=cache) as (desks, _):
        links = linked(across.reports_of(desks, []).values())
    skipped: list[Step] = []
    for name in sheet_ids:
        walk = Walk(workspace, name, by, cache, every_row, [n for n in sheet_ids if n in links.get(name, [name])])
        walk.skipped = [step for step in skipped if name in step.sheets]
        if not walk.run():
            return
        skipped = [step for step in skipped if name not in step.sheets] + walk.skipped
