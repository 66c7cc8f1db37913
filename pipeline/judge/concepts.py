"""Evidence for rows that have no name to look up: by their words, or by a pin in config.yaml."""

from pipeline.judge.catalog import Catalog, Chapter, Excerpt
from pipeline.judge.rows import Claim, Subject
from pipeline.model.config import Pin
from pipeline.read.names import PLACEHOLDER, Name
from pipeline.read.passages import Passage
from pipeline.read.statements import Statement, padded, statements_of
from pipeline.read.words import likeness, stems, words

STILL_THERE = 0.4  # the likeness at which a sentence was reworded rather than removed
WATCHED = 3  # statements; more than this, and any edit to a chapter flags the row
# Loose overlap finds evidence for anything, so a chapter must hold every word of the row's title and this share
# of its description, or else most of a description that is long enough to be no accident.
WITH_TITLE, WITHOUT_TITLE, LONG_ENOUGH = 0.25, 0.7, 4


def pinned(catalogs: list[Catalog], name: Name, pin: Pin) -> list[Excerpt]:
    wanted = padded(words(pin.phrase or pin.heading or ""))
    found = []
    for catalog in catalogs:
        for passage in catalog.text.page.passages:
            statements = [Statement(passage.line, passage.signature), *statements_of(passage)]
            if pin.phrase:
                chosen = [statement for statement in statements if wanted in statement.words]
            else:
                under = any(wanted == padded(words(title)) for title in (*passage.trail, passage.signature))
                chosen = [statement for statement in statements if under and statement.text]
            if chosen:
                found.append(Excerpt(catalog.text, passage, name, chosen=chosen))
    return found


def by_words(catalogs: list[Catalog], subject: Subject, claim: Claim) -> list[Excerpt]:
    """The few statements that say what the row says, from the chapter that matches it best."""
    title = stems(PLACEHOLDER.sub(" ", subject.name.text))
    best: tuple[float, Catalog, list[Passage]] | None = None
    for catalog in catalogs:
        for chapter in catalog.chapters:
            score = _match(subject, title, claim, chapter)
            if score and (best is None or score > best[0]):
                best = (score, catalog, chapter.passages)
    if best is None:
        return []
    _, catalog, passages = best
    wanted = title | claim.stems
    scored = [
        (len(statement.stems & wanted) + 2 * len(statement.stems & title), passage, statement)
        for passage in passages
        for statement in statements_of(passage) or [Statement(passage.line, passage.signature)]
    ]
    scored.sort(key=lambda item: -item[0])
    top = [item for item in scored[:WATCHED] if 2 * item[0] > scored[0][0]] or scored[:1]
    return [Excerpt(catalog.text, passage, subject.name, chosen=[statement]) for _, passage, statement in top]


def successors(catalogs: list[Catalog], old: list[Excerpt]) -> list[Excerpt]:
    """What has become of the statements that backed a row, where its words no longer find them."""
    found = []
    for excerpt in old:
        wanted = excerpt.statements[0].stems
        candidates = [
            Excerpt(catalog.text, passage, excerpt.name, chosen=[statement])
            for catalog in catalogs
            for chapter in catalog.chapters
            if len(wanted & chapter.stems) >= STILL_THERE * len(wanted)
            for passage in chapter.passages
            for statement in statements_of(passage)
        ]
        best = max(candidates, key=lambda candidate: likeness(wanted, candidate.statements[0].stems), default=None)
        found += [best] if best and likeness(wanted, best.statements[0].stems) >= STILL_THERE else []
    return found


def _match(subject: Subject, title: frozenset[str], claim: Claim, chapter: Chapter) -> float:
    passages, heading, held = chapter
    share = len(claim.stems & held) / len(claim.stems) if claim.stems else 1.0
    if subject.value:  # a prefix such as "@" must be there as one
        shown = any(f"`{subject.value}" in passage.text for passage in passages)
        return share + len(title & held) if shown and share >= WITH_TITLE else 0
    titled = bool(title) and title <= held and (share >= WITH_TITLE or title <= heading or len(title) >= LONG_ENOUGH)
    described = share >= WITHOUT_TITLE and len(claim.stems & held) > LONG_ENOUGH and " " in subject.name.text
    if not (titled or described):
        return 0
    in_heading = bool(title) and title <= heading
    brevity = 1 / (10 + len(held))  # too small to do more than break a tie
    return share + titled + in_heading / 2 + brevity
