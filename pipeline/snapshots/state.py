"""What is kept for one sheet, in memory."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import date

from pydantic import BaseModel

from pipeline.model.finding import Decision
from pipeline.model.source import Format, Role, Side, Snapshot, Status
from pipeline.model.urls import is_url

# HTML is stored as .txt so that opening a snapshot runs none of the site's scripts.
ENDINGS = {Format.MARKDOWN: "md", Format.HTML: "html.txt", Format.HELP: "txt", Format.LIST: "txt"}


@dataclass(frozen=True)
class Kept:
    role: Role
    status: Status
    since: date
    reason: str | None = None
    moved_to: str | None = None
    version: str | None = None  # of the program that printed this help
    latest: Snapshot | None = None  # the last good reading
    verified: Snapshot | None = None


class Review(BaseModel, frozen=True):
    date: date
    version: str | None = None
    accepted: dict[str, Decision]
    not_read: list[str]


@dataclass
class State:
    sheet_id: str
    sources: dict[str, Kept] = field(default_factory=dict)
    baseline: dict[str, list[str]] = field(default_factory=dict)  # each section's sources at the last review
    decisions: dict[str, Decision] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)
    first_seen: dict[str, date] = field(default_factory=dict)
    on_disk: dict[str, str] = field(default_factory=dict)  # as loaded, so that only changes are written

    @property
    def latest_digests(self) -> list[str]:
        return sorted({kept.latest.digest for kept in self.sources.values() if kept.latest})


def file_of(source: str, side: Side, form: Format) -> str:
    """Named after the source. The hash keeps any two apart, on a disk that ignores case too."""
    readable = source.partition("://")[2].partition("/")[2] if is_url(source) else source
    slug = "-".join(re.findall("[a-z0-9]+", re.sub(r"\.(?:mdx?|html?|txt)$", "", readable.lower())))[-60:].strip("-")
    return f"{side}/{slug or 'home'}.{hashlib.sha256(source.encode()).hexdigest()[:12]}.{ENDINGS[form]}"


def replace_source(state: State, old: str, new: str) -> None:
    """A moved page takes its snapshots along, unless the new address already has a baseline of its own."""
    if (there := state.sources.get(new)) and there.verified:
        return
    state.sources[new] = replace(state.sources.pop(old), status=Status.OK, moved_to=None)
    for section, names in state.baseline.items():
        state.baseline[section] = [new if name == old else name for name in names]
