"""A name or value that the row's description quotes has gone from the sources."""

import re
from collections.abc import Iterator

from pipeline.judge.catalog import Catalog
from pipeline.judge.changes import Pair
from pipeline.judge.drafts import Draft, places
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Evidence, Kind
from pipeline.read.keys import key_named, respell_chords
from pipeline.read.statements import statements_of
from pipeline.read.values import unquote

SHORTEST = 3  # characters; anything shorter turns up, and goes, by accident
WEIGHT = 5  # above any other rewording: the row itself holds the words that went


def literal_gone(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    shelf = trace.shelf
    if shelf.is_unchanged:
        return
    explained = {value for pair in pairs for change in pair.changes.values() for value in change.lost}
    for written in trace.claim.literals:
        literal = key_named(written) or unquote(written)
        if (
            len(literal) < SHORTEST
            or literal.lower() in explained
            or _first_use(literal, [*shelf.now, *shelf.left.values()])
        ):
            continue
        if was := _first_use(literal, shelf.then):
            message = f"The row names {literal}, which is gone from {places([was.source])}."
            yield Draft(Kind.REWORDED, literal, ("named",), message, [was], WEIGHT)


def _first_use(literal: str, catalogs: list[Catalog]) -> Evidence | None:
    pattern = re.compile(rf"(?<![\w-]){re.escape(literal)}(?![\w-])")
    respell = respell_chords if key_named(literal) else str
    for catalog in catalogs:
        page = catalog.text.page
        if any(name.text == literal for name in page.names):
            passage = next(
                passage for passage in page.passages if any(name.text == literal for name in passage.names)
            )
            return catalog.text.cite(passage.line, passage.text)
        for passage, text in (
            zip(page.passages, page.texts, strict=True) if literal in respell(page.text) else ()
        ):
            if pattern.search(respell(text)):
                said = next((s for s in statements_of(passage) if literal in respell(s.text)), None)
                return (
                    catalog.text.cite(said.line, said.text) if said else catalog.text.cite(passage.line, text)
                )
    return None
