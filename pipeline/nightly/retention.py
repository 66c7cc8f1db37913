"""Deleting dated reports, where config.yaml asks for that."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

from pipeline.report.formats import FORMATS

DATED = re.compile(rf"(\d{{4}}-\d\d-\d\d)(?:-\d+)?\.(?:{'|'.join(FORMATS)})")  # 2026-03-31.md, 2026-03-31-2.html


def drop_old_reports(root: Path, today: date, kept_days: int | None) -> None:
    """Delete the dated reports older than `kept_days`, if that is set. One that cannot be deleted tonight stays."""
    if kept_days is None:
        return
    for path in (root / "reports").glob("[0-9]*"):
        with suppress(ValueError, OSError):
            if (dated := DATED.fullmatch(path.name)) and (today - date.fromisoformat(dated[1])).days > kept_days:
                path.unlink()
