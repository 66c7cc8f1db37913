"""A folder whose files change all together or not at all, wherever the process is killed.

New files are written under `.staging/`. Renaming that to `.pending/` is the commit. The files are then moved into
place; if that is cut short, readers look in `.pending/` first and the next writer finishes the move.
"""

import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import when_free, why_refused, write_durably
from pipeline.model.file_names import unescaped

# The name of a text, a review, a first sighting or an answer. No other file is ever deleted.
OUR_NAME = re.compile(
    r"(?:.+\.[\da-f]{12}|[\da-f]{20}\.\w+)\.(?:md|html\.txt|txt)|[\d-]+T\d{6}-\w+-[\da-f]{6}\.json"
    r"|[\da-f]+\.(?:[\d-]{10}|json)"
)


class Folder:
    def __init__(self, path: Path, subfolders: tuple[str, ...] = ()) -> None:
        self.path = path
        self.subfolders = subfolders
        self._pending = path / ".pending"
        self._staging = path / ".staging"
        self._roots = (self._pending, path)
        inside = (path / name for name in (".pending", ".staging", *subfolders))
        for folder in (path, *inside) if subfolders else ():
            if folder.is_symlink():  # it could have come with a pull request, and lead anywhere
                raise DocfreshError(f"{folder} is a symbolic link; docfresh keeps snapshots inside the workspace.")

    def read(self, name: str) -> str | None:
        """A file's text, or None if it is missing.

        CRLF and a BOM, which git or an editor may have added, are undone.
        """
        for path in (root / each for each in dict.fromkeys((name, unescaped(name))) for root in self._roots):
            try:
                return path.read_text("utf-8-sig", errors="replace")
            except FileNotFoundError:
                continue
            except OSError as error:
                raise DocfreshError(f"{path}: cannot be read: {error.strerror}.") from error
        return None

    def names(self, subfolder: str) -> list[str]:
        paths = (path for root in self._roots for path in (root / subfolder).glob("[!.]*"))
        return sorted({f"{subfolder}/{path.name}" for path in paths if OUR_NAME.fullmatch(path.name)})

    def commit(
        self,
        changed: dict[str, str],
        keep: set[str],
        obsolete: Iterable[str] = (),
        along: Callable[[], object] = lambda: None,
    ) -> None:
        """Write `changed`; then delete `obsolete`, and whatever in the subfolders is not in `keep`.

        `along` runs once the new files are on the disk, just before they count. If it fails, nothing changes.
        """
        # An earlier release may have stored a text under a name that Windows cannot hold.
        renamed = (name for name in keep if unescaped(name) != name and not (self.path / name).exists())
        changed = {name: self.read(name) or "" for name in renamed} | changed
        try:
            self._finish()
            write_durably({self._staging / name: text for name, text in changed.items()})
            along()
            if changed:
                when_free(self._staging.rename, self._pending)
                self._finish()
            stored = (name for subfolder in self.subfolders for name in self.names(subfolder))
            for name in {*stored, *obsolete} - keep:
                when_free((self.path / name).unlink)
        except OSError as error:
            raise DocfreshError(f"{self.path}: cannot be written: {why_refused(error)}. Nothing was lost.") from error
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def _finish(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        if self._pending.exists():
            for path in [path for path in self._pending.rglob("*") if path.is_file()]:
                target = self.path / path.relative_to(self._pending)
                target.parent.mkdir(exist_ok=True)
                when_free(path.replace, target)
            when_free(shutil.rmtree, self._pending)
