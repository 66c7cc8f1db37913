"""Everything that judging may look at. The same case always gives the same report."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date

from pipeline.bind.memory import Memory, Recalled
from pipeline.diff.compare import Diffs
from pipeline.model.config import Tool
from pipeline.model.proofreading import Answer
from pipeline.model.sheet import Row, Sheet
from pipeline.model.source import Role, Status
from pipeline.model.versions import find_version, is_older
from pipeline.read.commands import Program
from pipeline.read.document import Document


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    role: Role
    status: Status = Status.OK
    then: Document | None = None  # the very same object as `now`, if nothing has changed
    now: Document | None = None  # the last good reading, however old
    listed: bool = True  # false once the sheet or the config has dropped it
    since: date | None = None
    reason: str | None = None
    detail: str = ""
    moved_to: str | None = None
    version: str | None = None  # of the program that printed this help
    digest: str = ""  # of `now`
    baseline: str = ""  # the digest of `then`


@dataclass(frozen=True)
class Case:
    sheet: Sheet
    sources: Mapping[str, Source]
    today: date
    program: Program
    memory: Memory
    recall: Callable[[str, str], Document | None]  # a source's text with some digest
    diffs: Diffs
    documents: Collection[Document]  # all that have been read so far, which a finding may quote
    known_as: str  # goes into the ids of findings
    tool: Tool
    max_age_days: int
    first_seen: Mapping[str, date]
    answers: Mapping[str, Answer]  # by the id of their question
    withheld: Collection[str]  # sources that no proofreader may see

    def having(self, role: Role) -> list[Source]:
        return [source for source in self.sources.values() if source.role is role and source.listed]

    def is_outdated(self, source: Source) -> bool:
        """Help from a program older than the sheet proves nothing."""
        return source.role is Role.HELP and is_older(source.version, self.sheet.version)

    def then_of(self, row: Row, section: str) -> Recalled | None:
        return self.memory.of(row, section) or self.memory.before_edit(row)

    @property
    def installed(self) -> str | None:
        texts = (source.now.page.text for source in self.having(Role.VERSION) if source.now)
        return next(map(find_version, texts), None)
