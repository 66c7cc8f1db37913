"""The passages around a quote. A report carries them, so that it shows them still when the snapshots have moved on."""

from bisect import bisect_right
from typing import NamedTuple

from pipeline.model.finding import Evidence
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, indexed
from pipeline.snapshots.archive import Archive

LONGEST = 700  # characters of one passage


class Around(NamedTuple):
    text: str
    is_quoted: bool


@indexed
def _in_order(source: Source) -> list[Passage]:
    return sorted((passage for passage in source.page.passages if passage.parts), key=lambda passage: passage.line)


def around(archive: Archive, evidence: Evidence) -> list[Around]:
    """The passage that holds a quote, with the one before it and the one after."""
    source = archive.source(evidence.source, archive.by_file.get(evidence.file))
    passages = _in_order(source) if source else []
    at = max(0, bisect_right(passages, evidence.line, key=lambda passage: passage.line) - 1)
    near = passages[max(0, at - 1) : at + 2]
    return [Around(_clipped(passage.text, evidence.quote), passage is passages[at]) for passage in near]


def _clipped(text: str, quote: str) -> str:
    start = max(0, text.find(quote[:40]) - LONGEST // 2) if len(text) > LONGEST else 0
    return f"{'… ' * bool(start)}{text[start : start + LONGEST]}{' …' * (len(text) > start + LONGEST)}"
