"""The text around a statement or an entry that belongs with it."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from pipeline.read.commands import names_of, scope_of
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, indexed, passage_numbers
from pipeline.read.statements import Statement

REFERS_BACK = re.compile(r"(?:It|Its|This|They|Defaults?|The default|By default)\b")  # "It is on by default."


def with_context(mention: Statement, source: Source) -> list[Statement]:
    """A mention with the text that goes with it: sentences that refer back, its comment, and a list that follows."""
    statements = source.statements_of(mention.passage)
    at = end = statements.index(mention)
    while end + 1 < len(statements) and (after := statements[end + 1]).line == mention.line:
        if not (REFERS_BACK.match(after.text) or mention.is_head):
            break
        end += 1
    has_comment = at and mention.is_code and statements[at - 1].is_code and statements[at - 1].text.startswith("# ")
    listed = listed_after(mention.passage, source) if end + 1 == len(statements) else []
    return [*statements[at - bool(has_comment) : end + 1], *listed]


def listed_after(lead_in: Passage, source: Source) -> list[Statement]:
    items = takewhile(lambda passage: lead_in.line <= passage.line <= lead_in.leads_to, _after(lead_in, source))
    return [statement for passage in items for statement in source.statements_of(passage)]


def below(entry: Passage, source: Source) -> list[Statement]:
    """The prose under an entry's subheadings, less the entries and the commands that lie there too."""
    if not entry.is_heading:
        return []
    inside = takewhile(lambda passage: len(passage.trail) > len(entry.trail), _after(entry, source))
    own = {scope_of(source, entry), *(name.text for name in names_of(source, entry))}
    prose = (each for each in inside if not each.names and scope_of(source, each) in own)
    return [statement for passage in prose for statement in source.statements_of(passage)]


@indexed
def interruptions(source: Source) -> dict[Passage, Passage]:
    """Each passage of prose between two entries under one heading, mapped to the entry before it.

    The prose is most likely about that entry.
    """
    found: dict[Passage, Passage] = {}
    for _, chapter in groupby(source.page.passages, lambda passage: passage.trail):
        entry = None
        since: list[Passage] = []
        for passage in chapter:
            if passage.signature and not passage.weak:
                found |= dict.fromkeys(since, entry) if entry else {}
                entry, since = passage, []
            else:
                since.append(passage)
    return found


def _after(passage: Passage, source: Source) -> Iterator[Passage]:
    passages = source.page.passages
    return (passages[number] for number in range(passage_numbers(source)[passage] + 1, len(passages)))
