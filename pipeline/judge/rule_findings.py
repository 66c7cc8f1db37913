"""What a rule finds: the finding, its quotes of changes, and the phrases of its message."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from pipeline.diff.changes import Change, Event
from pipeline.model.finding import KEY_PREFIX, Edit, Evidence, Kind, Verdict
from pipeline.model.urls import is_url, short_name
from pipeline.read.statements import Statement

QUOTED = 3  # sources to quote for one fact; the message counts the rest
ID_LENGTH = 8  # hex digits; at 6, one sheet in a thousand would have two findings with one id
ABOUT_A_SOURCE = (Kind.SOURCE_GONE, Kind.SOURCE_MOVED, Kind.SOURCE_UNREADABLE, Kind.NEW_PAGE, Kind.OTHER_CHANGE)
PLACES = 3  # sources that a message names; it counts any more


@dataclass
class Finding:
    """One thing to settle. `review/` joins those with one id, and gives them their rows."""

    kind: Kind
    subject: str
    basis: tuple[str, ...]  # the facts on which it rests; with the kind and the subject, they make the id
    message: str
    evidence: list[Evidence] = field(default_factory=list)
    weight: float = 0  # within a kind, heavier is read first
    hint: str | None = None
    departed_from: list[str] = field(default_factory=list)  # in a conflict, the sources that dropped the subject
    changes: list[str] = field(default_factory=list)  # if it is about no one fact: a digest of each, as numbered
    edits: list[Edit] = field(default_factory=list)
    options: dict[str, list[Edit]] = field(default_factory=dict)  # in a conflict, the edits that take each side
    is_mild: bool = False  # the row does not state the fact that changed, so it is probably still true

    @property
    def verdict(self) -> Verdict | None:
        """The verdict that the finding gives its row while it is open."""
        return Verdict.TOUCHED if self.is_mild else self.kind.verdict

    def id(self, sheet_id: str) -> str:
        if self.changes:  # an edit to the row may change its kind, and must not change its id
            return digest(sheet_id, self.subject, *self.basis, *sorted(self.changes))
        subject = self.subject
        if self.kind in ABOUT_A_SOURCE and is_url(subject):  # it outlasts a change of scheme or port
            parts = urlsplit(subject)
            subject = f"{parts.hostname}{parts.path}?{parts.query}"
        return digest(sheet_id, self.kind, subject, *self.basis)

    def key(self, tool: str) -> str:
        """A digest of the finding's cause, which is the same in every sheet.

        Without a `tool`, the sources tell one tool's `--out` from another's.
        """
        where = [tool] if tool else sorted({quote.source for quote in self.evidence})
        return KEY_PREFIX + digest(*where, *(sorted(self.changes) or [self.id("")]))

    def without(self, shown: Collection[str]) -> list["Finding"]:
        """The finding less the changes with these digests: itself, a part of it, or nothing."""
        left = [number for number, change in enumerate(self.changes) if change not in shown]
        if len(left) == len(self.changes):
            return [self]
        evidence = paired([quote for quote in self.evidence if quote.change == number] for number in left)
        message = f"More text that backs {self.subject} has changed in {places(quote.source for quote in evidence)}."
        changes = [self.changes[number] for number in left]
        return [replace(self, message=message, evidence=evidence, changes=changes)] if left else []


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:ID_LENGTH]


def paired(sides: Iterable[Sequence[Evidence]]) -> list[Evidence]:
    """Numbers the quotes of each change, so that a report can set them side by side."""
    return [quote.model_copy(update={"change": n}) for n, quotes in enumerate(sides) for quote in quotes]


def quote_changes(changes: Iterable[Change]) -> tuple[list[Evidence], list[str]]:
    """Both sides of each change, and its digest. One that several sources made alike is quoted from the first."""
    first: dict[str, Change] = {}
    for change in changes:
        first.setdefault(digest(change.key), change)
    return paired([_quote(statement, change) for statement in change.statements] for change in first.values()), [*first]


def _quote(statement: Statement, change: Change) -> Evidence:
    passage = statement.passage
    steps = [*passage.trail, *([] if statement.is_head else [passage.label])]
    has_moved = change.event is Event.MOVED or change.statements[0].passage.trail != change.statements[-1].passage.trail
    under = " › ".join(filter(None, steps)) if has_moved else next(filter(None, reversed(steps)), "")
    if statement.is_cell:
        under = f"{under}, {statement.label}"
    return statement.cite().model_copy(update={"under": under.replace("`", "") or None})


def listed(items: Iterable[str], last: str = "and") -> str:
    """The distinct items as a phrase: "a", "a and b", "a, b and c"."""
    *others, final = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def few(items: Iterable[str], most: int, noun: str = "") -> str:
    """A phrase of at most `most` items, which counts any others: "a, b and 3 more"."""
    names = list(dict.fromkeys(items))
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more {noun}".strip()])


def places(sources: Iterable[str]) -> str:
    """Sources as a sentence names them."""
    return few(map(short_name, sources), PLACES, "sources")


def gained_and_lost(then: Iterable[str], now: Iterable[str], one: str = "", many: str = "") -> str:
    """How two sets differ, as a phrase: "gained the alias -s and lost the aliases -a and -b"."""
    old, new = set(then), set(now)
    sides = (("gained", sorted(new - old)), ("lost", sorted(old - new)))
    return " and ".join(
        " ".join(filter(None, [verb, many if values[1:] else one, few(values, 8)])) for verb, values in sides if values
    )
