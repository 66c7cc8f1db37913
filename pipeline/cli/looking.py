"""The commands for looking: `status`, `next`, `show`, `explain` and `coverage`."""

from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import BriefOption, ByOption, ConfigOption, JsonOption, present, say
from pipeline.errors import DocfreshError

SheetArgument = Annotated[str, typer.Argument(metavar="SHEET", help="The sheet's id or file.")]
SheetsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[SHEET]...", help="Sheets, by id or file; all by default.")
]


def status(
    context: typer.Context,
    sheets: SheetsArgument = None,
    everything: Annotated[bool, typer.Option("--all", help="List notices and accepted findings too.")] = False,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show each sheet's age, open findings and last complete run.

    Example: docfresh status --all
    """
    from pipeline.nightly.timetable import is_overdue
    from pipeline.report import terminal
    from pipeline.review.desk import open_desks

    workspace, now = console.workspace(context, config), console.now()
    reports = []
    with open_desks(workspace, now, sheets or ()) as (desks, errors):
        for desk in desks:
            try:
                report = desk.report
            except DocfreshError as error:
                errors.append(str(error))
                continue
            reports.append(report)
            if json:
                continue
            if desk.state.sources:
                present(terminal.sheet_summary(report, most=None))
            else:
                say(f"{report.id}: {len(report.rows)} rows, not checked yet")
            for title, findings in (("Notices", report.notices), ("Accepted", report.accepted)) if everything else ():
                if findings:
                    say("\n".join([f"  {title}:", *(f"  {terminal.finding_line(finding)}" for finding in findings)]))
            if run := desk.last_run:
                late = (
                    " OVERDUE: the schedule has been missed since." if is_overdue(workspace.config, run.at, now) else ""
                )
                say(f"  Last complete run: {run.at.astimezone(workspace.config.zone):%Y-%m-%d %H:%M %Z}.{late}")
            else:
                say("  No complete run is recorded here. Run `docfresh check`.")
    if json:
        console.emit({"errors": errors, "sheets": reports})
    console.finish(errors)


def next_(
    context: typer.Context, sheets: SheetsArgument = None, json: JsonOption = False, config: ConfigOption = None
) -> None:
    """Show the one next step, with its evidence and the commands that settle it.

    Example: docfresh next --json
    """
    from pipeline.cli.next_step import next_step
    from pipeline.review.desk import open_desks

    with open_desks(console.workspace(context, config), console.now(), sheets or ()) as (desks, errors):
        following = next_step(desks, errors, is_everything=not sheets)
    if json:
        console.emit({**following.data, "errors": errors})
    else:
        present(following.text)
    console.finish(errors)


def show(
    context: typer.Context,
    finding_id: Annotated[str, typer.Argument(metavar="ID", help="A finding's id, the start of it, or a key.")],
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show one finding with its evidence or, by its key, those of all sheets.

    Example: docfresh show 3f9c1a2b
    """
    from pipeline.model.finding import KEY_PREFIX
    from pipeline.report.terminal import finding_in_full
    from pipeline.review.desk import open_desks
    from pipeline.review.selection import find_all

    with open_desks(console.workspace(context, config), console.now()) as (desks, errors):
        found, by_id = find_all(desks, errors, finding_id), {desk.file.sheet.id: desk for desk in desks}
        if json:
            console.emit(found if finding_id.lower().startswith(KEY_PREFIX) else found[0])
        else:
            present("\n\n".join(finding_in_full(each, by_id[each.sheet].report, desks[0].today) for each in found))


def explain(
    context: typer.Context,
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
    from pipeline.review.desk import open_desks
    from pipeline.snapshots.choice import compare

    wanted = " ".join(cmd)
    with open_desks(console.workspace(context, config), console.now(), [sheet]) as ([desk], _):
        rows = list(zip(desk.archive.rows, desk.report.rows, strict=True))
        found = [pair for pair in rows if pair[1].cmd == wanted] or [pair for pair in rows if wanted in pair[1].cmd]
        if not found:
            nearest = get_close_matches(wanted, [row.cmd for _, row in rows], 1, cutoff=0)
            raise DocfreshError(
                f'{desk.file.label} has no row "{wanted}".' + "".join(f' Did you mean "{n}"?' for n in nearest)
            )
        memory, sides = desk.archive.memory, [compare(desk.archive, *watched[1:])[:2] for watched, _ in found]
        bound = [
            (*with_text(watched.row, *each), each[1], row) for (watched, row), each in zip(found, sides, strict=True)
        ]
        if json:
            console.emit([as_data(then, now, row, memory) for then, now, _, row in bound])
        else:
            present("\n\n".join(explanation(*each, desk.report, memory) for each in bound))


def coverage(
    context: typer.Context,
    sheet: SheetArgument,
    draft: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Draft a row for this uncovered subject; repeatable.")
    ] = None,
    by: ByOption = None,
    json: JsonOption = False,
    brief: BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """List what no row covers, sources that back no row, and rows that the sources only mention.

    Example: docfresh coverage kiln
    """
    from pipeline.cli.actions import save, settling
    from pipeline.report import inspection
    from pipeline.review import steps
    from pipeline.review.judged import coverage_in

    workspace, writer = console.workspace(context, config), "coverage" if draft else None
    with settling(workspace, [sheet], writer, by, json and bool(draft), brief and bool(draft)) as ([desk], _):
        if not desk.state.sources:
            raise DocfreshError(f"{desk.file.label} has not been checked yet. Run `docfresh check` first.")
        found = coverage_in(desk.archive)
        if draft:
            if unknown := [name for name in draft if not found.drafts.get(name)]:
                raise DocfreshError(f'No row can be drafted for "{unknown[0]}": see `docfresh coverage {sheet}`.')
            save([(desk, steps.draft_rows(desk, [edit for name in draft for edit in found.drafts[name]]))])
        elif json:
            console.emit(inspection.coverage_as_data(found))
        else:
            present(inspection.coverage(found))
