"""A source that was stored under a name with less of its URL masked keeps its past under today's name."""

import json
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from pipeline.judge.drafts import Draft
from pipeline.model.finding import Kind
from pipeline.model.source import Role, Side, Snapshot
from pipeline.model.urls import is_url, source_name
from pipeline.snapshots.state import Kept, State, file_of

NAMED_AFTER_A_SOURCE = (Kind.SOURCE_GONE, Kind.SOURCE_MOVED, Kind.SOURCE_UNREADABLE)
M = TypeVar("M", bound=BaseModel)


def rename_sources(state: State) -> dict[str, str]:
    """Returns what replaces each name, file and finding's id. The next save moves the files."""
    read = (name for review in state.reviews for seen in review.seen for name in seen.readings)
    names = {old: new for old in {*state.sources, *read} if (new := _today(old)) != old}
    changes, sheet_id = dict(names), state.known_as or state.sheet_id
    for pair in names.items():
        for kind in NAMED_AFTER_A_SOURCE:
            old, new = (Draft(kind, name, (), "").id(sheet_id) for name in pair)
            changes[old] = new
        kept = state.sources.get(pair[0])
        for form in {snapshot.format for snapshot in (kept.latest, kept.verified) if snapshot} if kept else ():
            for side in Side:
                old, new = (f"snapshots/{state.sheet_id}/{file_of(name, side, form)}" for name in pair)
                changes[old] = new
    # After a merge both names may be there. The old one has the older baseline, so it comes last and stays.
    in_order = sorted(state.sources.items(), key=lambda source: source[0] in names)
    renamed = {names.get(name, name): _masked(kept) for name, kept in in_order}
    state.sources = {names.get(name, name): renamed[names.get(name, name)] for name in state.sources}
    state.reviews = [with_changes(review, changes) for review in state.reviews]
    state.first_seen = {changes.get(key, key): day for key, day in state.first_seen.items()}
    return changes


def with_changes(record: M, changes: dict[str, str]) -> M:
    if not changes:
        return record
    text = record.model_dump_json()
    for old, new in changes.items():
        text = text.replace(json.dumps(old, ensure_ascii=False), json.dumps(new))
    return record.model_validate_json(text)


def _today(name: str) -> str:
    return source_name(name) if is_url(name) and ("?" in name or ";" in name) else name


def _masked(kept: Kept) -> Kept:
    if kept.role is Role.INDEX:
        kept = replace(kept, latest=_masked_list(kept.latest), verified=_masked_list(kept.verified))
    return replace(kept, moved_to=_today(kept.moved_to)) if kept.moved_to else kept


def _masked_list(index: Snapshot | None) -> Snapshot | None:
    return index and Snapshot(
        index.format, "".join(f"{name}\n" for name in sorted(map(_today, index.text.splitlines())))
    )
