"""A finding's evidence side by side, with the words that differ marked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from pipeline.model.finding import Evidence, Kind
from pipeline.model.source import SIDES, Side
from pipeline.model.urls import short_name
from pipeline.read.statements import padded
from pipeline.read.words import squash, words
from pipeline.report.phrases import under, when, where

WORD = re.compile(r"-{0,2}\w+(?:[-./+]\w+)*|\s+|.")  # "--dry-run", "1.5", spaces, or any other one character
MOST_WORDS = 2000  # on one side of a change; comparing costs the square of this
MOST_HELD = 4096  # comparisons; each step of a review shows the same ones again, in three reports
Marked = tuple[Evidence, list[bool]]  # a quote, and whether each of its words differs
CELLS_APART = " | "
NOTHING = {"then": "This text is new.", "now": "This text is gone."}


class Stretch(NamedTuple):
    text: str
    marked: bool = False
    is_label: bool = False  # a column's name, what parts two cells, or the list around a quote


class Quote(NamedTuple):
    evidence: Evidence
    pieces: list[Stretch]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def place(self) -> str:
        return where(self.evidence) + under(self.evidence)

    def without_needless_marks(self) -> "Quote":
        """The quote of text that has only come or gone. Marks help only if they pick out a small part of it."""
        is_small = 2 * sum(len(piece.text) for piece in self.pieces if piece.marked) < len(self.text)
        return self if is_small else self._replace(pieces=[piece._replace(marked=False) for piece in self.pieces])


class Column(NamedTuple):
    title: str
    tone: str  # "then", "now" or "side"
    quotes: list[Quote]

    @property
    def instead(self) -> str:
        """What to say when it has no quote."""
        return NOTHING[self.tone]


def unmarked(evidence: Evidence) -> Quote:
    """A quote as a whole sentence, or as its table row with the cells labelled."""
    return _quotes([(evidence, [])])[0]


def with_new_words(old: str, new: str) -> list[Stretch]:
    """A text in which the words are marked that an older one did not have in their place."""
    was, is_now = WORD.findall(old), WORD.findall(new)
    runs = SequenceMatcher(None, was, is_now, autojunk=len(is_now) > MOST_WORDS).get_opcodes()
    return [Stretch("".join(is_now[start:end]), how != "equal") for how, _, _, start, end in runs if start < end]


def comparisons(quotes: Sequence[Evidence], kind: Kind) -> list[list[Column]]:
    """A finding's evidence as columns: a set for each change, then one for the quotes that belong to none.

    Changes to one table row are shown as one, and so are sentences that came or went together.
    """
    changes = defaultdict(list)
    for evidence in quotes:
        changes[evidence.change].append(evidence)
    rest, together = changes.pop(None, []), defaultdict(list)
    for number, change in changes.items():
        places = tuple(dict.fromkeys(quote.spot for quote in change))
        is_one_place = len(places) == 1 or all(quote.is_in_a_table for quote in change)
        together[places if is_one_place else number].append(tuple(change))
    return [*map(_then_and_now, _with_replacements(list(together.values()))), *([_sides(rest, kind)] if rest else [])]


def _with_replacements(groups: list[list[tuple[Evidence, ...]]]) -> Iterator[tuple[tuple[Evidence, ...], ...]]:
    """The groups of changes, with text that has gone set beside the text that has come under the same name."""
    alone: dict[tuple[str, str | None, Side], list[tuple[Evidence, ...]]] = {}
    for changes in groups:
        first = changes[0][0]
        if first.under and all(quote.snapshot is first.snapshot for change in changes for quote in change):
            other = Side.LATEST if first.snapshot is Side.VERIFIED else Side.VERIFIED
            if replaced := alone.pop((first.source, first.under, other), None):
                replaced += changes
                changes.clear()
            else:
                alone[first.source, first.under, first.snapshot] = changes
    return (tuple(changes) for changes in groups if changes)


@lru_cache(MOST_HELD)
def _then_and_now(changes: tuple[tuple[Evidence, ...], ...]) -> list[Column]:
    marked = [each for change in changes for each in _marked(change)]
    then, now = (_quotes([each for each in marked if each[0].snapshot is side]) for side in SIDES)
    if [squash(quote.text) for quote in then] == [squash(quote.text) for quote in now]:
        was, is_now = then[0].evidence.under, now[0].evidence.under
        title = f'Same words, moved from under "{was}"' if was and was != is_now else "Same words, in another place"
        return [Column(title, "side", [unmarked(quote.evidence) for quote in now])]
    if not (then and now):
        then, now = ([quote.without_needless_marks() for quote in side] for side in (then, now))
    return [Column("Then", "then", then), Column("Now", "now", now)]


def _marked(change: tuple[Evidence, ...]) -> Iterator[Marked]:
    """Each quote of a change, with a mark for each word that differs. A space between two such is marked too."""
    then, now = ([quote for quote in change if quote.snapshot is side] for side in SIDES)
    old, new = ([word for quote in side for word in _words(quote) if word.strip()] for side in (then, now))
    old_same, new_same = set(range(len(old))), set(range(len(new)))
    if old and new and max(len(old), len(new)) <= MOST_WORDS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        old_same = {n for block in blocks for n in range(block.a, block.a + block.size)}
        new_same = {n for block in blocks for n in range(block.b, block.b + block.size)}
    for side, same, other in ((then, old_same, now), (now, new_same, then)):
        at = 0
        for evidence in side:
            if evidence.whole and not other:  # only this part of the whole came or went
                yield evidence, [True] * len(_words(evidence))
                continue
            is_kept, marks = _is_in_another_column(evidence, other), []
            for word in _words(evidence):
                marks.append(not is_kept and at not in same and (not word.isspace() or at - 1 not in same))
                at += not word.isspace()
            yield evidence, marks


def _column_of(evidence: Evidence) -> str:
    """The label of the column that a quote is in. Empty for the cell that names a row, and for what is no cell."""
    holders = [(len(text), label) for label, text in evidence.whole if evidence.quote in text]
    return min(holders)[1] if holders else ""


def _is_in_another_column(evidence: Evidence, other_side: list[Evidence]) -> bool:
    """Whether a cell was compared with one of another column, while its own words are still in that row.

    If so, nothing replaced it.
    """
    column, own = _column_of(evidence), padded(words(evidence.quote))
    return any(
        own in padded(words(text))
        for other in other_side
        if not column or _column_of(other) != column
        for _, text in (other.whole if other.is_in_a_table else ())
        if other.quote not in text and text not in other.quote
    )


def _sides(evidence: list[Evidence], kind: Kind) -> list[Column]:
    stances = list(dict.fromkeys(quote.stance for quote in evidence if quote.stance))
    shared = set.intersection(*(set(WORD.findall(stance)) for stance in stances)) if stances else set()
    still_said = {(quote.source, unmarked(quote).text) for quote in evidence if quote.snapshot is Side.LATEST}
    columns: dict[str, Column] = {}
    for quote in evidence:
        if quote.snapshot is Side.VERIFIED and (quote.source, unmarked(quote).text) in still_said:
            continue
        title, tone = when(quote).title(), when(quote)
        if kind is Kind.CONFLICT:
            title, tone = f"Says {quote.stance}" if quote.stance else f"{short_name(quote.source)}, {tone}", "side"
        own = set(WORD.findall(quote.stance or "")) - shared
        marks = [word in own and word[-1].isalnum() for word in _words(quote)]
        columns.setdefault(title, Column(title, tone, [])).quotes.extend(_quotes([(quote, marks)]))
    return list(columns.values())


def _words(evidence: Evidence) -> list[str]:
    return WORD.findall(evidence.quote.replace("`", ""))


def _quotes(side: list[Marked]) -> list[Quote]:
    """Each quote in its whole. Quotes that are parts of one whole, such as two cells of a row, are shown as one."""
    wholes: dict[tuple[tuple[str, str], ...], list[Marked]] = {}
    holders = {("", text): quote.whole for quote, _ in side for _, text in quote.whole}
    for evidence, marks in side:
        alone = ("", evidence.quote)
        wholes.setdefault(evidence.whole or holders.get(alone, (alone,)), []).append((evidence, marks))
    found = []
    for whole, quotes in wholes.items():
        parts = [(label, text.replace("`", "")) for label, text in whole]
        marked: list[set[int]] = [set() for _ in parts]
        for evidence, marks in quotes:
            for number, offset in _marked_characters(evidence, marks, [text for _, text in parts]):
                marked[number].add(offset)
        first = quotes[0][0]
        lead_in = [Stretch(f"{first.lead_in.replace('`', '')} ", is_label=True)] if first.lead_in else []
        items = [Stretch(f" • {item.replace('`', '')}", is_label=True) for item in first.items]
        found.append(Quote(first, [*lead_in, *_pieces(parts, marked), *items]))
    return found


def _marked_characters(evidence: Evidence, marks: list[bool], texts: list[str]) -> Iterator[tuple[int, int]]:
    """Where the quote's marked characters stand in its whole: the number of the text, and the offset in that.

    The quote lies in one of the texts, or else is made of them.
    """
    if not any(marks):
        return
    quote = evidence.quote.replace("`", "")
    flags = [mark for word, mark in zip(_words(evidence), marks, strict=True) for _ in word]
    if holders := [(len(text), number) for number, text in enumerate(texts) if quote in text]:
        number = min(holders)[1]
        yield from ((number, n) for n, flag in enumerate(flags, texts[number].index(quote)) if flag)
        return
    end = 0
    for number, text in enumerate(texts):
        if (start := quote.find(text, end)) >= 0:
            end = start + len(text)
            yield from ((number, n) for n, flag in enumerate(flags[start:end]) if flag)


def _pieces(parts: list[tuple[str, str]], marked: list[set[int]]) -> Iterator[Stretch]:
    between = CELLS_APART if any(label for label, _ in parts) else " "
    for number, ((label, text), own) in enumerate(zip(parts, marked, strict=True)):
        if lead := between * bool(number) + f"{label}: " * bool(label):
            yield Stretch(lead, is_label=True)
        if not own:
            yield Stretch(text)
            continue
        for is_marked, run in groupby(range(len(text)), own.__contains__):
            yield Stretch("".join(text[n] for n in run), is_marked)
