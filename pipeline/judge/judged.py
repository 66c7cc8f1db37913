"""What is left of a binding once it has been judged: all that the sheet's findings and report are made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self, TypeVar

from pipeline.bind.binding import Binding
from pipeline.bind.claims import Claim
from pipeline.bind.subjects import Subject
from pipeline.judge.drafts import Draft
from pipeline.model.finding import Evidence, Verdict
from pipeline.model.proofreading import Opinion

T = TypeVar("T")


class Backing(NamedTuple):
    share: float  # of a description's words that its evidence has
    digest: str  # of the row and those words


@dataclass(eq=False, slots=True)
class JudgedRow:
    """A row; or a name in a lede or a note, whose claim has no place."""

    claim: Claim
    section: str | None
    drafts: list[Draft] = field(default_factory=list)
    is_looked_up: bool = False
    missing: list[Subject] = field(default_factory=list)  # its subjects that no source backs
    searched: list[str] = field(default_factory=list)  # where they were sought
    verdict: Verdict = Verdict.UNCHECKED  # unless a finding is open
    evidence: list[Evidence] = field(default_factory=list)
    not_read: list[str] = field(default_factory=list)  # the sources for want of which it is unchecked
    mentioned_only: bool = False
    exempt: str | None = None
    opinion: Opinion | None = None
    backing: Backing | None = None  # for a row that is not confirmed
    former_drafts: list[Draft] = field(default_factory=list)  # for the words that it had before an edit by hand

    @classmethod
    def of(cls, row: Binding, drafts: list[Draft]) -> Self:
        missing = [lookup.subject for lookup in row.lookups if lookup.is_missing]
        return cls(
            row.claim,
            row.section,
            drafts,
            is_looked_up=bool(row.lookups),
            missing=missing,
            searched=[document.source for document in row.sources.now] if missing else [],
            mentioned_only=row.is_backed and not all(lookup.now.live for lookup in row.lookups),
            exempt=row.pin.exempt if row.pin else None,
        )


@dataclass
class JudgedSection:
    rows: list[JudgedRow]
    tied: list[str]  # marks of the changed statements that its rows rest on


@dataclass
class JudgedRest:
    """What belongs to no row."""

    notes: list[JudgedRow]
    notices: list[Draft]


class Results(Protocol):
    """Where results are kept, under a digest of all that they follow from."""

    def __call__(self, kind: type[T], digest: str, work: Callable[[], T]) -> T: ...


def uncached(kind: type[T], digest: str, work: Callable[[], T]) -> T:
    return work()
