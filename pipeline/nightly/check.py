"""One check of a workspace: collect, store, judge, report, and only then remember what was reported."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from pipeline.collect.collector import Collector, Progress
from pipeline.collect.proofreader import Asker
from pipeline.collect.update import update_programs
from pipeline.errors import DocfreshError, UsageError
from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import Report, SheetReport
from pipeline.model.source import sources_of
from pipeline.nightly.publish import publish
from pipeline.nightly.settle import Job
from pipeline.nightly.workers import Settler, settler
from pipeline.sheets.file import SheetFile
from pipeline.snapshots.cache import Cache, Run, Whereabouts, open_cache
from pipeline.snapshots.lock import locked
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store
from pipeline.workspace.folder import Workspace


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
    html: str
    state: State


@dataclass
class _Night:
    workspace: Workspace
    options: Options
    now: datetime
    cache: Cache
    store: Store
    sheet_ids: set[str]  # of the whole workspace, whichever are checked
    errors: list[str] = field(default_factory=list)

    @cached_property
    def _asker(self) -> Asker | None:
        settings = self.workspace.config.proofreader
        return Asker(settings, self.options.progress) if settings else None

    async def check_all(self, files: list[SheetFile]) -> list[_Checked]:
        """Each sheet is judged as soon as its own sources are in, while the others' are still on their way."""
        workspace = self.workspace
        with settler(len(files)) as settle:
            async with Collector(
                workspace.config.fetch, workspace.root, self.cache, self.options.progress
            ) as collector:
                results = await asyncio.gather(*(self._check(file, collector, settle) for file in files))
        return [result for result in results if result]

    async def _check(self, file: SheetFile, collector: Collector, settle: Settler) -> _Checked | None:
        workspace, options, sheet = self.workspace, self.options, file.sheet
        readings = None if options.offline else await collector.sheet(sheet, workspace.config.tool(sheet.id))
        job = Job(
            workspace.root,
            workspace.config,
            sheet,
            self.now,
            workspace.day(self.now),
            readings,
            options.trusted,
            options.new_baseline,
        )
        try:
            self.store.require_no_namesake(sheet, self.sheet_ids)
            settled = await settle(job)
            if settled.to_search and not options.offline:
                settled = await settle(job := replace(job, leads=await collector.pages(settled.to_search)))
            if settled.to_ask and self._asker:
                asked = await self._asker.ask(settled.to_ask)
                settled = await settle(replace(job, answers=asked.answers, notes=[asked.summary(len(settled.to_ask))]))
            if settled.state.sources:
                self.store.save(settled.state)
        except DocfreshError as error:
            self.errors.append(str(error))
            return None
        return _Checked(file, settled.report, settled.html, settled.state)

    def remember(self, checked: _Checked) -> None:
        sheet = checked.report
        first_seen = {finding.id: finding.since for finding in sheet.findings}
        if checked.state.sources and first_seen != checked.state.first_seen:
            checked.state.first_seen = first_seen
            self.store.save(checked.state)
        self.cache.put(
            sheet.id,
            Whereabouts(
                rows={f.id: [row.cmd for row in f.rows] for f in sheet.findings if f.kind is not Kind.UNCONFIRMED}
            ),
        )
        if not self.options.offline:
            run = Run(at=self.now, day=self.workspace.day(self.now), digests=checked.state.latest_digests)
            self.cache.put(sheet.id, run)
            if self.options.record and checked.state.sources:
                self.store.record(sheet.id, run)

    def mark_stale(self, checked: _Checked) -> None:
        sheet, file = checked.report, checked.file
        flagged = sheet.counts[Verdict.STALE] or sheet.counts[Verdict.CONTRADICTED]
        stale = bool(flagged) or any(finding.kind is Kind.OVERDUE for finding in sheet.findings)
        try:
            if (text := file.form.marked_stale(stale)) != file.text:
                file.save(text)
        except DocfreshError as error:
            self.errors.append(str(error))


def check(workspace: Workspace, options: Options, now: datetime) -> Report:
    files, errors = workspace.sheets(options.sheets)
    _require_known(options.trusted, files, workspace)
    with locked(workspace.root, "check", now), open_cache(workspace.root) as cache:
        ids = {file.sheet.id for file in (workspace.sheets()[0] if options.sheets else files)}
        night = _Night(workspace, options, now, cache, Store(workspace.root, workspace.config), ids)
        if options.update:
            errors += update_programs(
                {file.sheet.id: workspace.config.tool(file.sheet.id) for file in files}, workspace.root
            )
        results = asyncio.run(night.check_all(files))
        for checked in results if workspace.config.mark_stale else ():
            night.mark_stale(checked)
        sheets = [checked.report for checked in results]
        report = Report(
            date=workspace.day(now),
            offline=options.offline,
            errors=errors + sorted(night.errors),
            sheets=sheets,
        )
        try:
            publish(workspace.root, report, {checked.report.id: checked.html for checked in results})
            for checked in results:
                night.remember(checked)
        except DocfreshError as error:
            report.errors.append(str(error))  # the findings stay new until a report has shown them
        cache.prune()
    return report


def _require_known(trusted: Sequence[str], files: list[SheetFile], workspace: Workspace) -> None:
    for name in trusted:
        if not any(name in sources_of(file.sheet, workspace.config.tool(file.sheet.id)) for file in files):
            raise UsageError(f"--trust: {name} is not a source of any sheet. Give it as the report does.")
