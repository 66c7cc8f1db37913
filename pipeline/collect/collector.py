"""All of a night's readings. Each source is read once, however many sheets use it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from pipeline.collect.browser import Renderer
from pipeline.collect.fetcher import Fetcher
from pipeline.collect.probe import Prober
from pipeline.collect.readings import read_index, read_local, read_url
from pipeline.model.config import Fetch, Tool
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile, Sheet
from pipeline.model.source import Reading, Role, sources_of
from pipeline.model.tokens import secrets_in_command
from pipeline.model.urls import all_secrets_in, source_name
from pipeline.secrets import Secrets
from pipeline.snapshots.cache import Cache
from pipeline.snapshots.subcommands import lines_to_follow

BATCHES_AT_ONCE = 8  # enough to keep every host busy; queueing all at once only delays the first request


class Collector:
    def __init__(self, settings: Fetch, root: Path, cache: Cache, progress: Progress | None = None) -> None:
        self._settings, self._root, self._tally = settings, root, Tally("Reading sources", progress)
        self._secrets = Secrets()
        headers = (f"{name}: {value}" for each in settings.headers.values() for name, value in each.items())
        self._secrets.add(secret for header in headers for secret in secrets_in_command(header))
        self._fetcher = Fetcher(settings, cache, self._secrets)
        self._renderer = Renderer(self._fetcher, settings.timeout)
        self.prober = Prober(root, self._secrets, self._tally)
        self._batches = asyncio.Semaphore(BATCHES_AT_ONCE)
        self._readings: dict[str, asyncio.Task[Reading]] = {}
        self._index_file = lru_cache(None)(lambda url: asyncio.create_task(self._fetcher.fetch(url, may_cache=False)))
        self._cited_once: set[str] = set()
        self._addresses: dict[str, str] = {}  # of the pages that indexes list, by name

    async def __aenter__(self) -> "Collector":
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._readings.values():
            task.cancel()
        await self._renderer.close()
        await self._fetcher.close()

    def expect(self, sheets: Iterable[tuple[Sheet, Tool]]) -> None:
        """Learns the secrets in all URLs before any page is read, and which pages need not be kept for others."""
        citations = Counter[str]()
        for sheet, tool in sheets:
            urls = filter(None, (*sheet.urls.values(), tool.changelog, tool.index))
            self._secrets.add(secret for url in urls if "://" in url for secret in all_secrets_in(url))
            citations.update(name for section in sheet.sections for name in section.source_names)
            citations.update(source_name(url) for url in (tool.changelog, tool.index) if url)
        self._cited_once = {name for name, count in citations.items() if count == 1}

    async def cited(self, urls: Mapping[str, str]) -> dict[str, Reading]:
        """The readings of some of a sheet's pages, by name."""
        self._tally.expect(len(urls))
        async with self._batches:
            readings = await self._all({name: self._read(url) for name, url in urls.items()})
        for name in self._cited_once.intersection(urls):
            self._readings.pop(name, None)
        return readings

    async def all_but_pages(self, sheet: Sheet, tool: Tool) -> dict[str, Reading]:
        roles = sources_of(sheet, tool)
        urls = {source_name(url): url for url in (tool.changelog, tool.index) if url}
        jobs = {
            name: read_index(self._index_file, url, list(sheet.urls), self._addresses)
            if roles[name] is Role.INDEX
            else self._read(url)
            for name, url in urls.items()
            if roles[name] is not Role.PAGE
        }
        self._tally.expect(len(jobs))
        rows = "\n".join(f"{row.cmd} {row.desc}" for _, _, row in sheet.rows())
        helps = self.prober.readings(tool, rows, lines_to_follow(sheet, tool))
        probed, fetched = await asyncio.gather(helps, self._all(jobs))
        return probed | fetched

    async def pages(self, urls: list[str]) -> dict[str, Reading]:
        jobs = {source_name(url): self._read(self._addresses.get(url, url)) for url in urls}
        self._tally.expect(len(jobs))
        return await self._all(jobs)

    def _read(self, source: str) -> asyncio.Task[Reading]:
        if (name := source_name(source)) not in self._readings:
            self._readings[name] = asyncio.create_task(self._reading(source))
        return self._readings[name]

    async def _reading(self, source: str) -> Reading:
        if isinstance(source, LocalFile):
            return read_local(self._root, source, self._secrets)
        is_drawn = self._settings.rule_for(source_name(source)).render
        return await read_url(self._fetcher, source, self._renderer if is_drawn else None)

    async def _all(self, jobs: Mapping[str, Awaitable[Reading]]) -> dict[str, Reading]:
        tasks = {name: asyncio.ensure_future(job) for name, job in jobs.items()}
        for task in tasks.values():
            task.add_done_callback(lambda _: self._tally.advance())
        return {name: await task for name, task in tasks.items()}
