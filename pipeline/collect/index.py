"""An llms.txt or a sitemap to the list of pages in the docs."""

import asyncio

from pipeline import limits
from pipeline.collect.fetcher import Fetched, Fetcher
from pipeline.model.source import Format, Gone, Got, Reading, Snapshot, Unreadable
from pipeline.model.urls import source_name
from pipeline.read.index import in_scope, is_llms_txt, links_in, worth_following


async def read_index(fetcher: Fetcher, url: str, sources: list[str], addresses: dict[str, str]) -> Reading:
    """The list of the pages in an index and in those that it leads to, as a reading.

    `sources` are the sheet's own pages, which show where on the site its docs are. The snapshot lists pages by name.
    `addresses` is told the URL behind each, since a name may be masked. For the same reason the index itself is not
    cached.
    """
    pages: dict[str, str] = {}
    seen, waiting, home = {source_name(url)}, [url], url
    while waiting:
        results = await asyncio.gather(*(fetcher.fetch(each, may_cache=False) for each in waiting))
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
