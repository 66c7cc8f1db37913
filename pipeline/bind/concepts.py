"""Text for rows that have no name to look up: found by their words, or by a pin in config.yaml."""

from collections import defaultdict
from typing import NamedTuple

from pipeline.bind.subjects import Subject
from pipeline.model.config import Pin
from pipeline.read.document import Document
from pipeline.read.names import PLACEHOLDER
from pipeline.read.passages import Passage
from pipeline.read.statements import Statement, padded
from pipeline.read.words import stems, words

TAKEN = 3  # statements; with more, any edit to a chapter would touch the row
REFERENCE_SIZE = 12  # entries under one heading; so many have too little in common to be one chapter
# Loose overlap finds text for anything, so a chapter must hold every word of the row's title and this share of its
# description, or else most of a description that is long enough to be no accident.
WITH_TITLE, WITHOUT_TITLE, LONG_ENOUGH = 0.25, 0.6, 4
SHORT_CHAPTER = 16  # statements; one so short, under the row's own title, is all about the row
DESCRIBED = 0.3  # failing that, the share of a row's words that its support must cover


class Chapter(NamedTuple):
    document: Document
    passages: list[Passage]
    heading: frozenset[str]  # its stems
    stems: frozenset[str]


def pinned(documents: list[Document], pin: Pin) -> list[Statement]:
    wanted = padded(words(pin.phrase or pin.heading or ""))
    statements = [statement for document in documents for statement in document.statements]
    if pin.phrase:
        return [statement for statement in statements if wanted in statement.words]
    return [s for s in statements if any(wanted == padded(words(t)) for t in (*s.passage.trail, s.passage.signature))]


def by_words(chapters: list[Chapter], subject: Subject, described: frozenset[str]) -> list[Statement]:
    """The few statements that say what the row says, from the chapter that matches it best."""
    title = stems(PLACEHOLDER.sub(" ", subject.name.text))
    best = max(chapters, key=lambda chapter: _match(subject, title, described, chapter), default=None)
    if best is None or not _match(subject, title, described, best):
        return []
    statements = [statement for passage in best.passages for statement in best.document.statements_of(passage)]
    scores = {s: len(s.stems & (title | described)) + 2 * len(s.stems & title) for s in statements}
    ranked = sorted(statements, key=lambda statement: -scores[statement])[:TAKEN]
    if title and title <= best.heading and len(statements) <= SHORT_CHAPTER:
        return list(dict.fromkeys([*ranked, *statements]))
    return [statement for statement in ranked if 2 * scores[statement] > scores[ranked[0]]] or ranked[:1]


def chapters_of(document: Document) -> list[Chapter]:
    groups = defaultdict(list)
    for passage in document.page.passages:
        if not passage.foreign and not passage.is_title:
            groups[passage.trail].append(passage)
    chapters = []
    for trail, passages in groups.items():
        heading = stems(" ".join(trail[-1:]))
        is_reference = sum(bool(passage.names) for passage in passages) > REFERENCE_SIZE
        for part in [[passage] for passage in passages] if is_reference else [passages]:
            chapters.append(Chapter(document, part, heading, heading | stems(" ".join(p.text for p in part))))
    return chapters


def _match(subject: Subject, title: frozenset[str], described: frozenset[str], chapter: Chapter) -> float:
    _, passages, heading, held = chapter
    share = len(described & held) / len(described) if described else 1.0
    if subject.value:  # a prefix such as "@" must be there as one
        shown = any(f"`{subject.value}" in passage.text for passage in passages)
        return share + len(title & held) if shown and share >= WITH_TITLE else 0
    titled = bool(title) and title <= held and (share >= WITH_TITLE or title <= heading or len(title) >= LONG_ENOUGH)
    is_described = share >= WITHOUT_TITLE and len(described & held) > LONG_ENOUGH and " " in subject.name.text
    if not (titled or is_described):
        return 0
    in_heading = bool(title) and title <= heading
    brevity = 1 / (10 + len(held))  # too small to do more than break a tie
    return share + titled + in_heading / 2 + brevity
