"""The passages around a quote. A report carries them, so that it shows them still when the snapshots have moved on."""

from bisect import bisect_right
from typing import NamedTuple

from pipeline.bind.case import Case
from pipeline.model.finding import Evidence

LONGEST = 700  # characters of one passage


class Around(NamedTuple):
    text: str
    is_quoted: bool


class Contexts:
    def __init__(self, case: Case) -> None:
        self._documents = {document.origin.file: document for document in case.documents}

    def of(self, evidence: Evidence) -> list[Around]:
        """The passage that holds it, between its neighbours."""
        page = document.page if (document := self._documents.get(evidence.file)) else None
        passages = sorted((p for p in page.passages if p.parts), key=lambda passage: passage.line) if page else []
        at = max(0, bisect_right(passages, evidence.line, key=lambda passage: passage.line) - 1)
        near = passages[max(0, at - 1) : at + 2]
        return [Around(_clipped(passage.text, evidence.quote), passage is passages[at]) for passage in near]


def _clipped(text: str, quote: str) -> str:
    start = max(0, text.find(quote[:40]) - LONGEST // 2) if len(text) > LONGEST else 0
    return f"{'… ' * bool(start)}{text[start : start + LONGEST]}{' …' * (len(text) > start + LONGEST)}"
