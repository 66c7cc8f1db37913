"""A web page, a local file or an index of a site, as a reading."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from pipeline import limits
from pipeline.collect.browser import Renderer
from pipeline.collect.fetcher import LINE_END, Fetched, Fetcher
from pipeline.collect.http import Fault
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Format, Gone, Got, Reading, Snapshot, Unreadable
from pipeline.model.urls import source_name
from pipeline.read.formats.html_page import lay_out
from pipeline.read.site_index import in_scope, is_llms_txt, links_in, worth_following
from pipeline.secrets import Secrets
from pipeline.workspace.matches import SOURCE_ENDINGS, files_matching, is_many, path_in, refusal

FetchOnce = Callable[[str], Awaitable[Fetched | Gone | Unreadable]]
BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
MOST_UNDECODABLE = 0.1  # text in the wrong charset stays well under this share; a binary file does not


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


def read_local(root: Path, source: LocalFile, secrets: Secrets) -> Reading:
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


async def read_index(fetch: FetchOnce, url: str, sources: list[str], addresses: dict[str, str]) -> Reading:
    """The list of the pages in an index and in those that it leads to, as a reading.

    `sources` are the sheet's own pages, which show where on the site its docs are. The snapshot lists pages by name.
    `addresses` is told the URL behind each, since a name may be masked. For the same reason the index itself is not
    cached.
    """
    pages: dict[str, str] = {}
    seen, waiting, home = {source_name(url)}, [url], url
    while waiting:
        results = await asyncio.gather(*map(fetch, waiting))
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
    addresses.update(pages)
    return Got(Snapshot(Format.LIST, "\n".join(listed) + "\n"))
