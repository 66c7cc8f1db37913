"""Whether two readings of a page are in different languages."""

import re

from pipeline.read.heads import CODE_SPAN
from pipeline.read.page import Page
from pipeline.read.passages import CODE

DECLARED = re.compile(r"<html\b[^<>]{0,1000}?\slang=[\"']?([a-z]{2,3})\b", re.IGNORECASE)  # "pt" in <html lang="pt-BR">
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_]{2,}")  # Chinese and Japanese put no spaces between words
# The commonest English words that are rare in other languages
ENGLISH = frozenset(
    {"the", "of", "and", "to", "is", "for", "with", "that", "this", "when", "you", "are", "or", "from", "it", "if"}
)
IS_ENGLISH, IS_NOT = 0.08, 0.02  # their share of all words; English prose has about 0.2, a terse table 0.1
FEWEST_WORDS = 15  # fewer tell nothing
MOSTLY = 0.5


def _only_one_is_english(page: Page, other: Page) -> bool:
    """Whether one of two pages is in English and the other is not.

    A terse list has as few common English words as a translation, but shares its other words with the prose. A page
    that gains a long list of names keeps the English that it had. Neither counts as another language.
    """
    foreign, english = sorted(map(_prose, (page, other)), key=_english)
    return (
        min(len(foreign), len(english)) >= FEWEST_WORDS
        and _english(foreign) < IS_NOT
        and _english(english) >= IS_ENGLISH
        and _english(foreign) * len(foreign) < MOSTLY * _english(english) * len(english)
        and len(set(foreign) - set(english)) > MOSTLY * len(set(foreign))
    )


def _prose(page: Page) -> list[str]:
    text = " ".join(part.text for passage in page.passages for part in passage.parts if part.label != CODE)
    return WORD.findall(CODE_SPAN.sub("", text).lower())


def _english(words: list[str]) -> float:
    return sum(word in ENGLISH for word in words) / max(len(words), 1)
