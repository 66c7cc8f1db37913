"""One sheet with its stored state, judged afresh from the snapshots. Nothing here fetches."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from pipeline.errors import DocfreshError
from pipeline.model.finding import FindingReport
from pipeline.model.report import SheetReport
from pipeline.review.judged import judge_sheet
from pipeline.review.verdicts import findings_of, report_of
from pipeline.sheets.file import SheetFile
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache, Run, open_cache
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store, files_of
from pipeline.workspace.workspace import Workspace


@dataclass
class LastReport:
    inputs: object = None
    report: SheetReport | None = None


@dataclass
class OpenSheet:
    """A step changes it in memory, and `history.save` then writes it."""

    workspace: Workspace
    file: SheetFile
    cache: Cache
    now: datetime
    by: str | None = None  # who is reviewing

    def __post_init__(self) -> None:
        self.today, self.saved = self.workspace.day(self.now), self.file  # `file` may come to hold unsaved edits
        self.id = self.file.sheet.id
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
        return Archive(self.file.sheet, state, self.workspace.config, self.cache)

    @cached_property
    def report(self) -> SheetReport:
        return self.report_with(self.state)

    def report_with(self, state: State) -> SheetReport:
        """The report that the sheet would have in that state. The last one is kept, as a step asks for it often."""
        inputs = self.file.text, self.file.setting, self.workspace.config, replace(state), self.today
        last = self.cache.once(LastReport, self.id, LastReport)
        if not last.report or last.inputs != inputs:
            archive = self.archive if state is vars(self).get("state") else self._archive_with(state)
            last.inputs, last.report = inputs, report_of(archive, self.today)
        return last.report

    def in_full(self) -> SheetReport:
        """The report with the evidence of every page of unread changes."""
        return report_of(self.archive, self.today, pages=None)

    def findings_with(self, state: State) -> list[FindingReport]:
        """The findings of the rows in that state, which are quicker to get than the whole report."""
        archive = self._archive_with(state)
        return findings_of(archive, judge_sheet(archive, with_notices=False), self.today)[0].in_reading_order()

    def change(self, file: SheetFile | None = None, state: State | None = None) -> None:
        """Take a new text or a new state, in memory."""
        self.file, self.state = file or self.file, state or self.state
        for stale in ("archive", "report"):
            vars(self).pop(stale, None)

    @property
    def is_changed(self) -> bool:
        return self.file.text != self.saved.text or ("state" in vars(self) and self.state is not self.stored)

    def save(self, files: dict[str, str] | None = None) -> None:
        """Write the steps so far. `files` are those of its state, if the caller has them already."""
        self.write(self.file.text, files or files_of(self.state))
        self.state.on_disk = self.stored.on_disk
        self.stored, self.saved = self.state, self.file
        self.workspace.remember(self.file)

    def write(self, text: str, files: dict[str, str]) -> None:
        """Write the sheet and its snapshots. A full disk stops both; a kill between them looks like an edit by hand."""
        self._store.write(self.stored, files, along=lambda: self.saved.save(text))

    @property
    def last_run(self) -> Run | None:
        """The last online check that judged the stored snapshots: one here, or one recorded in them."""
        runs = filter(None, (self.cache.get(Run, self.id), self._store.recorded(self.id)))
        return max(runs, key=lambda run: (set(self.state.latest_digests) <= set(run.digests), run.at), default=None)

    def require_checked(self) -> None:
        if not self.state.sources:
            raise DocfreshError(f"{self.file.label} has not been checked yet. Run `docfresh check` first.")


@dataclass
class OpenSheets:
    """The sheets of one command or one step, by id, and why any other is not among them."""

    by_id: dict[str, OpenSheet]
    errors: list[str]

    def __iter__(self) -> Iterator[OpenSheet]:
        return iter(self.by_id.values())

    @property
    def reports(self) -> dict[str, SheetReport]:
        """Each sheet's report. A sheet that cannot be judged is left out from then on, and adds to `errors`."""
        reports = {}
        for sheet in list(self):
            try:
                reports[sheet.id] = sheet.report
            except DocfreshError as error:
                self.errors.append(str(error))
                del self.by_id[sheet.id]
        return reports


@contextmanager
def open_sheets(
    workspace: Workspace,
    now: datetime,
    sheets: Sequence[str] = (),
    writer: str | None = None,
    by: str | None = None,
    cache: Cache | None = None,
) -> Iterator[OpenSheets]:
    """These sheets, or by default all.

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
        yield OpenSheets({file.sheet.id: OpenSheet(workspace, file, cache, now, by) for file in files}, errors)


@contextmanager
def open_sheet(workspace: Workspace, now: datetime, name: str, writer: str | None = None) -> Iterator[OpenSheet]:
    """The one sheet with that name."""
    sheet_id = workspace.sheet(name).sheet.id
    with open_sheets(workspace, now, [sheet_id], writer) as opened:
        yield opened.by_id[sheet_id]
