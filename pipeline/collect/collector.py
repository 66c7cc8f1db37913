"""All of a night's readings: web pages, local files and indexes. Each is read once, however many sheets use it."""

import asyncio
import os
from collections import Counter
from collections.abc import Awaitable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from pipeline import limits
from pipeline.collect.browser import Renderer
from pipeline.collect.fetcher import LINE_END, Fetched, Fetcher
from pipeline.collect.http import Fault
from pipeline.collect.probe import Prober
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.config import Fetch, Tool
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile, Sheet
from pipeline.model.source import Format, Gone, Got, Reading, Role, Snapshot, Unreadable, sources_of
from pipeline.model.tokens import secrets_in_command
from pipeline.model.urls import all_secrets_in, source_name
from pipeline.read.formats.html_page import lay_out
from pipeline.read.site_index import in_scope, is_llms_txt, links_in, worth_following
from pipeline.secrets import Secrets
from pipeline.snapshots.cache import Cache
from pipeline.snapshots.subcommands import lines_to_follow
from pipeline.workspace.matches import SOURCE_ENDINGS, files_matching, is_many, path_in, refusal

BATCHES_AT_ONCE = 8  # enough to keep every host busy; queueing all at once only delays the first request
BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
MOST_UNDECODABLE = 0.1  # text in the wrong charset stays well under this share; a binary file does not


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
            name: self._read_index(url, list(sheet.urls)) if roles[name] is Role.INDEX else self._read(url)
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
            return _read_local(self._root, source, self._secrets)
        is_drawn = self._settings.rule_for(source_name(source)).render
        return await read_url(self._fetcher, source, self._renderer if is_drawn else None)

    async def _read_index(self, url: str, sources: list[str]) -> Reading:
        """The list of the pages in an index and in those that it leads to, as a reading.

        `sources` are the sheet's own pages, which show where on the site its docs are. The snapshot lists pages by
        name, and a name may be masked. So the URL behind each is kept in memory, and the index itself is not cached.
        """
        pages: dict[str, str] = {}
        seen, waiting, home = {source_name(url)}, [url], url
        while waiting:
            results = await asyncio.gather(*map(self._index_file, waiting))
            batch, waiting = waiting, []
            for asked, fetched in zip(batch, results, strict=True):
                if isinstance(fetched, Gone) and asked != url and is_llms_txt(asked):
                    continue  # a dead link in a list that people write
                if not isinstance(fetched, Fetched):  # with a part missing, its pages would be new when it came back
                    return Unreadable(fetched.reason)
                home = fetched.raw_url if asked == url else home
                links, indexes = links_in(fetched.raw_text, fetched.raw_url)
                pages |= {source_name(link): link for link in links}
                waiting += [link for link in worth_following(indexes, home, sources) if source_name(link) not in seen]
                seen.update(map(source_name, waiting))
            if len(seen) > limits.INDEX_FILES + 1:
                return Unreadable(f"it lists more than {limits.INDEX_FILES} other indexes; name the one for the docs")
        if not (listed := sorted(in_scope(pages, home, sources))):
            return Unreadable("it lists no page under the path of the sheet's sources")
        self._addresses.update(pages)
        return Got(Snapshot(Format.LIST, "\n".join(listed) + "\n"))

    async def _all(self, jobs: Mapping[str, Awaitable[Reading]]) -> dict[str, Reading]:
        tasks = {name: asyncio.ensure_future(job) for name, job in jobs.items()}
        for task in tasks.values():
            task.add_done_callback(lambda _: self._tally.advance())
        return {name: await task for name, task in tasks.items()}


async def read_url(fetcher: Fetcher, url: str, renderer: Renderer | None = None) -> Reading:
    """The reading of a URL. With a `renderer`, a page in HTML is taken as its scripts draw it."""
    fetched = await fetcher.fetch(url)
    if not isinstance(fetched, Fetched):
        return fetched
    text, content_type = fetched.body.text, fetched.body.content_type
    if content_type.startswith(BINARY_TYPES) or "\0" in text or text.count("\ufffd") > MOST_UNDECODABLE * len(text):
        return Unreadable("it is a binary file, not a page")
    has_html_ending = urlsplit(fetched.url).path.endswith((".html", ".htm"))
    is_html = "html" in content_type or (has_html_ending and "markdown" not in content_type)
    if renderer and is_html:
        try:
            text = fetcher.without_secrets(LINE_END.sub("\n", await renderer.draw(url, fetched)), url, fetched.raw_url)
        except Fault as fault:
            return Unreadable(fetcher.without_secrets(fault.reason, url, fetched.raw_url))
    snapshot = Snapshot(Format.HTML, lay_out(text)) if is_html else Snapshot(Format.MARKDOWN, text)
    return Got(snapshot, fetched.url if fetched.redirected else None, fetched.permanent, fetched.body.framed)


def _read_local(root: Path, source: LocalFile, secrets: Secrets) -> Reading:
    """The reading of a local file, folder or glob.

    Several files, such as a changelog with one for each release, make one text, with each under its name.
    """
    is_a_pattern = is_many(root, source)
    files = files_matching(root, source, SOURCE_ENDINGS) if is_a_pattern else [source]
    if not files:
        return Gone("no file matches it")
    texts, size = [], 0
    for file in files:
        if not isinstance(text := _text(root, file), str):
            return text
        texts.append(f"# {PurePosixPath(file).stem}\n\n{text}" if is_a_pattern else text)
        if (size := size + len(text)) > limits.BODY_BYTES:
            return Unreadable(f"its files are larger than the limit of {limits.BODY_BYTES // limits.MIB} MiB")
    text = secrets.scrub("\n\n".join(texts))
    is_html = source.lower().endswith((".html", ".htm")) and not is_a_pattern
    return Got(Snapshot(Format.HTML, lay_out(text)) if is_html else Snapshot(Format.MARKDOWN, text), is_local=True)


def _text(root: Path, file: str) -> str | Gone | Unreadable:
    if why := refusal(root, file):
        return Unreadable(why)
    if not os.path.isfile(path := path_in(root, file)):  # noqa: PTH113 - Path raises for a name that is too long
        return Gone("there is no such file")
    try:
        text = read_text(path, file)
    except DocfreshError as error:
        return Unreadable(str(error).removeprefix(f"{file}: ").rstrip("."))
    return Unreadable("it is a binary file, not a page") if "\0" in text else LINE_END.sub("\n", text).lstrip("\ufeff")
