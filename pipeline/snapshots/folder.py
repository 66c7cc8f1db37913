"""A folder whose files change all together or not at all, wherever the process is killed.

New files are written under `.staging/`. Renaming that to `.pending/` is the commit. The files are then moved into
place; if that is cut short, readers look in `.pending/` first and the next writer finishes the move.
"""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import write_durably


class Folder:
    def __init__(self, path: Path, subfolders: tuple[str, ...] = ()) -> None:
        self.path = path
        self.subfolders = subfolders
        self._pending = path / ".pending"
        self._staging = path / ".staging"
        inside = (path / name for name in (".pending", ".staging", *subfolders))
        for folder in (path, *inside) if subfolders else ():
            if folder.is_symlink():  # it could have come with a pull request, and lead anywhere
                raise DocfreshError(f"{folder} is a symbolic link; docfresh keeps snapshots inside the workspace.")

    def read(self, name: str) -> str | None:
        """Line ends and a BOM are undone, as git or an editor may have added them."""
        for path in (self._pending / name, self.path / name):
            try:
                return path.read_text("utf-8-sig", errors="replace")
            except FileNotFoundError:
                continue
            except OSError as error:
                raise DocfreshError(f"{path}: cannot be read: {error.strerror}.") from error
        return None

    def names(self, subfolder: str) -> list[str]:
        paths = (path for root in (self._pending, self.path) for path in (root / subfolder).glob("[!.]*"))
        return sorted({f"{subfolder}/{path.name}" for path in paths})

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
        try:
            self._finish()
            write_durably({self._staging / name: text for name, text in changed.items()})
            along()
            if changed:
                self._staging.rename(self._pending)
                self._finish()
            for subfolder in self.subfolders:
                for path in (self.path / subfolder).glob("[!.]*"):
                    if f"{subfolder}/{path.name}" not in keep:
                        path.unlink()
            for name in obsolete:
                (self.path / name).unlink(missing_ok=True)
        except OSError as error:
            raise DocfreshError(f"{self.path}: cannot be written: {error.strerror}. Nothing was lost.") from error
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def _finish(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        if self._pending.exists():
            for path in [path for path in self._pending.rglob("*") if path.is_file()]:
                target = self.path / path.relative_to(self._pending)
                target.parent.mkdir(exist_ok=True)
                path.replace(target)
            shutil.rmtree(self._pending)
