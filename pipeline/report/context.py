"""The passages around a quote. A report carries them, so that it shows them still when the snapshots have moved on."""

from bisect import bisect_right
from typing import NamedTuple

from pipeline.model.finding import Evidence
from pipeline.snapshots.archive import Archive

LONGEST = 700  # characters of one passage


class Around(NamedTuple):
    text: str
    is_quoted: bool


class Contexts:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    def of(self, evidence: Evidence) -> list[Around]:
        """The passage that holds it, between its neighbours."""
        text = self._archive.by_file.get(evidence.file)
        page = self._archive.page(evidence.source, text) if text else None
        passages = sorted((p for p in page.passages if p.parts), key=lambda passage: passage.line) if page else []
        at = max(0, bisect_right(passages, evidence.line, key=lambda passage: passage.line) - 1)
        near = passages[max(0, at - 1) : at + 2]
        return [Around(_clipped(passage.text, evidence.quote), passage is passages[at]) for passage in near]


def _clipped(text: str, quote: str) -> str:
    start = max(0, text.find(quote[:40]) - LONGEST // 2) if len(text) > LONGEST else 0
    return f"{'… ' * bool(start)}{text[start : start + LONGEST]}{' …' * (len(text) > start + LONGEST)}"
