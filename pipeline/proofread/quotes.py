"""How a source's words are written out for a model, and how the words that it quotes are found again."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from pipeline.model.finding import Evidence
from pipeline.read.passages import HEADING
from pipeline.read.sources import Source, Sources, indexed
from pipeline.read.statements import Statement
from pipeline.read.words import squash

SHORTEST_QUOTE = 8  # characters; anything shorter stands in any source
BARE_CELL = 40  # characters; a shorter cell is a value, which means nothing without its column
GAP = "…"
BREAK = re.compile(r" ?\n(?: \n| )?")  # the end of a line of code, and the start of the next: "\n \n"


def written(statements: Iterable[Statement]) -> str:
    """The statements as running text. Code and headings keep their lines, and a short cell gets its column's name."""
    texts = (f"\n{each.text}\n" if each.is_code or each.label == HEADING else _labelled(each) for each in statements)
    return BREAK.sub("\n", " ".join(texts)).strip()


def place_of(statement: Statement) -> str:
    """The headings and the entry that it stands under."""
    passage = statement.passage
    return " › ".join(filter(None, [*passage.trail[-2:], "" if statement.is_head else passage.signature]))


def find_quote(quote: str, now: Sources) -> Evidence | None:
    """Where these words stand today, in one piece. Spaces, quotation marks and backticks do not count."""
    wanted = _bare(quote.strip(f" .{GAP}"))
    for source in now if len(wanted) >= SHORTEST_QUOTE else ():
        for is_labelled in (True, False):
            statements, text, ends = _whole_text(source, is_labelled)
            if (at := text.find(wanted)) >= 0:
                first = statements[bisect_right(ends, at)]
                return source.origin.cite(first.line, quote).model_copy(update={"under": place_of(first) or None})
    return None


@indexed
def _whole_text(source: Source, is_labelled: bool) -> tuple[list[Statement], str, list[int]]:
    """The source's statements, all their words, and the offset at which each ends."""
    statements = [each for each in source.statements if not each.passage.foreign]
    texts = [_bare(_labelled(each) if is_labelled else each.text) for each in statements]
    return statements, "".join(texts), list(accumulate(map(len, texts)))


def _labelled(statement: Statement) -> str:
    is_a_value = statement.is_cell and len(statement.text) < BARE_CELL and not statement.text.endswith(".")
    return f"[{statement.label}: {statement.text}]" if is_a_value else statement.text


def _bare(text: str) -> str:
    return "".join(squash(text).split())
