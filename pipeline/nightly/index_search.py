"""Searching the docs' index for subjects that the sheet's own pages no longer define."""

import posixpath
from collections.abc import Mapping
from datetime import date

from pipeline.model.report import SheetReport
from pipeline.model.source import Gone, Got, Reading, Role, Status
from pipeline.read.stand_ins import stands_in
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Reader
from pipeline.snapshots.intake import is_same_text
from pipeline.snapshots.state import Kept, State


def pages_to_search(archive: Archive, report: SheetReport, most: int) -> list[str]:
    """The index's pages in which to look for missing subjects, up to `most`. Empty if there is nothing to look for.

    Pages that helped before come first, then new ones, then neighbours of the sheet's own.
    """
    cited = archive.sheet.urls
    missing = [f for f in report.to_review if f.kind.is_absence]
    if all(finding.found_at in cited for finding in missing):
        return []
    pages: list[str] = []
    old: set[str] = set()
    for index in archive.having(Role.INDEX):
        then, now = archive.baseline(index), archive.latest(index)
        pages += [url for url in (now.page.texts if now else ()) if url not in cited]
        old.update(then.page.texts if then else ())
    helped = set(archive.having(Role.LEAD))
    pages = [url for url in pages if url in helped or url not in archive.kept]

    def nearness(url: str) -> int:
        return max((posixpath.commonprefix([url, source]).count("/") for source in cited), default=0)

    return sorted(pages, key=lambda url: (url not in helped, url in old, -nearness(url)))[:most]


def take_in(state: State, readings: Mapping[str, Reading], today: date, read: Reader) -> None:
    for name, reading in readings.items():
        kept = state.sources.get(name)
        if isinstance(reading, Gone):
            state.sources.pop(name, None)
        elif isinstance(reading, Got):
            is_known = kept and kept.latest and is_same_text(kept.latest, reading.snapshot)
            if not is_known and not stands_in(read(name, reading.snapshot), None):
                state.sources[name] = Kept(Role.LEAD, Status.OK, today, latest=reading.snapshot)


def keep_useful(state: State, report: SheetReport) -> None:
    """Remove from `state` the searched pages that no finding points to."""
    useful = {finding.found_at for finding in report.findings}
    for name, kept in list(state.sources.items()):
        if kept.role is Role.LEAD and name not in useful:
            del state.sources[name]
