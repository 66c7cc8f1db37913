"""One sheet's readings to its new state and its report. It reads snapshots/, but only its caller writes there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from pipeline.errors import DocfreshError, describe_fault
from pipeline.judge.sheet import judge
from pipeline.model.config import Config
from pipeline.model.report import SheetReport
from pipeline.model.sheet import Sheet
from pipeline.model.source import Reading, Role, Unreadable
from pipeline.nightly import leads
from pipeline.report.diffs import diffs_of
from pipeline.report.html import render_sheet
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.cases import case_of
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store


@dataclass(frozen=True)
class Job:
    root: Path
    config: Config
    sheet: Sheet
    today: date
    readings: dict[str, tuple[Role, Reading]] | None  # None when offline
    trusted: Sequence[str] = ()
    new_baseline: bool = False
    leads: Mapping[str, Reading] = field(default_factory=dict)


@dataclass(frozen=True)
class Settled:
    state: State
    report: SheetReport
    html: str
    to_search: list[str]  # pages of the index that may define what is missing


def settle(job: Job) -> Settled:
    try:
        return _settle(job)
    except DocfreshError:
        raise
    except Exception as error:  # a bug that one sheet meets must not cost the others their check
        raise DocfreshError(f"{job.sheet.id}: {describe_fault(error)}") from error


def _settle(job: Job) -> Settled:
    state = Store(job.root).load(job.sheet.id, forgive=job.new_baseline)
    readings = job.readings or {}
    with open_cache(job.root) as cache:
        read = cache.reader()
        if job.readings is not None:
            take_in(state, job.sheet, readings, job.today, read, job.trusted)
            leads.take_in(state, job.leads, job.today, read)
        failures = {name: reading for name, (_, reading) in readings.items() if isinstance(reading, Unreadable)}
        case = case_of(job.sheet, job.config, state, job.today, read, failures)
    report = judge(case)
    leads.keep_useful(state, report)
    to_search = leads.pages_to_search(case, report, job.config.fetch.index_pages)
    return Settled(state, report, render_sheet(report, diffs_of(case), job.today), to_search)
