"""What a proofreader is asked: every change that it has not read, and the whole text for rows that it has not read."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import sha256
from itertools import count, groupby
from urllib.parse import urlsplit

from pipeline.model.config import QUESTION_SIZE
from pipeline.model.finding import Evidence, FindingReport, Kind
from pipeline.model.report import SheetReport
from pipeline.model.review import row_digest
from pipeline.model.source import SIDES, Role, Side, Status
from pipeline.model.tokens import MASK
from pipeline.model.urls import is_url, secrets_in, short_name
from pipeline.proofread.answers import marks_of, standing_answers
from pipeline.proofread.quotes import chapters_of, lines_of
from pipeline.report.view import around
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.readings import all_changes, once_each, packed, unread_in

# "@", which makes an agent read the file in "@notes.txt"; and what would end a line or move a cursor
TO_ESCAPE = re.compile("[@\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass
class Question:
    id: str
    data: dict[str, object]
    rows: dict[str, int] = field(default_factory=dict)  # the number of each, by its digest
    changes: list[str] = field(default_factory=list)  # their digests
    shown: dict[str, list[str]] = field(default_factory=dict)  # this and the next are as in an Answer
    texts: list[str] = field(default_factory=list)

    @cached_property
    def line(self) -> str:
        text = json.dumps({"id": self.id, **self.data}, ensure_ascii=False, separators=(",", ":"))
        return TO_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


@dataclass
class _Piece:
    """What is never split between two questions: the changes under one heading, or some chapters of one source."""

    source: str
    data: list[dict[str, str]]
    names: list[str]  # the digests of its changes, or the name of its text
    quotes: Sequence[Evidence] = ()
    alike: Collection[str] = ()  # all the sources that made one of its changes


def first_ids(archive: Archive) -> list[str]:
    """For each row, the id under which releases before 4.0.0 stored its first reading."""
    return [_id(archive, section.id, row_digest(row.cmd, row.desc)) for _, section, row in archive.sheet.rows()]


def _id(archive: Archive, *parts: str) -> str:
    return sha256("\0".join((archive.known_as, *parts)).encode()).hexdigest()[:16]


def _size(piece: _Piece) -> int:
    return len(json.dumps(piece.data, ensure_ascii=False))


class Questions:
    """One sheet's questions that have no answer yet, with those about changes first."""

    def __init__(self, archive: Archive, report: SheetReport) -> None:
        self._archive, self._report, self._withheld = archive, report, _withheld(archive)
        self._digests = [row_digest(row.cmd, row.desc) for row in report.rows]
        self._half = (settings.question_size if (settings := archive.config.proofreader) else QUESTION_SIZE) // 2
        rows = json.dumps([self._row(number, True) for number in range(len(report.rows))], ensure_ascii=False)
        self._room = max(2 * self._half - len(rows), self._half)

    def __iter__(self) -> Iterator[Question]:
        yield from self._about_changes()
        yield from self._about_text()

    def _about_changes(self) -> Iterator[Question]:
        """A row that the rules show is marked in one question, which holds all the changes of its findings."""
        answers, pieces = standing_answers(self._archive), []
        unread = unread_in(all_changes(self._archive, answers))
        made_in = defaultdict(set)  # a change is asked about once, but counts as read in every source that made it
        for each in unread:
            for made in each.changes:
                made_in[made.digest].add(each.hunk.source)
        for each in once_each((each for each in unread if each.hunk.source not in self._withheld), set()):
            quotes = [quote for quote in each.quotes() if quote.change in each.numbers]
            names = [change.digest for change in each.changes]
            alike = {source for name in names for source in made_in[name]}
            pieces.append(_Piece(each.hunk.source, self._changes(quotes, each.hunk.under), names, quotes, alike))
        parts = packed(pieces, _size, self._room) or [[]]
        held = [_words_in(quote for piece in part for quote in piece.quotes) for part in parts]
        looks: list[dict[int, list[str]]] = [{} for _ in parts]
        for number, findings in self._open_findings.items():
            marks = [mark for each in findings for mark in marks_of(each.id, each.changes)]
            if {*marks} <= {mark for each in answers.values() for mark in each.shown.get(self._digests[number], ())}:
                continue
            changes = [change for finding in findings for change in _changes_in(finding)]
            words = _words_in(quote for change in changes for quote in change)
            home = max(range(len(parts)), key=lambda at: len(words & held[at]))
            looks[home][number] = marks
            for change in changes:
                if not held[home].issuperset(own := _words_in(change)):
                    held[home].update(own)
                    parts[home].append(_Piece(change[0].source, self._changes(change), []))
        yield from (self._asking(part, look) for part, look in zip(parts, looks, strict=True) if part)

    def _asking(self, part: list[_Piece], looks: dict[int, list[str]]) -> Question:
        sources = {name for piece in part for name in (piece.source, *piece.alike)}
        numbers = sorted({*looks}.union(*(self._citing[name] for name in sources)))
        rows = [self._row(n, n in looks) | ({"backing": self._backing(n)} if n in looks else {}) for n in numbers]
        data: dict[str, object] = {"rows": rows, "changes": [change for piece in part for change in piece.data]}
        changes, own = [name for piece in part for name in piece.names], {self._digests[n]: n for n in numbers}
        shown: dict[str, list[str]] = {}
        for number, marks in looks.items():
            shown.setdefault(self._digests[number], []).extend(marks)
        key = _id(self._archive, *(changes or (mark for marks in looks.values() for mark in marks)), *own)
        return Question(key, data, own, changes, shown)

    @cached_property
    def _open_findings(self) -> dict[int, list[FindingReport]]:
        """By the row's number, the rules' findings whose evidence may be sent."""
        found = defaultdict(list)
        for finding in self._report.to_review:
            is_public = all(quote.source not in self._withheld for quote in finding.evidence)
            for row in finding.rows if finding.verdict and finding.kind is not Kind.DISPUTED and is_public else ():
                found[row.number].append(finding)
        return found

    def _changes(self, quotes: Sequence[Evidence], heading: str = "") -> list[dict[str, str]]:
        """The quotes of some changes in one source, as a model is shown them. A run of added lines is one change."""
        found: list[dict[str, str]] = []
        named: set[tuple[str, ...]] = set()  # the texts so far, among them the names of entries that came or went
        for own in (list(same) for _, same in groupby(quotes, lambda quote: quote.change)):
            then, now = (lines_of(quote for quote in own if quote.snapshot is side) for side in SIDES)
            sides = {"then": then, "now": now}
            texts = {key: text for key, text in sides.items() if text and (key == "now" or text != sides["now"])}
            before, entry = ("" if quote.is_in_a_table else quote.under or "" for quote in (own[0], own[-1]))
            named |= {(*texts, text.replace("`", "")) for text in texts.values()}
            own_name = "" if heading.endswith(entry) or (*texts, entry) in named else entry
            under = entry if " › " in entry else " › ".join(filter(None, [heading, own_name]))
            change = {"source": self._label(own[0].source), "under": under, **texts}
            has_moved = sides["then"] == sides["now"] or before.split(" › ")[-1] != entry.split(" › ")[-1]
            change |= {"in": own[-1].lead_in} if own[-1].lead_in and len(texts) > 1 else {}
            change |= {"was_under": before or heading} if has_moved else {}
            if found and change.keys() == found[-1].keys() and len(texts) == 1 and found[-1]["under"] == under:
                [(key, text)] = texts.items()
                found[-1][key] += "" if found[-1][key].endswith(text) else f"\n{text}"
            elif change not in found[-1:]:
                found.append(change)
        return found

    def _about_text(self) -> Iterator[Question]:
        """Each row meets each of its sources once. No id follows from the text, so that a slow answer still counts."""
        archive, answers, rows = self._archive, self._archive.state.answers, self._report.rows
        due = {n for n, key in enumerate(first_ids(archive)) if not (key in answers or rows[n].exempt)}
        met: dict[str, set[str]] = defaultdict(set)
        for answer in answers.values():
            for name in answer.texts:
                met[name].update(answer.read)

        def unread(piece: _Piece) -> list[int]:
            return [n for n in self._citing[piece.source] if n in due and self._digests[n] not in met[piece.names[0]]]

        used = {*answers, *(key for review in archive.state.reviews for key in review.read)}
        pieces = (piece for name in archive.cited(archive.having(Role.PAGE)) for piece in self._text_of(name))
        for part in packed(filter(unread, pieces), _size, self._room):
            own = sorted({number for piece in part for number in unread(piece)})
            start = urlsplit(part[0].source).path if is_url(part[0].source) else part[0].source
            used.add(key := next(each for n in count() if (each := _id(archive, start, str(n))) not in used))
            data: dict[str, object] = {
                "rows": [self._row(number, True) for number in own],
                "text": [text for piece in part for text in piece.data],
            }
            yield Question(key, data, {self._digests[n]: n for n in own}, texts=[piece.names[0] for piece in part])

    def _text_of(self, name: str) -> Iterator[_Piece]:
        """A source's text. A long one is cut at a fixed size, so that an edit to the sheet does not move the cuts."""
        archive = self._archive
        is_sent = name not in self._withheld and archive.kept[name].status is not Status.GONE
        if is_sent and not archive.is_outdated(name) and (source := archive.latest(name)):
            chapters = source.keep(list[str], partial(chapters_of, source), [source])
            lines = (line for each in chapters for line in (each.split("\n") if len(each) > self._half else [each]))
            for number, part in enumerate(packed(lines, len, self._half), 1):
                yield _Piece(name, [{"source": self._label(name), "text": "\n".join(part)}], [f"{name} {number}"])

    @cached_property
    def _citing(self) -> dict[str, list[int]]:
        """By source, the numbers of the rows that cite it."""
        found = defaultdict(list)
        for number, row in enumerate(self._archive.rows):
            for name in self._archive.cited(row.pages):
                found[name].append(number)
        return found

    def _row(self, number: int, is_marked: bool) -> dict[str, object]:
        own = self._report.rows[number].model_dump(include={"section", "cmd", "desc"})
        return {"row": self._digests[number], **own, **({"look": True} if is_marked else {})}

    def _backing(self, number: int) -> list[str]:
        """Today's passages that back a row, or that its findings set against it."""
        found = (each for finding in self._open_findings[number] for each in finding.evidence if each.change is None)
        quotes = [*self._report.rows[number].backing, *(each for each in found if each.snapshot is Side.LATEST)]
        near = (near for each in quotes if each.source not in self._withheld for near in around(self._archive, each))
        return list(dict.fromkeys(each.text for each in near if each.is_quoted))

    def _label(self, source: str) -> str:
        """What a source is called in a question: "flags.md", "kiln --help (help of version 1.4)"."""
        kept = self._archive.kept.get(source)
        if kept and kept.role is Role.HELP:
            return f"{source} (help{f' of version {kept.version}' if kept.version else ''})"
        return short_name(source)


def _words_in(quotes: Iterable[Evidence]) -> set[tuple[Side, str]]:
    """What a model reads of these quotes, whichever cell of a table's row each is of."""
    return {
        (each.snapshot, " ".join(t for _, t in each.whole) if each.is_in_a_table else each.quote) for each in quotes
    }


def _changes_in(finding: FindingReport) -> list[list[Evidence]]:
    """The quotes of each change that a finding shows."""
    found = defaultdict(list)
    for quote in finding.evidence:
        if quote.change is not None or quote.snapshot is Side.VERIFIED:
            found[quote.source, quote.change].append(quote)
    return list(found.values())


def _withheld(archive: Archive) -> Collection[str]:
    """The pages that are fetched with credentials, or were while the sheet cited them."""
    config = archive.config
    if config.proofreader and config.proofreader.private_pages:
        return []
    hosts = {host.lower().rpartition(":")[0] or host.lower() for host in config.fetch.headers}
    urls = {name: name for name in archive.kept if is_url(name)} | archive.sheet.urls
    return {name for name, url in urls.items() if secrets_in(url) or MASK in name or urlsplit(url).hostname in hosts}
