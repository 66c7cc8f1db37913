"""What `--docs` and `--changelog` name: pages, local files and the sources of man pages."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pipeline.collect import guard
from pipeline.errors import DocfreshError
from pipeline.model.config import SCHEME
from pipeline.model.urls import check_url, secrets_in
from pipeline.start.proposal import as_written
from pipeline.workspace.entries import CHANGELOG
from pipeline.workspace.matches import SOURCE_ENDINGS, files_matching, is_many, refusal

MAN_SOURCE = re.compile(r".*[A-Za-z]\.[1-8](?:\.gz)?")  # "doc/kiln.1"


class Docs(NamedTuple):
    sources: list[str]
    manuals: list[str]
    changelog: str

    @classmethod
    def of(cls, docs: list[str], changelog: str | None, root: Path) -> "Docs":
        """Check what was typed, and sort it into sources, man pages and a changelog.

        If no changelog is named and the docs are files of the workspace, one that lies at its top is taken.
        """
        written = list(dict.fromkeys(_checked(each, "--docs", root) for each in docs))
        local = [each for each in written if not SCHEME.match(each)]
        manuals = list(filter(MAN_SOURCE.fullmatch, local))
        logs = [each for each in local if CHANGELOG.fullmatch(each.rpartition("/")[2])]
        if root.is_dir() and any(not each.startswith("../") for each in local):
            logs += sorted(path.name for path in root.iterdir() if CHANGELOG.fullmatch(path.name) and path.is_file())
        log = _checked(changelog, "--changelog", root) if changelog else next(iter(logs), "")
        sources = [each for each in written if each not in (*manuals, log)]
        return cls(sources, [each if "/" in each else f"./{each}" for each in manuals], log)

    async def private_hosts(self) -> list[str]:
        """The hosts of these URLs that resolve to a private address.

        The user typed them, which no sheet can do, so they may be fetched.
        """
        private = []
        urls = filter(SCHEME.match, (*self.sources, self.changelog))
        for host in dict.fromkeys(urlsplit(url).hostname or "" for url in urls):
            with suppress(OSError, UnicodeError):
                private += [] if all(map(guard.is_public, await guard.system_resolver(host))) else [host]
        return private


def _checked(typed: str, option: str, root: Path) -> str:
    if SCHEME.match(typed) and not os.path.lexists(typed):
        try:
            if secrets_in(check_url(typed)):
                raise ValueError("must not hold a password or token; use fetch.headers in config.yaml")
        except ValueError as error:
            raise DocfreshError(f"{option} {error}.") from error
        return typed
    written = as_written(typed, root)
    if is_many(root, written) and not files_matching(root, written, SOURCE_ENDINGS):
        raise DocfreshError(f"{option} {typed}: no Markdown, reStructuredText, HTML or text file is there.")
    if why := refusal(root, written):
        raise DocfreshError(f"{option} {typed}: {why}.")
    return written
