"""The commands that settle findings: `accept`, `fix`, `edit`, `add`, `undo`, `verify` and `review`."""

import sys
from collections.abc import Callable
from functools import partial, update_wrapper
from inspect import Signature, signature
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pipeline.cli import console
from pipeline.cli.console import BriefOption, ByOption, ConfigOption, JsonOption, SheetArgument, is_terminal, say
from pipeline.errors import DocfreshError

if TYPE_CHECKING:
    from pipeline.review.actions import Request
    from pipeline.review.open_sheet import OpenSheets

Ids = Annotated[
    list[str] | None, typer.Argument(metavar="[ID]...", help="Ids or keys of findings, or ids of unconfirmed rows.")
]
Kinds = Annotated[list[str] | None, typer.Option("--kind", metavar="KIND", help="All findings of this kind.")]
Sections = Annotated[list[str] | None, typer.Option("--section", metavar="ID", help="All findings in this section.")]
Note = Annotated[str, typer.Option(metavar="TEXT", help="Your reason, kept with the review.")]
InSheets = Annotated[list[str] | None, typer.Option("--sheet", metavar="SHEET", help="Only in this sheet.")]


def step_command(choose: Callable[..., "Request"]) -> Callable[..., None]:
    """Make a command of a function that is given the open sheets and its own options, and asks for a step.

    The command also has the options that all steps share. The function's `sheet` or `sheets` says which are opened.
    """

    def command(
        by: ByOption = None,
        json: JsonOption = False,
        brief: BriefOption = False,
        config: ConfigOption = None,
        **own: Any,
    ) -> None:
        from pipeline.cli.stepping import Replying, run_step

        workspace, writer = console.workspace(config), None if own.get("dry_run") else choose.__name__
        sheets = [workspace.sheet(own["sheet"]).sheet.id] if "sheet" in own else own["sheets"] or ()
        done, errors = run_step(workspace, sheets, Replying(by, json, brief), writer, partial(choose, **own))
        # A sheet that cannot be opened may hold findings of the kind or section, or be one of those to verify.
        is_sweeping = own.get("kinds") or own.get("sections") or writer == "verify"
        console.finish(errors if is_sweeping else [], bool(done.obstacles))

    (_, *its_own), (*shared, _) = (signature(each).parameters.values() for each in (choose, command))
    vars(command)["__signature__"] = Signature([*its_own, *shared])  # from which typer reads the options
    return update_wrapper(command, choose, assigned=("__name__", "__doc__"))


@step_command
def accept(
    opened: "OpenSheets",
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    under: Annotated[str | None, typer.Option(metavar="HEADING", help="Of those, the ones under this heading.")] = None,
    sheets: InSheets = None,
    note: Note = "",
    backed: Annotated[bool, typer.Option("--backed", help="Only for rows that the proofreader found backed.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Open the findings again.")] = False,
) -> "Request":
    """Say that you have read a finding, and that the row is right as it is.

    If the evidence changes later, a new finding opens.

    Example: docfresh accept --kind reworded --section flags --note "wording only"
    """
    from pipeline.review.actions import Request
    from pipeline.review.selection import only_backed, select

    chosen = select(opened, ids or (), kinds or (), sections or (), "accepted" if undo else "open", under)
    return Request("reopen" if undo else "accept", only_backed(opened, chosen) if backed else chosen, note)


@step_command
def fix(
    opened: "OpenSheets",
    ids: Ids = None,
    kinds: Kinds = None,
    sections: Sections = None,
    sheets: InSheets = None,
    take: Annotated[str | None, typer.Option(metavar="VALUE", help="The side of a conflict, or a new name.")] = None,
    accept_touched: Annotated[
        bool, typer.Option("--accept-touched", help="You have read its other rows, and they are right as they are.")
    ] = False,
    note: Note = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and change nothing.")] = False,
) -> "Request":
    """Make the edit that a finding suggests, and show the diff.

    Example: docfresh fix --kind renamed --dry-run
    """
    from pipeline.review.actions import Request
    from pipeline.review.selection import require_an_edit, select

    chosen = select(opened, ids or (), kinds or (), sections or (), "open")
    if take is not None and (not ids or (len(chosen.causes) != 1 and not accept_touched)):
        raise DocfreshError("--take goes with the id or the key of one finding.")
    for cause in chosen.causes if ids and take is None and not (accept_touched and chosen.can_be_fixed) else ():
        require_an_edit(cause)
    verb: Literal["fix", "take"] = "fix" if take is None else "take"
    return Request(verb, chosen, note, take or "", was_shown=accept_touched, dry_run=dry_run)


