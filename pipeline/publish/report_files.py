"""The files in reports/. One that docfresh did not write is never replaced or deleted."""

import codecs
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from pipeline.errors import NotOurs
from pipeline.files import make_untracked, write_atomically

ENDINGS = ("json", "md", "html")
DATED = re.compile(rf"(\d{{4}}-\d\d-\d\d)(?:-\d+)?\.(?:{'|'.join(ENDINGS)})")  # 2026-03-31.md, 2026-03-31-2.html
# How each file starts that this release or an earlier one writes: a report, its JSON, its page, a badge, its JSON,
# a feed
OUR_OWN = re.compile(
    rb'# docfresh report, \d|\{\s*"format": 1,\s*"date": "[\d-]+",\s*"offline"|<!doctype html>.*<title>[^<]*docfresh'
    rb'|<svg .*>docfresh</text>|\{\s*"id": "[\w.-]+",\s*"state": "(?:stale|not checked|in review|verified)"'
    rb"|<\?xml .*<generator>docfresh<",
    re.DOTALL,
)
OPENING = 1000  # bytes in which that shows


def is_anothers(path: Path) -> bool:
    """Whether something is at that path, and is not a file that docfresh wrote."""
    try:
        with path.open("rb") as file:
            return not OUR_OWN.match(file.read(OPENING).removeprefix(codecs.BOM_UTF8))
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True


def require_our_own(root: Path, sheet_ids: Iterable[str]) -> None:
    """Raise if a report, or the badge of one of these sheets, would replace a file of somebody else's."""
    names = [f"latest.{ending}" for ending in ENDINGS]
    names += [f"public/{name}.{ending}" for name in sheet_ids for ending in ("json", "svg", "atom")]
    for name in names:
        if is_anothers(root / "reports" / name):
            raise NotOurs(f"reports/{name}")


def write_reports(root: Path, texts: Mapping[str, str], badges: Mapping[str, str], day: date | None = None) -> None:
    """Write the latest reports, given by their endings, and the files of public/. With a `day`, keep a dated copy."""
    folder, names = make_untracked(root / "reports"), ["latest"]
    for name, text in badges.items():
        path = folder / "public" / name
        if not (path.is_file() and path.read_bytes() == text.encode()) and not is_anothers(path):
            write_atomically(path, text)
    if day:
        dated = (str(day) if number == 1 else f"{day}-{number}" for number in count(1))
        names.append(next(name for name in dated if not any(folder.glob(f"{name}.*"))))
    for ending, text in texts.items():
        for name in names:
            write_atomically(folder / f"{name}.{ending}", text)


def known_sheets(root: Path) -> set[str]:
    """The ids that have a badge here or, as in a fresh clone, may have one that was published from elsewhere."""
    with_a_badge = {path.stem for path in root.glob("reports/public/*.svg") if not is_anothers(path)}
    return with_a_badge | {path.parent.name for path in root.glob("snapshots/*/sources.json")}


def drop_old_reports(root: Path, today: date, kept_days: int | None) -> None:
    """Delete the dated reports older than `kept_days`, if that is set. One that cannot be deleted tonight stays."""
    for path in (root / "reports").glob("[0-9]*") if kept_days is not None else ():
        with suppress(ValueError, OSError):
            dated = DATED.fullmatch(path.name)
            if dated and (today - date.fromisoformat(dated[1])).days > (kept_days or 0) and not is_anothers(path):
                path.unlink()
