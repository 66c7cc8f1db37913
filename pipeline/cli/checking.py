"""`check` and `schedule`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, complain, present, say
from pipeline.errors import DocfreshError, UsageError, describe_fault

if TYPE_CHECKING:
    from pipeline.model.report import Report
    from pipeline.nightly.alerts import News
    from pipeline.report.annotations import Annotation


class Recipe(StrEnum):
    CRON = "cron"
    SYSTEMD = "systemd"
    WINDOWS = "windows"
    GITHUB = "github"
    GITHUB_PR = "github-pr"


def check(
    context: typer.Context,
    sheets: Annotated[
        list[str] | None, typer.Argument(metavar="[SHEET]...", help="Sheets, by id or file; all by default.")
    ] = None,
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
    from pipeline.cli.progress_bars import progress_bars
    from pipeline.model.source import name_of
    from pipeline.nightly import check as nightly
    from pipeline.nightly.alerts import News
    from pipeline.publish.latest import as_json, publish_failure, publish_steps
    from pipeline.report.annotations import annotations
    from pipeline.snapshots.cache import open_cache

    if offline and (trust or new_baseline or update):
        raise DocfreshError(
            "--trust, --new-baseline and --update must read the sources, so they cannot go with --offline."
        )
    path, workspace = console.config_path(context, config), None
    try:
        workspace = console.workspace(context, config)
        with progress_bars(not quiet) as progress:
            trusted = [name_of(name) for name in trust or ()]
            report = nightly.check(
                workspace,
                nightly.Options(sheets or (), offline, trusted, new_baseline, progress, record, update),
                console.now(),
            )
    except Exception as error:
        if path.is_file() and not isinstance(error, UsageError):
            cause = str(error) if isinstance(error, DocfreshError) else describe_fault(error)
            if workspace and sheets:  # the other sheets' reports still hold
                with open_cache(workspace.root) as cache:
                    publish_steps(workspace, console.now(), cache, sheets)
            else:
                publish_failure(path.absolute().parent, cause, console.now())
            if not offline:
                _tell(path, _targets_in(path), News.of_failure([cause], path.absolute().parent))
        raise
    if json:
        print(as_json(report), end="")
    elif report.sheets and (not quiet or report.has_news):
        _summarise(report, workspace.root)
    if annotate and not json:
        print_annotations(annotations(report, _from_here(workspace.root)))
    for problem in report.errors:
        complain(problem)
    if not offline:
        _tell(workspace.path, workspace.config.notify, News.of(report, workspace.root))
    raise typer.Exit(report.exit_code)


def _summarise(report: "Report", root: Path) -> None:
    from pipeline.report import terminal

    folder = Path() if root == Path.cwd() else root
    present(terminal.summary(report))
    say(f"\nReport: {folder / 'reports' / 'latest.html'} (also .md and .json)")
    if not report.errors and any(finding.blocks for sheet in report.sheets for finding in sheet.findings):
        say("Next: docfresh review")


def print_annotations(printed: "list[Annotation]") -> None:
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


def _targets_in(path: Path) -> list[str]:
    """Whom to tell of a failure, even when the failure is in another part of config.yaml."""
    from pipeline.workspace.config_file import ConfigFile

    try:
        data = ConfigFile(path).data
    except DocfreshError:
        return []
    targets = data.get("notify") if isinstance(data, dict) else None
    return [target for target in targets if isinstance(target, str)] if isinstance(targets, list) else []


def _tell(path: Path, targets: list[str], news: "News") -> None:
    from pipeline.nightly.alerts import notify

    try:
        warnings = notify(path.parent, targets, news)
    except (DocfreshError, OSError) as error:
        warnings = [str(error)]
    for warning in warnings:
        complain(warning)


def schedule(
    context: typer.Context,
    recipe: Annotated[
        Recipe | None, typer.Option("--print", help="Print a set-up for another scheduler instead.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Run `check` on the schedule in config.yaml, in the foreground.

    Example: docfresh schedule --print cron
    """
    workspace = console.workspace(context, config)
    if recipe:
        from pipeline.nightly import recipes

        say(recipes.recipe(recipe, workspace))
    else:
        from pipeline.nightly.scheduler import Scheduler

        def log(line: str) -> None:
            say(f"{console.now().astimezone(workspace.config.zone):%Y-%m-%d %H:%M:%S} {line}")

        Scheduler(workspace, log).run_until_interrupted(console.now())
