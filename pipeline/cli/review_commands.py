"""The commands that settle findings: `accept`, `fix`, `edit`, `verify` and `review`."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ByOption, ConfigOption, JsonOption, say
from pipeline.cli.looking import SheetArgument
from pipeline.errors import DocfreshError

if TYPE_CHECKING:
    from pipeline.snapshots.cache import Cache
    from pipeline.workspace.folder import Workspace

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Ids of findings, or the start of each.")]
Kinds = Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="All findings of this kind.")]
Sections = Annotated[list[str] | None, typer.Option("--section", metavar="ID", help="All findings in this section.")]
InSheets = Annotated[list[str] | None, typer.Option("--sheet", metavar="SHEET", help="Only in this sheet.")]


def accept(
    context: typer.Context,
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Why; stored with the decision.")] = "",
    backed: Annotated[bool, typer.Option("--backed", help="Only for rows that the proofreader found backed.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Open the findings again.")] = False,
    by: ByOption = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Record that you have read a finding and the row stands.

    The decision holds only for the evidence that was shown.

    Example: docfresh accept --kind reworded --section flags --note "wording only"
    """
    from pipeline.cli.actions import accept_all, reopen, settling
    from pipeline.review import decide
    from pipeline.review.selection import only_backed, select

    with settling(console.workspace(context, config), sheets or (), "accept", by, json) as (desks, errors):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "accepted" if undo else "open")
        chosen = only_backed(chosen) if backed else chosen
        for finding in (finding for _, findings in chosen for finding in findings):
            decide.require_acceptable(finding)
            if undo and not finding.decision:
                raise DocfreshError(f"{finding.id} has not been accepted, so there is nothing to undo.")
        for desk, findings in chosen:
            if undo:
                reopen(desk, findings)
            else:
                accept_all(desk, findings, note)
    console.finish([] if ids else errors)  # a broken sheet may hold findings of the kind or section


def fix(
    context: typer.Context,
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    take: Annotated[str | None, typer.Option(metavar="VALUE", help="In a conflict, the side to state.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")] = False,
    by: ByOption = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Make the edit that a finding suggests, and show the diff.

    Example: docfresh fix --kind renamed --dry-run
    """
    from pipeline.cli.actions import fix_all, require_an_edit, settling, show_diff
    from pipeline.model.steps import step_of
    from pipeline.review import steps
    from pipeline.review.selection import select

    if take is not None and (dry_run or len(ids or ()) != 1):
        raise DocfreshError("--take goes with the id of one conflict, and not with --dry-run.")
    workspace = console.workspace(context, config)
    with settling(workspace, sheets or (), None if dry_run else "fix", by, json) as (desks, errors):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "open")
        for finding in (finding for _, findings in chosen for finding in findings if ids and take is None):
            require_an_edit(finding)
        for desk, findings in chosen:
            if take is None:
                fix_all(desk, findings, dry_run)
            else:
                show_diff(desk, steps.take(desk, step_of(*findings), take).before)
    console.finish([] if ids else errors)


def edit(
    context: typer.Context,
    wanted: Annotated[str, typer.Argument(metavar="ID", help="The id of a row, or of a finding about one row.")],
    cmd: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new cmd; an empty one drops the row.")] = None,
    desc: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new description.")] = None,
    by: ByOption = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Rewrite a row, which settles its findings unless the sources refute the new text.

    Example: docfresh edit 3f9c1a2b --desc "Hold the peak temperature."
    """
    from pipeline.cli.actions import edit_row, settling
    from pipeline.review.selection import find_row

    with settling(console.workspace(context, config), (), "edit", by, json) as (desks, errors):
        desk, row = find_row(desks, errors, wanted)
        edit_row(desk, row, row.cmd if cmd is None else cmd, row.desc if desc is None else desc)


def verify(
    context: typer.Context,
    sheet: SheetArgument,
    allow_unreadable: Annotated[
        bool, typer.Option("--allow-unreadable", help="Sign off although a source was not read.")
    ] = False,
    by: ByOption = None,
    json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Close the review: write lastVerified, version and stale, and move the baseline.

    Fetches nothing. Exits 1, and says why, when it refuses.

    Example: docfresh verify kiln
    """
    from pipeline.cli.actions import settling, sign_off

    with settling(console.workspace(context, config), [sheet], "verify", by, json) as ([desk], _):
        is_verified = sign_off(desk, allow_unreadable)
    raise typer.Exit(0 if is_verified else 1)


def review(
    context: typer.Context,
    sheet: Annotated[
        str | None, typer.Argument(metavar="[SHEET]", help="The sheet's id or file; all by default.")
    ] = None,
    every_row: Annotated[bool, typer.Option("--all", help="Walk every row beside its evidence.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Review in a browser; the address is printed.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="With --web, do not open it.")] = False,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Walk through the rows that have findings: accept, fix, edit or skip each.

    Example: docfresh review kiln --web
    """
    from pipeline.cli.walk import Walk
    from pipeline.nightly.refresh import refresh
    from pipeline.snapshots.cache import open_cache

    if not (web or (sys.stdin.isatty() and sys.stdout.isatty())):
        raise DocfreshError(
            "`review` needs a terminal, or --web. In a script, use `status`, `accept`, `fix` and `edit`."
        )
    workspace = console.workspace(context, config)
    files, errors = workspace.sheets([sheet] if sheet else [])
    for problem in errors:
        console.complain(problem)
    by = console.reviewer(by, workspace)
    with open_cache(workspace.root) as cache:
        try:
            if web and files:
                _serve(workspace, [file.sheet.id for file in files], by, cache, no_browser)
            for file in () if web else files:
                if not Walk(workspace, file.sheet.id, by, cache.reader(), every_row).run():
                    break
        finally:
            refresh(workspace, console.now())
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
        serve(Session(workspace, sheets, by, cache.reader(), console.now), announce)
