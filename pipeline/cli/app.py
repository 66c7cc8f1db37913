"""The `docfresh` command. Each command imports what it needs when it runs, which keeps the quick ones quick."""

import gc
import signal
import sys
from typing import Annotated

import typer

from pipeline import __version__
from pipeline.cli import checking, looking, review_commands, starting
from pipeline.cli.console import FAILED, ConfigOption, complain, emit_error, prepare_streams, say
from pipeline.errors import DocfreshError, describe_fault

COLLECT_AFTER = (50_000, 20, 20)  # pages are many small objects and few cycles; collecting every 700 wastes time
LONG_RUNNING = ("check", "lint", "review", "schedule")
TURN = 0.0002  # seconds that a thread which judges may keep the one which fetches waiting
if sys.platform == "win32":
    STOP = signal.SIGBREAK  # Ctrl+Break; nothing there sends SIGTERM
else:
    STOP = signal.SIGTERM
COMMANDS = (
    checking.check,
    checking.lint,
    looking.status,
    looking.next_,
    looking.show,
    review_commands.review,
    review_commands.accept,
    review_commands.fix,
    review_commands.edit,
    review_commands.add,
    review_commands.undo,
    review_commands.verify,
    looking.explain,
    looking.coverage,
    looking.changes,
    checking.proofread,
    checking.schedule,
    starting.init,
    starting.demo,
    starting.schema,
)

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    # `explain kiln --soak` names a row, not an option.
    settings = {"ignore_unknown_options": command is looking.explain}
    app.command(command.__name__.removesuffix("_"), context_settings=settings)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"docfresh {__version__}")
        raise typer.Exit


@app.callback()
def docfresh(
    context: typer.Context,
    config: ConfigOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check each row of a cheat sheet against the program's docs and --help.

    Example: docfresh demo
    """
    context.default_map = {context.invoked_subcommand or "": {"config": config}}  # it may come before the command too


def main() -> None:
    gc.set_threshold(*COLLECT_AFTER)
    sys.setswitchinterval(TURN)
    prepare_streams()
    named = [command for command in app.registered_commands if [command.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands  # typer would work out the options of all
    if named and named[0].name not in LONG_RUNNING:
        gc.disable()  # the command ends before a search for cycles would pay
    signal.signal(STOP, signal.default_int_handler)  # unwind, so that no probe is left running
    try:
        # On Windows, typer would expand the "*", "~" and "$HOME" in a note or a row, however they were quoted.
        sys.exit(app(prog_name="docfresh", standalone_mode=False, windows_expand_args=False))
    except typer.Abort:
        say("Aborted!", error=True)
        sys.exit(1)
    except typer.TyperException as error:  # a slip on the command line, which typer shows with the usage
        error.show()  # type: ignore[attr-defined]
        emit_error(error.format_message())
        sys.exit(error.exit_code)
    except Exception as error:
        complain(cause := str(error) if isinstance(error, DocfreshError) else describe_fault(error))
        emit_error(cause)
        sys.exit(FAILED)
    finally:
        gc.freeze()  # or Python would search all that we read for cycles, only to exit
