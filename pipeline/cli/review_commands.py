"""The commands that settle findings: `accept`, `fix`, `verify` and `review`."""

import sys
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ByOption, ConfigOption, say
from pipeline.cli.looking import SheetArgument
from pipeline.errors import DocfreshError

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
    undo: Annotated[bool, typer.Option("--undo", help="Open the findings again.")] = False,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Record that you have read a finding and the row stands.

    The decision holds only for the evidence that was shown.

    Example: docfresh accept --kind reworded --section flags --note "wording only"
    """
    from pipeline.cli.actions import accept_all
    from pipeline.report.terminal import finding_line
    from pipeline.review import decide
    from pipeline.review.desk import open_desks
    from pipeline.review.selection import select

    workspace = console.workspace(context, config)
    with open_desks(workspace, console.now(), sheets or (), "accept", console.reviewer(by, workspace)) as (
        desks,
        errors,
    ):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "accepted" if undo else "open")
        for finding in (finding for _, findings in chosen for finding in findings):
            decide.require_acceptable(finding)
            if undo and not finding.decision:
                raise DocfreshError(f"{finding.id} has not been accepted, so there is nothing to undo.")
        for desk, findings in chosen:
            if undo:
                decide.undo(desk, findings)
                say("\n".join(f"Reopened {finding_line(finding)}" for finding in findings))
            else:
                accept_all(desk, findings, note)
    console.finish([] if ids else errors)  # a broken sheet may hold findings of the kind or section


def fix(
    context: typer.Context,
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")] = False,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Make the edit that a finding suggests, and show the diff.

    Example: docfresh fix --kind renamed --dry-run
    """
    from pipeline.cli.actions import fix_all
    from pipeline.review.desk import open_desks
    from pipeline.review.selection import select

    workspace, writer = console.workspace(context, config), None if dry_run else "fix"
    with open_desks(workspace, console.now(), sheets or (), writer, console.reviewer(by, workspace)) as (desks, errors):
        chosen = select(desks, errors, ids or (), kinds or (), sections or (), "open")
        if ids and (finding := next((f for _, findings in chosen for f in findings if not f.edits), None)):
            why = (
                "docfresh does not pick the winner of a conflict"
                if finding.kind == "conflict"
                else "it needs your judgement"
            )
            raise DocfreshError(f"{finding.id} ({finding.kind}) suggests no edit: {why}. Edit the row, or accept it.")
        for desk, findings in chosen:
            fix_all(desk, findings, dry_run)
    console.finish([] if ids else errors)


def verify(
    context: typer.Context,
    sheet: SheetArgument,
    allow_unreadable: Annotated[
        bool, typer.Option("--allow-unreadable", help="Sign off although a source was not read.")
    ] = False,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Close the review: write lastVerified, version and stale, and move the baseline.

    Fetches nothing. Exits 1, and says why, when it refuses.

    Example: docfresh verify kiln
    """
    from pipeline.cli.actions import sign_off
    from pipeline.review.desk import open_desks

    workspace = console.workspace(context, config)
    with open_desks(workspace, console.now(), [sheet], "verify", console.reviewer(by, workspace)) as ([desk], _):
        raise typer.Exit(0 if sign_off(desk, allow_unreadable) else 1)


def review(
    context: typer.Context,
    sheet: Annotated[
        str | None, typer.Argument(metavar="[SHEET]", help="The sheet's id or file; all by default.")
    ] = None,
    by: ByOption = None,
    config: ConfigOption = None,
) -> None:
    """Walk through the open findings: accept, fix, edit or skip each.

    Example: docfresh review kiln
    """
    from pipeline.cli.walk import Walk

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DocfreshError("`review` needs a terminal. In a script, use `status`, `show`, `accept` and `fix`.")
    workspace = console.workspace(context, config)
    files, errors = workspace.sheets([sheet] if sheet else [])
    for problem in errors:
        console.complain(problem)
    for file in files:
        if not Walk(workspace, file.sheet.id, console.reviewer(by, workspace)).run():
            break
    raise typer.Exit(2 if errors else 0)
