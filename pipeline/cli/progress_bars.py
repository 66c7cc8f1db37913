"""Progress bars on a terminal: one for each stage of the work, gone again when it ends."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.model.progress import Progress

LONG_WORK = 0.5  # seconds; for anything shorter, bars would only flicker
REDRAW = 0.1  # seconds


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator[Progress | None]:
    """A callback that draws progress bars, or None where nobody is watching, as under cron."""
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
