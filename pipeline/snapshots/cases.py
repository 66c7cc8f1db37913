"""A sheet's stored state to the case that is judged."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from urllib.parse import urlsplit

from pipeline.bind.case import Case, Source
from pipeline.bind.memory import Memory
from pipeline.bind.program import probed_commands, program_of
from pipeline.diff.compare import Diffs
from pipeline.model.config import Config
from pipeline.model.review import Action
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Role, Side, Snapshot, Status, Unreadable, sources_of
from pipeline.model.urls import MASK, secrets_in
from pipeline.read.document import Document
from pipeline.read.statements import Origin
from pipeline.snapshots.intake import Reader
from pipeline.snapshots.state import Kept, State


class Cases:
    """Builds the cases of one sheet. What one has read and compared, the next need not."""

    def __init__(self, config: Config, read: Reader) -> None:
        self._config, self._read = config, read
        self._documents: dict[object, Document] = {}
        self._diffs = Diffs()

    def of(self, sheet: Sheet, state: State, today: date, failures: Mapping[str, Unreadable] | None = None) -> Case:
        """`failures` are tonight's, whose reasons may be newer than the stored ones."""
        tool, sheet = self._config.tool(sheet.id), _dated(sheet, state)
        roles = sources_of(sheet, tool)
        helps = {name: kept.latest for name, kept in state.sources.items() if kept.role is Role.HELP and kept.latest}
        program = program_of(sheet, tool, {name: self._read(snapshot) for name, snapshot in helps.items()})
        probed = {name: words for name, words in probed_commands(tool).items() if words.split()[0] in program.names[:1]}
        texts = state.texts

        def document(name: str, snapshot: Snapshot | None) -> Document | None:
            if snapshot is None:
                return None
            side = Side.LATEST if name in state.sources and snapshot == state.sources[name].latest else Side.VERIFIED
            origin = Origin(
                name, side, f"snapshots/{sheet.id}/{state.file_of(name, snapshot)}", snapshot.format is Format.HELP
            )
            if (key := (origin, snapshot.digest, program, probed.get(name))) not in self._documents:
                self._documents[key] = Document(origin, self._read(snapshot), program, probed.get(name, ""))
            return self._documents[key]

        sources = {}
        for name in dict.fromkeys([*roles, *state.sources]):
            kept = state.sources.get(name) or Kept(roles[name], Status.OK, today)
            if kept.latest is None and kept.status in (Status.OK, Status.MOVED):
                kept = replace(
                    kept, status=Status.UNREADABLE, reason="no reading of it is stored; run `docfresh check`"
                )
            failure = (failures or {}).get(name) if kept.status is Status.UNREADABLE else None
            sources[name] = Source(
                name=name,
                role=roles.get(name, kept.role),
                status=kept.status,
                then=document(name, kept.verified),
                now=document(name, kept.latest or kept.verified),
                listed=name in roles or kept.role is Role.LEAD,
                since=kept.since,
                reason=failure.reason if failure else kept.reason,
                detail=failure.detail if failure else "",
                moved_to=kept.moved_to,
                version=kept.version,
                digest=last.digest if (last := kept.latest or kept.verified) else "",
                baseline=kept.verified.digest if kept.verified else "",
            )
        return Case(
            sheet=sheet,
            sources=sources,
            today=today,
            program=program,
            memory=Memory(state.reviews, sheet, texts.__contains__),
            recall=lambda name, digest: document(name, texts.get(digest)),
            diffs=self._diffs,
            documents=self._documents.values(),
            known_as=state.known_as or sheet.id,
            tool=tool,
            max_age_days=self._config.max_age_days,
            first_seen=state.first_seen,
            answers=state.answers,
            withheld=_withheld(sheet, self._config),
        )


def _dated(sheet: Sheet, state: State) -> Sheet:
    """A file that keeps no date has that of its last review."""
    last = next((review for review in reversed(state.reviews) if review.action is Action.VERIFY), None)
    if sheet.last_verified or not last:
        return sheet
    return sheet.model_copy(update={"last_verified": last.date, "version": sheet.version or last.version})


def _withheld(sheet: Sheet, config: Config) -> set[str]:
    """The pages that are fetched with credentials."""
    if config.proofreader and config.proofreader.private_pages:
        return set()
    hosts = {host.lower().rpartition(":")[0] or host.lower() for host in config.fetch.headers}
    return {
        name for name, url in sheet.urls.items() if secrets_in(url) or MASK in name or urlsplit(url).hostname in hosts
    }
