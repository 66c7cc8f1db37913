"""The changes that nobody has read yet, in pages with the nearest to the sheet first.

Each reading since the last `verify` records the texts that it was made on. The changes are those from the baseline to
the first such texts, from there to the next, and so on until now. So nothing is shown twice, and a change that was
read and then taken back is news again.
"""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial

from pipeline.diff.compare import COMMON_WORD, diff_of
from pipeline.judge.notices.source_changes import Hunk, SourceChange, hunks_of
from pipeline.judge.rule_findings import digest, places
from pipeline.model.finding import Evidence, FindingReport, HunkReport, Kind
from pipeline.model.review import Action, Seen
from pipeline.model.source import Role, Side, Status
from pipeline.read.sources import Sources
from pipeline.read.words import stems
from pipeline.report.phrases import count
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of, digest_of_program

PAGE = 8000  # characters of changed text
PAGES_WITH_EVIDENCE = 3  # in a report; each of the others has its own when its turn comes, or from `show`
NEAREST = 3  # rows beside a hunk
NAME_WEIGHT = 3  # of a word of a row's cmd, against one of its description
NEAR = 2.0  # the score from which a row is worth showing: about that of two uncommon words


@dataclass
class OpenHunk:
    hunk: Hunk
    numbers: list[int]  # of those of its changes that are meant
    quotes: Callable[[], list[Evidence]]  # of all of them
    read_by: list[dict[str, bool]]  # for each change, the ids of what showed it: True for a question

    @property
    def changes(self) -> list[SourceChange]:
        return [self.hunk.changes[number] for number in self.numbers]

    @property
    def size(self) -> int:
        return sum(len(text) for change in self.changes for _, _, text in change.spots)

    def only(self, is_wanted: Callable[[SourceChange, dict[str, bool]], object]) -> list["OpenHunk"]:
        """The hunk with only those changes, or nothing if there are none."""
        numbers = [n for n in self.numbers if is_wanted(self.hunk.changes[n], self.read_by[n])]
        return [replace(self, numbers=numbers)] if numbers else []


def texts_now(archive: Archive) -> Seen:
    """What a reading records: the digest of each source that is not as in its baseline."""
    names = (name for name in archive.cited(archive.having(Role.PAGE)) if not archive.is_outdated(name))
    texts = ((name, archive.kept[name].latest) for name in names if archive.kept[name].status is not Status.GONE)
    return Seen(
        readings={name: text.digest for name, text in texts if text and text != archive.kept[name].verified}, rows=[]
    )


def all_changes(archive: Archive) -> list[OpenHunk]:
    """Every change since the last `verify`, read or not. One that several sources made alike comes once."""
    reviews, now = archive.memory.readings, texts_now(archive).readings
    stops = [{}, *(next(seen.readings for seen in review.seen if not seen.rows) for review in reviews), now]
    found: list[OpenHunk] = []
    read: dict[str, dict[str, bool]] = defaultdict(dict)
    for number in reversed(range(len(stops) - 1)):  # a reading covers what had changed by then
        for key, digests in reviews[number].read.items() if number < len(reviews) else ():
            for each in digests if key not in archive.memory.reopened(reviews[number]) else ():
                read[each][key] = reviews[number].action is Action.PROOFREAD
        found[:0] = (
            OpenHunk(
                hunk, [*range(len(hunk.changes))], quotes, [{**read.get(each.digest, {})} for each in hunk.changes]
            )
            for hunk, quotes in _between(archive, stops[number], stops[number + 1], now)
        )
    return _without_reverts(found) if reviews else found


def _between(
    archive: Archive, then: Mapping[str, str], later: Mapping[str, str], now: Mapping[str, str]
) -> Iterator[tuple[Hunk, Callable[[], list[Evidence]]]]:
    """The hunks from one reading to a later one, each with a function that gives its quotes."""
    pairs = {}
    for name in archive.cited(archive.having(Role.PAGE)) if then != later else ():
        kept = archive.kept[name]
        old, new = (archive.texts.get(side.get(name, ""), kept.verified) for side in (then, later))
        if (
            old
            and new
            and old != new
            and (name in now or kept.status is not Status.GONE)
            and not archive.is_outdated(name)
        ):
            pairs[name] = {Side.VERIFIED: old, Side.LATEST: new}
    if not pairs:
        return
    sides = [
        [archive.source(name, pair[side]) for name, pair in pairs.items()] for side in (Side.VERIFIED, Side.LATEST)
    ]
    before, after = (Sources(archive.program, [source for source in side if source]) for side in sides)
    key = digest_of(
        [[(s.name, s.digest, s.probed, digest_of_program(s.program)) for s in side] for side in (before, after)]
    )
    worked_out = cache(lambda: hunks_of(diff_of(before, after)))

    def quotes_of(numbers: Iterable[int]) -> dict[str, list[Evidence]]:
        jobs = {str(number): partial(lambda n: worked_out()[n][1], number) for number in numbers}
        return archive.cache.results(list[Evidence], key, jobs)

    def listed() -> list[Hunk]:
        quotes_of(range(len(worked_out())))  # now, while the pages are at hand
        return [hunk for hunk, _ in worked_out()]

    def located(number: int) -> list[Evidence]:
        """A text moves to another file when a newer one comes."""
        quotes = quotes_of([number])[str(number)]
        files = (archive.state.file_of(each.source, pairs[each.source][each.snapshot]) for each in quotes)
        return [
            each.model_copy(update={"file": archive.folder + file}) for each, file in zip(quotes, files, strict=True)
        ]

    for number, hunk in enumerate(archive.cache.result(key, list[Hunk], listed)):
        yield hunk, partial(located, number)


