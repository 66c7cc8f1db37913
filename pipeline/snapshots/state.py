"""What is kept for one sheet, in memory."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import lru_cache

from pipeline.model.answer import Answer
from pipeline.model.file_names import portable
from pipeline.model.review import Review
from pipeline.model.source import Format, Role, Side, Snapshot, Status
from pipeline.model.urls import is_url

# HTML is stored as .txt so that opening a snapshot runs none of the site's scripts.
ENDINGS = {Format.MARKDOWN: "md", Format.HTML: "html.txt", Format.HELP: "txt", Format.LIST: "txt"}
CONFIRMED = "confirmed"  # the folder of the texts that rows were confirmed on, where those are not the baseline


@dataclass(frozen=True)
class Kept:
    role: Role
    status: Status
    since: date
    reason: str | None = None
    moved_to: str | None = None
    version: str | None = None  # of the program that printed this help
    installed: str | None = None  # that of the last check's program, if it was older and so its text was not taken
    latest: Snapshot | None = None  # the last good reading
    verified: Snapshot | None = None

    @property
    def text(self) -> Snapshot | None:
        """The latest snapshot, or else the baseline."""
        return self.latest or self.verified


@dataclass
class State:
    sheet_id: str
    known_as: str | None = None  # the id under which it was first checked, which goes into the ids of its findings
    sources: dict[str, Kept] = field(default_factory=dict)
    reviews: list[Review] = field(default_factory=list)  # oldest first
    confirmed: dict[str, Snapshot] = field(default_factory=dict)  # by digest
    first_seen: dict[str, date] = field(default_factory=dict)
    answers: dict[str, Answer] = field(default_factory=dict)  # a proofreader's, by the id of their question
    on_disk: dict[str, str] = field(default_factory=dict, compare=False)  # as loaded, so that only changes are written

    @property
    def latest_digests(self) -> list[str]:
        return sorted({kept.latest.digest for kept in self.sources.values() if kept.latest})

    @property
    def texts(self) -> dict[str, Snapshot]:
        """Every stored text that a row's memory can refer to, by digest."""
        stored = (snapshot for kept in self.sources.values() for snapshot in (kept.latest, kept.verified) if snapshot)
        return self.confirmed | {snapshot.digest: snapshot for snapshot in stored}

    def latest(self, source: str) -> Snapshot | None:
        return self.sources[source].latest if source in self.sources else None

    def file_of(self, source: str, snapshot: Snapshot) -> str:
        """Where that text of that source is stored."""
        for name in (source, *(self.sources if snapshot.digest not in self.confirmed else ())):
            if (kept := self.sources.get(name)) and snapshot in (kept.latest, kept.verified):
                return file_of(name, Side.LATEST if snapshot == kept.latest else Side.VERIFIED, snapshot.format)
        return confirmed_file(snapshot)

    def moment(self, now: datetime) -> datetime:
        """The time for a new review: `now`, or just after the last review if another machine's clock was ahead."""
        return max([now, *(review.at + timedelta(microseconds=1) for review in self.reviews[-1:])])

    def add(self, review: Review) -> None:
        """Add a review, and keep the texts that it refers to unless they are baselines."""
        texts, baselines = self.texts, {kept.verified.digest for kept in self.sources.values() if kept.verified}
        wanted = {digest for seen in review.seen for digest in seen.readings.values() if digest} - baselines
        self.confirmed = self.confirmed | {digest: texts[digest] for digest in sorted(wanted)}
        self.reviews = [*self.reviews, review]


@lru_cache(2**13)
def file_of(source: str, side: Side, form: Format) -> str:
    """The path of a source's snapshot, named after the source.

    The hash keeps any two apart, on a disk that ignores case too.
    """
    readable = source.partition("://")[2].partition("/")[2] if is_url(source) else source
    slug = "-".join(re.findall("[a-z0-9]+", re.sub(r"\.(?:mdx?|html?|txt)$", "", readable.lower())))[-60:].strip("-")
    return f"{side}/{portable(slug or 'home')}.{hashlib.sha256(source.encode()).hexdigest()[:12]}.{ENDINGS[form]}"


def confirmed_file(snapshot: Snapshot) -> str:
    """The path of a text that rows were confirmed on. It follows from the text, so two branches store one file."""
    return f"{CONFIRMED}/{snapshot.digest}.{snapshot.format}.txt"


def with_source_moved(state: State, old: str, new: str) -> State:
    """The state with a page's snapshots under its new address, unless that already has a baseline of its own."""
    if (there := state.sources.get(new)) and there.verified:
        return state
    others = {name: kept for name, kept in state.sources.items() if name != old}
    return replace(state, sources=others | {new: replace(state.sources[old], status=Status.OK, moved_to=None)})
