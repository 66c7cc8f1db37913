"""The commands for a newcomer: `init`, `demo` and `schema`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, say


def init(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Sheets in Markdown, text or JSON, or folders or globs of them."),
    ] = None,
    program: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A program that the sheets are about; repeatable.")
    ] = None,
    docs: Annotated[
        list[str] | None, typer.Option(metavar="URL|PATH", help="A page, file or folder of its docs; repeatable.")
    ] = None,
    changelog: Annotated[str | None, typer.Option(metavar="URL|PATH", help="Its changelog.")] = None,
    subcommands: Annotated[
        bool, typer.Option("--subcommands", help="Let each check run the listed subcommands with --help.")
    ] = False,
    proofreader: Annotated[
        str | None, typer.Option(metavar="NAME", help="Let a language model read for you, through llm or claude.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Set up config.yaml for your sheets, or draft a sheet from a program's help.

    It runs the program's --help and --version, and `man`. It keeps what config.yaml already has.

    Example: docfresh init README.md guides --program kiln --docs https://kiln.example/docs/flags.md
    """
    from pipeline.report.phrases import printable
    from pipeline.start.init import Wanted, start

    wanted = Wanted(paths or [], list(dict.fromkeys(program or [])), docs or [], changelog, subcommands, proofreader)
    say(printable("\n".join(start(console.config_path(config), wanted, console.now()))))


def demo(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="A new folder; by default, a temporary one.")
    ] = None,
) -> None:
    """Show two checks and a review on an invented program, with no network.

    Example: docfresh demo
    """
    from pipeline.cli.tour import tour

    tour(folder)


def schema(
    which: Annotated[Literal["sheet", "config", "report"], typer.Argument(metavar="sheet|config|report")],
) -> None:
    """Print JSON Schema, for editors and CI.

    Example: docfresh schema sheet > sheet.schema.json
    """
    from pipeline.model.config import Config
    from pipeline.model.report import Report
    from pipeline.model.sheet import Sheet

    models: dict[str, type[Sheet | Config | Report]] = {"sheet": Sheet, "config": Config, "report": Report}
    described = models[which].model_json_schema()
    say(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2))
