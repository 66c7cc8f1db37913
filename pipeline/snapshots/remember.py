"""Writing down what rows were seen with."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from pipeline.bind.case import Case
from pipeline.bind.memory import Recalled
from pipeline.bind.sources import cited
from pipeline.model.report import SheetReport
from pipeline.model.review import Action, Review, RowRecord, Seen
from pipeline.model.sheet import Row, Section
from pipeline.model.source import Status
from pipeline.snapshots.state import State

Record = tuple[RowRecord, dict[str, str]]  # a row, and the readings that it is to be compared with


def with_readings_of_now(
    case: Case, section: Section, row: Row, then: Recalled | None, confirmed: date | None
) -> Record:
    """Help that proves nothing leaves the row with the help that it had."""
    readings = {}
    for source in cited(case, section.source_names):
        if not case.is_outdated(source):
            readings[source.name] = "" if source.status is Status.GONE else source.digest
        elif then and source.name in then.readings:
            readings[source.name] = then.readings[source.name]
    return RowRecord(section=section.id, cmd=row.cmd, desc=row.desc, confirmed=confirmed), readings


def with_readings_of_then(
    case: Case, section: Section, row: Row, then: Recalled | None, confirmed: date | None
) -> Record:
    record = RowRecord(section=section.id, cmd=row.cmd, desc=row.desc, confirmed=confirmed)
    baselines = {source.name: source.baseline for source in cited(case, section.source_names) if source.baseline}
    return record, then.readings if then else baselines


def grouped(records: Iterable[Record]) -> list[Seen]:
    groups: dict[tuple[tuple[str, str], ...], list[RowRecord]] = defaultdict(list)
    for row, readings in records:
        groups[tuple(readings.items())].append(row)
    return [Seen(readings=dict(readings), rows=rows) for readings, rows in groups.items()]


def note_new_rows(state: State, case: Case, report: SheetReport, now: datetime) -> None:
    """A row that a check meets for the first time is watched from then on, wherever it is moved."""
    records = []
    for (_, section, row), reported in zip(case.sheet.rows(), report.rows, strict=True):
        if not case.memory.of(row, section.id):
            before = case.memory.before_edit(row)
            if before and reported.confirmed:  # by an edit that settled its findings
                records.append(with_readings_of_now(case, section, row, before, reported.confirmed))
            else:
                records.append(with_readings_of_then(case, section, row, before, reported.confirmed))
    if records and any(kept.verified for kept in state.sources.values()):
        state.add(Review(at=state.moment(now), date=case.today, action=Action.CHECK, seen=grouped(records)))
