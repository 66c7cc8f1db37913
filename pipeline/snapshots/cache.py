"""Validators, parsed pages, judged rows and the last run, under digests of their inputs and of the running code.

Git ignores all of it, and deleting it loses nothing.
"""

import gc
import hashlib
import sqlite3
import sys
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json

from pipeline import limits
from pipeline.files import make_untracked
from pipeline.model.config import Fetch
from pipeline.model.source import Snapshot
from pipeline.read.formats.page_part import WHOLE, PagePart, part_of_page
from pipeline.read.passages import Passage
from pipeline.read.sources import Page, Program, Source, read_page

KEPT_DAYS = 30  # an entry that was stored this long ago is dropped, and made again if it is still needed
MOST_BYTES = 256 * limits.MIB  # the oldest entries beyond it go; it is room for the pages of some thousand sources
MOST_UNUSED = 0.25  # of the file; with more, it is rewritten to give the space back
PAGES_HELD = 40  # in memory: then and now of one batch
MOST_SOURCES = 200  # in memory, with their indexes
REPLACE = "REPLACE INTO entries VALUES (?, ?, julianday(), ?)"
APPEND = "REPLACE INTO entries SELECT key, ?2, julianday(), CAST(value || ?3 AS BLOB) FROM entries WHERE key = ?1"
PASSAGES = TypeAdapter(list[Passage])
Reader = Callable[[str, Snapshot], Page]  # given the name of a source and a text of it
M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@cache
def code_digest() -> str:
    """A digest of docfresh, of Python, and of the name and version of every library that is installed beside them."""
    folders = (folder for folder in map(Path, sys.path) if folder.is_dir())
    libraries = sorted(path.name for folder in folders for path in folder.glob("*-info"))  # "comrak-0.0.16.dist-info"
    digest = hashlib.sha256(" ".join([sys.version, *libraries]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        digest.update(path.read_bytes() if path.suffix in (".py", ".html") else b"")
    return digest.hexdigest()[:16]


def digest_of(*values: object) -> str:
    """A digest of plain data. A set has no order, so it must come sorted."""
    return hashlib.sha256(to_json(values)).hexdigest()


def digest_of_sources(*groups: Iterable[Source]) -> str:
    """A digest of all that judging can see in these groups of sources."""
    return digest_of([[(s.origin, s.digest, s.probed, digest_of_program(s.program)) for s in each] for each in groups])


@lru_cache(256)
def digest_of_program(program: Program) -> str:
    return digest_of(program.names, sorted(program.subcommands), sorted(program.flags), program.heading)


class Run(BaseModel):
    """The last complete online check of a sheet."""

    at: datetime
    day: date
    digests: list[str]  # of the snapshots that it judged


def cache_folder(root: Path) -> Path:
    return make_untracked(root / ".cache" / "docfresh")


class Cache:
    """Keeps results between runs. A fault in reading or writing it is never raised, and only makes a run slower."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._objects: dict[tuple[object, Hashable], Any] = {}
        self._held = lru_cache(PAGES_HELD)(self._parsed)
        self._turn = threading.Lock()  # threads that share a connection can get each other's rows

    def _get(self, key: str) -> bytes | None:
        with self._turn, suppress(sqlite3.Error):
            rows = self._database.execute("SELECT value FROM entries WHERE key = ?", [key]).fetchall()
            return rows[0][0] if rows else None
        return None

    def _put(self, key: str, value: bytes, after_the_old: bool = False) -> None:
        with self._turn, suppress(sqlite3.Error):
            self._database.execute(APPEND if after_the_old else REPLACE, [key, code_digest(), value])

    def get(self, kind: type[M], key: str) -> M | None:
        with suppress(ValidationError):
            return kind.model_validate_json(data) if (data := self._get(f"{kind.__name__} {key}")) else None
        return None

    def put(self, key: str, value: BaseModel) -> None:
        self._put(f"{type(value).__name__} {key}", value.model_dump_json().encode())

    def results(self, kind: type[T], digest: str, jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
        """What each job gives, which must follow from nothing but the code, `digest` and the job's key.

        A key has no spaces. Callers share what is returned, and so must not change it.
        """
        key = f"{kind} {digest}"
        found: dict[str, T] = self.once(dict, key, dict)
        missing = {name: job for name, job in jobs.items() if name not in found}
        lines = (self._get(key) or b"").splitlines() if missing else []  # one for each job, read only if that is wanted
        stored = {name.decode(errors="replace"): data for name, _, data in (line.partition(b" ") for line in lines)}
        added = []
        for name, job in missing.items():
            with suppress(KeyError, ValidationError):
                found[name] = _adapter(kind).validate_json(stored[name])
            if name not in found:
                found[name] = job()
                data = _adapter(kind).dump_json(found[name], exclude_defaults=True)
                added.append(b"%s %s\n" % (name.encode(), data))
        if added:
            self._put(key, b"".join(added), after_the_old=bool(lines))
        return {name: found[name] for name in jobs}

    def result(self, digest: str, kind: type[T], job: Callable[[], T], *groups: Sequence[Source]) -> T:
        """As `results`, for one job, which may also depend on these groups of sources."""
        return self.results(kind, digest + digest_of_sources(*groups), {"": job})[""]

    def once(self, kind: type[T], key: Hashable, make: Callable[[], T]) -> T:
        """The one object of that kind for that key, so that a text is indexed and compared only once in a run."""
        objects = self._objects
        if (kind, key) not in objects:
            objects[kind, key] = make()
        return cast(T, objects[kind, key])

    def let_go(self) -> None:
        """Forget the objects of `once` if they are many. It is sources and their indexes that take up memory."""
        if sum(kind is Source for kind, _ in list(self._objects)) > MOST_SOURCES:
            self._objects = {}
            gc.collect()  # they hold each other, and a night puts off Python's own searches

    def page(self, snapshot: Snapshot, part: PagePart = WHOLE) -> Page:
        return self._held(snapshot, part)

    def reader(self, settings: Fetch) -> Reader:
        """A function that reads as much of a source's snapshot as these settings select."""
        return lambda source, snapshot: self.page(snapshot, part_of_page(settings, source))

    def _parsed(self, snapshot: Snapshot, part: PagePart) -> Page:
        key = f"Page {snapshot.format} {snapshot.digest} {part}"
        with suppress(ValidationError):
            if data := self._get(key):
                return Page(snapshot, part, PASSAGES.validate_json(data))
        page = read_page(snapshot, part)
        if not page.refusal:
            self._put(key, PASSAGES.dump_json(page.passages, exclude_defaults=True))
        return page

    def prune(self) -> None:
        """Keeps the file within KEPT_DAYS and MOST_BYTES. The record of each sheet's last run always stays."""
        with self._turn, suppress(sqlite3.Error):
            self._database.execute(
                "DELETE FROM entries WHERE key NOT LIKE 'Run %' AND rowid IN (SELECT id FROM ("
                "SELECT rowid AS id, stored, sum(length(value)) OVER (ORDER BY rowid DESC) AS with_newer FROM entries"
                ") WHERE stored < julianday() - ? OR with_newer > ?)",
                [KEPT_DAYS, MOST_BYTES],
            )
            unused, pages = self._database.execute("SELECT * FROM pragma_freelist_count, pragma_page_count").fetchone()
            if unused > MOST_UNUSED * pages:
                self._database.execute("VACUUM")


@contextmanager
def open_cache(root: Path) -> Iterator[Cache]:
    path = cache_folder(root) / "cache.db"
    try:
        database = _connect(path)
    except sqlite3.OperationalError:  # a full or read-only disk, or another process at work
        database = _connect(":memory:")
    except sqlite3.DatabaseError:  # damaged
        for file in path.parent.glob("cache.db*"):
            file.unlink()
        database = _connect(path)
    with closing(database):
        yield Cache(database)


@contextmanager
def memory_cache() -> Iterator[Cache]:
    with closing(_connect(":memory:")) as database:
        yield Cache(database)


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None, timeout=2, check_same_thread=False)
    try:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, version TEXT, stored REAL, value BLOB)"
        )
        if database.execute("SELECT version FROM entries LIMIT 1").fetchone() not in (None, (code_digest(),)):
            database.executescript("DELETE FROM entries; VACUUM")  # other code may have masked less
    except sqlite3.Error:
        database.close()
        raise
    return database
