"""The commands that have rows checked: `check`, `schedule`, `lint` and `proofread`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, JsonOption, SheetsArgument, complain, present, say
from pipeline.errors import DocfreshError, UsageError, describe_fault

if TYPE_CHECKING:
    from pipeline.model.report import Report
    from pipeline.report.annotations import Annotation

Recipe = Literal["cron", "systemd", "windows", "github", "github-pr"]


def check(
    sheets: SheetsArgument = None,
    json: Annotated[bool, typer.Option("--json", help="Print the JSON report and nothing else.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Use the snapshots; fetch and run nothing.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print nothing on a night with no news.")] = False,
    trust: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="Take a page that looks broken as real.")
    ] = None,
    new_baseline: Annotated[
        bool, typer.Option("--new-baseline", help="Replace a damaged baseline with new snapshots.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Note this check in snapshots/, so that a fresh clone can verify.")
    ] = False,
    annotate: Annotated[bool, typer.Option("--annotate", help="Also print GitHub Actions annotations.")] = False,
    update: Annotated[bool, typer.Option("--update", help="First run each sheet's update command.")] = False,
    config: ConfigOption = None,
) -> None:
    """Read every source, give every row a verdict, and write the reports.

    Exits 0 when nothing needs review, 1 when something does, 3 when a source could not be read,
    and 2 when it could not run.

    Example: docfresh check --quiet
    """
    from pipeline.model.source import name_of
    from pipeline.nightly import check as nightly
    from pipeline.nightly.alerts import News, notify, targets_in
    from pipeline.publish.latest import as_json, publish_failure, publish_steps
    from pipeline.report.annotations import annotations
    from pipeline.snapshots.cache import open_cache

    if offline and (trust or new_baseline or update):
        raise DocfreshError(
            "--trust, --new-baseline and --update must read the sources, so they cannot go with --offline."
        )
    path, workspace = console.config_path(config), None
    try:
        workspace = console.workspace(config)
        with console.progress_bars(not quiet) as progress:
            trusted = [name_of(name) for name in trust or ()]
            options = nightly.Options(sheets or (), offline, trusted, new_baseline, progress, record, update)
            report = nightly.check(workspace, options, console.now())
    except Exception as error:
        if path.is_file() and not isinstance(error, UsageError):
            cause = str(error) if isinstance(error, DocfreshError) else describe_fault(error)
            if workspace and sheets:  # the other sheets' reports still hold
                with open_cache(workspace.root) as cache:
                    publish_steps(workspace, console.now(), cache, sheets)
            else:
                publish_failure(path.absolute().parent, cause, console.now())
            if not offline:
                complain(*notify(path.parent, targets_in(path), News.of_failure([cause], path.absolute().parent)))
        raise
    if json:
        print(as_json(report), end="")
    elif report.sheets and (not quiet or report.has_news):
        _summarise(report, workspace.root)
    if annotate and not json:
        _print_annotations(annotations(report, _from_here(workspace.root)))
    complain(*report.errors)
    if not offline:
        complain(*notify(workspace.root, workspace.config.notify, News.of(report, workspace.root)))
    raise typer.Exit(report.exit_code)


def _summarise(report: "Report", root: Path) -> None:
    from pipeline.report import terminal

    folder = Path() if root == Path.cwd() else root
    present(terminal.summary(report))
    say(f"\nReport: {folder / 'reports' / 'latest.html'} (also .md and .json)")
    if not report.errors and any(sheet.to_settle for sheet in report.sheets):
        say("Next: docfresh review")


def _print_annotations(printed: "list[Annotation]") -> None:
    """Print annotations for GitHub. Those that it would not show go to the step's summary, where there is one."""
    from pipeline.report.annotations import split_for_github

    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        shown, rest = split_for_github(printed)
        try:
            with Path(summary).open("a", encoding="utf-8", errors="replace") as file:
                file.write(rest)
            printed = shown
        except OSError as error:
            complain(f"The step's summary cannot be written: {error.strerror}.")
    for annotation in printed:
        say(annotation.command)


def _from_here(folder: Path) -> str:
    """The path to a folder from here, with forward slashes. On Windows, one on another drive stays absolute."""
    return Path(os.path.relpath(folder) if folder.drive == Path.cwd().drive else folder).as_posix()


