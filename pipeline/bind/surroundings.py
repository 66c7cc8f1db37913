"""The text around a statement or an entry that belongs with it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, groupby, takewhile

from pipeline.model.finding import Evidence
from pipeline.patterns import regex
from pipeline.read.commands import names_of, scope_of
from pipeline.read.lazy import indexed
from pipeline.read.passages import CODE, HEADING, MEMBER, VALUE, Passage
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.read.words import sentences

ITEMS = 12  # of a list, beside a quote
NEARBY = 20  # passages; an entry that holds a line is at most so far above it, with the nested ones between
REFERS_BACK = regex(r"(?:It|Its|This|They|Defaults?|The default|By default)\b")  # "It is on by default."


def with_context(mention: Statement, source: Source) -> list[Statement]:
    """A mention with the text that goes with it: sentences that refer back, its comment, and a list that follows."""
    statements = source.statements_of(mention.passage)
    at = end = mention.number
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
    return (passages[number] for number in range(passage.number + 1, len(passages)))


def with_its_list(quote: Evidence, source: Source) -> Evidence:
    """The quote with what leads in to it, if it is an item of a list, and with the items that it leads in to."""
    passages, lines = _by_line(source)
    at = bisect_right(lines, quote.line)
    own = (s for passage in passages[max(0, at - NEARBY) : at] for s in source.statements_of(passage))
    statement = next((s for s in own if s.line == quote.line and s.text in quote.quote and not s.is_head), None)
    if not statement or statement.label == HEADING:
        return quote
    statements = source.statements_of(statement.passage)
    before = reversed(statements[: statement.number]) if statement.label in (VALUE, MEMBER) else ()
    above = next((each.text for each in before if each.label not in (VALUE, MEMBER)), "")
    lead = above if above.endswith(":") else _lead_ins(source).get(quote.line)
    is_a_lead_in = statement.text.endswith(":")
    after = statements[statement.number + 1 :]
    items = list(takewhile(lambda s: s.lead is statement or (is_a_lead_in and s.label in (VALUE, MEMBER, CODE)), after))
    items = items or (listed_after(statement.passage, source) if statement is statements[-1] else [])
    texts = [text for text in dict.fromkeys(each.text for each in items) if text not in chain(*quote.whole)]
    if not (lead or texts):
        return quote
    return quote.model_copy(update={"lead_in": lead or "", "items": (*texts[:ITEMS], *["…"] * bool(texts[ITEMS:]))})


@indexed
def _by_line(source: Source) -> tuple[list[Passage], list[int]]:
    passages = sorted(source.page.passages, key=lambda passage: passage.line)
    return passages, [passage.line for passage in passages]


@indexed
def _lead_ins(source: Source) -> dict[int, str]:
    """By the line of each item, the sentence that leads in to its list."""
    leads = (each for each in source.page.passages if each.leads_to and each.parts)
    texts = ((each, sentences(each.parts[-1].text)[-1:]) for each in leads)
    return {line: "".join(text) for each, text in texts for line in range(each.parts[-1].line + 1, each.leads_to + 1)}
