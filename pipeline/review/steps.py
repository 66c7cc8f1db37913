"""What can be done with a step. The terminal, the browser and the commands all come here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, Finding, Kind, RowRef
from pipeline.model.review import Action
from pipeline.model.steps import Step
from pipeline.review import decide, fix
from pipeline.review.confirm import settle
from pipeline.review.desk import Desk


@dataclass
class Done:
    """What a step did, and so what undoes it."""

    before: str  # the sheet's text
    after: str = ""
    accepted: list[str] = field(default_factory=list)


@contextmanager
def _noting(desk: Desk) -> Iterator[Done]:
    done, decided = Done(desk.file.text), set(desk.case().memory.decisions)
    yield done
    done.after, done.accepted = desk.file.text, sorted(desk.case().memory.decisions.keys() - decided)


def accept(desk: Desk, step: Step, note: str = "") -> Done:
    with _noting(desk) as done:
        if step.findings:
            decide.accept(desk, step.findings, note)
        else:  # a row with no finding, read all the same
            numbers = [row.number for row in step.rows]
            settle(desk, Action.ACCEPT, desk.memories(numbers), read=numbers)
            desk.save()
    return done


def mend(desk: Desk, step: Step) -> Done:
    with _noting(desk) as done:
        fix.fix_all(desk, step.findings)
    return done


def take(desk: Desk, step: Step, value: str) -> Done:
    """Side with one source of a conflict: the rows state its value, and the conflict is accepted."""
    conflict = next((finding for finding in step.findings if value in finding.options), None)
    if not conflict:
        if not step.options:
            raise DocfreshError("The row states no value that a side could replace. Edit it, or accept the finding.")
        raise DocfreshError(f'"{value}" is the value of no side. Choose {" or ".join(step.options)}.')
    with _noting(desk) as done:
        if edits := conflict.options[value]:
            fix.fix(desk, conflict.model_copy(update={"edits": edits}))
        decide.accept(desk, [f for f in desk.report.to_review if f.id == conflict.id], f"The sheet gives {value}.")
    return done


def edit(desk: Desk, new: dict[RowRef, tuple[str, str]]) -> Done:
    """Rewrite rows, and drop those whose cmd is empty. Only what refutes their new text stays open."""
    places, edits = [place for place, _, _ in desk.file.sheet.rows()], []
    for row, (cmd, desc) in new.items():
        changed = [
            (key, text) for key, text in (("cmd", cmd), ("desc", desc)) if text.split() != getattr(row, key).split()
        ]
        place = places[row.number]
        edits += [Edit.of_row(place, key, text) for key, text in changed] if cmd.strip() else [Edit.dropping(place)]
    if not edits:
        raise DocfreshError("Nothing was changed. If the row is right as it is, accept it.")
    with _noting(desk) as done:
        edited = fix.rewrite(desk, desk.file.form.with_edits(edits), Action.EDIT, list(new))
        shown = desk.state.first_seen
        decide.accept(desk, [f for f in desk.report.to_review if f.id in shown and _is_their_conflict(f, edited)])
    return done


def _is_their_conflict(finding: Finding, numbers: list[int]) -> bool:
    return finding.kind is Kind.CONFLICT and bool(finding.rows) and all(row.number in numbers for row in finding.rows)


def undo(desk: Desk, done: Done) -> None:
    if done.before != done.after:
        if desk.file.text != done.after:
            raise DocfreshError("The sheet has been edited since. Undo the later edits first.")
        desk.file = desk.file.save(done.before)
        desk.changed()
    if done.accepted:
        decide.undo(desk, done.accepted)
