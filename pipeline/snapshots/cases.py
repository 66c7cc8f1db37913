"""A sheet's stored state to the case that is judged."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from pipeline.bind.case import Case, Source
from pipeline.bind.program import probed_commands, program_of
from pipeline.model.config import Config
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Role, Side, Snapshot, Status, Unreadable, sources_of
from pipeline.read.document import Document
from pipeline.read.statements import Origin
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
    helps = {name: kept.latest for name, kept in state.sources.items() if kept.role is Role.HELP and kept.latest}
    program = program_of(sheet, tool, {name: read(snapshot) for name, snapshot in helps.items()})
    probed = {
        name: command for name, command in probed_commands(tool).items() if command.split()[0] in program.names[:1]
    }

    def document(name: str, side: Side, snapshot: Snapshot | None) -> Document | None:
        if snapshot is None:
            return None
        file = f"snapshots/{sheet.id}/{file_of(name, side, snapshot.format)}"
        origin = Origin(name, side, file, snapshot.format is Format.HELP)
        return Document(origin, read(snapshot), program, probed.get(name, ""))

    sources = {}
    for name in dict.fromkeys([*roles, *state.sources]):
        kept = state.sources.get(name) or Kept(roles[name], Status.OK, today)
        if kept.latest is None and kept.status in (Status.OK, Status.MOVED):
            kept = replace(kept, status=Status.UNREADABLE, reason="no reading of it is stored; run `docfresh check`")
        failure = (failures or {}).get(name) if kept.status is Status.UNREADABLE else None
        now = document(name, Side.LATEST, kept.latest)
        then = now if kept.verified == kept.latest else document(name, Side.VERIFIED, kept.verified)
        sources[name] = Source(
            name=name,
            role=roles.get(name, kept.role),
            status=kept.status,
            then=then,
            now=now or then,
            listed=name in roles or kept.role is Role.LEAD,
            since=kept.since,
            reason=failure.reason if failure else kept.reason,
            detail=failure.detail if failure else "",
            moved_to=kept.moved_to,
            version=kept.version,
        )
    return Case(
        sheet, sources, today, program, tool, config.max_age_days, state.baseline, state.decisions, state.first_seen
    )
