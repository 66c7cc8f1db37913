"""What rows are judged on: the sources, then and now, and the sheet's settings. Today's date is not among them."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pydantic_core import to_json

from pipeline.diff.compare import Diffs
from pipeline.model.config import Tool
from pipeline.model.proofreading import Answer
from pipeline.model.source import Role, Status
from pipeline.model.urls import source_name
from pipeline.model.versions import is_older
from pipeline.read.commands import Program
from pipeline.read.document import Document


def digest_of(*values: object) -> str:
    """Of plain data. A set has no order, so it must come sorted."""
    return hashlib.sha256(to_json(values)).hexdigest()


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

    @cached_property
    def fingerprint(self) -> str:
        fields = (getattr(self, name) for name in self.__dataclass_fields__)
        return digest_of(*(value.origin if isinstance(value, Document) else value for value in fields))


@dataclass(frozen=True)
class Terms:
    """What holds for every row of a sheet."""

    sheet_id: str
    known_as: str  # goes into the ids of findings
    version: str | None  # that the sheet describes
    roles: Mapping[str, Role]  # of the sources that are listed
    program: Program
    tool: Tool
    answers: Mapping[str, Answer]  # by the id of their question
    withheld: tuple[str, ...]  # sources that no proofreader may see
    passing: tuple[str, ...]  # sources that were added and dropped again, with no row ever seen beside them

    def __post_init__(self) -> None:
        _ = self.fingerprint  # worked out at once, it travels along to other processes

    @cached_property
    def fingerprint(self) -> str:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        program = [sorted(part) if isinstance(part, frozenset) else part for part in vars(self.program).values()]
        return digest_of(fields | {"program": program, "answers": sorted(self.answers.items())})


@dataclass(frozen=True)
class Grounds:
    terms: Terms
    sources: Mapping[str, Source]
    recall: Callable[[str, str], Document | None]  # a source's text with some digest
    diffs: Diffs

    @property
    def program(self) -> Program:
        return self.terms.program

    @property
    def known_as(self) -> str:
        return self.terms.known_as

    @property
    def tool(self) -> Tool:
        return self.terms.tool

    def having(self, role: Role) -> list[Source]:
        return self._by_role[role]

    @cached_property
    def _by_role(self) -> dict[Role, list[Source]]:
        return {role: [s for s in self.sources.values() if s.role is role and s.listed] for role in Role}

    @cached_property
    def shared(self) -> list[str]:
        """The sources that bear on a row whichever pages it cites."""
        changelog = self.tool.changelog and source_name(self.tool.changelog)
        return [
            name for name, s in self.sources.items() if s.role is not Role.PAGE or not s.listed or name == changelog
        ]

    def is_outdated(self, source: Source) -> bool:
        """Help from a program older than the sheet proves nothing."""
        return source.role is Role.HELP and is_older(source.version, self.terms.version)
