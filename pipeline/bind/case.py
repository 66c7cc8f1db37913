"""Everything that judging may look at. The same case always gives the same report."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pipeline.bind.grounds import Grounds
from pipeline.bind.memory import Memory, Recalled
from pipeline.model.sheet import Place, Row, Sheet
from pipeline.model.source import Role
from pipeline.model.versions import find_version
from pipeline.read.document import Document


@dataclass(frozen=True)
class Case(Grounds):
    sheet: Sheet
    today: date
    memory: Memory
    narrowed: Callable[[Collection[str]], Grounds]  # to these sources, and those that all rows share
    documents: Collection[Document]  # all that a finding may quote
    max_age_days: int
    first_seen: Mapping[str, date]

    def then_of(self, row: Row, section: str) -> Recalled | None:
        return self.memory.of(row, section) or self.memory.before_edit(row)

    @cached_property
    def recalled(self) -> dict[Place, Recalled | None]:
        """Each row's own record, or that of the row it was edited from."""
        return {place: self.then_of(row, section.id) for place, section, row in self.sheet.rows()}

    @property
    def installed(self) -> str | None:
        texts = (source.version or source.now.page.text for source in self.having(Role.VERSION) if source.now)
        return next(map(find_version, texts), None)
