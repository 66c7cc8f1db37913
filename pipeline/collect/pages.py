"""What was fetched, as a snapshot."""

from urllib.parse import urlsplit

from pipeline.collect.browser import Renderer
from pipeline.collect.faults import Fault
from pipeline.collect.fetcher import LINE_END, Fetched, Fetcher
from pipeline.model.source import Format, Got, Reading, Snapshot, Unreadable
from pipeline.read.formats.html import lay_out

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
