"""A sheet's stored state to the case that is judged."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from pipeline.judge.case import Case, Source, Text
from pipeline.model.config import Config
from pipeline.model.sheet import Sheet
from pipeline.model.source import Role, Side, Snapshot, Status, Unreadable, sources_of
from pipeline.snapshots.intake import Reader
from pipeline.snapshots.state import Kept, State, file_of


def case_of(
    sheet: Sheet,
    config: Config,
    state: State,
    today: date,
    read: Reader,
    failures: Mapping[str, Unreadable] | None = None,
) -> Case:
    """`failures` are tonight's, whose reasons may be newer than the stored ones."""
    tool = config.tool(sheet.id)
    roles = sources_of(sheet, tool)

    def text(name: str, side: Side, snapshot: Snapshot | None) -> Text | None:
        if snapshot is None:
            return None
        return Text(name, side, f"snapshots/{sheet.id}/{file_of(name, side, snapshot.format)}", read(snapshot))

    sources = {}
    for name in dict.fromkeys([*roles, *state.sources]):
        kept = state.sources.get(name) or Kept(roles[name], Status.OK, today)
        if kept.latest is None and kept.status in (Status.OK, Status.MOVED):
            kept = replace(kept, status=Status.UNREADABLE, reason="no reading of it is stored; run `docfresh check`")
        failure = (failures or {}).get(name) if kept.status is Status.UNREADABLE else None
        sources[name] = Source(
            name=name,
            role=roles.get(name, kept.role),
            status=kept.status,
            then=text(name, Side.VERIFIED, kept.verified),
            now=text(name, Side.LATEST, kept.latest) or text(name, Side.VERIFIED, kept.verified),
            listed=name in roles or kept.role is Role.LEAD,
            since=kept.since,
            reason=failure.reason if failure else kept.reason,
            detail=failure.detail if failure else "",
            moved_to=kept.moved_to,
            version=kept.version,
        )
    return Case(sheet, sources, today, tool, config.max_age_days, state.baseline, state.decisions, state.first_seen)
