"""The links in an llms.txt or a sitemap, and which of them are the docs."""

import html
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from pipeline.model.urls import check_url, source_name
from pipeline.patterns import regex

SITEMAP = regex(r"<((?:[\w.-]++:)?)(urlset|sitemapindex)\b")  # its root, with any prefix: <sm:urlset
LOCATION = regex(r"<((?:[\w.-]++:)?)loc>\s*+(?:<!\[CDATA\[)?([^<\]\s]++)")  # <sm:loc>url, and <image:loc>url
# [Title](<url>), [Title](url) with pairs of parentheses two deep or escaped ones, or a bare URL
LINK = regex(
    r"\]\(<([^<>\n]++)|\]\(((?:\\[()]|[^()<>\s]|\((?:[^()\s]|\([^()\s]*+\))*+\))++)|^\s?(?:- )?(https?://\S++)", re.M
)
ESCAPED = regex(r"\\([()])")  # "\(" in Markdown


def links_in(text: str, base: str) -> tuple[list[str], list[str]]:
    """The links to pages, and those to further indexes."""
    if sitemap := SITEMAP.search(text):
        written = [html.unescape(url) for prefix, url in LOCATION.findall(text) if prefix in (sitemap[1], "")]
    else:
        written = [ESCAPED.sub(r"\1", "".join(link)) for link in LINK.findall(text)]
    pages: list[str] = []
    indexes: list[str] = []
    for link in written:
        with suppress(ValueError):
            url = check_url(urljoin(base, link)).partition("#")[0]
            is_index = sitemap[2] == "sitemapindex" if sitemap else is_llms_txt(url)
            (indexes if is_index else pages).append(url)
    return pages, indexes


def is_llms_txt(url: str) -> bool:
    return urlsplit(url).path.endswith("/llms.txt")


def worth_following(indexes: list[str], home: str, sources: list[str]) -> list[str]:
    """The further indexes to fetch: those on the origin of `home` that may list the sheet's docs.

    A site may have an llms.txt for each of many products. If some lie above the sources, the others are left out.
    """
    near = [url for url in indexes if same_origin(url, home)]
    paths = [urlsplit(source).path for source in sources if same_origin(source, home)]
    ours = [_folder(url) for url in near if is_llms_txt(url) and any(path.startswith(_folder(url)) for path in paths)]
    tops = tuple(f"/{folder.split('/')[1]}/" for folder in ours if folder != "/")
    return [url for url in near if not tops or _folder(url).startswith(tops)]


def same_origin(one: str, other: str) -> bool:
    return urlsplit(source_name(one))[:2] == urlsplit(source_name(other))[:2]


def in_scope(links: Iterable[str], index: str, sources: list[str]) -> list[str]:
    """The links that are on the index's origin and under the docs' path.

    That path is the index's own folder, or else the sources' top folder.
    """
    paths = {link: f"{posixpath.normpath(unquote(urlsplit(link).path))}/" for link in links if same_origin(link, index)}
    tops = {_folder(source).split("/")[1] for source in sources if same_origin(source, index)}
    root = _folder(index)
    if root == "/" or not any(path.startswith(root) for path in paths.values()):  # /sitemaps/ holds no pages
        root = posixpath.join("/", tops.pop(), "") if len(tops) == 1 else "/"
    return [link for link, path in paths.items() if path.startswith(root)]


def _folder(url: str) -> str:
    return urlsplit(source_name(url)).path.rstrip("/").rpartition("/")[0] + "/"
