"""Writing reports/."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import make_untracked, write_atomically
from pipeline.model.report import Report
from pipeline.report import public
from pipeline.report.formats import FORMATS
from pipeline.snapshots.lock import locked


def publish(
    root: Path, report: Report, html_parts: Mapping[str, str], sound: Collection[str] = (), dated: bool = False
) -> None:
    """Write the badges and the latest reports, and a `dated` copy of those if asked. The caller holds the lock.

    A sheet that is not in the report keeps its badge if it is among the `sound` ones, whose files load.
    """
    folder = make_untracked(root / "reports")
    badges = {name: public.files_without_a_report(name) for name in _known_sheets(root).difference(sound)}
    badges |= {name: public.files_without_a_report(name) for name in report.failed}
    badges |= {sheet.id: public.files_of(sheet, sheet.id in report.failed) for sheet in report.sheets}
    for name, files in badges.items():
        for ending, text in files.items():
            path = folder / "public" / f"{name}.{ending}"
            if not (path.is_file() and path.read_bytes() == text.encode()):
                write_atomically(path, text)
    names = ["latest", _unused_name(folder, str(report.date))] if dated else ["latest"]
    for ending, render in FORMATS.items():
        text = render(report, html_parts)
        for name in names:
            write_atomically(folder / f"{name}.{ending}", text)


def publish_failure(root: Path, cause: str, now: datetime) -> None:
    """Say in the reports and on every badge that the check could not run.

    Nothing is written where no check has ever run, or while another docfresh holds the lock.
    """
    if (root / "reports").is_dir() or (root / "snapshots").is_dir():
        with suppress(DocfreshError, OSError), locked(root, "check", now):
            publish(root, Report(date=now.astimezone().date(), errors=[cause], sheets=[]), {})


def _known_sheets(root: Path) -> set[str]:
    """The ids that have a badge here or, as in a fresh clone, may have one that was published from elsewhere."""
    with_a_badge = {path.stem for path in root.glob("reports/public/*.svg") if path.with_suffix(".json").is_file()}
    return with_a_badge | {path.name for path in root.glob("snapshots/[!.]*") if path.is_dir()}


def _unused_name(folder: Path, day: str) -> str:
    names = (day if number == 1 else f"{day}-{number}" for number in count(1))
    return next(name for name in names if not (folder / f"{name}.json").exists())
