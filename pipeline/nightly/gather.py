"""Getting one sheet's readings and taking them in. In a large workspace, pages with news are judged as they come."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.collect.collector import Collector
from pipeline.model.config import Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import Reading
from pipeline.nightly.settle import Settling
from pipeline.nightly.workers import Batch, Workers, judge_ahead, part_of, with_news
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.results import batches

MANY_PAGES = 100  # with fewer, starting a process costs more than it saves


@dataclass
class Gathering:
    root: Path
    sheet: Sheet
    tool: Tool
    collector: Collector
    workers: Workers | None
    load: Callable[[], Settling]
    _before_pages: Archive | None = None

    async def run(self) -> Settling:
        urls, pages = self.sheet.urls, [section.source_names for section in self.sheet.sections]
        self._rest = asyncio.create_task(self.collector.all_but_pages(self.sheet, self.tool))
        jobs = (self._batch(each, {name: urls[name] for own in pages[each] for name in own}) for each in batches(pages))
        # No failure may cancel a batch: other sheets wait for the same requests.
        for failure in await asyncio.gather(*jobs, return_exceptions=True):
            if failure:
                raise failure
        return await self._settling

    async def _batch(self, batch: slice, urls: Mapping[str, str]) -> None:
        readings = await self.collector.cited(urls)
        settling = await self._settling
        if self.workers and (news := with_news(readings, settling.state)):
            await self._judge_ahead(self.workers, settling, batch, readings, news)
        settling.take_in(readings)

    async def _judge_ahead(
        self, workers: Workers, settling: Settling, batch: slice, readings: Mapping[str, Reading], news: set[str]
    ) -> None:
        """Have a worker judge the sections of a batch that have news.

        What belongs to no row needs all of the sheet's pages, so a worker can judge it only if it has them.
        """
        archive = self._before_pages = self._before_pages or settling.archive
        every = archive.sheet.sections
        numbers = range(len(every))[batch]
        is_whole = len(numbers) == len(every)
        sections = {n: every[n] for n in numbers if is_whole or not news.isdisjoint(every[n].source_names)}
        rows = [each for each in archive.rows if each.row.place and each.row.place.section in sections]
        own = {name: readings[name] for section in sections.values() for name in section.source_names}
        job = Batch(
            self.root,
            settling.config,
            archive.sheet.model_copy(update={"sections": list(sections.values())}),
            is_whole,
            rows,
            part_of(archive, settling.state, own, rows),
            archive.program,
            archive.passing,
            own,
            settling.today,
            settling.trusted,
        )
        with suppress(BrokenExecutor):  # a worker was killed, so its work is done here
            settling.state.sources |= await workers.run(judge_ahead, job, len(news))

    @cached_property
    def _settling(self) -> asyncio.Task[Settling]:
        """The task that loads the sheet's state.

        It begins once the first pages are in, so that no sheet's first request waits for another's state.
        """
        return asyncio.create_task(self._prepare())

    async def _prepare(self) -> Settling:
        rest = await self._rest
        if len(self.sheet.urls) < MANY_PAGES:
            return self._loaded(rest)
        return await asyncio.to_thread(self._presumed, rest)

    def _loaded(self, rest: Mapping[str, Reading]) -> Settling:
        settling = self.load()
        settling.take_in(rest)
        settling.drop_unlisted()
        return settling

    def _presumed(self, rest: Mapping[str, Reading]) -> Settling:
        """The loaded state, already judged and rendered on the stored pages.

        Most nights those prove to be tonight's, and the report is then ready.
        """
        settling = self._loaded(rest)
        if settling.state.sources.keys() >= self.sheet.urls.keys():
            settling.noted()
        return settling
