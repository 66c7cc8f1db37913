"""The commands that settle findings: `accept`, `fix`, `edit`, `undo`, `verify` and `review`."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import BriefOption, ByOption, ConfigOption, JsonOption, say
from pipeline.cli.streams import is_terminal
from pipeline.errors import DocfreshError

if TYPE_CHECKING:
    from pipeline.snapshots.cache import Cache
    from pipeline.workspace.folder import Workspace

Ids = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help="Ids or keys of findings, or ids of unconfirmed rows."),
]
Kinds = Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="All findings of this kind.")]
Sections = Annotated[list[str] | None, typer.Option("--section", metavar="ID", help="All findings in this section.")]
InSheets = Annotated[list[str] | None, typer.Option("--sheet", metavar="SHEET", help="Only in this sheet.")]


def accept(
    context: typer.Context,
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Your reason, kept with the finding.")] = "",
    backed: Annotated[bool, typer.Option("--backed", help="Only for rows that the proofreader found backed.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Open the findings again.")] = False,
    by: ByOption = None,
    json: JsonOption = False,
    brief: BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """Say that you have read a finding, and that the row is right as it is.

    If the evidence changes later, a new finding opens.

    Example: docfresh accept --kind reworded --section flags --note "wording only"
    """
    from pipeline.cli.actions import save, settling
    from pipeline.review import across
    from pipeline.review.selection import only_backed, select

    with settling(console.workspace(context, config), sheets or (), "accept", by, json, brief) as (desks, errors):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "accepted" if undo else "open")
        chosen = only_backed(desks, chosen) if backed else chosen
        save(across.reopen(desks, chosen) if undo else across.accept(desks, chosen, note))
    console.finish([] if ids else errors)  # a broken sheet may hold findings of the kind or section


def fix(
    context: typer.Context,
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    take: Annotated[str | None, typer.Option(metavar="VALUE", help="The side of a conflict, or a new name.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")] = False,
    by: ByOption = None,
    json: JsonOption = False,
    brief: BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """Make the edit that a finding suggests, and show the diff.

    Example: docfresh fix --kind renamed --dry-run
    """
    from pipeline.cli.actions import list_findings, save, settling, tell
    from pipeline.review import across
    from pipeline.review.selection import require_an_edit, select

    workspace = console.workspace(context, config)
    with settling(workspace, sheets or (), None if dry_run else "fix", by, json, brief) as (desks, errors):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "open")
        if take is not None and (dry_run or not ids or len(chosen.causes) != 1):
            raise DocfreshError("--take goes with the id or the key of one finding, and not with --dry-run.")
        for cause in chosen.causes if ids and take is None else ():
            require_an_edit(cause)
        taken = across.mend(desks, chosen, was_shown=bool(ids)) if take is None else across.take(desks, chosen, take)
        wanted = {finding.id for finding in chosen.findings}
        left = (f for desk in desks if desk.file.sheet.id in chosen.sheets for f in desk.report.to_review)
        list_findings("No edit to suggest for", [finding for finding in left if finding.id in wanted])
        if dry_run:
            for _, done in taken:
                tell(done)
            say("That was a dry run: nothing was written.")
        else:
            save(taken)
    console.finish([] if ids else errors)


def edit(
    context: typer.Context,
    wanted: Annotated[str, typer.Argument(metavar="ID", help="The id of a row, or of a finding about one row.")],
    cmd: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new cmd; an empty one drops the row.")] = None,
    desc: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new description.")] = None,
    sheets: InSheets = None,
    by: ByOption = None,
    json: JsonOption = False,
    brief: BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """Rewrite a row in your own words.

    Give a finding's id to settle that finding too. It stays open if the sources contradict the new text.

    Example: docfresh edit 3f9c1a2b --desc "Hold the peak temperature."
    """
    from pipeline.cli.actions import list_findings, save, settling
    from pipeline.review import steps
    from pipeline.review.selection import find_row

    with settling(console.workspace(context, config), sheets or (), "edit", by, json, brief) as (desks, errors):
        desk, step = find_row(desks, errors, wanted)
        [row] = step.rows
        cmd = row.cmd if cmd is None else cmd
        done = steps.edit(desk, step, {row: (cmd, row.desc if desc is None else desc)})
        save([(desk, done)])
        own = [f for f in desk.report.to_review if cmd.strip() and any(each.number == row.number for each in f.rows)]
        list_findings("Still open:", [finding for finding in own if finding not in done.opened])


def undo(
    context: typer.Context, json: JsonOption = False, brief: BriefOption = False, config: ConfigOption = None
) -> None:
    """Take back the last step, whether a command, the terminal or the page made it.

    Example: docfresh undo
    """
    from pipeline.cli.actions import blocking, settling
    from pipeline.report.phrases import one_line
    from pipeline.review import history
    from pipeline.review.desk import open_desks

    workspace, before = console.workspace(context, config), None
    if brief:
        with open_desks(workspace, console.now()) as (desks, _):
            before = blocking(desks)
    step = history.undo(workspace, console.now())
    with settling(workspace, [] if brief else list(step.sheets), "undo", "", json, brief, before):
        say(one_line(f"Undone: {step.said}"))


def verify(
    context: typer.Context,
    sheets: Annotated[list[str] | None, typer.Argument(metavar="SHEET...", help="Sheets, by id or file.")] = None,
    every_sheet: Annotated[bool, typer.Option("--all", help="Every sheet.")] = False,
    allow_unreadable: Annotated[
        bool, typer.Option("--allow-unreadable", help="Verify although some rows were not checked.")
    ] = False,
    by: ByOption = None,
    json: JsonOption = False,
    brief: BriefOption = False,
    config: ConfigOption = None,
) -> None:
    """Give a sheet a new lastVerified date, once no finding is open.

    It also updates the sheet's version, and makes the latest snapshots the baseline. It fetches nothing.
    Exits 1, and says why, when it refuses a sheet. The other sheets are still verified.

    Example: docfresh verify kiln
    """
    from pipeline.cli.actions import settling, sign_off
    from pipeline.review.across import reports_of

    if bool(sheets) == every_sheet:
        raise DocfreshError("Name the sheets to verify, or pass --all.")
    with settling(console.workspace(context, config), sheets or (), "verify", by, json, brief) as (desks, errors):
        sound = reports_of(desks, errors)
        is_verified = sign_off([desk for desk in desks if desk.file.sheet.id in sound], allow_unreadable)
    if errors:
        console.finish(list(dict.fromkeys(errors)))
    raise typer.Exit(0 if is_verified else 1)


def review(
    context: typer.Context,
    sheet: Annotated[
        str | None, typer.Argument(metavar="[SHEET]", help="The sheet's id or file; all by default.")
    ] = None,
    every_row: Annotated[bool, typer.Option("--all", help="Show every row beside its backing.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Review in a browser; the address is printed.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="With --web, do not open it.")] = False,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Go through the open findings, and fix, edit, accept or skip each.

    Example: docfresh review kiln --web
    """
    from pipeline.cli.walk import walk_through
    from pipeline.nightly.refresh import refresh
    from pipeline.snapshots.cache import open_cache

    if not (web or (is_terminal(sys.stdin) and is_terminal(sys.stdout))):
        raise DocfreshError("`review` needs a terminal, or --web. In a script, use `next`, `accept`, `fix` and `edit`.")
    workspace = console.workspace(context, config)
    files, errors = workspace.sheets([sheet] if sheet else [])
    for problem in errors:
        console.complain(problem)
    by = console.reviewer(by, workspace)
    with open_cache(workspace.root) as cache:
        try:
            if web and files:
                _serve(workspace, [sheet] if sheet else [], by, cache, no_browser)
            elif files:
                walk_through(workspace, [file.sheet.id for file in files], by, cache, every_row)
        finally:
            refresh(workspace, console.now(), [file.sheet.id for file in files], cache)
    raise typer.Exit(2 if errors else 0)


def _serve(workspace: "Workspace", sheets: list[str], by: str | None, cache: "Cache", no_browser: bool) -> None:
    import threading
    import webbrowser

    from pipeline.web.server import serve
    from pipeline.web.session import Session

    def announce(address: str) -> None:
        say(address)
        say("Press Ctrl+C here when you are done.", error=True)
        if not no_browser:  # a terminal's browser does not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(Session(workspace, sheets, by, cache, console.now), announce)
