"""A change to a text, as the spans that it replaces."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

Extent = tuple[int, int]  # from one offset in a text up to another


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def between(pattern: re.Pattern[str], text: str) -> list[Extent]:
    """The stretches of `text` around the matches in which no group took part."""
    cuts = [at for found in pattern.finditer(text) if not found.lastindex for at in found.span()]
    return list(zip([0, *cuts[1::2]], [*cuts[::2], len(text)], strict=True))


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, at = [], 0
    for splice in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
        pieces += [text[at : splice.start], splice.text]
        at = max(at, splice.end)
    return "".join([*pieces, text[at:]])


def occurrences(text: str, word: str) -> list[Extent]:
    """Where a word stands whole, and is no part of a longer name or a path."""
    return [found.span() for found in re.finditer(rf"(?<![\w/.+~%-]){re.escape(word)}(?![\w+-]|\.\w)", text)]


def difference(old: str, new: str) -> Splice:
    """The shortest splice that turns one text into the other."""
    start = _shared_start(old, new)
    tail = _shared_start(old[start:][::-1], new[start:][::-1])
    return Splice(start, len(old) - tail, new[start : len(new) - tail])


def _shared_start(one: str, other: str) -> int:
    """How many characters the two texts have in common at their start."""
    return bisect_left(range(min(len(one), len(other))), True, key=lambda at: one[: at + 1] != other[: at + 1])


def differences(old: str, new: str) -> list[Splice]:
    """The splices of whole words that turn one text into the other."""
    one, other = (re.findall(r"\w+|\W", text) for text in (old, new))
    starts = [0, *accumulate(map(len, one))]
    steps = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [Splice(starts[a], starts[b], "".join(other[c:d])) for step, a, b, c, d in steps if step != "equal"]
