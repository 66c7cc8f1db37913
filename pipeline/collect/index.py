"""An llms.txt or a sitemap to the list of pages in the docs."""

import asyncio

from pipeline import limits
from pipeline.collect.fetcher import Fetched, Fetcher
from pipeline.model.source import Format, Got, Reading, Snapshot, Unreadable
from pipeline.read.index import in_scope, links_in, same_origin


async def read_index(fetcher: Fetcher, url: str, sources: list[str]) -> Reading:
    """`sources` are the sheet's own pages, which show where on the site its docs are."""
    pages: set[str] = set()
    seen, waiting, home = {url}, [url], url
    while waiting:
        results = await asyncio.gather(*map(fetcher.fetch, waiting))
        batch, waiting = waiting, []
        for asked, fetched in zip(batch, results, strict=True):
            if not isinstance(fetched, Fetched):  # with a part missing, its pages would be new when it came back
                return Unreadable(fetched.reason)
            home = fetched.url if asked == url else home
            links, are_sitemaps = links_in(fetched.body.text, fetched.url)
            if are_sitemaps:
                waiting += [link for link in links if same_origin(link, home) and link not in seen]
                seen.update(waiting)
                if len(seen) > limits.INDEX_FILES + 1:
                    return Unreadable(f"it lists more than {limits.INDEX_FILES} sitemaps; name the one for the docs")
            else:
                pages.update(links)
    if not (listed := sorted(in_scope(pages, home, sources))):
        return Unreadable("it lists no page under the path of the sheet's sources")
    return Got(Snapshot(Format.LIST, "\n".join(listed) + "\n"))
