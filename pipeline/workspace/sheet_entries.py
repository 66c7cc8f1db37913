"""config.yaml with its folders and globs spelled out: an entry for each sheet, and a path for each local source."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pipeline import limits
from pipeline.model.config import Config, Tool
from pipeline.model.sheet import LocalFile, slug
from pipeline.workspace.matches import SHEET_ENDINGS, SOURCE_ENDINGS, files_matching, is_many, path_in, split

DATA = "data"
PLAIN_PATH = re.compile(r"((?:[\w-]+/)*[\w-]*\w)(\.[a-z]+)", re.ASCII)  # "deep/first-steps.md"
CHANGELOG = re.compile(r"(?:(?i:change-?log)|CHANGES|HISTORY|NEWS)(?:\.(?:md|rst|txt))?")  # history.md may be a guide
SHEET_KEY = re.compile(rb'"(sections|cmd|lastVerified)"')
LONGEST_ID = 80  # as SHEET_ID has it
HASH_DIGITS = 8


@dataclass
class Entries:
    root: Path
    written: Config
    tools: dict[str, Tool] = field(default_factory=dict)  # by the sheet's id
    matched: dict[str, str] = field(default_factory=dict)  # for a sheet from a folder or a glob, its entry's key
    problems: dict[str, str] = field(default_factory=dict)  # by the entry's key

    def __post_init__(self) -> None:
        entries = self.written.sheets
        many = {key for key, tool in entries.items() if tool.file and is_many(self.root, tool.file)}
        named = {self._real(tool.file) for key, tool in entries.items() if tool.file and key not in many}
        for key, tool in entries.items():
            logs = {self._real(path) for path in self._files_of(tool.changelog)}
            found = {source: {self._real(path): path for path in self._files_of(source)} for source in tool.sources}
            sheets = dict(self._sheets(key, tool.file or "", named | logs)) if key in many else {key: tool.file or ""}
            named.update(map(self._real, sheets.values()))
            for sheet_id, file in sheets.items():
                if key in many and (sheet_id in entries or sheet_id in self.tools):
                    self.problems[key] = f'gives {file} the id "{sheet_id}", which is taken; rename the entry or file'
                    continue
                sources = _sources(found, {self._real(file), *logs})
                self.tools[sheet_id] = tool.model_copy(update={"file": file or None, "sources": sources})
                self.matched |= {sheet_id: key} if key in many else {}

    def _real(self, written: str) -> str:
        return os.path.realpath(path_in(self.root, written))

    def _files_of(self, source: str | None) -> list[str]:
        if not isinstance(source, LocalFile):
            return []
        return self._matches(source, SOURCE_ENDINGS) if is_many(self.root, source) else [str(PurePosixPath(source))]

    def _matches(self, pattern: str, endings: Collection[str]) -> list[str]:
        """The files of a folder or a glob, less a folder's changelog, which is full of names that are long gone."""
        files = files_matching(self.root, pattern, endings, with_links=endings is SHEET_ENDINGS)
        is_a_folder = split(self.root, pattern)[0] == PurePosixPath(pattern)
        return [file for file in files if not (is_a_folder and CHANGELOG.fullmatch(PurePosixPath(file).name))]

    def _sheets(self, key: str, pattern: str, others: Collection[str]) -> Iterator[tuple[str, str]]:
        """The id and the path of each match, but for `others`, which config.yaml has given another part."""
        base, files = split(self.root, pattern)[0], self._matches(pattern, SHEET_ENDINGS)
        if all(self._real(file) in others for file in files):
            why = "each file that matches is another entry's, or its changelog" if files else "no file matches that"
            self.problems[key] = f'is "{pattern}", and {why}'
        data = self._real(DATA) if self._real(str(base)) != self._real(DATA) else None
        for file in files:
            path = Path(self._real(file))
            is_left = path.suffix.lower() == ".json" and (str(path.parent) == data or not _may_be_a_sheet(path))
            if str(path) not in others and not is_left:
                yield id_of_match(key, str(PurePosixPath(file).relative_to(base))), file


def _sources(found: dict[str, dict[str, str]], left_out: Collection[str]) -> list[str]:
    """An entry's sources with each glob replaced by its files, less those `left_out`.

    No sheet backs itself, and a changelog names what is long gone. A glob with no match stays, to be reported.
    """
    sources: list[str] = []
    for source, files in found.items():
        own = [LocalFile(path) for real, path in files.items() if real not in left_out]
        sources += own if files else [source]
    return list(dict.fromkeys(sources))


def id_of_match(key: str, name: str) -> str:
    """The id of a sheet found by a folder or a glob: docs.deep.use for deep/use.md under the key docs.

    It follows from that path alone, so no other match can change it.
    """
    if plain := PLAIN_PATH.fullmatch(name):
        sheet_id = f"{key}.{plain[1].replace('/', '.')}{plain[2] * (plain[2] != '.md')}"
        if len(sheet_id) <= LONGEST_ID and f".{PurePosixPath(name).stem}" not in SHEET_ENDINGS:  # "a/txt.md", "a.txt"
            return sheet_id
    start = f"{key}.{slug(PurePosixPath(name).stem)}"[: LONGEST_ID - HASH_DIGITS - 1]
    return f"{start}-{hashlib.sha256(name.encode()).hexdigest()[:HASH_DIGITS]}"


def sheets_in_data(root: Path) -> list[str]:
    """The JSON files that are sheets without being named, in an order that is alike on every system."""
    paths = (root / DATA).glob("[!.]*.[jJ][sS][oO][nN]")
    return sorted(f"{DATA}/{path.name}" for path in paths if _may_be_a_sheet(path, is_in_data=True))


def _may_be_a_sheet(path: Path, is_in_data: bool = False) -> bool:
    """Whether a JSON file is to be read as a sheet. So a broken sheet is reported, and a package.json is not.

    In data/, only sound JSON with none of a sheet's keys is passed over. Of a file past the limit, the start decides.
    """
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        data = file.read(limits.SHEET_BYTES)
        keys = set(SHEET_KEY.findall(data.replace(b"\0", b"")))  # so also in UTF-16
        if not is_in_data:
            return keys >= {b"sections", b"cmd"}
        if not keys:
            return b'"' not in data if len(data) == limits.SHEET_BYTES else json.loads(data) == {}
    return True
