"""The terminal: its streams on every system, printing, progress bars, the clock, and the shared options."""

import io
import os
import re
import shutil
import subprocess
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn, TextIO

import typer

if TYPE_CHECKING:
    from pipeline.model.progress import Progress
    from pipeline.workspace.workspace import Workspace
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # "\x1b[31m"
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="PATH", help="The workspace's config.yaml. [default: ./config.yaml]"),
]
ByOption = Annotated[
    str | None, typer.Option("--by", metavar="NAME", help="Who is reviewing. [default: git's user.name]")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
BriefOption = Annotated[bool, typer.Option("--brief", help="Reply with what changed, and with the next step.")]
SheetArgument = Annotated[str, typer.Argument(metavar="SHEET", help="The sheet's id or file.")]
SheetsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[SHEET]...", help="Sheets, by id or file; all by default.")
]
FAILED = 2
LONG_WORK = 0.5  # seconds; for anything shorter, bars would only flicker
REDRAW = 0.1  # seconds
ESCAPE_CODES = 0x4  # the mode in which a Windows console obeys colour codes, instead of showing them


def emit(data: object) -> None:
    from pydantic_core import to_json

    print(to_json(data, indent=1, ensure_ascii=True).decode())


def emit_error(text: str) -> None:
    """Print an error as JSON, if --json was given. The arguments are read as typed, as they may be what is wrong."""
    if "--json" in takewhile("--".__ne__, sys.argv[1:]):
        emit({"errors": [text.encode(errors="replace").decode()]})


def reviewer(given: str | None, workspace: "Workspace") -> str | None:
    if given is None:
        from pipeline.processes.programs import invocation

        with suppress(OSError):  # there is no git
            asked = invocation(["git", "config", "--get", "user.name"], workspace.root)
            given = subprocess.run(**asked, capture_output=True, encoding="utf-8", errors="replace", check=False).stdout
    return " ".join((given or "").split()) or None


def now() -> datetime:
    return datetime.now(UTC)


def say(text: str = "", error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    print(text if coloured else COLOUR_CODE.sub("", text), file=stream, flush=True)


def present(text: str) -> None:
    """Print prose, wrapped between words on a terminal."""
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    say(text)


def _wrapped(line: str, width: int) -> str:
    if len(COLOUR_CODE.sub("", line)) <= width:
        return line
    indent = " " * max(4, len(line) - len(line.lstrip()))
    return textwrap.fill(line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def complain(*problems: str) -> None:
    from pipeline.report.phrases import printable

    for problem in problems:
        say(f"docfresh: {printable(problem)}", error=True)


def finish(errors: list[str], code: int = 0) -> NoReturn:
    """End a command, which may have gone on without the files that it could not read."""
    complain(*dict.fromkeys(errors))
    raise typer.Exit(FAILED if errors else int(code))


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator["Progress | None"]:
    """A callback that draws a bar for each stage until the work ends. None where nobody watches, as under cron."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    stages: dict[str, tuple[int, int]] = {}
    ended = threading.Event()
    drawing = threading.Thread(target=_draw, args=(stages, ended), daemon=True)
    drawing.start()
    try:
        yield lambda title, done, known: stages.update({title: (done, known)})
    finally:
        ended.set()
        drawing.join()


def _draw(stages: dict[str, tuple[int, int]], ended: threading.Event) -> None:
    if ended.wait(LONG_WORK):
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn("line"),
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bars:
        while not ended.is_set():
            for title, (done, known) in stages.copy().items():
                if title not in tasks:
                    tasks[title] = bars.add_task(title)
                bars.update(tasks[title], completed=done, total=known)
            bars.refresh()
            ended.wait(REDRAW)


def config_path(given: Path | None) -> Path:
    """The path of config.yaml. --config may name its folder."""
    path = given or Path()
    return path / "config.yaml" if path.is_dir() else path


def workspace(given: Path | None) -> "Workspace":
    from pipeline.workspace.workspace import Workspace

    return Workspace.open(config_path(given))


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # cron's locale may lack a page's characters
            if sys.platform == "win32":
                stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe would get the local code page
                _add_console_mode(stream, ESCAPE_CODES)


def is_terminal(stream: TextIO) -> bool:
    """Whether a person's terminal is behind the stream. On Windows, `isatty` alone is true of NUL too."""
    if sys.platform == "win32":
        return stream.isatty() and _add_console_mode(stream, 0)
    return stream.isatty()


if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _add_console_mode(stream: TextIO, wanted: int) -> bool:
        """Switch on these mode bits of the stream's console. Returns False if the stream is no console."""
        if not stream.isatty():
            return False
        kernel32, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if not kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
            return False
        kernel32.SetConsoleMode(handle, mode.value | wanted)
        return True
