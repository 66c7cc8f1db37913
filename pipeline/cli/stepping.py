"""Taking a step from a command, and what the commands, `review` and the demo print of one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.cli.next_step import Next, next_step
from pipeline.model.finding import FindingReport, Kind
from pipeline.publish.sitting import Sitting, sitting_in
from pipeline.report import terminal
from pipeline.report.phrases import one_line, subjects
from pipeline.review.actions import Done, Request
from pipeline.review.open_sheet import OpenSheets
from pipeline.workspace.workspace import Workspace

BRIEF_LINES, BRIEF_LINE = 30, 300  # what a brief reply holds of all that a step says: lines, and characters of each
LISTED = 10  # notices that a message lists one by one; any more go on one line
GO_ON = "To verify without those rows, pass --allow-unreadable."


class Replying(NamedTuple):
    """The options that every command which takes a step has."""

    by: str | None
    as_json: bool
    brief: bool


def run_step(
    workspace: Workspace,
    sheets: Sequence[str],
    how: Replying,
    writer: str | None,
    choose: Callable[[OpenSheets], Request],
) -> tuple[Done, list[str]]:
    """Take the step that `choose` asks for, reply, and bring the reports up to date.

    Returns what was done, and why any sheet could not be opened.
    """
    by = console.reviewer(how.by, workspace)
    with sitting_in(workspace, console.now, by) as sitting, sitting.open(sheets, writer) as opened:
        request = choose(opened)
        done = sitting.take(opened, request)
        _reply(sitting, opened, done, how, ["That was a dry run: nothing was written."] * request.dry_run)
    return done, opened.errors


def run_undo(workspace: Workspace, how: Replying) -> None:
    def blocking(opened: OpenSheets) -> dict[str, FindingReport]:
        return {each.id: each for report in opened.reports.values() for each in report.to_settle} if how.brief else {}

    with sitting_in(workspace, console.now) as sitting:
        with sitting.open() as opened:
            before = blocking(opened)
        done = Done(f"Undone: {sitting.undo().said}")
        with sitting.open() as opened:
            done.compare(before, blocking(opened))
            _reply(sitting, opened, done, how)


def _reply(sitting: Sitting, opened: OpenSheets, done: Done, how: Replying, more: Sequence[str] = ()) -> None:
    if not how.as_json:
        tell(done, more)
        if how.brief:
            present(f"{terminal.rule('Next')}\n{_following(sitting, opened).text}")
        return
    said = console.COLOUR_CODE.sub("", "\n".join([terminal.diff(done.diff), *_lines(done), *more])).strip().split("\n")
    if not how.brief:
        reports = list(opened.reports.values())
        console.emit({"said": said, "errors": list(dict.fromkeys(opened.errors)), "sheets": reports})
        return
    if said[BRIEF_LINES:]:
        said = [*said[: BRIEF_LINES - 2], f"... and {len(said) - BRIEF_LINES + 1} more lines", said[-1]]
    following = _following(sitting, opened)
    reply = {
        "said": [line if len(line) <= BRIEF_LINE else f"{line[:BRIEF_LINE]} [cut]" for line in said],
        "closed": [finding.id for finding in done.closed if finding.blocks and not more],
        "opened": [finding.id for finding in done.opened if not more],
    }
    console.emit({**reply, "errors": list(dict.fromkeys(opened.errors)), "next": following.data})


def _following(sitting: Sitting, opened: OpenSheets) -> Next:
    """The next step in any sheet, as they are saved."""
    with sitting.open() as everything:
        everything.by_id |= {sheet.id: sheet for sheet in opened if not sheet.is_changed}
        following = next_step(everything, is_everything=True)
    opened.errors += everything.errors
    return following


def tell(done: Done, more: Sequence[str] = ()) -> None:
    if done.diff:
        say(terminal.diff(done.diff))
    present("\n".join([*_lines(done), *more]))


def _lines(done: Done) -> Iterator[str]:
    for label, own in (("Closed:", done.closed), ("Now open:", done.opened)):
        yield from (f"{label} {terminal.finding_line(each)}" for each in own if each.kind is not Kind.UNCONFIRMED)
    for text, findings in done.messages:
        listed = findings[: LISTED if findings and findings[0].kind.is_notice else None]
        if len(findings) == 1 and not text.endswith("."):
            yield f"{one_line(text)} {terminal.finding_line(findings[0])}"
        else:
            yield from (one_line(text), *(f"  {terminal.finding_line(finding)}" for finding in listed))
        if rest := findings[len(listed) :]:
            yield one_line(f"  ... and {len(rest):,} more: {subjects(list(rest))}")
    yield from [GO_ON] * any(obstacle.can_be_passed for obstacle in done.obstacles)
    yield from [one_line(done.said)] * bool(done.said)