def schedule(
    recipe: Annotated[
        Recipe | None, typer.Option("--print", help="Print a set-up for another scheduler instead.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Run `check` on the schedule in config.yaml, in the foreground.

    Example: docfresh schedule --print cron
    """
    workspace = console.workspace(config)
    if recipe:
        from pipeline.nightly import recipes

        say(recipes.recipe(recipe, workspace))
    else:
        from pipeline.nightly.scheduler import Scheduler

        def log(line: str) -> None:
            say(f"{console.now().astimezone(workspace.config.zone):%Y-%m-%d %H:%M:%S} {line}")

        Scheduler(workspace, log).run_until_interrupted(console.now())


def lint(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files, folders or globs. By default, this folder.")
    ] = None,
    program: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A program whose lines to check. Give it once for each.")
    ] = None,
    subcommands: Annotated[
        bool, typer.Option("--subcommands", help="Also run --help for each listed subcommand that the files use.")
    ] = False,
    docs: Annotated[
        list[str] | None, typer.Option(metavar="URL|PATH", help="A page that defines what help leaves out.")
    ] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Leave these files or folders out.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fail only on what has gone wrong since this file was written.")
    ] = None,
    update_baseline: Annotated[bool, typer.Option("--update-baseline", help="Write the file of --baseline.")] = False,
    undocumented: Annotated[
        bool, typer.Option("--undocumented", help="Also warn of subcommands and options that no file names.")
    ] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Correct the dashes of options.")] = False,
    unsafe_fixes: Annotated[
        bool, typer.Option("--unsafe-fixes", help="Let --fix and --diff take a near name, and rewrite pasted help.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print the edits of --fix, and write nothing.")] = False,
    json: JsonOption = False,
    sarif: Annotated[bool, typer.Option("--sarif", help="Print SARIF and nothing else.")] = False,
    annotate: Annotated[bool, typer.Option("--annotate", help="Also print GitHub Actions annotations.")] = False,
) -> None:
    """Check the command lines in some files against a program's --help. It needs no config.

    Exits 0 when no line is wrong, 1 when one is, and 2 when a file or a program could not be read,
    or a folder has no line to check.

    Example: docfresh lint --program kiln --subcommands
    """
    from pipeline.linting.run import LintOptions, lint_files
    from pipeline.report.lint_text import as_annotations, as_diff, as_text, summary_of_lint
    from pipeline.report.phrases import printable
    from pipeline.report.sarif import as_sarif

    if json + sarif + annotate + diff > 1:
        raise UsageError("Give only one of --json, --sarif, --annotate and --diff.")
    if update_baseline and (diff or fix or not baseline):
        raise UsageError("--update-baseline needs --baseline FILE, and goes with neither --fix nor --diff.")
    reading = (program or (), subcommands, docs or (), exclude or ())
    options = LintOptions(*reading, baseline, update_baseline, undocumented, fix, unsafe_fixes, diff)
    with console.progress_bars() as progress:
        run = lint_files(paths or ["."], options, progress)
    report = run.report
    if json or sarif:
        console.emit(as_sarif(run) if sarif else report)
    elif diff:
        edits = as_diff(run.texts)  # a patch needs its exact bytes, and a terminal must get no escape codes
        shown = printable(edits.replace("\r\n", "\n")) if sys.stdout.isatty() else edits
        typer.echo(shown.encode(errors="surrogateescape"), nl=False)
        say(summary_of_lint(report), error=True)
    else:
        say(as_text(report))
    if annotate:
        _print_annotations(as_annotations(report))
    complain(*report.errors)
    raise typer.Exit(report.exit_code)


def proofread(
    sheet: Annotated[str | None, typer.Argument(metavar="[SHEET]", help="The sheet's id or file.")] = None,
    questions: Annotated[bool, typer.Option("--questions", help="Print what is still to be asked.")] = False,
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Store the answers in this file.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Let those answers settle what they have read.")] = False,
    trial: Annotated[bool, typer.Option("--try", help="Try the proofreader on invented rows.")] = False,
    config: ConfigOption = None,
) -> None:
    """Try your proofreader, or let any language model read the rows through files of one JSON object a line.

    With --try, it exits 1 if the model is not good enough.

    Example: docfresh proofread kiln --questions
    """
    from pipeline.files import read_text
    from pipeline.proofread.instructions import INSTRUCTIONS
    from pipeline.proofread.questions import Questions
    from pipeline.proofread.replies import replies_in_file
    from pipeline.proofread.taking import take
    from pipeline.publish.sitting import sitting_in
    from pipeline.report.phrases import count
    from pipeline.review import history

    if questions + bool(answers) + trial != 1 or (clear and not answers) or not (sheet or trial):
        raise DocfreshError("Give --try; or a sheet and --questions; or a sheet, --answers FILE and perhaps --clear.")
    workspace = console.workspace(config)
    if trial or not sheet:
        from pipeline.proofread.trial import try_model

        is_good, lines = try_model(workspace.config.proofreader, workspace.root)
        say("\n".join(lines))
        raise typer.Exit(0 if is_good else 1)
    name, writer = workspace.sheet(sheet).sheet.id, "proofread" if answers else None
    with sitting_in(workspace, console.now) as sitting, sitting.open([name], writer) as [own]:
        own.require_checked()
        asked = list(Questions(own.archive, own.report))
        if not answers:
            print(INSTRUCTIONS, file=sys.stderr)
            sys.stdout.buffer.writelines(f"{question.line}\n".encode() for question in asked)
            return
        replies = replies_in_file(read_text(answers, str(answers)), str(answers))
        taken = take(own.archive, asked, replies, (own.now, own.today), clear)
        own.change(state=taken.state)
        stored = f"Stored {count(taken.stored, 'answer')}; {len(asked) - taken.stored} to go."
        history.save([own], stored)
        sitting.changed.add(name)
        disputed = sum(row.proofread == "wrong" for row in own.report.rows)
        cleared = sum(bool(row.cleared) for row in own.report.rows)
        say(f"{stored} Disputed: {count(disputed, 'row')}." + f" Cleared: {count(cleared, 'row')}." * bool(cleared))
        if taken.misquoted:
            say(f"Left out {count(taken.misquoted, 'remark')}: the quote is in no source, or the row was not asked.")
        if unknown := len(replies) - taken.stored:
            say(f"Left out {count(unknown, 'answer')}: the id is of no open question.")
