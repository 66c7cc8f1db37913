"""What a rule yields, and the phrases that messages share."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.urls import short_name

QUOTED = 3  # sources to quote for one fact; the message counts the rest
ID_LENGTH = 8  # hex digits; at 6, one sheet in a thousand would have two findings with one id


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
    edits: list[Edit] = field(default_factory=list)

    def id(self, sheet_id: str) -> str:
        key = "\0".join((sheet_id, self.kind, self.subject, *self.basis))
        return hashlib.sha256(key.encode()).hexdigest()[:ID_LENGTH]


def listed(items: Iterable[str], last: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    *others, final = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def places(sources: Iterable[str]) -> str:
    """Sources as a sentence names them."""
    names = list(dict.fromkeys(map(short_name, sources)))
    return listed(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more sources"])


def clip(text: str, most: int = 70) -> str:
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"
