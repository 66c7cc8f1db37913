"""What a rule yields, and the phrases and quotes that rules share."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pipeline.diff.changes import Change, Event
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.urls import is_url, short_name
from pipeline.read.names import Name
from pipeline.read.statements import Statement

QUOTED = 3  # sources to quote for one fact; the message counts the rest
ID_LENGTH = 8  # hex digits; at 6, one sheet in a thousand would have two findings with one id
ABOUT_A_SOURCE = (Kind.SOURCE_GONE, Kind.SOURCE_MOVED, Kind.SOURCE_UNREADABLE, Kind.NEW_PAGE, Kind.OTHER_CHANGE)


@dataclass
class Draft:
    kind: Kind
    subject: str
    basis: tuple[str, ...]  # the facts or changed words; with the kind and the subject, they make the id
    message: str
    evidence: list[Evidence] = field(default_factory=list)
    weight: float = 0  # within a kind, heavier is read first
    hint: str | None = None
    found_at: str | None = None
    departed_from: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)  # of the changes that it shows, if it is about no one fact
    edits: list[Edit] = field(default_factory=list)
    options: dict[str, list[Edit]] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    known_as: str | None = None  # an id that does not follow from its kind
    is_remembered: bool = False  # it was accepted, and only the decision still knows of it
    unless_known: Name | None = None  # it falls if any source of the sheet has this name

    def id(self, sheet_id: str) -> str:
        """That of a finding about a page comes from its host and path, so it survives a change of scheme or port."""
        subject = self.subject
        if self.kind in ABOUT_A_SOURCE and is_url(subject):
            parts = urlsplit(subject)
            subject = f"{parts.hostname}{parts.path}?{parts.query}"
        return self.known_as or digest(sheet_id, self.kind, subject, *self.basis)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:ID_LENGTH]


def listed(items: Iterable[str], last: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    *others, final = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def few(items: Iterable[str], most: int, noun: str = "") -> str:
    """ "a, b and 3 more"."""
    names = list(dict.fromkeys(items))
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more {noun}".strip()])


def places(sources: Iterable[str]) -> str:
    """Sources as a sentence names them."""
    return few(map(short_name, sources), QUOTED, "sources")


def paired(sides: Iterable[Sequence[Evidence]]) -> list[Evidence]:
    """Numbers the quotes of each change, so that a report can set them side by side."""
    return [quote.model_copy(update={"change": n}) for n, quotes in enumerate(sides) for quote in quotes]


def quote_changes(changes: Iterable[Change]) -> list[Evidence]:
    """Both sides of each, whole. One that several sources made alike is quoted from the first."""
    first: dict[str, Change] = {}
    for change in changes:
        first.setdefault(change.key, change)
    return paired([_quote(statement, change) for statement in change.statements] for change in first.values())


def _quote(statement: Statement, change: Change) -> Evidence:
    passage = statement.passage
    steps = [*passage.trail, *([] if statement.is_head else [passage.signature])]
    under = " › ".join(filter(None, steps)) if change.event is Event.MOVED else next(filter(None, reversed(steps)), "")
    if statement.is_cell:
        under = f"{under}, {statement.label}"
    return statement.cite().model_copy(update={"under": under.replace("`", "") or None})
