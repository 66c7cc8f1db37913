"""What the commands, `review` and the demo print of a step."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pipeline.cli import console
from pipeline.cli.console import present, say
from pipeline.cli.next_step import Next, next_step
from pipeline.model.finding import FindingReport, Kind
from pipeline.publish.latest import publish_steps
from pipeline.report import terminal
from pipeline.report.phrases import one_line, subjects
from pipeline.review import history
from pipeline.review.actions import Done, Request, take_step
from pipeline.review.open_sheet import OpenSheets, open_sheets
from pipeline.snapshots.cache import open_cache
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
    with open_cache(workspace.root) as cache:
        with open_sheets(
            workspace, console.now(), sheets, writer, console.reviewer(how.by, workspace), cache
        ) as opened:
            request = choose(opened)
            done = take_step(opened, request)
            reply(opened, done, how, ["That was a dry run: nothing was written."] * request.dry_run)
        publish_steps(
            workspace, console.now(), cache, (request.sheets or request.step.sheets) if writer else (), done.verified
        )
    return done, opened.errors


def run_undo(workspace: Workspace, how: Replying) -> None:
    def blocking(opened: OpenSheets) -> dict[str, FindingReport]:
        return {each.id: each for report in opened.reports.values() for each in report.to_settle} if how.brief else {}

    with open_cache(workspace.root) as cache:
        with open_sheets(workspace, console.now(), cache=cache) as opened:
            before = blocking(opened)
        step = history.undo(workspace, console.now())
        with open_sheets(workspace, console.now(), cache=cache) as opened:
            after, done = blocking(opened), Done(f"Undone: {step.said}")
            done.compare(before, after)
            reply(opened, done, how)
        publish_steps(workspace, console.now(), cache, step.sheets)


def reply(opened: OpenSheets, done: Done, how: Replying, more: Sequence[str] = ()) -> None:
    if not how.as_json:
        tell(done, more)
        if how.brief:
            present(f"{terminal.rule('Next')}\n{_following(opened).text}")
        return
    said = console.COLOUR_CODE.sub("", "\n".join([terminal.diff(done.diff), *_lines(done), *more])).strip().split("\n")
    if not how.brief:
        reports = list(opened.reports.values())
        console.emit({"said": said, "errors": list(dict.fromkeys(opened.errors)), "sheets": reports})
        return
    if said[BRIEF_LINES:]:
        said = [*said[: BRIEF_LINES - 2], f"... and {len(said) - BRIEF_LINES + 1} more lines", said[-1]]
    following = _following(opened)
    console.emit(
        {
            "said": [line if len(line) <= BRIEF_LINE else f"{line[:BRIEF_LINE]} [cut]" for line in said],
            "closed": [finding.id for finding in done.closed if finding.blocks and not more],
            "opened": [finding.id for finding in done.opened if not more],
            "errors": list(dict.fromkeys(opened.errors)),
            "next": following.data,
        }
    )


def _following(opened: OpenSheets) -> Next:
    """The next step in any sheet, as they are saved."""
    first = next(iter(opened))
    with open_sheets(first.workspace, first.now, cache=first.cache) as everything:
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
