"""A sheet's stored state to the case that is judged."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from urllib.parse import urlsplit

from pipeline.bind.case import Case
from pipeline.bind.grounds import Grounds, Terms
from pipeline.bind.memory import Memory
from pipeline.bind.program import program_of
from pipeline.model.config import Config
from pipeline.model.review import Action
from pipeline.model.sheet import Sheet
from pipeline.model.source import Role, Unreadable, sources_of
from pipeline.model.urls import MASK, secrets_in
from pipeline.snapshots.documents import Documents
from pipeline.snapshots.intake import Reader
from pipeline.snapshots.state import State

MOST_KEPT = 100  # sources; what has been worked out from more than that is not kept, as it would fill the memory


class Cases:
    """Builds the cases of one sheet. What one has read and compared, the next need not."""

    def __init__(self, config: Config, read: Reader) -> None:
        self._config, self._read = config, read
        self._documents = Documents(read)

    def of(self, sheet: Sheet, state: State, today: date, failures: Mapping[str, Unreadable] | None = None) -> Case:
        """`failures` are tonight's, whose reasons may be newer than the stored ones."""
        sheet = _dated(sheet, state)
        memory = Memory(state.reviews, sheet, state.texts.__contains__)
        terms = self._terms(sheet, state, memory)
        whole = self._documents.grounds(terms, state, failures or {})

        def narrowed(pages: Collection[str]) -> Grounds:
            names = {*pages, *whole.shared}
            if len(whole.sources) > MOST_KEPT:
                return Documents(self._read).grounds(terms, state, failures or {}, names)
            return replace(whole, sources={name: source for name, source in whole.sources.items() if name in names})

        return Case(
            terms,
            whole.sources,
            whole.recall,
            whole.diffs,
            sheet=sheet,
            today=today,
            memory=memory,
            narrowed=narrowed,
            documents=self._documents.made.values(),
            max_age_days=self._config.max_age_days,
            first_seen=state.first_seen,
        )

    def _terms(self, sheet: Sheet, state: State, memory: Memory) -> Terms:
        tool = self._config.tool(sheet.id)
        roles = sources_of(sheet, tool)
        helps = {name: kept.latest for name, kept in state.sources.items() if kept.role is Role.HELP and kept.latest}
        unlisted = (name for name, kept in state.sources.items() if name not in roles and kept.role is not Role.LEAD)
        return Terms(
            sheet_id=sheet.id,
            known_as=state.known_as or sheet.id,
            version=sheet.version,
            roles=roles,
            program=program_of(sheet, tool, {name: self._read(snapshot) for name, snapshot in helps.items()}),
            tool=tool,
            answers=dict(state.answers),
            withheld=_withheld(sheet, self._config),
            passing=tuple(sorted(name for name in unlisted if name not in memory.sources)),
        )


def _dated(sheet: Sheet, state: State) -> Sheet:
    """A file that keeps no date has that of its last review."""
    last = next((review for review in reversed(state.reviews) if review.action is Action.VERIFY), None)
    if sheet.last_verified or not last:
        return sheet
    return sheet.model_copy(update={"last_verified": last.date, "version": sheet.version or last.version})


def _withheld(sheet: Sheet, config: Config) -> tuple[str, ...]:
    """The pages that are fetched with credentials."""
    if config.proofreader and config.proofreader.private_pages:
        return ()
    hosts = {host.lower().rpartition(":")[0] or host.lower() for host in config.fetch.headers}
    return tuple(
        name for name, url in sheet.urls.items() if secrets_in(url) or MASK in name or urlsplit(url).hostname in hosts
    )
