"""The changes that nobody has read yet, in pages with the nearest to the sheet first."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial

from pipeline.diff.compare import COMMON_WORD
from pipeline.judge.rule_findings import digest, places
from pipeline.model.finding import Evidence, FindingReport, HunkReport, Kind
from pipeline.model.source import Role, Side
from pipeline.read.words import stems
from pipeline.report.phrases import count
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of
from pipeline.snapshots.readings import OpenHunk, packed

PAGE = 8000  # characters of changed text
PAGES_WITH_EVIDENCE = 1  # in a report; each of the others has its own when its turn comes, or from `show`
NEAREST = 3  # rows beside a hunk
NAME_WEIGHT = 3  # of a word of a row's cmd, against one of its description
NEAR = 2.0  # the score from which a row is worth showing: about that of two uncommon words
Worded = tuple[str, bool, str]  # of a hunk: its source, whether that is help, and the stems of its changes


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


def _nearest_first(archive: Archive, hunks: list[Worded]) -> list[tuple[int, list[int]]]:
    """Each hunk's number, with its nearest rows: those that share most with it, in words that few other rows have."""
    rows_with = defaultdict[str, dict[int, int]](dict)
    for number, watched in enumerate(archive.rows):
        for text, weight in ((watched.row.desc, 1), (watched.row.cmd, NAME_WEIGHT)):
            for stem in stems(text):
                rows_with[stem][number] = weight
    found = []
    for at, (source, is_help, words) in enumerate(hunks):
        scores = defaultdict[int, float](float)
        for rows in (rows_with[word] for word in sorted(rows_with.keys() & words.split())):
            for number, weight in rows.items() if len(rows) <= COMMON_WORD else ():
                scores[number] += weight / math.sqrt(len(rows))
        near = (number for number in scores if is_help or source in archive.rows[number].pages)
        best = heapq.nlargest(NEAREST, near, key=scores.__getitem__)
        found.append((-scores[best[0]] if best else 0, at, [number for number in best if scores[number] >= NEAR]))
    return [(at, near) for _, at, near in sorted(found)]


def _ranked(archive: Archive, hunks: list[OpenHunk]) -> list[tuple[OpenHunk, list[int]]]:
    """As `_nearest_first`, from the cache: most steps change neither the rows nor what is unread."""
    helps, rows = archive.having(Role.HELP), [(each.row.cmd, each.row.desc, each.pages) for each in archive.rows]
    worded = [(h.hunk.source, h.hunk.source in helps, " ".join(change.stems for change in h.changes)) for h in hunks]
    job = partial(_nearest_first, archive, worded)
    order = archive.cache.result(digest_of(rows, worded), list[tuple[int, list[int]]], job) if hunks else []
    return [(hunks[at], near) for at, near in order]


def pages_of(
    archive: Archive, hunks: list[OpenHunk], today: date, with_evidence: int | None
) -> Iterator[FindingReport]:
    """A finding for each page of these hunks. Within a page, those of one source stand together."""
    pages = packed(_ranked(archive, hunks), lambda pair: pair[0].size, PAGE)
    total = sum(len(each.numbers) for each in hunks)
    for number, page in enumerate(pages):
        sources = list(dict.fromkeys(each.hunk.source for each, _ in page))
        page.sort(key=lambda pair: sources.index(pair[0].hunk.source))
        found = page_finding(archive, page, today, with_evidence is None or number < with_evidence)
        if pages[1:]:
            found.message += f" Page {number + 1} of the {len(pages)} that are left, with {total:,} in all."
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
        hunk, own = each.hunk, dict(zip(each.numbers, numbers, strict=False))
        quotes = (quote for quote in each.quotes() if quote.change in own)
        found.evidence += (quote.model_copy(update={"change": own[quote.change or 0]}) for quote in quotes)
        found.hunks.append(HunkReport(source=hunk.source, under=hunk.under, changes=[*own.values()], near=near))
    return found
