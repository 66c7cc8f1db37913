"""Changes to a definition that no sentence shows: to its arguments, its type, or a tick in a column."""

import re
from collections.abc import Iterator

from pipeline.judge.accounts import Said
from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Pair
from pipeline.model.urls import is_url
from pipeline.read.facts.arguments import arguments_of, differ
from pipeline.read.facts.values import agree, value_of
from pipeline.read.names import Type
from pipeline.read.statements import Statement

# "[boolean]", "Type: `string`", "(number)", or a cell of its own
TYPE = re.compile(r"(?:Type: |[(\[])?`?(bool|string|num|int|float|array|object)(?:ean|ber|eger)?`?[)\]]?:?", re.I)
NUMBERS = {"int": "num", "float": "num"}


def changed_in_place(pair: Pair, then: list[Said], now: list[Said]) -> Iterator[tuple[Said, Said]]:
    if pair.then.source != pair.now.source or not len(pair.then.definitions) == len(pair.now.definitions) == 1:
        return
    old, new = pair.then.definitions[0], pair.now.definitions[0]
    if _arguments_changed(old, new):
        yield Said(old, old.head), Said(new, new.head)
    was, is_now = (next((said for said in side if _type_in(said.statement)), None) for side in (then, now))
    if was and is_now and _type_in(was.statement) != _type_in(is_now.statement):
        yield was, is_now
    cells = {said.statement.label: said for said in now if said.statement.label[:1].isalpha()}
    for said in then:
        cell = cells.get(said.statement.label)
        is_a_tick = value_of(said.statement.text) in ("true", "false") and not said.statement.default
        if cell and is_a_tick and not agree(said.statement.text, cell.statement.text):
            yield said, cell


def _arguments_changed(old: Excerpt, new: Excerpt) -> bool:
    if old.name.type not in (Type.FLAG, Type.COMMAND, Type.SUBCOMMAND) or old.passage.weak or new.passage.weak:
        return False
    before, after = arguments_of(old.passage), arguments_of(new.passage)
    if not (before and after):  # a page may leave all placeholders out; help does not
        bare = new if before else old
        neighbours = (p for p in bare.text.page.passages if p.trail == bare.passage.trail and p.names)
        would_show = not is_url(bare.source) or any(map(arguments_of, neighbours))
        return bool(before or after) and old.name.type is Type.FLAG and would_show
    return differ(before, after)


def _type_in(statement: Statement) -> str | None:
    found = TYPE.fullmatch(statement.text)
    return NUMBERS.get(found[1].lower(), found[1].lower()) if found else None
