"""One check of a workspace: collect, store, judge, report, and only then remember what was reported."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pipeline.collect.collector import Collector
from pipeline.collect.probe import update_programs
from pipeline.errors import DocfreshError, UsageError, describe_fault
from pipeline.model.finding import Kind, Verdict
from pipeline.model.progress import Progress, Tally
from pipeline.model.report import Report, SheetReport
from pipeline.model.sheet import Sheet
from pipeline.model.source import help_name, sources_of
from pipeline.nightly import index_search
from pipeline.nightly.gather import MANY_PAGES, Gathering
from pipeline.nightly.settle import Settling
from pipeline.nightly.workers import Workers
from pipeline.processes.programs import ending_orphans
from pipeline.publish.latest import publish_check
from pipeline.publish.report_files import drop_old_reports, require_our_own
from pipeline.review.verdicts import report_of
from pipeline.sheets.file import SheetFile
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache, Run, open_cache
from pipeline.snapshots.lock import locked
from pipeline.snapshots.store import Store, files_of
from pipeline.workspace.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.proofread.asker import Asker


@dataclass(frozen=True)
class Options:
    sheets: Sequence[str] = ()
    offline: bool = False
    trusted: Sequence[str] = ()  # sources whose doubted reading is real
    new_baseline: bool = False
    progress: Progress | None = None
    record: bool = False
    update: bool = False  # first run each sheet's `update` command


@dataclass
class _Checked:
    file: SheetFile
    report: SheetReport
    is_stored: bool
    first_seen: dict[str, date]  # until tonight
    digests: list[str]  # of the snapshots that were judged


@dataclass
class _Night:
    workspace: Workspace
    options: Options
    now: datetime
    cache: Cache
    store: Store
    sheet_ids: set[str]  # of the whole workspace, whichever are checked
    checked: dict[str, _Checked] = field(default_factory=dict)  # by the sheet's id
    failed: dict[str, str] = field(default_factory=dict)  # why, by the sheet's id

    @cached_property
    def _asker(self) -> "Asker | None":
        if not (settings := self.workspace.config.proofreader):
            return None
        from pipeline.proofread.asker import Asker

        return Asker(settings, self.workspace.root, self.options.progress)

    async def check_all(self, files: list[SheetFile]) -> None:
        """Check these sheets into `checked`, each as soon as its own sources are in.

        Nothing is returned, since Python 3.11's `asyncio.run` takes the `repr` of what is.
        """
        workspace, options = self.workspace, self.options
        is_large = len({name for file in files for name in file.sheet.urls}) >= MANY_PAGES
        workers = Workers(Tally("Checking pages", options.progress)) if is_large else None
        judged = Tally("Checking sheets", options.progress)
        judged.expect(len(files))

        async def check_one(file: SheetFile) -> None:
            try:
                self.checked[file.sheet.id] = await self._check(file, collector, workers)
            except DocfreshError as error:
                self.failed[file.sheet.id] = str(error)
            except Exception as error:  # a bug that one sheet meets must not cost the others their check
                self.failed[file.sheet.id] = f"{file.sheet.id}: {describe_fault(error)}"
            judged.advance()

        async with Collector(workspace.config.fetch, workspace.root, self.cache, options.progress) as collector:
            collector.expect((file.sheet, workspace.config.tool(file.sheet.id)) for file in files)
            await asyncio.gather(*map(check_one, files))

    async def _check(self, file: SheetFile, collector: Collector, workers: Workers | None) -> _Checked:
        root, config, sheet = self.workspace.root, self.workspace.config, file.sheet
        if self.options.offline:
            settling = self._load(sheet)
        else:
            load = partial(self._load, sheet)
            with workers.needed() if workers else nullcontext():
                settling = await Gathering(root, sheet, config.tool(sheet.id), collector, workers, load).run()
            await self._look_further(settling, collector)
        report = settling.finish(self.now)
        if (state := settling.state).sources:
            self.store.write(state, files_of(state))
        return _Checked(file, report, bool(state.sources), state.first_seen, state.latest_digests)

    def _load(self, sheet: Sheet) -> Settling:
        self.store.require_no_namesake(sheet, self.sheet_ids)
        config, today = self.workspace.config, self.workspace.day(self.now)
        state = self.store.load(
            sheet, lambda old: report_of(Archive(sheet, old, config, self.cache), today), self.options.new_baseline
        )
        return Settling(config, sheet, state, self.cache, today, self.options.trusted)

    async def _look_further(self, settling: Settling, collector: Collector) -> None:
        """Search the index for missing subjects, and then ask the proofreader, if there is one."""
        if pages := index_search.pages_to_search(settling.archive, settling.report, settling.config.fetch.index_pages):
            settling.take_in_leads(await collector.pages(pages))
        if self._asker:
            when = self.now, settling.today
            settling.state, notes = await self._asker.proofread(settling.archive, settling.report, when)
            settling.notes += notes

    def remember(self, checked: _Checked) -> None:
        sheet = checked.report
        first_seen = {finding.id: finding.since for finding in sheet.findings}
        if checked.is_stored and first_seen != checked.first_seen:
            self.store.save_first_seen(sheet.id, first_seen)
        if not self.options.offline:
            run = Run(at=self.now, day=self.workspace.day(self.now), digests=checked.digests)
            self.cache.put(sheet.id, run)
            if self.options.record and checked.is_stored:
                self.store.record(sheet.id, run)

    def mark_stale(self, checked: _Checked) -> None:
        sheet, file = checked.report, checked.file
        flagged = sheet.counts[Verdict.STALE] or sheet.counts[Verdict.CONTRADICTED]
        stale = bool(flagged) or any(finding.kind is Kind.OVERDUE for finding in sheet.findings)
        try:
            if (text := file.form.marked_stale(stale)) != file.text:
                file.save(text)
        except DocfreshError as error:
            self.failed[sheet.id] = str(error)


def check(workspace: Workspace, options: Options, now: datetime) -> Report:
    files, errors = workspace.sheets(options.sheets)
    _require_known(options.trusted, files, workspace)
    require_our_own(workspace.root, (file.sheet.id for file in files))
    with locked(workspace.root, "check", now), open_cache(workspace.root) as cache:
        ids = {file.sheet.id for file in (workspace.sheets()[0] if options.sheets else files)}
        night = _Night(workspace, options, now, cache, Store(workspace.root, workspace.config), ids)
        if options.update:
            tools = {file.sheet.id: workspace.config.tool(file.sheet.id) for file in files}
            night.failed |= update_programs(tools, workspace.root)
            errors += night.failed.values()
        with ending_orphans():
            asyncio.run(night.check_all(files))
        results = [night.checked[file.sheet.id] for file in files if file.sheet.id in night.checked]
        for checked in results if workspace.config.mark_stale else ():
            night.mark_stale(checked)
        report = Report(
            date=workspace.day(now),
            offline=options.offline,
            errors=list(dict.fromkeys([*errors, *sorted(night.failed.values())])),
            failed=dict(sorted(night.failed.items())),
            sheets=[checked.report for checked in results],
        )
        try:
            publish_check(workspace, report, now, cache, is_whole=not options.sheets)
            for checked in results:
                night.remember(checked)
        except DocfreshError as error:
            report.errors.append(str(error))  # the findings stay new until a report has shown them
        drop_old_reports(workspace.root, report.date, workspace.config.keep_reports_days)
        cache.prune()
    return report


def _require_known(trusted: Sequence[str], files: list[SheetFile], workspace: Workspace) -> None:
    """Raise UsageError if a name given to --trust is no source of these sheets.

    The probe of a subcommand is known only by its program, until the help has been read.
    """
    tools = [(file.sheet, workspace.config.tool(file.sheet.id)) for file in files] if trusted else []
    known = {name for sheet, tool in tools for name in sources_of(sheet, tool)}
    programs = {help_name(probe).split()[0] for _, tool in tools if tool.subcommands for probe in tool.help}
    for name in trusted:
        if name not in known and name.partition(" ")[0] not in programs:
            raise UsageError(f"--trust: {name} is not a source of any sheet. Give it as the report does.")
