"""Writing reports/."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from pipeline.files import make_untracked, write_atomically
from pipeline.model.report import Report
from pipeline.report import public
from pipeline.report.formats import FORMATS


def publish(root: Path, report: Report, html_parts: Mapping[str, str], dated: bool = True) -> None:
    folder = make_untracked(root / "reports")
    changed = any(sheet.closed or any(finding.new for finding in sheet.findings) for sheet in report.sheets)
    names = ["latest", _unused_name(folder, str(report.date))] if changed and dated else ["latest"]
    for ending, render in FORMATS.items():
        text = render(report, html_parts)
        for name in names:
            write_atomically(folder / f"{name}.{ending}", text)
    for sheet in report.sheets:
        for ending, text in (("json", public.as_json(sheet)), ("svg", public.as_badge(sheet))):
            path = folder / "public" / f"{sheet.id}.{ending}"
            if not (path.is_file() and path.read_bytes() == text.encode()):
                write_atomically(path, text)


def _unused_name(folder: Path, day: str) -> str:
    names = (day if number == 1 else f"{day}-{number}" for number in count(1))
    return next(name for name in names if not (folder / f"{name}.json").exists())
