"""A finding's evidence side by side, with the words that differ marked."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from pipeline.model.finding import Evidence, Finding, Kind
from pipeline.model.source import Side
from pipeline.model.urls import short_name
from pipeline.report.phrases import when

WORD = re.compile(r"-{0,2}\w+(?:[-./+]\w+)*|\s+|.")


class Piece(NamedTuple):
    text: str
    marked: bool


class Quote(NamedTuple):
    evidence: Evidence
    pieces: list[Piece]


class Column(NamedTuple):
    title: str
    tone: str  # "then", "now" or "side"
    quotes: list[Quote]


def columns(finding: Finding) -> list[Column]:
    if stances := list(dict.fromkeys(e.stance for e in finding.evidence if e.stance)):
        shared = set.intersection(*(set(WORD.findall(stance)) for stance in stances))
        return [
            Column(
                f"Says {stance}",
                "side",
                [_with_words(e, set(WORD.findall(stance)) - shared) for e in finding.evidence if e.stance == stance],
            )
            for stance in stances
        ]
    then, now = ([e for e in finding.evidence if e.snapshot is side] for side in (Side.VERIFIED, Side.LATEST))
    if finding.kind is Kind.CONFLICT:
        groups: dict[str, list[Quote]] = {}
        for evidence in finding.evidence:
            title = f"{short_name(evidence.source)}, {when(evidence)}"
            groups.setdefault(title, []).append(_against(evidence, []))
        return [Column(title, "side", quotes) for title, quotes in groups.items()]
    sides = (("Then", then, now), ("Now", now, then))
    return [Column(title, title.lower(), [_against(e, others) for e in own]) for title, own, others in sides if own]


def _with_words(evidence: Evidence, wanted: set[str]) -> Quote:
    return Quote(evidence, _merged([Piece(word, word in wanted and word[-1].isalnum()) for word in _words(evidence)]))


def _against(evidence: Evidence, others: list[Evidence]) -> Quote:
    """Marks what the most similar quote on the other side lacks."""
    own = _words(evidence)
    solid = [number for number, word in enumerate(own) if word.strip()]
    matchers = [
        SequenceMatcher(None, [own[n] for n in solid], [w for w in _words(other) if w.strip()], autojunk=False)
        for other in others
    ]
    if not (best := max(matchers, key=SequenceMatcher.ratio, default=None)):
        return Quote(evidence, [Piece("".join(own), False)])
    same = {solid[n] for block in best.get_matching_blocks() for n in range(block.a, block.a + block.size)}
    changed = set(solid) - same
    return Quote(
        evidence,
        _merged(
            [
                Piece(word, n in changed or (not word.strip() and {n - 1, n + 1} <= changed))
                for n, word in enumerate(own)
            ]
        ),
    )


def _words(evidence: Evidence) -> list[str]:
    return WORD.findall(evidence.quote.replace("`", ""))


def _merged(pieces: list[Piece]) -> list[Piece]:
    merged: list[Piece] = []
    for piece in pieces:
        if merged and merged[-1].marked == piece.marked:
            merged[-1] = Piece(merged[-1].text + piece.text, piece.marked)
        else:
            merged.append(piece)
    return merged
