"""One sheet's readings to its new state and its report. It reads snapshots/, but only its caller writes there."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from pipeline.bind.case import Case
from pipeline.errors import DocfreshError, describe_fault
from pipeline.judge.drafts import places
from pipeline.judge.proofreading import questions
from pipeline.judge.sheet import judge
from pipeline.model.config import Config
from pipeline.model.proofreading import Answer, Question
from pipeline.model.report import SheetReport
from pipeline.model.sheet import Sheet
from pipeline.model.source import Reading, Role, Unreadable
from pipeline.nightly import leads
from pipeline.report.html import render_sheet
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.cases import Cases
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.remember import note_new_rows
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store


@dataclass(frozen=True)
class Job:
    root: Path
    config: Config
    sheet: Sheet
    now: datetime
    today: date
    readings: dict[str, tuple[Role, Reading]] | None  # None when offline
    trusted: Sequence[str] = ()
    new_baseline: bool = False
    leads: Mapping[str, Reading] = field(default_factory=dict)
    answers: Mapping[str, Answer] = field(default_factory=dict)  # tonight's
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Settled:
    state: State
    report: SheetReport
    html: str
    to_search: list[str]  # pages of the index that may define what is missing
    to_ask: list[Question]


def settle(job: Job) -> Settled:
    try:
        return _settle(job)
    except DocfreshError:
        raise
    except Exception as error:  # a bug that one sheet meets must not cost the others their check
        raise DocfreshError(f"{job.sheet.id}: {describe_fault(error)}") from error


def _settle(job: Job) -> Settled:
    state = Store(job.root, job.config).load(job.sheet, forgive=job.new_baseline)
    had_a_baseline = {name for name, kept in state.sources.items() if kept.verified}
    readings, newer = job.readings or {}, []
    with open_cache(job.root) as cache:
        read = cache.reader()
        if job.readings is not None:
            newer = take_in(state, job.sheet, readings, job.today, read, job.trusted)
            leads.take_in(state, job.leads, job.today, read)
        failures = {name: reading for name, (_, reading) in readings.items() if isinstance(reading, Unreadable)}
        state.answers |= job.answers
        case = Cases(job.config, read).of(job.sheet, state, job.today, failures)
        report = judge(case)
        for source in report.sources:
            source.first_reading = source.source not in had_a_baseline and bool(case.sources[source.source].then)
        report.notes = [*_first_readings(report), *_lagging_program(newer), *job.notes]
        to_ask = _to_ask(state, case, report) if job.config.proofreader and job.readings is not None else []
        html = render_sheet(report, case)
    note_new_rows(state, case, report, job.now)
    leads.keep_useful(state, report)
    to_search = leads.pages_to_search(case, report, job.config.fetch.index_pages)
    return Settled(state, report, html, to_search, to_ask)


def _to_ask(state: State, case: Case, report: SheetReport) -> list[Question]:
    """Answers to questions that are no longer asked are dropped."""
    asked = {question.id: question for question in questions(case, report)}
    state.answers = {key: answer for key, answer in state.answers.items() if key in asked}
    return [question for key, question in asked.items() if key not in state.answers]


def _first_readings(report: SheetReport) -> Iterator[str]:
    first = [source.source for source in report.sources if source.first_reading]
    if first:
        which = "every source" if len(first) == len(report.sources) > 1 else places(first)
        yield f"This is the first reading of {which}, so it starts the baseline: no earlier change can be seen."


def _lagging_program(newer: list[str]) -> Iterator[str]:
    if newer:
        trust = " ".join(f"--trust {shlex.quote(name)}" for name in newer)
        yield (
            "The program here is older than the one whose output is stored, so that was kept. "
            f"If the older one is the one to describe, run `docfresh check {trust}`."
        )
