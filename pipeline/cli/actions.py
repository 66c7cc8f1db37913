"""What the commands, `review` and the demo print of a step."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.report import RowReport
from pipeline.nightly.refresh import refresh
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line
from pipeline.review import history, steps, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.workspace.folder import Workspace

GO_ON = "To sign off without those rows, pass --allow-unreadable."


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


def save(taken: Sequence[tuple[Desk, steps.Done]]) -> None:
    """Write what one command did, as one step, and only then tell of it."""
    said, rows = " ".join(done.said for _, done in taken), [row for _, done in taken for row in done.rows]
    history.save([desk for desk, _ in taken], said, rows)
    for _, done in taken:
        tell(done)


def tell(done: steps.Done) -> None:
    if done.diff:
        say(terminal.diff(done.diff))
    list_findings("Closed:", done.closed)
    list_findings("Now open:", done.opened)
    say(one_line(done.said))


def list_findings(label: str, findings: Sequence[FindingReport]) -> None:
    if findings:
        present("\n".join(f"{label} {terminal.finding_line(finding)}" for finding in findings))


def _list_rows(desk: Desk, rows: Sequence[RowReport]) -> None:
    for row in rows:
        say(one_line(f"{desk.file.label}:{row.line}: {row.verdict}: {row.cmd}"))


def sign_off(desk: Desk, allow_unreadable: bool = False) -> bool:
    """Verify the sheet, or say what stands in the way."""
    sheet_id = desk.file.sheet.id
    if obstacles := verify.obstacles(desk, allow_unreadable):
        say(f"{sheet_id} was not verified.")
        for obstacle in obstacles:
            say(one_line(f"{obstacle.why} {GO_ON * obstacle.can_be_passed}"))
            list_findings(" ", obstacle.findings)
            _list_rows(desk, obstacle.rows)
        return False
    done = steps.sign_off(desk, allow_unreadable)
    history.save([desk], done.said)
    assert done.verified
    if retired := done.verified.retired:
        others = [notice for notice in retired if notice.kind is Kind.OTHER_CHANGE]
        changes = sum(len({evidence.change for evidence in notice.evidence}) for notice in others)
        among = f", with {count(changes, 'change')} that no row rests on" if others else ""
        say(f"This retires {count(len(retired), 'notice')}{among}:")
        list_findings(" ", retired)
    for source in done.verified.left_alone:
        say(one_line(f"The baseline of {source} stays as it was."))
    if unchecked := done.verified.unchecked:
        say(f"Not checked, and so not confirmed today: {len(unchecked)} of {count(len(desk.report.rows), 'row')}.")
        _list_rows(desk, unchecked)
    if not desk.file.form.keeps_date:
        say(
            one_line(
                f"{desk.file.label} keeps no date on a line of its own, so the date is kept in snapshots/{sheet_id}."
            )
        )
    list_findings("Now open:", done.opened)
    say(one_line(done.said))
    return True
