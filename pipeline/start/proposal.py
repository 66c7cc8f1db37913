"""What the files that the user named are: their place in config.yaml, their commands and their links."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.model.config import Config, Tool
from pipeline.model.file_names import portable
from pipeline.model.sheet import Sentence, slug
from pipeline.model.urls import check_url, secrets_in
from pipeline.sheets.file import SheetFile
from pipeline.sheets.head import URL
from pipeline.sheets.program import programs_in
from pipeline.sheets.setting import Setting
from pipeline.sheets.text_sheet import NothingToWatch
from pipeline.workspace.entries import Entries
from pipeline.workspace.folder import DATA
from pipeline.workspace.matches import WILDCARD, is_many, is_our_own, path_in, split

# A link to docs: "https://example.com/docs/cli"
DOCUMENTATION = re.compile(r"\b(?:docs?|documentation|man(?:ual|ned|7)?|reference|usage|wiki)\b", re.IGNORECASE)
NO_PAGE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|pdf|zip|gz|sh|ps1|exe)$", re.IGNORECASE)  # a link's ending
MOST_LINKS = 20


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
        if is_our_own(root, Path(os.path.realpath(path_in(root, written)))):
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
        fixed = str(split(root, self.written)[0]) if self.is_many else self.written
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
