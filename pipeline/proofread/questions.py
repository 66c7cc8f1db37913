"""What a proofreader is asked: about a row, and about a change."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from urllib.parse import urlsplit

from pydantic import BaseModel

from pipeline.bind.binding import bind_both
from pipeline.bind.row import Row
from pipeline.diff.compare import diff_of
from pipeline.model.finding import Verdict
from pipeline.model.report import SheetReport
from pipeline.model.review import row_digest
from pipeline.model.source import Role
from pipeline.model.tokens import MASK
from pipeline.model.urls import is_url, secrets_in, short_name
from pipeline.proofread.bearing import Bearing, bearings_for
from pipeline.proofread.excerpts import Excerpt, excerpts_for
from pipeline.proofread.news import Changed, RowNews, as_changed, changes_for, news_for
from pipeline.read.sources import Sources
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.results import for_each

MOST_ABOUT_CHANGES = 25  # questions for one sheet in one night, which take about 30 KB
# "@", which makes an agent read the file in "@notes.txt"; and what would end a line or move a cursor
TO_ESCAPE = re.compile("[@\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Question:
    id: str
    data: dict[str, object]

    @cached_property
    def line(self) -> str:
        text = json.dumps({"id": self.id, **self.data}, ensure_ascii=False, separators=(",", ":"))
        return TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Material(BaseModel):
    changes: list[Changed]
    excerpts: list[Excerpt]


class Questions:
    """One sheet's questions. Their ids are quick to find; the text is put together only for those that are asked."""

    def __init__(self, archive: Archive) -> None:
        self.archive, self._withheld = archive, _withheld(archive)
        self.digests = [row_digest(each.row.cmd, each.row.desc) for each in archive.rows]

    @cached_property
    def news(self) -> list[RowNews]:
        return news_for(self.archive, self._withheld)

    @cached_property
    def first_ids(self) -> list[str]:
        """For each row, the id of its question while nothing has changed. So a row is read once for each wording."""
        sections = (section.id for _, section, _ in self.archive.sheet.rows())
        return [self._id(section, digest) for section, digest in zip(sections, self.digests, strict=True)]

    @cached_property
    def row_ids(self) -> list[str]:
        """For each row, the id of today's question."""
        pairs = zip(self.first_ids, self.news, strict=True)
        return [self._id(first, news.state) if news.state else first for first, news in pairs]

    @cached_property
    def bearings(self) -> dict[str, Bearing]:
        """The questions about changes, by id, likeliest first."""
        return {self._id(each.state): each for each in bearings_for(self.archive, self.news, self._withheld)}

    def _id(self, *parts: str) -> str:
        return sha256("\0".join((self.archive.known_as, *parts)).encode()).hexdigest()[:16]

    @cached_property
    def _open_bearings(self) -> list[str]:
        answers = self.archive.state.answers
        done = {*answers, *(key for answer in answers.values() for key in answer.passed_over)}
        return [key for key in self.bearings if key not in done]

    @property
    def passed_over(self) -> list[str]:
        """The ids of the new questions about changes for which there is no room."""
        return self._open_bearings[MOST_ABOUT_CHANGES:]

    def unanswered(self, report: SheetReport, answered: Collection[str]) -> list[Question]:
        """The questions that have no answer yet, in the order in which to ask them.

        Changed rows come first, then changes, then first readings, with unconfirmed rows before the others.
        """
        is_touched = [row.verdict is Verdict.TOUCHED for row in report.rows]
        numbers = [n for n, key in enumerate(self.row_ids) if key not in answered and self.news[n].names]
        changed = sorted((n for n in numbers if self.news[n].state), key=lambda n: not is_touched[n])
        unread = (n for n in numbers if not self.news[n].state and report.rows[n].desc)
        changes = (key for key in self._open_bearings[:MOST_ABOUT_CHANGES] if key not in answered)
        found = [
            *self._about_rows(changed),
            *map(self._about_change, changes),
            *self._about_rows(sorted(unread, key=lambda n: bool(report.rows[n].confirmed))),
        ]
        return list({question.id: question for question in found}.values())

    def _about_rows(self, numbers: list[int]) -> Iterable[Question]:
        rows, withheld = [self.archive.rows[number] for number in numbers], self._withheld
        materials = for_each(self.archive, rows, _Material, partial(_material, withheld), " ".join(withheld))
        for number, material in zip(numbers, materials, strict=True):
            if material.changes or material.excerpts:
                texts = {key: self._labelled(parts) for key, parts in material if parts}
                yield Question(self.row_ids[number], self._row(number) | texts)

    def _about_change(self, key: str) -> Question:
        bearing = self.bearings[key]
        passage = {"passage": bearing.passage} if bearing.passage else {}
        rows = [{"row": self.digests[number], **self._row(number)} for number in bearing.rows]
        return Question(key, {"changes": self._labelled(bearing.changes), **passage, "rows": rows})

    def _row(self, number: int) -> dict[str, object]:
        row = self.archive.rows[number].row
        return {"section": row.titles.strip(), "cmd": row.cmd, "desc": row.desc}

    def _labelled(self, parts: Sequence[Changed | Excerpt]) -> list[dict[str, str]]:
        return [part.model_dump(exclude_defaults=True) | {"source": self._label(part.source)} for part in parts]

    def _label(self, source: str) -> str:
        """What a source is called in a question: "flags.md", "kiln --help (help of version 1.4)"."""
        kept = self.archive.kept.get(source)
        if kept and kept.role is Role.HELP:
            return f"{source} (help{f' of version {kept.version}' if kept.version else ''})"
        return short_name(source)


def _material(withheld: Sequence[str], row: Row, then: Sources, now: Sources) -> _Material:
    before, after = bind_both(row, then, now)
    changes = changes_for(before, after, then, now, withheld)
    excerpts = excerpts_for(after, diff_of(then, now), now, changes, withheld)
    return _Material(changes=as_changed(changes), excerpts=excerpts)


def _withheld(archive: Archive) -> list[str]:
    """The pages that are fetched with credentials, or were while the sheet cited them."""
    config = archive.config
    if config.proofreader and config.proofreader.private_pages:
        return []
    hosts = {host.lower().rpartition(":")[0] or host.lower() for host in config.fetch.headers}
    urls = {name: name for name in archive.kept if is_url(name)} | archive.sheet.urls
    return [name for name, url in urls.items() if secrets_in(url) or MASK in name or urlsplit(url).hostname in hosts]
