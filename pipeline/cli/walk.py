"""`docfresh review`: one finding at a time, one key for each."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from pipeline.cli import console
from pipeline.cli.actions import fix_all, sign_off
from pipeline.cli.console import complain, present, say
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.finding import Finding, Kind
from pipeline.model.review import Action
from pipeline.report import terminal
from pipeline.report.phrases import count
from pipeline.review import decide, fix, rows, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.workspace.folder import Workspace

LABELS = {
    "a": "accept",
    "n": "accept with a note",
    "f": "fix",
    "e": "edit",
    "u": "undo",
    "s": "skip",
    "b": "back",
    "q": "quit",
}


class Walk:
    """The lock is held only while a step is saved, so a review left open cannot block the nightly run."""

    def __init__(self, workspace: Workspace, sheet_id: str, by: str | None) -> None:
        self._workspace, self._sheet_id, self._by = workspace, sheet_id, by
        self._queue: list[Finding] = []
        self._at = 0
        self._cmds: set[str] = set()  # of the rows as the walk began
        self._undo_edit: dict[str, tuple[str, str]] = {}  # by finding: the sheet's text before and after

    @contextmanager
    def _desk(self, about: Finding | None = None, writing: bool = False) -> Iterator[Desk]:
        with open_desks(self._workspace, console.now(), [self._sheet_id], "review" if writing else None, self._by) as (
            [desk],
            _,
        ):
            self._cmds = self._cmds or desk.cmds
            if about:
                desk.narrow_to(about, self._cmds)
            yield desk

    def run(self) -> bool:
        """False when the maintainer quits."""
        went_back = False
        while self._at < len(self._queue) or self._enqueue():
            shown = self._queue[self._at]
            with self._desk(shown) as desk:
                finding = desk.finding(shown.id)
                if not went_back and (finding is None or finding.state == "accepted"):
                    self._at += 1  # it has been settled, by its own step or an earlier one
                    continue
                say(terminal.rule(f"{self._at + 1} of {len(self._queue)}"))
                present(
                    terminal.finding_in_full(finding, desk.report, desk.today, False)
                    if finding
                    else f"Closed: {terminal.finding_line(shown)}"
                )
            key = ask({key: LABELS[key] for key in self._keys(shown, finding)})
            if key == "q":
                return False
            went_back = key in "bu"
            self._act(key, shown)
        self._finish()
        return True

    def _enqueue(self) -> bool:
        """An edit can bring up findings, and so can an acceptance."""
        with self._desk() as desk:
            waiting = [f for f in desk.report.findings if f.blocks]
            # Settling the others confirms their rows, so what is left unconfirmed is known only afterwards.
            others = [f for f in waiting if f.kind is not Kind.UNCONFIRMED and f.id not in {q.id for q in self._queue}]
            waiting = others or waiting
        known = {finding.id for finding in self._queue}
        by_rows: dict[object, list[Finding]] = {}  # all that is said of one row comes together
        for finding in waiting:
            if finding.id not in known:
                by_rows.setdefault(tuple(finding.rows) or finding.id, []).append(finding)
        self._queue += [finding for group in by_rows.values() for finding in group]
        return bool(by_rows)

    def _keys(self, shown: Finding, finding: Finding | None) -> str:
        if finding is None or finding.state == "accepted":
            keys = "u" if finding or shown.id in self._undo_edit else ""
        else:
            keys = "an" + "f" * bool(finding.edits) + "e" * bool(finding.rows and finding.kind is not Kind.UNCONFIRMED)
        return keys + "s" + "b" * bool(self._at) + "q"

    def _act(self, key: str, finding: Finding) -> None:
        if key in "sb":
            self._at += 1 if key == "s" else -1
            return
        try:
            if key == "e":
                self._edit(finding)
            elif key == "u":
                self._save(finding, self._undo)
            elif key == "f":
                self._save(finding, lambda desk, current: fix_all(desk, [current]))
            else:
                note = typer.prompt("Note", default="", show_default=False) if key == "n" else ""
                self._save(finding, lambda desk, current: decide.accept(desk, [current], note))
        except DocfreshError as error:
            complain(str(error))

    def _save(self, finding: Finding, step: Callable[[Desk, Finding], object]) -> None:
        with self._desk(finding, writing=True) as desk:
            before = desk.file.text
            step(desk, desk.finding(finding.id) or finding)  # an earlier step may have edited its row
            if desk.file.text != before:
                self._undo_edit[finding.id] = (before, desk.file.text)

    def _undo(self, desk: Desk, finding: Finding) -> None:
        if finding.decision:
            decide.undo(desk, [finding])
            return
        before, after = self._undo_edit[finding.id]
        if desk.file.text != after:
            raise DocfreshError("The sheet has been edited since. Undo the later edits first.")
        desk.file = desk.file.save(before)

    def _edit(self, finding: Finding) -> None:
        with self._desk(finding) as desk:
            current, file = desk.finding(finding.id) or finding, desk.file
        edited = rows.apply(file, current.rows, in_editor(rows.as_text(current)))

        def save(desk: Desk, _: Finding) -> None:
            file.require_unchanged()
            fix.rewrite(desk, edited, Action.EDIT, current.rows)
            if desk.finding(finding.id):
                say("The row is saved, and the finding is still open. Accept it if the row is right now.")

        self._save(finding, save)

    def _finish(self) -> None:
        with self._desk() as desk:
            notices, obstacles = desk.report.notices, verify.obstacles(desk)
        say(terminal.rule(f"{self._sheet_id}: {count(len(notices), 'notice')}"))
        present("\n".join(map(terminal.finding_line, notices)))
        moved = [notice for notice in notices if notice.kind is Kind.SOURCE_MOVED and notice.edits]
        if moved and ask({"y": f"cite {count(len(moved), 'moved source')} at the new address", "n": "leave"}) == "y":
            with self._desk(writing=True) as desk:
                fix_all(desk, moved)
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
