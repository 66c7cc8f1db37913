"""A sheet's state to snapshots/<id>/ and back."""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date
from pathlib import Path

from pipeline.errors import DocfreshError, NotOurs
from pipeline.files import write_atomically
from pipeline.model.config import Config
from pipeline.model.report import SheetReport
from pipeline.model.review import Review
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Role, Side, Snapshot, Status, sources_of
from pipeline.snapshots import format_1, records
from pipeline.snapshots.cache import Run
from pipeline.snapshots.folder import Folder
from pipeline.snapshots.records import CONFLICT_MARK, Damaged, SourceRecord, Stored, read_record
from pipeline.snapshots.renaming import rename_sources
from pipeline.snapshots.state import CONFIRMED, Kept, State, confirmed_file, file_of

SOURCES, BASELINE, INDEX, REVIEWS, SEEN = "sources.json", "baseline.json", "index.json", "reviews", "seen"
CHECKED, ANSWERS = "checked.json", "answers"
SEEN_FILE = re.compile(r"seen/(\w+)\.(\d{4}-\d\d-\d\d)")  # empty: two branches cannot disagree on what it holds


class Store:
    def __init__(self, root: Path, config: Config) -> None:
        self.path, self._config = root / "snapshots", config

    def _folder(self, sheet_id: str) -> Folder:
        return Folder(self.path / sheet_id, (*Side, CONFIRMED, REVIEWS, SEEN, ANSWERS))

    def load(self, sheet: Sheet, report_with: Callable[[State], SheetReport], forgive: bool = False) -> State:
        """A sheet's stored state, upgraded if it is in an older format.

        `report_with` judges a state, which an upgrade needs to carry decisions over. With `forgive`, whatever is
        damaged is left out, so that the next reading takes its place.
        """
        folder, label = self._folder(sheet.id), f"snapshots/{sheet.id}"
        if folder.read(BASELINE) is None and format_1.is_in(folder):
            return format_1.upgrade(folder, sheet, report_with, forgive)
        state = State(sheet.id)
        if not (sheet.id in self._index() or folder.names(Side.VERIFIED) or '"role"' in (folder.read(SOURCES) or "")):
            for name in (name for name in (SOURCES, BASELINE, CHECKED) if folder.read(name) is not None):
                raise NotOurs(f"{label}/{name}")
            return state
        for load, part in ((_load_sources, (SOURCES, Side.LATEST)), (_load_baseline, (BASELINE, Side.VERIFIED))):
            try:
                load(state, folder, forgive)
            except Damaged as error:
                if not forgive:
                    paths = " ".join(f"{label}/{name}" for name in part)
                    raise DocfreshError(
                        f"{error}. Take it from the last commit with `git checkout HEAD -- {paths}`, then check again. "
                        f"Failing that, `docfresh check {sheet.id} --new-baseline` puts a new snapshot in the place "
                        "of what is damaged, and of nothing else."
                    ) from error
                if part[0] == BASELINE:
                    _find_baselines(state, folder, sources_of(sheet, self._config.tool(sheet.id)))
        _load_history(state, folder)
        rename_sources(state)
        return state

    def _index(self) -> list[str]:
        """The ids of the sheets that have a baseline. A merge conflict in the list is settled by taking both sides."""
        text = Folder(self.path).read(INDEX)
        if text and text.rstrip().endswith(("}", "]")) and '"sheets"' not in text:
            raise NotOurs(f"snapshots/{INDEX}")
        if text and CONFLICT_MARK.search(text):
            return sorted(set(re.findall(r'^ {4}"([\w.-]+)"', text, re.MULTILINE)))
        return [] if text is None else read_record(records.Index, text, f"snapshots/{INDEX}").sheets

    def require_no_namesake(self, sheet: Sheet, sheet_ids: Collection[str]) -> None:
        """Raise if a sheet with no baseline seems to have one under another id.

        A sheet whose id was changed must not start a new baseline while its old one lies beside it.
        """
        if self._folder(sheet.id).read(SOURCES) is not None:
            return
        for old in (old for old in self._index() if old not in sheet_ids):
            text = self._folder(old).read(SOURCES)
            sources = read_record(records.SourceRecords, text, f"snapshots/{old}/{SOURCES}").sources if text else {}
            if sources.keys() & sources_of(sheet, self._config.tool(sheet.id)) and self._has_rows_of(old, sheet):
                raise DocfreshError(
                    f"{sheet.id} has no baseline, but snapshots/{old} has its sources and rows, and no sheet. "
                    f"If its id or path was changed, rename that folder to snapshots/{sheet.id}; if not, delete it."
                )

    def _has_rows_of(self, old: str, sheet: Sheet) -> bool:
        """Whether the folder `old` remembers this sheet's rows.

        Sheets about one tool share a few commands, so half of the smaller one's commands must match.
        """
        _load_history(state := State(old), self._folder(old))
        then = {row.cmd for review in state.reviews for seen in review.seen for row in seen.rows}
        now = {row.cmd for _, _, row in sheet.rows()}
        return 2 * len(then & now) >= min(len(then), len(now))

    def recorded(self, sheet_id: str) -> Run | None:
        text = self._folder(sheet_id).read(CHECKED)
        return read_record(records.Checked, text, f"snapshots/{sheet_id}/{CHECKED}").run if text else None

    def record(self, sheet_id: str, run: Run) -> None:
        write_atomically(self.path / sheet_id / CHECKED, records.Checked(run=run).text())

    def save_first_seen(self, sheet_id: str, first_seen: Mapping[str, date]) -> None:
        files = _seen_files(first_seen)
        folder = Folder(self.path / sheet_id, (SEEN,))
        folder.commit(dict.fromkeys(files.keys() - folder.names(SEEN), ""), keep=set(files))

    def write(self, state: State, files: dict[str, str], along: Callable[[], object] = lambda: None) -> None:
        """Replace the files of this state with `files`. `along` writes what must change together with them."""
        changed = {name: text for name, text in files.items() if state.on_disk.get(name) != text}
        folder = self._folder(state.sheet_id)
        obsolete = (name for name in format_1.FILES if (folder.read(name) or "").startswith('{\n  "format": 1'))
        folder.commit(changed, keep=set(files), obsolete=obsolete, along=along)
        state.on_disk = files
        index = records.Index(sheets=sorted({*self._index(), state.sheet_id})).text()
        if index != Folder(self.path).read(INDEX):
            write_atomically(self.path / INDEX, index)


