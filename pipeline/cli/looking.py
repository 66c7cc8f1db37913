"""The commands for looking: `status`, `next`, `show`, `explain`, `coverage` and `changes`."""

from datetime import datetime
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, JsonOption, SheetArgument, SheetsArgument, present, say
from pipeline.errors import DocfreshError


def status(
    sheets: SheetsArgument = None,
    everything: Annotated[bool, typer.Option("--all", help="List notices and accepted findings too.")] = False,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show each sheet's age, open findings and last complete run.

    Example: docfresh status --all
    """
    from pipeline.nightly.calendars import is_overdue
    from pipeline.report import terminal
    from pipeline.review.open_sheet import open_sheets

    workspace, now = console.workspace(config), console.now()
    with open_sheets(workspace, now, sheets or ()) as opened:
        reports, errors = list(opened.reports.values()), opened.errors
        for own, report in () if json else zip(opened, reports, strict=True):
            if own.state.sources:
                present(terminal.sheet_summary(report, most=None))
            else:
                say(f"{report.id}: {len(report.rows)} rows, not checked yet")
            for title, findings in (("Notices", report.notices), ("Accepted", report.accepted)) if everything else ():
                if findings:
                    say("\n".join([f"  {title}:", *(f"  {terminal.finding_line(finding)}" for finding in findings)]))
            if run := own.last_run:
                late = " OVERDUE: the schedule has been missed since." * is_overdue(workspace.config, run.at, now)
                say(f"  Last complete run: {run.at.astimezone(workspace.config.zone):%Y-%m-%d %H:%M %Z}.{late}")
            else:
                say("  No complete run is recorded here. Run `docfresh check`.")
    if json:
        console.emit({"errors": errors, "sheets": reports})
    console.finish(errors)


def next_(
    sheets: SheetsArgument = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="ID", help="Leave this finding out; repeatable.")] = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show the one next step, with its evidence and the commands that settle it.

    Example: docfresh next --json
    """
    from pipeline.cli.next_step import next_step
    from pipeline.review.open_sheet import open_sheets

    with open_sheets(console.workspace(config), console.now(), sheets or ()) as opened:
        following, errors = next_step(opened, not sheets, [each.lower() for each in skip or () if each]), opened.errors
    if json:
        console.emit({**following.data, "errors": errors})
    else:
        present(following.text)
    console.finish(errors)


def show(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="A finding's id, the start of it, or a key.")],
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show findings with their evidence. A key stands for those of all sheets.

    Example: docfresh show 3f9c1a2b
    """
    from pipeline.model.finding import KEY_PREFIX
    from pipeline.report.terminal import finding_in_full
    from pipeline.review.open_sheet import open_sheets
    from pipeline.review.selection import find_all

    with open_sheets(console.workspace(config), console.now()) as opened:
        for own in (own for own in opened if own.report.unread):
            own.report = own.in_full()
        found = [finding for each in ids for finding in find_all(opened, each)]
        if json:
            console.emit(found if ids[1:] or ids[0].lower().startswith(KEY_PREFIX) else found[0])
        else:
            today = next(iter(opened)).today
            present("\n\n".join(finding_in_full(each, opened.reports[each.sheet], today) for each in found))


def explain(
    sheet: SheetArgument,
    cmd: Annotated[list[str], typer.Argument(metavar="CMD", help="The row's cmd, or part of it.")],
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show how a row was read, which passages back it, and its history.

    Example: docfresh explain kiln --soak
    """
    from difflib import get_close_matches

    from pipeline.bind.binding import with_text
    from pipeline.report.inspection import as_data, explanation
    from pipeline.review.open_sheet import open_sheet
    from pipeline.snapshots.then_and_now import compare

    wanted, bound = " ".join(cmd), []
    with open_sheet(console.workspace(config), console.now(), sheet) as own:
        rows, memory = list(zip(own.archive.rows, own.report.rows, strict=True)), own.archive.memory
        found = [pair for pair in rows if pair[1].cmd == wanted] or [pair for pair in rows if wanted in pair[1].cmd]
        if not found:
            nearest = get_close_matches(wanted, [row.cmd for _, row in rows], 1, cutoff=0)
            hint = "".join(f' Did you mean "{each}"?' for each in nearest)
            raise DocfreshError(f'{own.file.label} has no row "{wanted}".{hint}')
        for watched, row in found:
            before, searched, _ = compare(own.archive, *watched[1:])
            bound.append((*with_text(watched.row, before, searched), searched, row))
        if json:
            console.emit([as_data(then, now, row, memory) for then, now, _, row in bound])
        else:
            present("\n\n".join(explanation(*each, own.report, memory) for each in bound))


def coverage(
    sheet: SheetArgument,
    draft: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Draft a row for this uncovered subject; repeatable.")
    ] = None,
    by: console.ByOption = None,
    json: JsonOption = False,
    brief: console.BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """List what no row covers, sources that back no row, and rows that the sources only mention.

    Example: docfresh coverage kiln
    """
    from pipeline.cli.stepping import Replying, run_step
    from pipeline.report import inspection
    from pipeline.review.actions import Request
    from pipeline.review.judged import coverage_in
    from pipeline.review.open_sheet import OpenSheets, open_sheet

    workspace = console.workspace(config)

    def choose(opened: OpenSheets) -> Request:
        [own] = opened
        own.require_checked()
        drafts = {offer.subject: offer.edits for offer in coverage_in(own.archive).offers}
        for name in (name for name in draft or () if not drafts.get(name)):
            raise DocfreshError(f'No row can be drafted for "{name}": see `docfresh coverage {sheet}`.')
        return Request("draft", sheets=[own.id], edits=[edit for name in draft or () for edit in drafts[name]])

    if draft:
        run_step(workspace, [workspace.sheet(sheet).sheet.id], Replying(by, json, brief), "coverage", choose)
        return
    with open_sheet(workspace, console.now(), sheet) as own:
        own.require_checked()
        found = coverage_in(own.archive)
    if json:
        console.emit(inspection.coverage_as_data(found))
    else:
        present(inspection.coverage(found))


def changes(
    sheet: SheetArgument,
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Only what was verified after it.")
    ] = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Print, for a sheet's readers, what was added, renamed, changed and removed between its verified dates.

    Example: docfresh changes kiln --since 2026-01-31
    """
    from pipeline.report.public import as_markdown
    from pipeline.review.editions import editions_in
    from pipeline.review.open_sheet import open_sheet

    with open_sheet(console.workspace(config), console.now(), sheet) as own:
        editions = [each for each in editions_in(own.archive) if not since or each.date > since.date()]
    if json:
        console.emit({"sheet": own.id, "editions": editions})
    else:
        say(as_markdown(own.file.sheet.name or own.id, editions))
