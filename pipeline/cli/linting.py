"""`lint`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.checking import print_annotations
from pipeline.cli.console import JsonOption, complain, say
from pipeline.errors import UsageError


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
    from pipeline.cli.progress_bars import progress_bars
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
    with progress_bars() as progress:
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
        print_annotations(as_annotations(report))
    for problem in report.errors:
        complain(problem)
    raise typer.Exit(report.exit_code)
