"""A sitting: the steps that a person takes by a command, at a terminal or in a browser, and the reports after them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime

from pipeline.publish.latest import publish_steps
from pipeline.review import history
from pipeline.review.actions import Done, Request, take_step
from pipeline.review.open_sheet import OpenSheets, open_sheets
from pipeline.snapshots.cache import Cache, open_cache
from pipeline.workspace.workspace import Workspace


class Sitting:
    """The lock is held only while a step is saved, so a review that is left open cannot block the nightly run."""

    def __init__(self, workspace: Workspace, clock: Callable[[], datetime], by: str | None, cache: Cache) -> None:
        self.workspace, self.clock, self._by, self._cache = workspace, clock, by, cache
        self.changed, self.verified = set[str](), set[str]()  # ids of sheets, since the reports were last written

    def open(self, sheets: Sequence[str] = (), writer: str | None = None) -> AbstractContextManager[OpenSheets]:
        return open_sheets(self.workspace, self.clock(), sheets, writer, self._by, self._cache)

    def take(self, opened: OpenSheets, request: Request) -> Done:
        done = take_step(opened, request)
        self.changed.update(() if request.dry_run else request.sheets or request.step.sheets)
        self.verified.update(done.verified)
        return done

    def undo(self) -> history.SavedStep:
        step = history.undo(self.workspace, self.clock())
        self.changed.update(step.sheets)
        return step

    def publish(self) -> None:
        """Bring the reports and badges up to date with the steps that were taken."""
        if self.changed:
            publish_steps(self.workspace, self.clock(), self._cache, sorted(self.changed), self.verified)
        self.changed, self.verified = set(), set()


@contextmanager
def sitting_in(workspace: Workspace, clock: Callable[[], datetime], by: str | None = None) -> Iterator[Sitting]:
    with open_cache(workspace.root) as cache:
        sitting = Sitting(workspace, clock, by, cache)
        try:
            yield sitting
        finally:
            sitting.publish()
