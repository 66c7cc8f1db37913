"""How a source's words are written out for a model, and how the words that it quotes are found again."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, starmap

from pipeline.model.finding import Evidence
from pipeline.read.lazy import indexed
from pipeline.read.passages import HEADING
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.read.words import squash

SHORTEST_QUOTE = 8  # characters; anything shorter stands in any source
BARE_CELL = 40  # characters; a shorter cell is a value, which means nothing without its column


def chapters_of(source: Source) -> list[str]:
    """A source's whole text, cut before each heading. A paragraph, a table's row or a line of code is one line."""
    chapters: list[list[str]] = []
    for (_, passage), own in groupby(_our_own(source), lambda each: (each.line, each.passage)):
        first = (statements := list(own))[0]
        is_heading = first.label == HEADING or (first.is_head and passage.is_heading)
        chapters += [[]] if is_heading or not chapters else []
        chapters[-1].append(f"{'#' * (len(passage.trail) + 1)} " * is_heading + " ".join(map(_written, statements)))
    return ["\n".join(lines) for lines in chapters]


def lines_of(quotes: Iterable[Evidence]) -> str:
    """These quotes as text. A cell comes with the whole of its table's row."""
    lines = []
    for alike in (list(own) for _, own in groupby(quotes, lambda quote: quote.spot)):
        cells = next((each.whole for each in alike if each.is_in_a_table), None)
        lines.append(" ".join(starmap(_labelled, cells) if cells else (each.quote for each in alike)))
    return "\n".join(lines)


def find_quote(quote: str, sources: Iterable[Source]) -> Evidence | None:
    """Where these words stand, in one piece. Spaces, quotation marks and backticks do not count."""
    wanted = bare(quote)
    for source in sources if len(wanted) >= SHORTEST_QUOTE else ():
        for is_labelled in (True, False):
            statements, text, ends = _whole_text(source, is_labelled)
            if (at := text.find(wanted)) >= 0:
                passage = (first := statements[bisect_right(ends, at)]).passage
                under = " › ".join(filter(None, [*passage.trail[-2:], "" if first.is_head else passage.signature]))
                return source.origin.cite(first.line, quote).model_copy(update={"under": under or None})
    return None


def _our_own(source: Source) -> Iterator[Statement]:
    return (each for each in source.statements if not each.passage.foreign)


@indexed
def _whole_text(source: Source, is_labelled: bool) -> tuple[list[Statement], str, list[int]]:
    """The source's statements, all their words, and the offset at which each ends."""
    statements = list(_our_own(source))
    texts = [_without_spaces(_written(each) if is_labelled else each.text) for each in statements]
    return statements, "".join(texts), list(accumulate(map(len, texts)))


def _written(statement: Statement) -> str:
    return _labelled(statement.label if statement.is_cell else "", statement.text)


def _labelled(column: str, text: str) -> str:
    return f"[{column}: {text}]" if column and len(text) < BARE_CELL and not text.endswith(".") else text


def bare(quote: str) -> str:
    return _without_spaces(quote.strip(" .…#"))


def _without_spaces(text: str) -> str:
    return "".join(squash(text).split())
