"""A finding's evidence side by side, with the words that differ marked."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from pipeline.model.finding import Evidence, FindingReport, Kind
from pipeline.model.source import Side
from pipeline.model.urls import short_name
from pipeline.report.phrases import when

WORD = re.compile(r"-{0,2}\w+(?:[-./+]\w+)*|\s+|.")
MOST_WORDS = 2000  # on one side of a change; comparing costs the square of this
NOTHING = {"then": "Nothing; this text is new.", "now": "Nothing took its place."}


class Stretch(NamedTuple):
    text: str
    marked: bool


class Quote(NamedTuple):
    evidence: Evidence
    pieces: list[Stretch]


class Column(NamedTuple):
    title: str
    tone: str  # "then", "now" or "side"
    quotes: list[Quote]

    @property
    def instead(self) -> str:
        """What to say when it has no quote."""
        return NOTHING[self.tone]


def comparisons(finding: FindingReport) -> list[list[Column]]:
    """One for each change, then one for the quotes that belong to none."""
    changes = defaultdict(list)
    for evidence in finding.evidence:
        changes[evidence.change].append(evidence)
    rest = changes.pop(None, [])
    return [*map(_then_and_now, changes.values()), *([_sides(rest, finding.kind)] if rest else [])]


def _then_and_now(evidence: list[Evidence]) -> list[Column]:
    then, now = ([quote for quote in evidence if quote.snapshot is side] for side in (Side.VERIFIED, Side.LATEST))
    old, new = ([word for quote in side for word in _words(quote) if word.strip()] for side in (then, now))
    old_same, new_same = set(range(len(old))), set(range(len(new)))
    if old and new and max(len(old), len(new)) <= MOST_WORDS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        old_same = {n for block in blocks for n in range(block.a, block.a + block.size)}
        new_same = {n for block in blocks for n in range(block.b, block.b + block.size)}
    return [Column("Then", "then", _marked(then, old_same)), Column("Now", "now", _marked(now, new_same))]


def _marked(side: list[Evidence], same: set[int]) -> list[Quote]:
    """`same` counts the words of all its quotes in a row. A space between two marked words is marked too."""
    quotes, at = [], 0
    for evidence in side:
        pieces = []
        for word in _words(evidence):
            pieces.append(Stretch(word, at not in same and (not word.isspace() or at - 1 not in same)))
            at += not word.isspace()
        quotes.append(Quote(evidence, _merged(pieces)))
    return quotes


def _sides(evidence: list[Evidence], kind: Kind) -> list[Column]:
    stances = list(dict.fromkeys(quote.stance for quote in evidence if quote.stance))
    shared = set.intersection(*(set(WORD.findall(stance)) for stance in stances)) if stances else set()
    columns: dict[str, Column] = {}
    for quote in evidence:
        title, tone = when(quote).title(), when(quote)
        if kind is Kind.CONFLICT:
            title, tone = f"Says {quote.stance}" if quote.stance else f"{short_name(quote.source)}, {tone}", "side"
        own = set(WORD.findall(quote.stance or "")) - shared
        pieces = _merged([Stretch(word, word in own and word[-1].isalnum()) for word in _words(quote)])
        columns.setdefault(title, Column(title, tone, [])).quotes.append(Quote(quote, pieces))
    return list(columns.values())


def _words(evidence: Evidence) -> list[str]:
    return WORD.findall(evidence.quote.replace("`", ""))


def _merged(pieces: list[Stretch]) -> list[Stretch]:
    return [
        Stretch("".join(piece.text for piece in run), marked) for marked, run in groupby(pieces, lambda p: p.marked)
    ]
