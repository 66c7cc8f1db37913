"""What the command line names: sheets, with their commands and links, and the pages and files of their docs."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pipeline.collect.host import is_public, system_resolver
from pipeline.errors import DocfreshError
from pipeline.model.config import SCHEME, Config, Tool
from pipeline.model.file_names import portable
from pipeline.model.sheet import Sentence, slug
from pipeline.model.urls import check_url, secrets_in
from pipeline.sheets.file import SheetFile
from pipeline.sheets.form import NothingToWatch, Setting
from pipeline.sheets.head import URL
from pipeline.sheets.program import programs_in
from pipeline.workspace import matches
from pipeline.workspace.matches import SOURCE_ENDINGS, WILDCARD, is_many, path_in
from pipeline.workspace.sheet_entries import CHANGELOG, DATA, Entries

# A link to docs: "https://example.com/docs/cli"
DOCUMENTATION = re.compile(r"\b(?:docs?|documentation|man(?:ual|ned|7)?|reference|usage|wiki)\b", re.IGNORECASE)
NO_PAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|zip|gz|sh|ps1|exe)$", re.IGNORECASE)  # a link's ending
MOST_LINKS = 20
MAN_SOURCE = re.compile(r".*[A-Za-z]\.[1-8](?:\.gz)?")  # "doc/kiln.1"


@dataclass
class Named:
    """One file, folder or glob from the command line."""

    written: str  # as config.yaml will have it
    sheets: list[SheetFile]
    empty: list[str]  # its files that have nothing to watch
    is_many: bool

    @classmethod
    def load(cls, root: Path, written: str, programs: Sequence[str], changelog: str) -> "Named":
        many = is_many(root, written)
        if matches.is_our_own(root, path_in(root, written)):
            raise DocfreshError(f"{written} is written by docfresh, so it cannot be a sheet.")
        entries = Entries(root, Config(sheets={"x": Tool(file=written, changelog=changelog or None)}))
        if not entries.tools:
            raise DocfreshError(f"{written}: no Markdown, text or JSON sheet is there.")
        named = cls(written, [], [], many)
        for label in (tool.file or "" for tool in entries.tools.values()):
            try:
                named.sheets.append(SheetFile.load(path_in(root, label), Setting(label, programs=tuple(programs))))
            except NothingToWatch:
                named.empty.append(label)
        return named

    @property
    def is_in_data(self) -> bool:
        """Whether this is a JSON file in data/, which is a sheet without being named in config.yaml."""
        return not self.is_many and bool(re.fullmatch(rf"{DATA}/[^/]+\.json", self.written, re.IGNORECASE))

    @property
    def lines(self) -> list[str]:
        cmds = (row.cmd for file in self.sheets for _, _, row in file.sheet.rows())
        return list(dict.fromkeys(line for cmd in cmds for line in cmd.split(Sentence.JOINT)))

    @property
    def program(self) -> str:
        """The program that its sheets seem to be about, guessed from their commands."""
        firsts = Counter(name for file in self.sheets for name in programs_in(file.sheet)[:1])
        return next((name for name, _ in firsts.most_common(1)), "tool")

    def links(self) -> tuple[list[str], list[str]]:
        """The uncited links in its Markdown and text files: those that look like documentation, and the others."""
        texts = (file.text for file in self.sheets if file.path.suffix.lower() != ".json")
        found = Counter(url.partition("#")[0].rstrip(".") for text in texts for url in URL.findall(text))
        cited = {url for file in self.sheets for url in file.sheet.urls.values()}
        links = [url for url, _ in found.most_common() if url not in cited and _could_be_a_source(url)]
        likely = list(filter(DOCUMENTATION.search, links))[:MOST_LINKS]
        return likely, [url for url in links if url not in likely][:MOST_LINKS]

    def watched_under(self, entries: Entries) -> list[str]:
        """If all its sheets are watched already, the keys of their entries."""
        keys = {
            os.path.realpath(path_in(entries.root, tool.file)): entries.matched.get(sheet_id, sheet_id)
            for sheet_id, tool in entries.tools.items()
            if tool.file
        }
        own = {keys.get(os.path.realpath(file.path)) for file in self.sheets}
        if None in own:
            return [self.sheets[0].sheet.id] if self.is_in_data else []
        return sorted(filter(None, own))

    def new_key(self, root: Path, taken: Collection[str]) -> str:
        """An unused key for its entry, made from the file's name, or else from that and its folder's.

        `taken` is in lower case.
        """
        fixed = str(matches.split(root, self.written)[0]) if self.is_many else self.written
        path = Path(os.path.normpath(path_in(root, fixed)))
        has_an_id = not self.is_many and path.suffix.lower() == ".json"
        name = self.sheets[0].sheet.id if has_an_id else slug(path.name if self.is_many else path.stem)
        return unused_key([name, slug(f"{path.parent.name} {name}")] if path.parent != root else [name], taken)


def unused_key(wanted: Sequence[str], taken: Collection[str]) -> str:
    wanted = [portable(key) for key in wanted]
    numbered = (f"{wanted[0][:70]}-{number}" for number in count(2))
    return next(key for keys in (wanted, numbered) for key in keys if key.lower() not in taken)


def as_written(typed: str, root: Path) -> str:
    """A path from the command line, as a path from the workspace with forward slashes."""
    path = Path(os.path.abspath(os.path.expanduser(typed)))  # noqa: PTH100, PTH111 - links stay, and ".." goes
    if not typed.isprintable():
        raise DocfreshError(f"{typed!r}: config.yaml cannot name a path with such characters.")
    if not os.path.lexists(path) and not WILDCARD.search(typed):
        raise DocfreshError(f"{typed}: no such file or folder.")
    written = Path(os.path.relpath(path, root) if path.drive == root.drive else path).as_posix()
    return f"./{written}" if written[0] == "~" or ":" in written.partition("/")[0][2:] else written


def _could_be_a_source(url: str) -> bool:
    try:
        return not secrets_in(check_url(url)) and not NO_PAGE.search(url)
    except ValueError:
        return False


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
                private += [] if all(map(is_public, await system_resolver(host))) else [host]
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
    if is_many(root, written) and not matches.files_matching(root, written, SOURCE_ENDINGS):
        raise DocfreshError(f"{option} {typed}: no Markdown, reStructuredText, HTML or text file is there.")
    if why := matches.refusal(root, written):
        raise DocfreshError(f"{option} {typed}: {why}.")
    return written
