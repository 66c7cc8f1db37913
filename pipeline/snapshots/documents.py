"""Stored texts to the documents that rows are judged on. None is read before something asks for it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from functools import partial

from pipeline.bind.grounds import Grounds, Source, Terms
from pipeline.bind.program import probed_commands
from pipeline.diff.compare import Diffs
from pipeline.model.source import Format, Role, Side, Snapshot, Status, Unreadable
from pipeline.read.commands import Program
from pipeline.read.document import Document
from pipeline.read.statements import Origin
from pipeline.snapshots.intake import Reader
from pipeline.snapshots.state import Kept, State

NOT_STORED = "no reading of it is stored; run `docfresh check`"


class Documents:
    """One text of one source is always the very same document, so it is indexed and compared only once."""

    def __init__(self, read: Reader) -> None:
        self._read, self._diffs = read, Diffs()
        self._programs: dict[Program, Program] = {}  # equal ones as one object, which is quick to compare
        self.made: dict[object, Document] = {}

    def grounds(
        self, terms: Terms, state: State, failures: Mapping[str, Unreadable], only: Collection[str] | None = None
    ) -> Grounds:
        program, roles, texts = self._programs.setdefault(terms.program, terms.program), terms.roles, state.texts
        commands = probed_commands(terms.tool)
        probed = {name: words for name, words in commands.items() if words.split()[0] in program.names[:1]}

        def document(name: str, snapshot: Snapshot | None) -> Document | None:
            if snapshot is None:
                return None
            side = Side.LATEST if name in state.sources and snapshot == state.sources[name].latest else Side.VERIFIED
            file = f"snapshots/{terms.sheet_id}/{state.file_of(name, snapshot)}"
            origin = Origin(name, side, file, snapshot.format is Format.HELP)
            if (key := (origin, snapshot.digest, program, probed.get(name))) not in self.made:
                self.made[key] = Document(origin, partial(self._read, snapshot), program, probed.get(name, ""))
            return self.made[key]

        def source(name: str) -> Source:
            kept = state.sources.get(name) or Kept(roles[name], Status.OK, date.min)
            if kept.latest is None and kept.status in (Status.OK, Status.MOVED):
                kept = replace(kept, status=Status.UNREADABLE, reason=NOT_STORED)
            failure = failures.get(name) if kept.status is Status.UNREADABLE else None
            return Source(
                name=name,
                role=roles.get(name, kept.role),
                status=kept.status,
                then=document(name, kept.verified),
                now=document(name, kept.latest or kept.verified),
                listed=name in roles or kept.role is Role.LEAD,
                since=kept.since if name in state.sources else None,
                reason=failure.reason if failure else kept.reason,
                detail=failure.detail if failure else "",
                moved_to=kept.moved_to,
                version=kept.installed or kept.version,
                digest=last.digest if (last := kept.latest or kept.verified) else "",
                baseline=kept.verified.digest if kept.verified else "",
            )

        names = (name for name in dict.fromkeys([*roles, *sorted(state.sources)]) if only is None or name in only)
        sources = {name: source(name) for name in names}
        return Grounds(terms, sources, lambda name, digest: document(name, texts.get(digest)), self._diffs)
