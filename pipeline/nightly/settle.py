"""One sheet's readings to its new state and its report. It reads snapshots/, but only its caller writes there."""

import gc
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime

from pipeline.judge.rule_findings import places
from pipeline.model.config import Config
from pipeline.model.report import SheetReport
from pipeline.model.sheet import Sheet
from pipeline.model.source import Reading, Role, Unreadable, sources_of
from pipeline.nightly import index_search
from pipeline.publish.latest import sheet_html
from pipeline.review.verdicts import report_of
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache
from pipeline.snapshots.intake import drop_unlisted, take_in
from pipeline.snapshots.row_records import note_new_rows
from pipeline.snapshots.state import State
from pipeline.snapshots.subcommands import with_subcommands


@contextmanager
def _without_collections() -> Iterator[None]:
    """Spare what is made meanwhile Python's searches for cycles. It is many objects, and nearly all last the night."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.unfreeze()  # they are now in the oldest generation
        if was_on:
            gc.enable()


@dataclass
class Settling:
    config: Config
    sheet: Sheet
    state: State
    cache: Cache
    today: date
    trusted: Sequence[str] = ()  # sources whose doubted reading is real
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._had_a_baseline = {name for name, kept in self.state.sources.items() if kept.verified}
        self._roles = sources_of(self.sheet, self.config.tool(self.sheet.id))
        self._read = self.cache.reader(self.config.fetch)
        self._failures: dict[str, Unreadable] = {}
        self._judging: tuple[object, Archive] | None = None
        self._report: SheetReport | None = None

    def take_in(self, readings: Mapping[str, Reading]) -> None:
        """Take the readings of any of the sheet's sources into its state.

        All its help, the subcommands' too, must come at once and before any judging.
        """
        with_roles = {name: (self._roles.get(name, Role.HELP), reading) for name, reading in readings.items()}
        self.notes += _lagging_program(
            take_in(self.state, self.sheet.version, with_roles, self.today, self._read, self.trusted)
        )
        self._failures |= {name: reading for name, reading in readings.items() if isinstance(reading, Unreadable)}

    def drop_unlisted(self) -> None:
        tool = with_subcommands(self.config.tool(self.sheet.id), self.sheet, self.state.latest)
        drop_unlisted(self.state, sources_of(self.sheet, tool))

    def take_in_leads(self, readings: Mapping[str, Reading]) -> None:
        index_search.take_in(self.state, readings, self.today, self._read)

    @property
    def archive(self) -> Archive:
        """The archive of the present state. It is made again only if the state has changed."""
        inputs = (dict(self.state.sources), list(self.state.reviews), dict(self._failures))
        if not self._judging or self._judging[0] != inputs:
            archive = Archive(self.sheet, self.state, self.config, self.cache, inputs[2])
            if self._judging:
                _carry_over(self._judging[1], archive)
            self._judging = inputs, archive
            self._report = None
        return self._judging[1]

    @property
    @_without_collections()
    def report(self) -> SheetReport:
        archive = self.archive
        self._report = self._report or report_of(archive, self.today)
        return self._report

    @_without_collections()
    def noted(self) -> SheetReport:
        """The report with tonight's notes. It is rendered now, so that publishing finds its HTML in the cache."""
        archive, report = self.archive, self.report
        for source in report.sources:
            source.first_reading = source.source not in self._had_a_baseline and bool(archive.baseline(source.source))
        report.notes = [*_first_readings(report), *self.notes]
        sheet_html(report, [report], self.today, self.cache, lambda _: archive)
        return report

    def finish(self, now: datetime) -> SheetReport:
        """As `noted`. The state is then ready to be saved."""
        note_new_rows(self.archive, report := self.noted(), now, self.today)
        index_search.keep_useful(self.state, report)
        return report


def _carry_over(old: Archive, new: Archive) -> None:
    """Give the new archive what the old one worked out and tonight's pages cannot change.

    That is the program, and the rows with their past while its texts are kept.
    """
    new.program = old.program
    seen = {digest for review in new.state.reviews for each in review.seen for digest in each.readings.values()}
    if old.state is new.state and seen.isdisjoint(old.texts.keys() ^ new.texts.keys()):
        new.memory, new.recalled, new.rows = old.memory, old.recalled, old.rows


def _first_readings(report: SheetReport) -> Iterator[str]:
    first = [source.source for source in report.sources if source.first_reading]
    if first:
        which = "every source" if len(first) == len(report.sources) > 1 else places(first)
        yield f"This is the first snapshot of {which}, so it becomes the baseline. Earlier changes cannot be seen."


def _lagging_program(newer: list[str]) -> Iterator[str]:
    if newer:
        trust = " ".join(f"--trust {shlex.quote(name)}" for name in newer)
        yield (
            "The program here is older than the one whose output is stored, so that was kept. "
            f"If the older one is the one to describe, run `docfresh check {trust}`."
        )
