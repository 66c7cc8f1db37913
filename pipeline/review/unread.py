"""The changes that nobody has read yet, in pages with the nearest to the sheet first."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from pipeline.diff.compare import COMMON_WORD
from pipeline.judge.rule_findings import digest, places
from pipeline.model.finding import Evidence, FindingReport, HunkReport, Kind
from pipeline.model.source import Role, Side
from pipeline.read.words import stems
from pipeline.report.phrases import count
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.readings import OpenHunk

PAGE = 8000  # characters of changed text
PAGES_WITH_EVIDENCE = 1  # in a report; each of the others has its own when its turn comes, or from `show`
NEAREST = 3  # rows beside a hunk
NAME_WEIGHT = 3  # of a word of a row's cmd, against one of its description
NEAR = 2.0  # the score from which a row is worth showing: about that of two uncommon words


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
        found.message += f" Page {number + 1} of the {len(pages)} that are left, with {total:,} in all." * bool(
            pages[1:]
        )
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
