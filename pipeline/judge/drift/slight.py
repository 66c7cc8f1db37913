"""Changes that are real, and so are listed, but seldom say anything new of a row: typos, filler and examples."""

import re
from difflib import SequenceMatcher
from itertools import groupby

from pipeline.diff.changes import Change, Event
from pipeline.read.heads import CODE_SPAN
from pipeline.read.words import signs_in, tokens_as_written, word_set

TYPO = 0.85  # the likeness of two spellings of one word
FILLING = word_set("is are be you can also here this it there of just simply note useful")
FUTURE = re.compile(r"\bwill (?!be\b|not be\b|no\b)([a-z]+)")  # "will print", which says the same as "prints"
AN_EXAMPLE = re.compile(r"\W*(?:examples?:|for example\b|e\.g\.)", re.IGNORECASE)  # "Example: `tool run a`"


def is_an_example(change: Change) -> bool:
    return all(s.is_code or s.label == "example" or AN_EXAMPLE.match(s.text) for s in change.statements)


def is_slight(change: Change) -> bool:
    """Whether the change only mends a typo, or only alters filler words."""
    if change.event is not Event.EDITED or change.then[0].is_head or change.then[0].label != change.now[0].label:
        return False
    texts = change.old_text, change.new_text
    if is_an_example(change) or any(marks(texts[0]) != marks(texts[1]) for marks in (signs_in, CODE_SPAN.findall)):
        return False
    old, new = map(_telling_words, texts)
    return len(old) == len(new) and all(
        one == other or _is_a_typo(one, other) for one, other in zip(old, new, strict=True)
    )


def _telling_words(text: str) -> list[str]:
    text = FUTURE.sub(lambda verb: f"does {verb[1]}" if verb[1] == "not" else f"{verb[1]}s", text)
    first, *rest = [word for word, _ in groupby(tokens_as_written(text)) if word.lower() not in FILLING] or [""]
    return [first.lower() if first[1:] else first, *rest]


def _is_a_typo(one: str, other: str) -> bool:
    """Whether two words differ only by a slip inside: "alterative" and "alternative", not "enable" and "disable"."""
    same_ends = (one[:3], one[-2:]) == (other[:3], other[-2:])
    return same_ends and (one + other).isalpha() and SequenceMatcher(None, one, other).ratio() >= TYPO
