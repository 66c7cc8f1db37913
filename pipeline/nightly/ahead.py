"""Reading and judging a few sections ahead of their sheet, in another process, while more pages are on their way.

Judging only fills the cache. Should a batch differ in anything from what the sheet's own judging meets, it is
judged again there.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.grounds import Terms
from pipeline.bind.sections import SectionData
from pipeline.judge.judged import JudgedSection
from pipeline.judge.section import SectionJudge
from pipeline.model.source import Got, Reading, Role, Unreadable
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.documents import Documents
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import Kept, State


class Batch(NamedTuple):
    root: Path
    terms: Terms
    sections: Sequence[SectionData]
    state: State  # as much of it as they rest on
    readings: Mapping[str, Reading]  # of their pages
    today: date
    trusted: Sequence[str]


def brings_news(readings: Mapping[str, Reading], state: State) -> bool:
    return any(
        isinstance(reading, Got) and not (name in state.sources and state.sources[name].latest == reading.snapshot)
        for name, reading in readings.items()
    )


def part_of(state: State, sections: Sequence[SectionData], shared: Sequence[str]) -> State:
    names = {*shared, *(name for section in sections for name in section.sources)}
    digests = {digest for section in sections for past in section.pasts for digest in past.values()}
    return State(
        state.sheet_id,
        sources={name: state.sources[name] for name in names if name in state.sources},
        confirmed={digest: state.confirmed[digest] for digest in digests if digest in state.confirmed},
    )


def judge_ahead(batch: Batch) -> dict[str, Kept]:
    """Returns what is now kept of each page."""
    terms, state = batch.terms, batch.state
    with open_cache(batch.root) as cache:
        read = cache.reader()
        pages = {name: (Role.PAGE, reading) for name, reading in batch.readings.items()}
        take_in(state, terms.version, pages, batch.today, read, batch.trusted)
        failures = {name: reading for name, reading in batch.readings.items() if isinstance(reading, Unreadable)}
        grounds = Documents(read).grounds(terms, state, failures, only=state.sources)
        section_judge = SectionJudge(grounds)
        for section in batch.sections:
            cache.result(JudgedSection, section.fingerprint(grounds), partial(section_judge.judge, section))
    return {name: state.sources[name] for name in pages}
