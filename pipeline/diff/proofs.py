"""Proofs that a change is only a matter of looks. Nothing else may spare a change its reading.

A proof lists what may differ. All else must be equal, so a sign or a word that nobody thought of is never hidden.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, zip_longest

from pipeline.diff.changes import Change, Cosmetic
from pipeline.patterns import regex
from pipeline.read.facts.values import respell_quantities
from pipeline.read.keys import CHORD, may_have_a_chord
from pipeline.read.names import PROMPT
from pipeline.read.stamps import is_stamp, without_stamps
from pipeline.read.statements import Statement
from pipeline.read.words import SENTENCES_HELD, word_set

WORD = regex(r"(?:`[^`]*`|\S)+")  # with its marks, and any code span whole: "hold,", "`a b`."
PUNCTUATION = regex(r"""^["']|["']?(?:[,;:]|(?<!\.)\.)?["']?$""")  # around a word: `"hold",` but not "FILE..."
CAPITALISED = regex(r"[A-Z][a-z]+(?:-[A-Za-z][a-z]+)*")  # "Hold", "Non-Stop"
DEFAULT_LABEL = regex(r"^(?:the )?defaults?(?::| is| to) ", re.IGNORECASE)  # "Defaults to "
# The titles of a column of descriptions. Any other column's title is part of what its cells say.
DESCRIPTIONS = word_set("description purpose details meaning action effect summary behavior behaviour explanation")


def why_cosmetic(change: Change) -> Cosmetic | None:
    """The proof that an edit, a loss or a gain says nothing new, if it has one of its own."""
    if not (change.then and change.now):
        text = change.statements[0].text
        return Cosmetic.STAMP if is_stamp(text) and without_stamps(text) != text else None
    if say_the_same(change.then, change.now):
        return Cosmetic.SPELLING
    [old], [new] = change.then, change.now
    return Cosmetic.STAMP if old.label == new.label and without_stamps(old.text) == without_stamps(new.text) else None


def say_the_same(then: Iterable[Statement], now: Iterable[Statement]) -> bool:
    """Whether they have the same words and signs in the same order, wherever a sentence or a cell ends."""
    old, new = (chain.from_iterable(map(_words_of, side)) for side in (then, now))
    return all(one == other for one, other in zip_longest(old, new))


def column_of(statement: Statement) -> str:
    """The title of a cell's column, unless that only holds descriptions."""
    return statement.label if statement.is_cell and statement.label not in DESCRIPTIONS else ""


def _words_of(statement: Statement) -> list[str]:
    """Its words in one spelling. Code, names and values keep their case, and code its punctuation."""
    if statement.is_code:
        return PROMPT.sub("", statement.text).split()
    return _respelled(statement.text, column_of(statement), statement.is_head or bool(statement.values))


@lru_cache(SENTENCES_HELD)
def _respelled(text: str, column: str, keeps_case: bool) -> list[str]:
    text, found = respell_quantities(text), list[str]()
    text = CHORD.sub(lambda chord: chord[0].replace(" ", ""), text) if may_have_a_chord(text) else text
    for written in WORD.findall(DEFAULT_LABEL.sub("default ", f"{column} {text}".strip())):
        word = written if written.isalnum() else PUNCTUATION.sub("", written) or written
        found += [word.lower()] if not keeps_case and CAPITALISED.fullmatch(word) else word.replace("`", "").split()
    return found