@step_command
def edit(
    opened: "OpenSheets",
    wanted: Annotated[str, typer.Argument(metavar="ID", help="The id of a row, or of a finding about one row.")],
    cmd: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new cmd; an empty one drops the row.")] = None,
    desc: Annotated[str | None, typer.Option(metavar="TEXT", help="Its new description.")] = None,
    cell: Annotated[
        list[str] | None, typer.Option(metavar="NAME=TEXT", help="One cell of a table, by its heading; repeatable.")
    ] = None,
    sheets: InSheets = None,
) -> "Request":
    """Rewrite a row in your own words.

    Give a finding's id to settle that finding too. It stays open if the sources contradict the new text.

    Example: docfresh edit 3f9c1a2b --desc "Hold the peak temperature."
    """
    from pipeline.review.actions import Request
    from pipeline.review.selection import find_row, named_fields

    [row] = (step := find_row(opened, wanted)).rows
    return Request("edit", step, texts={row: named_fields(opened.by_id[row.sheet], row, cmd, desc, cell or [])})


@step_command
def add(
    opened: "OpenSheets",
    sheet: SheetArgument,
    cmd: Annotated[str, typer.Option(metavar="TEXT", help="The row's cmd.")],
    desc: Annotated[str, typer.Option(metavar="TEXT", help="Its description.")],
    section: Annotated[str | None, typer.Option(metavar="ID", help="Its section; by default, the best fit.")] = None,
) -> "Request":
    """Add a row in your own words, beside the rows that are most like it.

    Example: docfresh add kiln --cmd="--fan <speed>" --desc "Blow the fumes out."
    """
    from pipeline.review.actions import Request
    from pipeline.review.selection import placed

    [own] = opened
    return Request("add", sheets=[own.id], new_row=placed(own, cmd, desc, section))


def undo(json: JsonOption = False, brief: BriefOption = False, config: ConfigOption = None) -> None:
    """Take back the last step, whether a command, the terminal or the page made it.

    Example: docfresh undo
    """
    from pipeline.cli.stepping import Replying, run_undo

    run_undo(console.workspace(config), Replying(None, json, brief))


@step_command
def verify(
    opened: "OpenSheets",
    sheets: Annotated[list[str] | None, typer.Argument(metavar="SHEET...", help="Sheets, by id or file.")] = None,
    every_sheet: Annotated[bool, typer.Option("--all", help="Every sheet.")] = False,
    allow_unreadable: Annotated[
        bool, typer.Option("--allow-unreadable", help="Verify although some rows were not checked.")
    ] = False,
) -> "Request":
    """Give a sheet a new lastVerified date, once no finding is open.

    It also updates the sheet's version, and makes the latest snapshots the baseline. It fetches nothing.
    Exits 1, and says why, when it refuses a sheet. The other sheets are still verified.

    Example: docfresh verify kiln
    """
    from pipeline.review.actions import Request

    if bool(sheets) == every_sheet:
        raise DocfreshError("Name the sheets to verify, or pass --all.")
    return Request("verify", sheets=list(opened.reports), allow_unreadable=allow_unreadable)


def review(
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
    from pipeline.cli.walk import Walk
    from pipeline.publish.sitting import sitting_in

    if not (web or (is_terminal(sys.stdin) and is_terminal(sys.stdout))):
        raise DocfreshError("`review` needs a terminal, or --web. In a script, use `next`, `accept`, `fix` and `edit`.")
    workspace = console.workspace(config)
    files, errors = workspace.sheets(wanted := [sheet] if sheet else [])
    console.complain(*errors)
    with sitting_in(workspace, console.now, console.reviewer(by, workspace)) as sitting:
        if web and files:
            from pipeline.web.server import serve

            serve(sitting, wanted, _announce, opens_a_browser=not no_browser)
        elif files:
            Walk(sitting, every_row).through([file.sheet.id for file in files])
    raise typer.Exit(console.FAILED if errors else 0)


def _announce(address: str) -> None:
    say(address)
    say("Press Ctrl+C here when you are done.", error=True)
