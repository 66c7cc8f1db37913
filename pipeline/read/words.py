"""Sentences, and the words by which two of them are the same."""

import re
from functools import lru_cache

from pipeline.patterns import regex
from pipeline.read.facts.values import NUMBER_WORDS, respell_quantities
from pipeline.read.keys import respell_chords

SENTENCES_HELD = 2**13  # with what was worked out of each; docs repeat theirs, as for a flag of many commands
LONGEST_SENTENCE = 1500  # characters; longer runs are cut, which bounds the cost of every pattern
# A code span (to be stepped over), a full stop before a new sentence, or the space before a tag: " [default: 3]"
BOUNDARY = regex(r"`[^`]{0,300}`|(?<!e\.g)(?<!i\.e)(?<!\bvs)([.!?][\"')]? )(?=[^a-z(])|( )(?=\[[a-z][a-z ]{2,20}[:\]])")
MAY_HAVE_A_BOUNDARY = regex(r"[.!?\[](?:(?<=\[)|[\"')]? )")  # ". " or "["; it is quicker to search for
# --flag, Ctrl+_, ~/a/b.json, 1.5, -1, >=, 🟢, and a code span that is one symbol: `!`
# The commonest token, a word in lower case, comes first, and the space before any is stepped over: that is quicker.
TOKEN = regex(
    r" ?+([a-z]\w*+(?![./\\:@])|(?<![\w-])--?[A-Za-z][\w-]*+"
    r"|(?:(?:Ctrl|Cmd|Alt|Shift)\+)+(?:\w+|\S)|(?<![\w-])-\d+"
    r"|[<>!=]=|(?<= )[<>](?= ?\d)|(?<=\d)%|\*{1,3}(?=[./])|(?<![\w+])[+~](?=\d)|(?<=\d)\+"
    r"|[←→↑↓≥≤≠±×°€£¥§∞\u2600-\u27bf\U0001f534-\U0001f53d\U0001f7e0-\U0001f7eb]"
    r"|(?<=`)[^\w\s`,/|+—–-](?=`)|(?:(?<!\w)[~$%@./]{1,3})?\w++(?:[./\\:@]{1,3}\w++)*+)"
)
# Signs that are no words, but change the sense: "a < b", "1-5", and a quoted ','. Other code spans are stepped over.
SIGN = regex(r"""(?<=\w )([<>*+])(?= \w)|(?<=\d)([-–])(?=\d)|([`'"])([^\w\s])\3|`[^`]*`""")
PARAPHRASES = {
    "can't": "cannot", "can not": "cannot", "won't": "will not", "n't": " not", "e.g.": "such as", "eg.": "such as",
    "for example": "such as", "for instance": "such as", "i.e.": "that is", "via": "using", "refer to": "see",
    "might": "may", "&": "and", "'s": "", "'re": " are", "'ll": " will", "'ve": " have",
}  # fmt: skip
# Any of PARAPHRASES in a sentence: "can't", "for example,"
PARAPHRASE = regex(
    r"\b(?:can't|can not|won't|might|via|refer to)\b|\b(?:for example|for instance|e\.?g\.|i\.e\.),?"
    r"|n't\b|(?<=\w)'(?:s|re|ll|ve)\b|(?<= )&(?= )",
    re.IGNORECASE,
)
# "a, b or c": single words in a row
ENUMERATION = regex(
    r"(?<![^\s(])[^\s,()]++(?:(?:, (?!or |and )[^\s,()]++)++(?:,? (?:or|and) [^\s,()]++)?| or [^\s,()]++)"
)
ENUMERATION_GLUE = regex(r",? (?:or|and) |, ")  # between two items: ", ", ", or "
# A word which says that order matters
SEQUENCE = regex(r"order|step|preceden|priorit|first|then|respectively|sequence|whichever|fall(?:s )?back", re.I)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_of(*patterns: str) -> re.Pattern[str]:
    return regex("|".join(patterns), re.IGNORECASE)


SILENT = word_set("a an the your will please that")
COMMON = SILENT | word_set(
    "about all also and any are as at be been by can do doe each for from has have how if in into is it its of on "
    "one or other so such than their them then there these they this to up use used using was what when where "
    "whether which while with you may not cannot"
)
ENDING = regex(r"(?<=\w{3})(?:ation|ing|ed|ly|ion|er|e)$")  # what a stem leaves out: the "ing" of "deleting"
LAYOUT = regex(r"[ `\"']+(?!\d)|(?<!\d)[ `\"']+")  # spaces and quotes, but not those between two numbers


@lru_cache(SENTENCES_HELD)
def sentences(text: str) -> list[str]:
    found, start = [], 0
    for boundary in BOUNDARY.finditer(text) if MAY_HAVE_A_BOUNDARY.search(text) else ():
        if boundary.lastindex:
            found.append(text[start : boundary.end()].strip())
            start = boundary.end()
    found.append(text[start:].strip())
    return in_lengths(*found)


def in_lengths(*texts: str) -> list[str]:
    return [text[at : at + LONGEST_SENTENCE] for text in texts for at in range(0, len(text), LONGEST_SENTENCE)]


@lru_cache(SENTENCES_HELD)
def words(text: str, in_order: bool = False) -> tuple[str, ...]:
    """What is left when markup, case, punctuation, spelling of values and order in a list are taken away."""
    sort_lists = not in_order and ("," in text or " or " in text) and not SEQUENCE.search(text)
    text = respell_quantities(_unabridged(text))
    text = ENUMERATION.sub(_in_order, text) if sort_lists else text
    return tuple(filter(None, map(_plain_word, TOKEN.findall(text))))


def _unabridged(text: str) -> str:
    if any(map(text.casefold().__contains__, PARAPHRASES)):  # far quicker than the pattern
        text = PARAPHRASE.sub(lambda match: PARAPHRASES.get(match[0].lower().rstrip(","), ""), text)
    return respell_chords(text)


def _in_order(run: re.Match[str]) -> str:
    if run[0].count(" ") == 1:
        return run[0]  # "width, height" is a pair, and no list
    items = sorted(ENUMERATION_GLUE.split(run[0]), key=lambda item: item.strip("`\"'.:;").lower())
    return (" and " if " and " in run[0] else " or " if " or " in run[0] else " ").join(items)


@lru_cache(maxsize=50_000)
def _plain_word(token: str) -> str:
    if token[0] == "-":
        return token
    word = token.lower()
    if word in SILENT:
        return ""
    if word.isalpha() and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return str(NUMBER_WORDS.get(word, word))


@lru_cache(SENTENCES_HELD)
def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut so that "deleting" meets "deletes". For overlap, never for sameness."""
    return frozenset(filter(None, map(_stem, TOKEN.findall(_unabridged(text)))))


@lru_cache(maxsize=50_000)
def _stem(token: str) -> str:
    word = _plain_word(token)
    if word in COMMON:
        return ""
    return ENDING.sub("", word)[:7] if word.isalpha() else word


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """The Dice coefficient: 1 for the same stems, 0 for none in common."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0.0


@lru_cache(SENTENCES_HELD)
def squash(text: str) -> str:
    """The text without spaces and quotes, so that markup and line breaks, even inside a word, do not count."""
    return LAYOUT.sub("", text)


def signs_in(text: str) -> list[str]:
    return [sign.replace("–", "-") for found in SIGN.findall(text) if (sign := found[0] or found[1] or found[3])]
