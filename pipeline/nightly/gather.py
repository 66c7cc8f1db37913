"""Getting one sheet's readings and taking them in. In a large workspace, pages with news are judged as they come."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.bind.case import Case
from pipeline.bind.sections import SectionData, batches, sections_of
from pipeline.collect.collector import Collector
from pipeline.model.config import Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import Reading
from pipeline.nightly.ahead import Batch, brings_news, judge_ahead, part_of
from pipeline.nightly.settle import Settling
from pipeline.nightly.workers import Workers

MANY_PAGES = 100  # with fewer, starting a process costs more than it saves


@dataclass
class Gathering:
    root: Path
    sheet: Sheet
    tool: Tool
    collector: Collector
    workers: Workers | None
    load: Callable[[], Settling]

    async def run(self) -> Settling:
        urls, pages = self.sheet.urls, [section.source_names for section in self.sheet.sections]
        self._rest = asyncio.create_task(self.collector.all_but_pages(self.sheet, self.tool))
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [
                    group.create_task(self._batch(batch, {name: urls[name] for own in pages[batch] for name in own}))
                    for batch in batches(pages)
                ]
        except ExceptionGroup as failed:
            raise failed.exceptions[0] from None
        self._settling.take_in({name: reading for task in tasks for name, reading in task.result().items()})
        return self._settling

    async def _batch(self, batch: slice, urls: Mapping[str, str]) -> dict[str, Reading]:
        readings = await self.collector.cited(urls)
        await self._rest
        settling = self._settling
        if self.workers and brings_news(readings, settling.state):
            case, sections = self._before_pages
            state = part_of(settling.state, sections[batch], case.shared)
            job = Batch(self.root, case.terms, sections[batch], state, readings, settling.today, settling.trusted)
            settling.state.sources |= await self.workers.run(judge_ahead, job)
        return readings

    @cached_property
    def _settling(self) -> Settling:
        """Loaded only now, so that no sheet's first request waits for another's state."""
        settling = self.load()
        settling.drop_unlisted()
        settling.take_in(self._rest.result())
        return settling

    @cached_property
    def _before_pages(self) -> tuple[Case, list[SectionData]]:
        case = self._settling.case
        _ = case.terms.fingerprint  # worked out once, it travels with each batch
        return case, sections_of(case)
