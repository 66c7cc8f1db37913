"""One sheet with its stored state, judged afresh from the snapshots. Nothing here fetches."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pipeline.errors import DocfreshError
from pipeline.model.finding import FindingReport
from pipeline.model.report import SheetReport
from pipeline.review.report import report_of
from pipeline.sheets.file import SheetFile
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache, Run, open_cache
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store, files_of
from pipeline.workspace.folder import Workspace

SHORTEST_ID = 4


@dataclass
class Desk:
    workspace: Workspace
    file: SheetFile
    cache: Cache
    now: datetime
    by: str | None = None  # who is reviewing
    was_saved: bool = False

    def __post_init__(self) -> None:
        self.today, self.saved = self.workspace.day(self.now), self.file  # `file` may come to hold unsaved edits
        self._store = Store(self.workspace.root, self.workspace.config)

    @cached_property
    def stored(self) -> State:
        return self._store.load(self.saved.sheet, self.report_with)

    @cached_property
    def state(self) -> State:
        """The state as the steps so far have left it. A step puts a new one here, and leaves `stored` as it is."""
        return self.stored

    @cached_property
    def archive(self) -> Archive:
        return self._archive_with(self.state)

    def _archive_with(self, state: State) -> Archive:
        return Archive(self.file.sheet, state, self.workspace.config, self.cache, made=self.cache.made)

    @cached_property
    def report(self) -> SheetReport:
        return self.report_with(self.state)

    def report_with(self, state: State) -> SheetReport:
        """The report that the sheet would have in that state. The last one is kept, as a step asks for it often."""
        key = SheetReport, self.file.sheet.id
        inputs = self.file.text, self.file.setting, self.workspace.config, files_of(state), self.today
        last: tuple[object, SheetReport] | None = self.cache.made.get(key)
        if not last or last[0] != inputs:
            archive = self.archive if state is vars(self).get("state") else self._archive_with(state)
            last = self.cache.made[key] = inputs, report_of(archive, self.today)
        return last[1]

    def change(self, file: SheetFile | None = None, state: State | None = None) -> None:
        """Take a new text or a new state, in memory."""
        self.file, self.state = file or self.file, state or self.state
        for stale in ("archive", "report"):
            vars(self).pop(stale, None)

    @property
    def is_changed(self) -> bool:
        return self.file.text != self.saved.text or ("state" in vars(self) and self.state is not self.stored)

    def differs_from(self, text: str, files: dict[str, str]) -> bool:
        return text != self.saved.text or files != files_of(self.stored)

    def save(self) -> None:
        self.write(self.file.text, files_of(self.state))
        self.state.on_disk = self.stored.on_disk
        self.stored, self.saved, self.was_saved = self.state, self.file, True
        self.workspace.remember(self.file)

    def write(self, text: str, files: dict[str, str]) -> None:
        """Write the sheet and its snapshots. A full disk stops both; a kill between them looks like an edit by hand."""
        self._store.write(self.stored, files, along=lambda: self.saved.save(text))

    @property
    def last_run(self) -> Run | None:
        """The last online check that judged the stored snapshots: one here, or one recorded in them."""
        runs = [
            run for run in (self.cache.get(Run, self.file.sheet.id), self._store.recorded(self.file.sheet.id)) if run
        ]
        return max(runs, key=lambda run: (set(self.state.latest_digests) <= set(run.digests), run.at), default=None)

    def finding(self, finding_id: str) -> FindingReport | None:
        return next((finding for finding in self.report.findings if finding.id == finding_id), None)


Opened = tuple[list[Desk], list[str]]  # the desks, and why any sheet has none


@contextmanager
def open_desks(
    workspace: Workspace,
    now: datetime,
    sheets: Sequence[str] = (),
    writer: str | None = None,
    by: str | None = None,
    cache: Cache | None = None,
) -> Iterator[Opened]:
    """A desk for each of these sheets, and why any has none.

    `writer` is the command that needs the lock. A review of many steps passes its own `cache`, so that what one step
    has read serves the next.
    """
    with ExitStack() as stack:
        if writer:
            from pipeline.snapshots.lock import locked  # slow to import, and `status` needs no lock

            stack.enter_context(locked(workspace.root, writer, now))
        cache = cache or stack.enter_context(open_cache(workspace.root))
        files, errors = workspace.sheets(sheets)
        if errors and not files:
            raise DocfreshError("\n".join(errors))
        yield [Desk(workspace, file, cache, now, by) for file in files], errors


def find(desks: list[Desk], errors: list[str], wanted: str) -> tuple[Desk, FindingReport]:
    """A finding by its id, or by the start of it."""
    wanted, errors = wanted.lower(), list(errors)
    if len(wanted) < SHORTEST_ID:
        raise DocfreshError(f'"{wanted}" is too short for the id of a finding; give at least {SHORTEST_ID} characters.')
    found = []
    for desk in desks:
        try:
            found += [(desk, finding) for finding in desk.report.findings if finding.id.startswith(wanted)]
        except DocfreshError as error:
            errors.append(str(error))
    if len(found) > 1:
        raise DocfreshError(f'"{wanted}" could be {" or ".join(finding.id for _, finding in found)}.')
    if not found:
        gone = f'No finding has the id "{wanted}". It may have closed, or its evidence changed; see `docfresh status`.'
        raise DocfreshError("\n".join([gone, *dict.fromkeys(errors)]))
    return found[0]