def _record(kind: type[records.R], state: State, folder: Folder, name: str) -> records.R:
    label = f"snapshots/{state.sheet_id}/{name}"
    if (text := folder.read(name)) is None:
        raise Damaged(f"{label} is missing")
    record = records.parse(kind, text, label)
    state.on_disk[name] = text
    return record


def _load_sources(state: State, folder: Folder, _: bool) -> None:
    for name, source in _record(records.SourceRecords, state, folder, SOURCES).sources.items():
        latest = None
        with suppress(Damaged):  # the next reading replaces it
            latest = _snapshot(state, folder, name, Side.LATEST, source.latest) if source.latest else None
        state.sources[name] = Kept(**{**dict(source), "latest": latest})


def _load_baseline(state: State, folder: Folder, forgive: bool) -> None:
    baseline = _record(records.Baseline, state, folder, BASELINE)
    state.known_as = baseline.known_as
    for name, stored in baseline.sources.items():
        with suppress(*[Damaged] * forgive):
            _set_baseline(state, name, _snapshot(state, folder, name, Side.VERIFIED, stored))


def _find_baselines(state: State, folder: Folder, listed: Collection[str]) -> None:
    """Recover the baselines from their files, when the record that lists them is damaged."""
    for name in {*listed, *state.sources}:
        latest = state.sources[name].latest if name in state.sources else None
        for form in (*([latest.format] if latest else []), *Format):
            if (text := folder.read(file_of(name, Side.VERIFIED, form))) and not CONFLICT_MARK.search(text):
                _set_baseline(state, name, Snapshot(form, text))
                break


