"""Text for rows that have no name to look up: found by their words, or by a pin in config.yaml."""

from typing import NamedTuple

from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.bind.support import word_index
from pipeline.model.config import Pin
from pipeline.patterns import regex
from pipeline.read.lazy import indexed
from pipeline.read.mentions import quoting
from pipeline.read.names import PLACEHOLDER, is_distinctive, names_in
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, Sources, chapters_of
from pipeline.read.statements import Statement, padded, stems_of
from pipeline.read.words import stems, words

IS_SYNTAX = regex(r"\w[:(=]|[#{}$+*].*\w|\{.+\}")  # "# skip: all", "{env:KEY}", but not "exit codes"
TAKEN = 3  # statements; with more, any edit to a chapter would touch the row
# Loose overlap finds text for anything, so a chapter must hold every word of the row's title and this share of its
# description, or else most of a description that is long enough to be no accident.
WITH_TITLE, WITHOUT_TITLE, LONG_ENOUGH = 0.25, 0.6, 4
SHORT_CHAPTER = 16  # statements; one so short, under the row's own title, is all about the row


class Chapter(NamedTuple):
    passages: list[Passage]
    heading: frozenset[str]  # its stems
    stems: frozenset[str]


def pinned(sources: Sources, pin: Pin) -> list[Statement]:
    wanted = padded(words(pin.phrase or pin.heading or ""))
    statements = [statement for source in sources for statement in source.statements]
    if pin.phrase:
        return [statement for statement in statements if wanted in statement.words]
    return [s for s in statements if any(wanted == padded(words(t)) for t in (*s.passage.trail, s.passage.signature))]


def by_title(subject: Subject, row: Row, sources: Sources) -> list[Statement]:
    """Text that has a concept's title letter for letter; or the few best statements of the best chapter."""
    written = PLACEHOLDER.sub("", subject.name.text).strip() or subject.name.text
    if IS_SYNTAX.search(written) and (found := _best_quoting([written], row, sources)):
        return found
    title, described = stems(PLACEHOLDER.sub(" ", subject.name.text)), stems(row.prose)
    matches = ((_match(subject, title, described, each), each, s) for s in sources for each in _chapters(s))
    if not (match := max((each for each in matches if each[0]), key=lambda each: each[0], default=None)):
        return []
    _, best, source = match
    statements = [statement for passage in best.passages for statement in source.statements_of(passage)]
    scores = {s: len(s.stems & (title | described)) + 2 * len(s.stems & title) for s in statements}
    ranked = sorted(statements, key=lambda statement: -scores[statement])[:TAKEN]
    if title and title <= best.heading and len(statements) <= SHORT_CHAPTER:
        return list(dict.fromkeys([*ranked, *statements]))
    return [statement for statement in ranked if 2 * scores[statement] > scores[ranked[0]]] or ranked[:1]


def by_description(subject: Subject, row: Row, sources: Sources) -> list[Statement]:
    """For a title of several words that no chapter has: what covers the row's description, or else quotes its names."""
    if " " not in subject.name.text:
        return []
    support = word_index(sources).support(row, (), ())
    names = [text for text in row.literals if any(map(is_distinctive, names_in(text)))]
    return support if len(stems_of(support) & row.stems) >= LONG_ENOUGH else _best_quoting(names, row, sources)


def _best_quoting(literals: list[str], row: Row, sources: Sources) -> list[Statement]:
    found = [statement for text in literals for source in sources for statement in quoting(source, text)]
    return sorted(found, key=lambda statement: -len(statement.stems & row.stems))[:TAKEN]


@indexed
def _chapters(source: Source) -> list[Chapter]:
    found = []
    for trail, passages in chapters_of(source).items():
        if own := [passage for passage in passages if not (passage.foreign or passage.is_title)]:
            heading, said = stems(" ".join(trail[-1:])), (s for each in own for s in source.statements_of(each))
            found.append(Chapter(own, heading, heading | stems_of(said)))
    return found


def _match(subject: Subject, title: frozenset[str], described: frozenset[str], chapter: Chapter) -> float:
    passages, heading, held = chapter
    share = len(described & held) / len(described) if described else 1.0
    if subject.value:  # a prefix such as "@" must be there as one
        shown = any(f"`{subject.value}" in passage.text for passage in passages)
        return share + len(title & held) if shown and share >= WITH_TITLE else 0
    in_heading = bool(title) and title <= heading
    titled = in_heading or (bool(title) and title <= held and share >= WITH_TITLE)
    is_described = share >= WITHOUT_TITLE and len(described & held) > LONG_ENOUGH and " " in subject.name.text
    if not (titled or is_described):
        return 0
    brevity = 1 / (10 + len(held))  # too small to do more than break a tie
    return share + titled + in_heading / 2 + brevity
