"""A name or value that the row's description quotes has gone from the sources."""

import re
from collections.abc import Iterator

from pipeline.judge.catalog import Catalog
from pipeline.judge.changes import Pair
from pipeline.judge.drafts import Draft, places
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Evidence, Kind
from pipeline.read.facts.values import unquote, value_of
from pipeline.read.keys import key_named, respell_chords
from pipeline.read.names import Name, Type
from pipeline.read.passages import Passage
from pipeline.read.statements import statements_of

SHORTEST = 3  # characters; anything shorter turns up, and goes, by accident
WEIGHT = 5  # above any other rewording: the row itself holds the words that went


def literal_gone(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    shelf = trace.shelf
    if shelf.is_unchanged:
        return
    explained = {value for pair in pairs for change in pair.changes.values() for value in change.lost}
    for written in trace.claim.literals:
        literal = ("+" in written and key_named(written)) or unquote(written)
        if len(literal) < SHORTEST or not explained.isdisjoint({literal, literal.lower(), value_of(literal)}):
            continue
        if any(pair.dropped(literal) for pair in pairs):
            continue  # it was in the subject's own entry, so the net has it
        if not _first_use(literal, [*shelf.now, *shelf.left.values()]) and (was := _first_use(literal, shelf.then)):
            message = f"The row names {literal}, which is gone from {places([was.source])}."
            yield Draft(Kind.REWORDED, literal, ("named",), message, [was], WEIGHT)


def _first_use(literal: str, catalogs: list[Catalog]) -> Evidence | None:
    is_key = "+" in literal and key_named(literal)
    for catalog in catalogs:
        if is_key and (defined := catalog.definitions(Name(Type.KEY, literal))):
            return defined[0].cite()
        passages = (
            (excerpt.passage for excerpt in catalog.mentions(Name(Type.KEY, literal)))
            if is_key
            else catalog.text.page.holding(literal)
        )
        for passage in passages:
            if found := _use_in(passage, literal, catalog):
                return found
    return None


def _use_in(passage: Passage, literal: str, catalog: Catalog) -> Evidence | None:
    if any(name.text == literal for name in passage.names):
        return catalog.text.cite(passage.line, passage.text)
    respell = respell_chords if "+" in literal else str
    pattern = re.compile(rf"(?<![\w-]){re.escape(literal)}(?![\w-])")
    if not pattern.search(respell(passage.text)):
        return None
    said = next((s for s in statements_of(passage) if literal in respell(s.text)), None)
    return catalog.text.cite(said.line, said.text) if said else catalog.text.cite(passage.line, passage.text)
