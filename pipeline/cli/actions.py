"""What the commands, `review` and the demo print of a step."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.cli.next_step import next_step
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.report import RowReport
from pipeline.nightly.refresh import refresh
from pipeline.report import terminal
from pipeline.report.phrases import count, one_line, subjects
from pipeline.review import across, steps, verify
from pipeline.review.desk import Desk, open_desks
from pipeline.snapshots.cache import open_cache
from pipeline.workspace.folder import Workspace

BRIEF_LINES, BRIEF_LINE = 30, 300  # what a brief reply holds of all that a step says: lines, and characters of each
NEW_LISTED = 10  # `new` notices that `verify` lists one by one; more go on one line
GO_ON = "To verify without those rows, pass --allow-unreadable."


@contextmanager
def settling(
    workspace: Workspace,
    sheets: Sequence[str],
    writer: str | None,
    by: str | None,
    as_json: bool,
    brief: bool = False,
    open_before: list[str] | None = None,
) -> Iterator[tuple[list[Desk], list[str]]]:
    """The desks for a command that settles something. Afterwards it replies, and brings the reports up to date.

    `open_before` is for a step that was taken before the desks were opened.
    """
    said, by = io.StringIO(), console.reviewer(by, workspace)
    with open_cache(workspace.root) as cache:
        with open_desks(workspace, console.now(), sheets, writer, by, cache) as (desks, errors):
            before = blocking(desks) if brief and open_before is None else open_before or []
            with redirect_stdout(said) if as_json else nullcontext():
                yield desks, errors
            lines = said.getvalue().splitlines()
            if brief:
                reply = _in_brief(desks, errors, lines, before, as_json)
            elif as_json:
                reports = list(across.reports_of(desks, errors).values())
                reply = {"said": lines, "errors": list(dict.fromkeys(errors)), "sheets": reports}
        if writer:
            changed = [desk.file.sheet.id for desk in desks if sheets or desk.was_saved or open_before is not None]
            refresh(workspace, console.now(), changed, cache)
    if as_json:
        console.emit(reply)
    elif brief:
        present(str(reply))


def blocking(desks: Sequence[Desk]) -> list[str]:
    """The ids of the findings that stand in the way of `verify`."""
    return [finding.id for report in across.reports_of(desks, []).values() for finding in report.to_settle]


def _in_brief(desks: list[Desk], errors: list[str], said: list[str], before: list[str], as_json: bool) -> object:
    """What the step changed, and the next step in any sheet. A dry run has changed nothing."""
    first = desks[0]
    files, problems = first.workspace.sheets()
    saved = {desk.file.sheet.id: desk for desk in desks if not desk.is_changed}
    everything = [saved.get(file.sheet.id) or Desk(first.workspace, file, first.cache, first.now) for file in files]
    following = next_step(everything, problems, is_everything=True)
    if not as_json:
        return f"{terminal.rule('Next')}\n{following.text}"
    stepped = {desk.file.sheet.id for desk in desks}
    was, now = dict.fromkeys(before), dict.fromkeys(blocking([d for d in everything if d.file.sheet.id in stepped]))
    if said[BRIEF_LINES:]:
        said = [*said[: BRIEF_LINES - 2], f"... and {len(said) - BRIEF_LINES + 1} more lines", said[-1]]
    return {
        "said": [line if len(line) <= BRIEF_LINE else f"{line[:BRIEF_LINE]} [cut]" for line in said],
        "closed": [key for key in was if key not in now],
        "opened": [key for key in now if key not in was],
        "errors": list(dict.fromkeys([*errors, *problems])),
        "next": following.data,
    }


def save(taken: across.Taken) -> steps.Done:
    """Write what one command did, as one step, and only then tell of it."""
    whole = across.save(taken)
    for _, done in taken:
        tell(done)
    return whole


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


def sign_off(desks: Sequence[Desk], allow_unreadable: bool = False) -> bool:
    """Verify, as one step, the sheets that can be; say what stands in the way of the others. True if all were."""
    blocked = [(desk, verify.obstacles(desk, allow_unreadable)) for desk in desks]
    taken = [(desk, steps.sign_off(desk, allow_unreadable)) for desk, obstacles in blocked if not obstacles]
    across.save(taken)
    for desk, done in taken:
        _tell_of_verifying(desk, done)
    for desk, obstacles in blocked:
        if obstacles:
            say(f"{desk.file.sheet.id} was not verified.")
        for obstacle in obstacles:
            say(one_line(f"{obstacle.why} {GO_ON * obstacle.can_be_passed}"))
            list_findings(" ", obstacle.findings)
            _list_rows(desk, obstacle.rows)
    return len(taken) == len(desks)


def _tell_of_verifying(desk: Desk, done: steps.Done) -> None:
    sheet_id = desk.file.sheet.id
    assert done.verified
    if retired := done.verified.retired:
        others = [notice for notice in retired if notice.kind is Kind.OTHER_CHANGE]
        changes = sum(len({evidence.change for evidence in notice.evidence}) for notice in others)
        among = f", with {count(changes, 'change')} that no row rests on" if others else ""
        say(f"This closes {count(len(retired), 'notice')}{among}:")
        new = [notice for notice in retired if notice.kind is Kind.NEW]
        is_long = len(new) > NEW_LISTED
        list_findings(" ", [notice for notice in retired if not (is_long and notice.kind is Kind.NEW)])
        if is_long:
            say(one_line(f"  {len(new):,} names that no row covers: {subjects(new)}"))
    for source in done.verified.left_alone:
        say(one_line(f"The baseline of {source} stays as it was."))
    if unchecked := done.verified.unchecked:
        say(f"Not checked, and so not confirmed today: {len(unchecked)} of {count(len(desk.report.rows), 'row')}.")
        _list_rows(desk, unchecked)
    if not desk.file.form.keeps_date:
        say(one_line(f"The date was not written into {desk.file.label}; it is kept in snapshots/{sheet_id}."))
        say('To show it to readers, give the file a line with only "Last verified: YYYY-MM-DD", and verify again.')
    list_findings("Now open:", done.opened)
    say(one_line(done.said))
