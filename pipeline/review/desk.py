"""One sheet with its stored state, judged afresh from the snapshots. Nothing here fetches."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from pipeline.bind.case import Case
from pipeline.bind.memory import Recalled
from pipeline.errors import DocfreshError
from pipeline.judge.sheet import judge
from pipeline.model.finding import Finding, Kind
from pipeline.model.report import SheetReport
from pipeline.sheets.file import SheetFile
from pipeline.snapshots.cache import Cache, Run, Whereabouts, open_cache
from pipeline.snapshots.cases import Cases
from pipeline.snapshots.lock import locked
from pipeline.snapshots.state import State
from pipeline.snapshots.store import Store, files_of
from pipeline.workspace.folder import Workspace

SHORTEST_ID = 4


@dataclass
class Desk:
    workspace: Workspace
    file: SheetFile
    cache: Cache
    now: datetime
    by: str | None = None  # who is reviewing
    only: Collection[str] | None = None  # judge just the rows with these cmds: quick, but no basis for `verify`

    def __post_init__(self) -> None:
        self.today, self.saved = self.workspace.day(self.now), self.file  # `file` may come to hold unsaved edits
        self._store = Store(self.workspace.root, self.workspace.config)
        self.cases = Cases(self.workspace.config, self.cache.reader())

    @cached_property
    def stored(self) -> State:
        return self._store.load(self.saved.sheet)

    @cached_property
    def state(self) -> State:
        """A step puts a new state here, and leaves the stored one as it is."""
        return self.stored

    @property
    def is_changed(self) -> bool:
        return self.file.text != self.saved.text or ("state" in vars(self) and self.state is not self.stored)

    def differs_from(self, text: str, files: dict[str, str]) -> bool:
        return text != self.saved.text or files != files_of(self.stored)

    def save(self) -> None:
        self.write(self.file.text, files_of(self.state))
        self.state.on_disk = self.stored.on_disk
        self.stored, self.saved = self.state, self.file

    def write(self, text: str, files: dict[str, str]) -> None:
        """Write the sheet and its snapshots. A full disk stops both; a kill between them looks like an edit by hand."""
        self._store.write(self.stored, files, along=lambda: self.saved.save(text))

    def case(self, state: State | None = None) -> Case:
        return self.cases.of(self.file.sheet, state or self.state, self.today)

    @cached_property
    def report(self) -> SheetReport:
        return judge(self.case(), self.only, self.cache.result)

    def memories(self, numbers: Iterable[int]) -> dict[int, Recalled | None]:
        case, rows = self.case(), list(self.file.sheet.rows())
        return {number: case.then_of(rows[number][2], rows[number][1].id) for number in numbers}

    @property
    def last_run(self) -> Run | None:
        """The last online check that judged the stored snapshots: one here, or one recorded in them."""
        runs = [
            run for run in (self.cache.get(Run, self.file.sheet.id), self._store.recorded(self.file.sheet.id)) if run
        ]
        return max(runs, key=lambda run: (set(self.state.latest_digests) <= set(run.digests), run.at), default=None)

    def changed(self) -> None:
        """Judge again when next asked."""
        vars(self).pop("report", None)

    @property
    def cmds(self) -> set[str]:
        return {row.cmd for _, _, row in self.file.sheet.rows()}

    def narrow_to(self, finding: Finding, cmds_before: set[str]) -> None:
        """Judge only its rows, and any edited since it was found, as one of those may be its row now."""
        needs_all = finding.kind is Kind.UNCONFIRMED or not (
            finding.rows or finding.kind in (Kind.SOURCE_MOVED, Kind.SOURCE_GONE)
        )
        only = None if needs_all else {row.cmd for row in finding.rows} | (self.cmds - cmds_before)
        if only != self.only:
            self.only = only
            self.changed()

    def finding(self, finding_id: str) -> Finding | None:
        return next((finding for finding in self.report.findings if finding.id == finding_id), None)


@contextmanager
def open_desks(
    workspace: Workspace, now: datetime, sheets: Sequence[str] = (), writer: str | None = None, by: str | None = None
) -> Iterator[tuple[list[Desk], list[str]]]:
    """The desks, and why any sheet has none. `writer` is the command that needs the lock."""
    with ExitStack() as stack:
        if writer:
            stack.enter_context(locked(workspace.root, writer, now))
        cache = stack.enter_context(open_cache(workspace.root))
        files, errors = workspace.sheets(sheets)
        if errors and not files:
            raise DocfreshError("\n".join(errors))
        yield [Desk(workspace, file, cache, now, by) for file in files], errors


class Found(NamedTuple):
    desk: Desk
    finding: Finding
    report: SheetReport  # that holds it


def find(desks: list[Desk], errors: list[str], wanted: str) -> Found:
    """A finding by its id, or by the start of it."""
    wanted, errors = wanted.lower(), list(errors)
    if len(wanted) < SHORTEST_ID:
        raise DocfreshError(f'"{wanted}" is too short for the id of a finding; give at least {SHORTEST_ID} characters.')
    for search in (_where_it_was, _everywhere):
        found = []
        for desk in desks:
            try:
                found += search(desk, wanted)
            except DocfreshError as error:
                errors.append(str(error))
        if len(found) > 1:
            raise DocfreshError(f'"{wanted}" could be {" or ".join(each.finding.id for each in found)}.')
        if found:
            return found[0]
    message = f'No finding has the id "{wanted}". It may have closed, or its evidence changed; see `docfresh status`.'
    raise DocfreshError("\n".join([message, *dict.fromkeys(errors)]))


def _where_it_was(desk: Desk, wanted: str) -> list[Found]:
    """Judges only the rows that had this finding in the last report."""
    known = desk.cache.get(Whereabouts, desk.file.sheet.id)
    rows = [cmds for finding_id, cmds in known.rows.items() if finding_id.startswith(wanted)] if known else []
    if not rows:
        return []
    report = replace(desk, only={cmd for cmds in rows for cmd in cmds}).report
    return [Found(desk, finding, report) for finding in report.findings if finding.id.startswith(wanted)]


def _everywhere(desk: Desk, wanted: str) -> list[Found]:
    return [Found(desk, finding, desk.report) for finding in desk.report.findings if finding.id.startswith(wanted)]
