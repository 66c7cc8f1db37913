"""The commands for a newcomer: `init`, `demo` and `schema`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import console
from pipeline.cli.console import ConfigOption, say


class Schema(StrEnum):
    SHEET = "sheet"
    CONFIG = "config"
    REPORT = "report"


def init(
    context: typer.Context,
    sheet: Annotated[
        Path | None, typer.Argument(metavar="[SHEET]", help="An existing sheet: Markdown, text or JSON.")
    ] = None,
    program: Annotated[
        str | None, typer.Option(metavar="NAME", help="The CLI. Only its --help and --version are run.")
    ] = None,
    docs: Annotated[list[str] | None, typer.Option(metavar="URL", help="A page of its docs; repeatable.")] = None,
    config: ConfigOption = None,
) -> None:
    """Start a workspace, from a sheet or from a program and its docs. Overwrites nothing.

    Example: docfresh init --program kiln --docs https://kiln.example/docs/flags.md
    """
    from pipeline.report.phrases import printable
    from pipeline.start.workspace import start

    say(printable("\n".join(start(console.config_path(context, config), sheet, program, docs or [], console.now()))))


def demo(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="A new folder; by default, a temporary one.")
    ] = None,
) -> None:
    """Show the whole loop on an invented CLI, with no network.

    Example: docfresh demo
    """
    from pipeline.cli.tour import tour

    tour(folder)


def schema(which: Annotated[Schema, typer.Argument(metavar="sheet|config|report")]) -> None:
    """Print JSON Schema, for editors and CI.

    Example: docfresh schema sheet > sheet.schema.json
    """
    from pipeline.model.config import Config
    from pipeline.model.report import Report
    from pipeline.model.sheet import Sheet

    models = {
        Schema.SHEET: Sheet.model_json_schema,
        Schema.CONFIG: Config.model_json_schema,
        Schema.REPORT: Report.model_json_schema,
    }
    say(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **models[which]()}, indent=2))
