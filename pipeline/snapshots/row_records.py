"""Writing down what rows were seen with."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from pipeline.model.report import SheetReport
from pipeline.model.review import Action, Review, RowRecord, Seen, row_digest
from pipeline.model.source import Status
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.memory import Recalled
from pipeline.snapshots.then_and_now import baseline_of

RowSeen = tuple[RowRecord, dict[str, str]]  # a row, and the readings that it is to be compared with


def row_seen(archive: Archive, number: int, then: Recalled | None, confirmed: date | None, moves_on: bool) -> RowSeen:
    """The row with that number, as seen with the texts of `then`, or else those of the baseline.

    If it `moves_on`, it is seen with tonight's texts. For help that is older than the sheet, it keeps its reading.
    """
    row, cited = archive.rows[number].row, archive.cited(archive.rows[number].pages)
    assert row.place
    section = archive.sheet.sections[row.place.section]
    record = RowRecord(section=section.id, cmd=row.cmd, desc=row.desc, confirmed=confirmed)
    if not moves_on:
        return record, then.readings if then else baseline_of(archive, cited)
    readings = {}
    for name in cited:
        kept = archive.kept[name]
        if not archive.is_outdated(name):
            readings[name] = kept.text.digest if kept.text and kept.status is not Status.GONE else ""
        elif then and name in then.readings:
            readings[name] = then.readings[name]
    return record, readings


def grouped(records: Iterable[RowSeen]) -> list[Seen]:
    groups: dict[tuple[tuple[str, str], ...], list[RowRecord]] = defaultdict(list)
    for row, readings in records:
        groups[tuple(readings.items())].append(row)
    return [Seen(readings=dict(readings), rows=rows) for readings, rows in groups.items()]


def note_new_rows(archive: Archive, report: SheetReport, now: datetime, today: date) -> None:
    """Add a record of each row that a check meets for the first time. It is then watched wherever it is moved.

    An unconfirmed row waits until each of its sources has been read once, so that a late first snapshot is no change.
    """
    records, state = [], archive.state
    never_read = {name for name, kept in state.sources.items() if kept.status is Status.UNREADABLE and not kept.text}
    for number, (row, before) in enumerate(zip(report.rows, archive.recalled, strict=True)):
        if not (before or row.confirmed) and not never_read.isdisjoint(archive.cited(archive.rows[number].pages)):
            continue
        if not before or before.row.digest != row_digest(row.cmd, row.desc):
            is_mended = bool(before and row.confirmed)  # by an edit that settled its findings
            records.append(row_seen(archive, number, before, row.confirmed, moves_on=is_mended))
    if (records or not state.reviews) and any(kept.verified for kept in state.sources.values()):
        state.add(Review(at=state.moment(now), date=today, action=Action.CHECK, seen=grouped(records)))