def _set_baseline(state: State, name: str, snapshot: Snapshot) -> None:
    role = Role.HELP if snapshot.format is Format.HELP else Role.PAGE
    state.sources[name] = replace(state.sources.get(name) or Kept(role, Status.OK, date.min), verified=snapshot)


def _snapshot(state: State, folder: Folder, source: str, side: Side, stored: Stored) -> Snapshot:
    name = file_of(source, side, stored.format)
    text = folder.read(name)
    latest = state.sources[source].latest if source in state.sources else None
    is_the_same = latest and (latest.format, latest.text) == (stored.format, text)  # most are; it halves the memory
    snapshot = latest if latest and is_the_same else Snapshot(stored.format, text or "")
    if snapshot.digest != stored.digest:
        if text is None:
            fault = "is missing"
        else:
            fault = "has a merge conflict" if CONFLICT_MARK.search(text) else "has been changed"
        raise Damaged(f"snapshots/{state.sheet_id}/{name}, the baseline of {source}, {fault}")
    state.on_disk[name] = snapshot.text
    return snapshot


def _load_history(state: State, folder: Folder) -> None:
    for name in folder.names(REVIEWS):
        record = read_record(records.ReviewRecord, folder.read(name) or "", f"snapshots/{state.sheet_id}/{name}")
        state.reviews.append(Review(**{key: value for key, value in record if key != "format"}))
        state.on_disk[name] = _review_file(state.reviews[-1])[1]
    state.reviews.sort(key=lambda review: review.at)
    for name in folder.names(CONFIRMED):
        with suppress(ValueError, IndexError):  # a row whose text is lost is judged on an earlier one, or unconfirmed
            snapshot = Snapshot(Format(name.split(".")[1]), folder.read(name) or "")
            state.confirmed[snapshot.digest], state.on_disk[name] = snapshot, snapshot.text
    for name in folder.names(ANSWERS):
        with suppress(Damaged):  # two branches asked the same question; it is asked once more
            state.answers[Path(name).stem] = _record(records.AnswerRecord, state, folder, name).said
    for found in filter(None, map(SEEN_FILE.fullmatch, folder.names(SEEN))):
        state.first_seen.setdefault(found[1], date.fromisoformat(found[2]))
        state.on_disk[found[0]] = ""


def _review_file(review: Review) -> tuple[str, str]:
    text = records.ReviewRecord(**dict(review)).text()
    stamp = f"{review.at.astimezone(UTC):%Y-%m-%dT%H%M%S}"
    return f"{REVIEWS}/{stamp}-{review.action}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.json", text


def files_of(state: State) -> dict[str, str]:
    """The text of each file that holds this state, by its name within snapshots/<id>/."""
    files: dict[str, str] = {}
    found, baselines = {}, {}

    def stored(name: str, side: Side, snapshot: Snapshot) -> Stored:
        files[file_of(name, side, snapshot.format)] = snapshot.text
        return Stored(format=snapshot.format, digest=snapshot.digest)

    for name, kept in sorted(state.sources.items()):
        found[name] = SourceRecord(**{**vars(kept), "latest": kept.latest and stored(name, Side.LATEST, kept.latest)})
        if kept.verified:
            baselines[name] = stored(name, Side.VERIFIED, kept.verified)
    files[SOURCES] = records.SourceRecords(sources=found).text()
    files[BASELINE] = records.Baseline(known_as=state.known_as or state.sheet_id, sources=baselines).text()
    files |= {f"{ANSWERS}/{key}.json": records.AnswerRecord(said=said).text() for key, said in state.answers.items()}
    files |= dict(map(_review_file, state.reviews))
    files |= {confirmed_file(snapshot): snapshot.text for snapshot in state.confirmed.values()}
    return files | _seen_files(state.first_seen)


def _seen_files(first_seen: Mapping[str, date]) -> dict[str, str]:
    return {f"{SEEN}/{finding_id}.{day}": "" for finding_id, day in first_seen.items()}
