"""A sheet's state to snapshots/<id>/ and back."""

from collections.abc import Collection
from contextlib import suppress
from datetime import date
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.model.sheet import Sheet
from pipeline.model.source import Side, Snapshot
from pipeline.snapshots import records
from pipeline.snapshots.folder import Folder
from pipeline.snapshots.records import Damaged, R, SourceRecord, Stored
from pipeline.snapshots.state import Kept, State, file_of

SOURCES, DECISIONS, REVIEWS, FINDINGS, INDEX = (
    "sources.json",
    "decisions.json",
    "reviews.json",
    "findings.json",
    "index.json",
)


class Store:
    def __init__(self, root: Path) -> None:
        self.path = root / "snapshots"

    def _folder(self, sheet_id: str) -> Folder:
        return Folder(self.path / sheet_id, tuple(Side))

    def load(self, sheet_id: str, forgive: bool = False) -> State:
        """With `forgive`, a damaged baseline is left out, so that the next reading takes its place."""
        state, folder = State(sheet_id), self._folder(sheet_id)
        try:
            self._load_sources(state, folder, forgive)
        except Damaged as error:
            if not forgive:
                raise DocfreshError(
                    f"{error}. Bring it back with `git restore snapshots/{sheet_id}` or from a backup. Failing that, "
                    f"`docfresh check {sheet_id} --new-baseline` puts tonight's reading in its place; changes "
                    "since the last review are then not reported."
                ) from error
        if decisions := self._record(records.Decisions, state, folder, DECISIONS):
            state.decisions = decisions.decisions
        if reviews := self._record(records.Reviews, state, folder, REVIEWS):
            state.reviews = reviews.reviews
        if findings := self._record(records.Findings, state, folder, FINDINGS):
            state.first_seen = findings.first_seen
        return state

    def _load_sources(self, state: State, folder: Folder, forgive: bool) -> None:
        label = f"snapshots/{state.sheet_id}"
        if (text := folder.read(SOURCES)) is None:
            if state.sheet_id in self._index() or any((folder.path / Side.VERIFIED).glob("*")):
                raise Damaged(f"{label}/{SOURCES} is missing")
            return
        record = records.parse(records.Sources, text, f"{label}/{SOURCES}")
        state.on_disk[SOURCES], state.baseline = text, record.baseline
        for name, source in record.sources.items():
            latest = verified = None
            with suppress(Damaged):  # the next reading replaces it
                latest = _snapshot(state, folder, name, Side.LATEST, source.latest)
            try:
                verified = _snapshot(state, folder, name, Side.VERIFIED, source.verified)
            except Damaged:
                if not forgive:
                    raise
            state.sources[name] = Kept(**{**dict(source), "latest": latest, "verified": verified})

    @staticmethod
    def _record(kind: type[R], state: State, folder: Folder, name: str) -> R | None:
        if (text := folder.read(name)) is None:
            return None
        state.on_disk[name] = text
        return read_record(kind, text, f"snapshots/{state.sheet_id}/{name}")

    def _index(self) -> list[str]:
        text = Folder(self.path).read(INDEX)
        return [] if text is None else read_record(records.Index, text, f"snapshots/{INDEX}").sheets

    def require_no_namesake(self, sheet: Sheet, sheet_ids: Collection[str]) -> None:
        """A sheet whose id was changed must not start a new baseline while its old one lies beside it."""
        if self._folder(sheet.id).read(SOURCES) is not None:
            return
        for old in (old for old in self._index() if old not in sheet_ids):
            text = self._folder(old).read(SOURCES)
            if text and read_record(records.Sources, text, f"snapshots/{old}/{SOURCES}").sources.keys() & sheet.urls:
                raise DocfreshError(
                    f"{sheet.id} has no baseline, but snapshots/{old} has one of the same pages and no sheet. "
                    f"If the sheet's id was changed, rename that folder to snapshots/{sheet.id}; if not, delete it."
                )

    def save(self, state: State) -> None:
        files = _files(state)
        changed = {name: text for name, text in files.items() if state.on_disk.get(name) != text}
        self._folder(state.sheet_id).commit(changed, set(files))
        state.on_disk |= changed
        if state.sheet_id not in (known := self._index()):
            write_atomically(self.path / INDEX, records.Index(sheets=sorted([*known, state.sheet_id])).text())

    def save_first_seen(self, sheet_id: str, first_seen: dict[str, date]) -> None:
        text = records.Findings(first_seen=dict(sorted(first_seen.items()))).text()
        if self._folder(sheet_id).read(FINDINGS) != text:
            write_atomically(self.path / sheet_id / FINDINGS, text)


def read_record(kind: type[R], text: str, label: str) -> R:
    try:
        return records.parse(kind, text, label)
    except Damaged as error:
        raise DocfreshError(f"{error}. Mend it, or bring it back with `git restore {label}`.") from error


def _snapshot(state: State, folder: Folder, source: str, side: Side, stored: Stored | None) -> Snapshot | None:
    if stored is None:
        return None
    name = file_of(source, side, stored.format)
    text = folder.read(name)
    snapshot = Snapshot(stored.format, text or "")
    if snapshot.digest != stored.digest:
        fault = "is missing" if text is None else "has been changed"
        raise Damaged(f"snapshots/{state.sheet_id}/{name}, the baseline of {source}, {fault}")
    state.on_disk[name] = snapshot.text
    return snapshot


def _files(state: State) -> dict[str, str]:
    files: dict[str, str] = {}
    sources = {}
    for name, kept in sorted(state.sources.items()):
        stored = {}
        for side, snapshot in ((Side.LATEST, kept.latest), (Side.VERIFIED, kept.verified)):
            stored[side.value] = snapshot and Stored(format=snapshot.format, digest=snapshot.digest)
            if snapshot:
                files[file_of(name, side, snapshot.format)] = snapshot.text
        sources[name] = SourceRecord.model_validate({**vars(kept), **stored})
    files[SOURCES] = records.Sources(baseline=state.baseline, sources=sources).text()
    if state.decisions or DECISIONS in state.on_disk:
        files[DECISIONS] = records.Decisions(decisions=dict(sorted(state.decisions.items()))).text()
    if state.reviews:
        files[REVIEWS] = records.Reviews(reviews=state.reviews).text()
    return files
