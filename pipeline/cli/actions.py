"""Fixing and verifying, with what they print. The commands, `review` and the demo share these."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, Finding, Kind, RowRef
from pipeline.model.review import Action
from pipeline.nightly.refresh import refresh
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line
from pipeline.review import decide, fix, steps, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.workspace.folder import Workspace


@contextmanager
def settling(
    workspace: Workspace, sheets: Sequence[str], writer: str | None, by: str | None, as_json: bool
) -> Iterator[tuple[list[Desk], list[str]]]:
    """The desks for a command that settles something. Afterwards the reports are brought up to date."""
    said = io.StringIO()
    with open_desks(workspace, console.now(), sheets, writer, console.reviewer(by, workspace)) as (desks, errors):
        with redirect_stdout(said) if as_json else nullcontext():
            yield desks, errors
        if as_json:
            console.emit({"said": said.getvalue().splitlines(), "errors": errors, "sheets": [d.report for d in desks]})
    if writer:
        refresh(workspace, console.now())


def require_an_edit(finding: Finding) -> None:
    if finding.options:
        raise DocfreshError(f"{finding.id} is a conflict. Pick its winner with --take {' or '.join(finding.options)}.")
    if not finding.edits:
        why = (
            "docfresh does not pick the winner of a conflict"
            if finding.kind is Kind.CONFLICT
            else "it needs your judgement"
        )
        raise DocfreshError(f"{finding.id} ({finding.kind}) suggests no edit: {why}. Edit the row, or accept it.")


def reopen(desk: Desk, findings: list[Finding]) -> None:
    decide.undo(desk, [finding.id for finding in findings])
    say("\n".join(f"Reopened {terminal.finding_line(finding)}" for finding in findings))


def show_diff(desk: Desk, before: str) -> None:
    say(terminal.diff(fix.diff(desk.file.label, before, desk.file.text)))


def draft_rows(desk: Desk, names: list[str], drafts: dict[str, list[Edit]]) -> None:
    if unknown := [name for name in names if not drafts.get(name)]:
        raise DocfreshError(f'No row can be drafted for "{unknown[0]}": see `docfresh coverage {desk.file.sheet.id}`.')
    before = desk.file.text
    fix.rewrite(desk, desk.file.form.with_edits([edit for name in names for edit in drafts[name]]), Action.FIX, [])
    show_diff(desk, before)


def edit_row(desk: Desk, row: RowRef, cmd: str, desc: str) -> None:
    show_diff(desk, steps.edit(desk, {row: (cmd, desc)}).before)
    for finding in desk.report.to_review if cmd.strip() else ():
        if any(each.number == row.number for each in finding.rows):
            present(f"Still open: {terminal.finding_line(finding)}")


def accept_all(desk: Desk, findings: list[Finding], note: str = "") -> None:
    """A row that is accepted while it states what the sources no longer do is told so at once."""
    brought_up = decide.accept(desk, findings, note)
    say("\n".join(f"Accepted {terminal.finding_line(finding)}" for finding in findings))
    for finding in brought_up:
        present(f"That brings up {terminal.finding_line(finding)}")


def fix_all(desk: Desk, findings: list[Finding], dry_run: bool = False) -> None:
    before = desk.file.text
    fixed, left = fix.fix_all(desk, findings, dry_run)
    for finding in left:
        present(f"No edit to suggest for {terminal.finding_line(finding)}")
    if fixed:
        show_diff(desk, before)
    say(f"{'Would fix' if dry_run else 'Fixed'} {count(fixed, 'finding')} in {desk.file.label}.")


def sign_off(desk: Desk, allow_unreadable: bool = False) -> bool:
    sheet_id = desk.file.sheet.id
    if obstacles := verify.obstacles(desk, allow_unreadable):
        say(f"{sheet_id} was not verified.")
        for obstacle in obstacles:
            say("\n".join([obstacle.why, *(f"  {terminal.finding_line(finding)}" for finding in obstacle.findings)]))
        return False
    done = verify.verify(desk)
    if done.retired:
        others = [notice for notice in done.retired if notice.kind is Kind.OTHER_CHANGE]
        changes = sum(len({evidence.change for evidence in notice.evidence}) for notice in others)
        among = f", with {count(changes, 'change')} that no row rests on" if others else ""
        say(f"This retires {count(len(done.retired), 'notice')}{among}:")
        present("\n".join(f"  {terminal.finding_line(notice)}" for notice in done.retired))
    for source in done.left_alone:
        say(one_line(f"The baseline of {source} stays as it was."))
    if not desk.file.form.keeps_date:
        say(one_line(f"{desk.file.label} keeps no date, so the date is kept in snapshots/{sheet_id}."))
    say(
        one_line(
            f"Verified {sheet_id}: lastVerified is {done.day}" + (f", version {done.version}." if done.version else ".")
        )
    )
    return True