def _without_reverts(hunks: list[OpenHunk]) -> list[OpenHunk]:
    """The hunks less each change that was taken back before anybody had read it, and less the taking back."""

    def words(hunk: Hunk, change: SourceChange, first: Side) -> tuple[object, ...]:
        sides = (tuple(text for side, _, text in change.spots if (side is first) == wanted) for wanted in (True, False))
        return hunk.source, hunk.under, *sides

    unread = [
        (each.hunk, change) for each in hunks for change, by in zip(each.changes, each.read_by, strict=True) if not by
    ]
    waiting: dict[tuple[object, ...], SourceChange] = {}
    gone = set()
    for hunk, change in unread:
        if first := waiting.pop(words(hunk, change, Side.LATEST), None):
            gone |= {id(first), id(change)}
        else:
            waiting[words(hunk, change, Side.VERIFIED)] = change
    return [left for each in hunks for left in each.only(lambda change, _: id(change) not in gone)]


def once_each(hunks: Iterable[OpenHunk], known: set[str]) -> list[OpenHunk]:
    """The hunks less the changes whose digests are `known`, or have come before."""

    def is_first(change: SourceChange, _: object) -> bool:
        is_known = change.digest in known
        known.add(change.digest)
        return not is_known

    return [left for each in hunks for left in each.only(is_first)]


def note_what_is_shown(findings: Iterable[FindingReport], hunks: list[OpenHunk]) -> None:
    """Give each finding the digests of the changes whose every word it quotes, in their place."""
    shown: dict[tuple[str, Side, int], list[tuple[Evidence, FindingReport]]] = defaultdict(list)
    for finding in findings:
        for quote in finding.evidence:
            shown[quote.spot].append((quote, finding))
    for each in hunks if shown else ():
        for change in each.changes:
            quoting = [
                {own.id: own for quote, own in shown.get((each.hunk.source, side, line), ()) if quote.shows(text)}
                for side, line, text in change.spots
            ]
            for key, finding in quoting[0].items():
                finding.reads += [change.digest] * all(key in others for others in quoting)


class Nearness:
    """Which rows a hunk is nearest to: those that share most with it, in words that few other rows have."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._rows = archive, defaultdict[str, dict[int, float]](dict)
        for number, watched in enumerate(archive.rows):
            for text, weight in ((watched.row.desc, 1), (watched.row.cmd, NAME_WEIGHT)):
                for stem in stems(text):
                    self._rows[stem][number] = weight

    def of(self, own: OpenHunk) -> tuple[float, list[int]]:
        """The score of its nearest row, and the numbers of the nearest few."""
        hunk, words = own.hunk, sorted({word for change in own.changes for word in change.stems.split()})
        scores, is_help = defaultdict[int, float](float), self._archive.kept[hunk.source].role is Role.HELP
        for rows in filter(None, map(self._rows.get, words)):
            for number, weight in rows.items() if len(rows) <= COMMON_WORD else ():
                scores[number] += weight / math.sqrt(len(rows))
        near = (number for number in scores if is_help or hunk.source in self._archive.rows[number].pages)
        best = heapq.nlargest(NEAREST, near, key=scores.__getitem__)
        return scores[best[0]] if best else 0, [number for number in best if scores[number] >= NEAR]


def pages_of(
    archive: Archive, hunks: list[OpenHunk], today: date, with_evidence: int | None
) -> Iterator[FindingReport]:
    """A finding for each page of these hunks. Within a page, those of one source stand together."""
    nearness = Nearness(archive) if hunks else None
    pages: list[list[tuple[OpenHunk, list[int]]]] = []
    room = 0
    for each, (_, near) in sorted(
        ((each, nearness.of(each)) for each in hunks if nearness), key=lambda pair: -pair[1][0]
    ):
        if (room := room - each.size) < 0:
            pages, room = [*pages, []], PAGE - each.size
        pages[-1].append((each, near))
    total = sum(len(each.numbers) for each in hunks)
    for number, page in enumerate(pages):
        sources = list(dict.fromkeys(each.hunk.source for each, _ in page))
        page.sort(key=lambda pair: sources.index(pair[0].hunk.source))
        found = page_finding(archive, page, today, with_evidence is None or number < with_evidence)
        found.message += f" Page {number + 1} of {len(pages)}, with {total:,} changes in all." if pages[1:] else ""
        yield found


def page_finding(
    archive: Archive, page: Sequence[tuple[OpenHunk, list[int]]], today: date, with_evidence: bool = True, key: str = ""
) -> FindingReport:
    reads = [change.digest for each, _ in page for change in each.changes]
    key, sources = key or digest(archive.known_as, *sorted(reads)), [each.hunk.source for each, _ in page]
    found = FindingReport(
        id=key,
        sheet=archive.sheet.id,
        kind=Kind.OTHER_CHANGE,
        subject=sources[0],
        message=f"{count(len(reads), 'change')} in {places(sources)} that no row's finding shows.",
        reads=reads,
        since=archive.state.first_seen.get(key, today),
    )
    numbers = itertools.count()
    for each, near in page if with_evidence else ():
        own = dict(zip(each.numbers, numbers, strict=False))
        quotes = (quote for quote in each.quotes() if quote.change in own)
        found.evidence += (quote.model_copy(update={"change": own[quote.change or 0]}) for quote in quotes)
        found.hunks.append(
            HunkReport(source=each.hunk.source, under=each.hunk.under, changes=[*own.values()], near=near)
        )
    return found
