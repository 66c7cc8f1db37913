"""Saving a step, and taking it back. The page, the terminal and `docfresh undo` share this one history.

Each step leaves a file in `.cache/docfresh/steps/` with what it replaced, in the sheet and in snapshots/.
"""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.model.splices import difference
from pipeline.review.open_sheet import OpenSheet, open_sheets
from pipeline.snapshots.cache import cache_folder
from pipeline.snapshots.state import CONFIRMED
from pipeline.snapshots.store import REVIEWS, files_of
from pipeline.workspace.workspace import Workspace


class Replaced(BaseModel):
    """How to get a file's former text from the text that a step left."""

    before: str | None  # the digest of each; None if there was no file
    after: str | None
    start: int  # the step wrote the characters from `start` to `end`
    end: int
    text: str  # that stood there


class SheetStep(BaseModel):
    sheet: Replaced | None
    snapshots: dict[str, Replaced]  # by name within snapshots/<id>/


class SavedStep(BaseModel):
    said: str
    rows: list[str]  # the ids that its rows had before it
    sheets: dict[str, SheetStep]  # by id


def save(sheets: Sequence[OpenSheet], said: str, rows: Sequence[str] = ()) -> None:
    """Write what has been done in these sheets, as one step that `undo` will call `said`."""
    if not (changed := [(sheet, files_of(sheet.state)) for sheet in sheets if sheet.is_changed]):
        return
    steps, earlier = {sheet.id: _step_at(sheet, files) for sheet, files in changed}, _paths(sheets[0].workspace)
    number = int(earlier[-1].stem) + 1 if earlier else 1
    path = _folder(sheets[0].workspace) / f"{number:09}.json"
    write_atomically(path, SavedStep(said=said, rows=list(rows), sheets=steps).model_dump_json())
    for sheet, files in changed:
        sheet.save(files)
    _forget_oldest(earlier)


def undo(workspace: Workspace, now: datetime) -> SavedStep:
    """Take back the last step that is still in effect, and return it. A sheet that is gone is left out of it."""
    for path in reversed(_paths(workspace)):
        step = _read(path)
        with open_sheets(workspace, now, writer="undo") as opened:
            if opened.errors and step.sheets.keys() - opened.by_id.keys():
                raise DocfreshError("\n".join(["Nothing was undone, as a sheet cannot be opened.", *opened.errors]))
            due = [(sheet, former) for sheet in opened if sheet.id in step.sheets and (former := _former(sheet, step))]
            for sheet, (text, files) in due:
                sheet.write(text, files)
            path.unlink()
        if due:
            return step
    raise DocfreshError("There is nothing to undo.")


def _step_at(sheet: OpenSheet, after: dict[str, str]) -> SheetStep:
    before = files_of(sheet.stored)
    names = (name for name in {**before, **after} if before.get(name) != after.get(name))
    return SheetStep(
        sheet=_replaced(sheet.saved.text, sheet.file.text) if sheet.saved.text != sheet.file.text else None,
        snapshots={name: _replaced(before.get(name), after.get(name)) for name in names},
    )


def _digest(text: str | None) -> str | None:
    return None if text is None else hashlib.sha256(text.encode()).hexdigest()


def _replaced(before: str | None, after: str | None) -> Replaced:
    return Replaced(before=_digest(before), after=_digest(after), **difference(after or "", before or "")._asdict())


def _former(sheet: OpenSheet, step: SavedStep) -> tuple[str, dict[str, str]] | None:
    """The sheet's text and the files of its snapshots, without the step. None if they are without it already."""

    def restored(label: str, text: str | None, replaced: Replaced) -> str | None:
        if _digest(text) == replaced.before:  # the step was cut short, or git has taken it back
            return text
        if _digest(text) != replaced.after:
            raise DocfreshError(f'{label} has changed since the last step, so that cannot be undone: "{step.said}"')
        whole = (text or "")[: replaced.start] + replaced.text + (text or "")[replaced.end :]
        return None if replaced.before is None else whole

    own, current = step.sheets[sheet.id], files_of(sheet.state)
    text = restored(sheet.file.label, sheet.file.text, own.sheet) if own.sheet else sheet.file.text
    folder = f"snapshots/{sheet.id}/"
    changed = {name: restored(folder + name, current.get(name), each) for name, each in own.snapshots.items()}
    files = {name: text for name, text in (current | changed).items() if text is not None}
    reviews = [text for name, text in files.items() if name.startswith(REVIEWS)]
    for name in current.keys() - files.keys():  # a check since then may have tied other rows to the same text
        if name.startswith(CONFIRMED) and any(Path(name).name.partition(".")[0] in review for review in reviews):
            files[name] = current[name]
    return None if (text, files) == (sheet.file.text, current) else (text or "", files)


def _folder(workspace: Workspace) -> Path:
    return cache_folder(workspace.root) / "steps"


def _paths(workspace: Workspace) -> list[Path]:
    """The files of the saved steps, oldest first."""
    return sorted(_folder(workspace).glob(f"{'[0-9]' * 9}.json"))


def _read(path: Path) -> SavedStep:
    try:
        return SavedStep.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise DocfreshError(f"{path} is damaged, so the last step cannot be undone.") from error


def _forget_oldest(paths: list[Path]) -> None:
    size = 0
    for age, path in enumerate(reversed(paths), 1):
        size += path.stat().st_size
        if age >= limits.UNDO_STEPS or size > limits.UNDO_BYTES:
            path.unlink()
