"""Reading and judging a few sections ahead of their sheet, in another process, while more pages are on their way.

Judging only fills the cache. Should a batch differ in anything from what the sheet's own judging meets, it is
judged again there.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.grounds import Terms
from pipeline.bind.sections import SectionData
from pipeline.judge.rest import Rest
from pipeline.judge.section import judge_sections
from pipeline.model.sheet import Prose
from pipeline.model.source import Got, Reading, Role, Unreadable
from pipeline.snapshots.cache import open_cache
from pipeline.snapshots.documents import Documents
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import Kept, State


class Batch(NamedTuple):
    root: Path
    terms: Terms
    sections: Sequence[SectionData]
    prose: Sequence[Prose] | None  # if they are all of the sheet's sections
    state: State  # as much of it as they rest on
    readings: Mapping[str, Reading]  # of their pages
    today: date
    trusted: Sequence[str]


def with_news(readings: Mapping[str, Reading], state: State) -> set[str]:
    """The sources whose text is not the stored one."""
    stored = {name: kept.latest for name in readings if (kept := state.sources.get(name))}
    return {name for name, got in readings.items() if isinstance(got, Got) and got.snapshot != stored.get(name)}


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
        digests = [section.fingerprint(grounds) for section in batch.sections]
        judged = list(judge_sections(lambda _: grounds, batch.sections, digests, cache.result))
        if batch.prose is not None:
            Rest(grounds, batch.sections, batch.prose).judged(judged, digests, cache.result)
    return {name: state.sources[name] for name in pages}
