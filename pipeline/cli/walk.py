"""`docfresh review`: one row at a time, one key for each."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from pipeline.cli import console
from pipeline.cli.actions import save, sign_off
from pipeline.cli.console import complain, present, say
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.judge.findings import row_refs
from pipeline.model.finding import Kind
from pipeline.model.steps import Step, step_of, steps_of
from pipeline.report import terminal
from pipeline.report.context import Contexts
from pipeline.report.phrases import count, one_line
from pipeline.review import editor_text, history, steps, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.snapshots.cases import Cases
from pipeline.snapshots.intake import Reader
from pipeline.workspace.folder import Workspace


class Walk:
    """The lock is held only while a step is saved, so a review left open cannot block the nightly run."""

    def __init__(self, workspace: Workspace, sheet_id: str, by: str | None, read: Reader, every_row: bool) -> None:
        self._workspace, self._sheet_id, self._by, self._every_row = workspace, sheet_id, by, every_row
        self._cases = Cases(workspace.config, read)
        self._is_parted = {Kind.TOUCHED: every_row, Kind.UNCONFIRMED: every_row}
        self._passed: list[tuple[set[str], steps.Done | None]] = []  # ids of what was skipped or settled, in order

    @contextmanager
    def _desk(self, writing: bool = False) -> Iterator[Desk]:
        writer = "review" if writing else None
        with open_desks(self._workspace, console.now(), [self._sheet_id], writer, self._by) as ([desk], _):
            desk.cases = self._cases
            yield desk

    def _waiting(self, desk: Desk) -> list[Step]:
        whole = [step for step in steps_of(desk.report) if step.can_be_accepted]
        is_parted = (step.is_a_list and self._is_parted[step.findings[0].kind] for step in whole)
        found = [
            each
            for step, parted in zip(whole, is_parted, strict=True)
            for each in (step.parted() if parted else [step])
        ]
        if self._every_row:
            seen = {row.id for step in found for row in step.rows}.union(*(ids for ids, _ in self._passed))
            found += [Step([], [row]) for row in row_refs(desk.file.sheet) if row.id not in seen]
        skipped = set[str]().union(*(ids for ids, done in self._passed if not done))
        return [step for step in found if step.id not in skipped]

    def run(self) -> bool:
        """False when the maintainer quits."""
        while True:
            with self._desk() as desk:
                if not (waiting := self._waiting(desk)):
                    break
                step, contexts = waiting[0], Contexts(desk.case())
                say(terminal.rule(f"{len(self._passed) + 1} of {len(self._passed) + len(waiting)}"))
                present(terminal.step_in_full(step, desk.report))
            while (key := ask(self._choices(step))) == "c":
                present(terminal.in_context(step, desk.report, contexts))
            if key == "q":
                return False
            try:
                self._act(key, step)
            except DocfreshError as error:
                complain(str(error))
        self._finish()
        return True

    def _choices(self, step: Step) -> dict[str, str]:
        is_many = step.is_a_list and len(step.rows) > 1
        return {
            "a": f"accept all {len(step.rows)}" if is_many else "accept",
            "n": "accept with a note",
            **({"o": "one by one"} if is_many else {}),
            **({"f": "fix"} if step.can_be_fixed else {}),
            **{str(number): f"take {value}" for number, value in enumerate(step.options[:9], 1)},
            **({"e": "edit"} if step.rows and not is_many else {}),
            "c": "context",
            "s": "skip",
            **({"u": "undo the last step"} if self._passed else {}),
            "q": "quit",
        }

    def _act(self, key: str, step: Step) -> None:
        if key == "s":
            self._passed.append(({step.id, *(row.id for row in step.rows)}, None))
        elif key == "o":
            self._is_parted[step.findings[0].kind] = True
        elif key == "u":
            self._undo()
        elif key == "e":
            new = editor_text.from_text(step.rows, in_editor(editor_text.as_text(step)))
            self._save(step, lambda desk: steps.edit(desk, step, new))
        elif key == "f":
            self._save(step, lambda desk: steps.mend(desk, step))
        elif key.isdecimal():
            self._save(step, lambda desk: steps.take(desk, step, step.options[int(key) - 1]))
        else:
            note = typer.prompt("Note", default="", show_default=False) if key == "n" else ""
            self._save(step, lambda desk: steps.accept(desk, step, note))

    def _save(self, step: Step, action: Callable[[Desk], steps.Done]) -> None:
        with self._desk(writing=True) as desk:
            if step not in self._waiting(desk):
                raise DocfreshError("The sheet or its evidence has changed meanwhile, so nothing was done.")
            before = {row.id for row in desk.report.rows} - {row.id for row in step.rows}
            done = action(desk)
            save([(desk, done)])
            self._passed.append(({row.id for row in row_refs(desk.file.sheet)} - before, done))

    def _undo(self) -> None:
        if self._passed[-1][1]:
            say(one_line(f"Undone: {history.undo(self._workspace, console.now()).said}"))
        self._passed.pop()

    def _finish(self) -> None:
        with self._desk() as desk:
            notices, obstacles = desk.report.notices, verify.obstacles(desk)
        say(terminal.rule(f"{self._sheet_id}: {count(len(notices), 'notice')}"))
        present(terminal.notices(notices))
        moved = [notice for notice in notices if notice.kind is Kind.SOURCE_MOVED and notice.edits]
        if moved and ask({"y": f"cite {count(len(moved), 'moved source')} at the new address", "n": "leave"}) == "y":
            with self._desk(writing=True) as desk:
                save([(desk, steps.mend(desk, step_of(*moved)))])
        if obstacles or ask({"y": f"verify {self._sheet_id}", "n": "not now"}) == "y":
            with self._desk(writing=True) as desk:
                sign_off(desk)


def ask(choices: dict[str, str]) -> str:
    say("\n" + "  ".join(f"{terminal.paint(f'[{key}]', terminal.CYAN)} {label}" for key, label in choices.items()))
    while (key := typer.getchar().lower()) not in choices:
        pass
    say(terminal.paint(f"> {choices[key]}", terminal.DIM))
    return key


def in_editor(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "row.txt"
        path.write_text(text, "utf-8")
        try:
            subprocess.run([*shlex.split(editor), str(path)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise DocfreshError(f"The editor ({editor}) failed, so nothing was changed. Set $EDITOR.") from error
        return read_text(path, "the edited row")
