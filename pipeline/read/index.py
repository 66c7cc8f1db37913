"""The links in an llms.txt or a sitemap, and which of them are the docs."""

import html
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from pipeline.model.urls import check_url, source_name

LOCATION = re.compile(r"<loc>\s*+(?:<!\[CDATA\[)?([^<\]\s]++)")  # in a sitemap
LINK = re.compile(r"\]\(<?([^()<>\s]++)|^\s?(?:- )?(https?://\S++)", re.MULTILINE)  # [Title](url), or a bare URL


def links_in(text: str, base: str) -> tuple[list[str], bool]:
    """The links, and whether they lead to more sitemaps."""
    is_sitemap = "<urlset" in text or "<sitemapindex" in text
    written = map(html.unescape, LOCATION.findall(text)) if is_sitemap else map("".join, LINK.findall(text))
    links = []
    for link in written:
        with suppress(ValueError):
            links.append(source_name(check_url(urljoin(base, link))))
    return links, "<sitemapindex" in text


def same_origin(one: str, other: str) -> bool:
    return urlsplit(source_name(one))[:2] == urlsplit(source_name(other))[:2]


def in_scope(links: Iterable[str], index: str, sources: list[str]) -> list[str]:
    """On the index's origin, and under the docs' path: the index's own folder, or else the sources' top folder."""
    tops = {_folder(source).split("/")[1] for source in sources if same_origin(source, index)}
    root = _folder(index)
    if root == "/" and len(tops) == 1:
        root = posixpath.join("/", tops.pop(), "")
    return [
        link
        for link in links
        if same_origin(link, index) and f"{posixpath.normpath(unquote(urlsplit(link).path))}/".startswith(root)
    ]


def _folder(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[0] + "/"
