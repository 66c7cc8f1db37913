"""The default that a sentence states."""

import re
from typing import NamedTuple

from pipeline.read.values import DURATION, NOTHING, SWITCHES, unquote
from pipeline.read.words import word_set, words

_QUOTED = r"`[^`]*`|\"[^\"]*\"|'[^']*'"
# `text`, "a b", [], five minutes, 24,000, 10 MB, stdio
LITERAL = re.compile(
    rf"{_QUOTED}|\[[^\[\]]*\]|{DURATION.pattern}|\d{{1,3}}(?:,\d{{3}})+|\d+(?:\.\d+)? [KMG]i?B\b|[^\s,;()\[\]]*[^\s,;()\[\].:](?:\[\])?"
)
# "defaults to", "the default mode is", "the default for `--x` is", "with a default of", "Default:"
STATED = re.compile(
    r"\b(?:defaults? to|(?:the )?default(?: [\w-]+){0,2}?(?: (?:for|of) (?:the )?\S+(?: \w+)?)? is(?: now)?|a default of"
    r"|(?:defaults?|default value) ?[:=])\s*",
    re.IGNORECASE,
)
TERSE = re.compile(r"(?:^|(?<=[(\[])|(?<=[,;] ))default ", re.IGNORECASE)  # "(default 5s)", "Default `text`."
# "`auto` (default)", "text is the default"
MARKED = re.compile(
    rf"(?<![^\s(\[{{])({_QUOTED}|[\w.-]++)( ?[(\[](?:the )?default[)\]]| is the default\b)", re.IGNORECASE
)
SWITCHED = re.compile(r"(?<!not )\b(?:is )?(?:turned )?(enabled|disabled|on|off|true|false) by default", re.IGNORECASE)
BY_DEFAULT = re.compile(r"\bby default\b", re.IGNORECASE)
# What turns a value into one of several: "on Linux", "when a terminal is attached"
CONDITION = re.compile(
    r"\b(?:on (?:mac|linux|win|unix)|if|when|where|unless|otherwise|except|else|in CI|for \w+ (?:users|accounts|plans))",
    re.IGNORECASE,
)
AFTER_VALUE = re.compile(r"\s*(?:$|[.,;:()\[\]—]|(?:on|if|when|where|unless|in|for|and|or|which)\b)")
PAST = re.compile(
    r"\b(?:before|prior to|until|up to) (?:version |v)?\d+\.|\b(?:previously|formerly|used to|older|earlier)\b",
    re.I,
)
NO_VALUE = word_set(
    "a an the to of is it this that which and or not mode value limit behavior behaviour if when where for in"
)


class Default(NamedTuple):
    written: str
    condition: tuple[str, ...]  # its words; empty when the default always holds
    span: tuple[int, int]  # the part of the sentence that says no more than this fact
    at: int  # where the value starts


def default_in(sentence: str, in_column: bool = False) -> Default | None:
    if in_column:
        return _value_at(sentence, 0, 0, sure=True)
    if "efault" not in sentence and "EFAULT" not in sentence:
        return None
    found = _first_default(sentence)
    return None if found is None or PAST.search(sentence, 0, found.at) else found


def _first_default(sentence: str) -> Default | None:
    for pattern in (STATED, TERSE):
        for lead in pattern.finditer(sentence):
            sure = pattern is STATED or sentence[lead.start() - 1 : lead.start()] in ("(", "[")
            if found := _value_at(sentence, lead.start(), lead.end(), sure):
                return found
    if (marked := MARKED.search(sentence)) and _stands_for_a_value(sentence, marked):
        return Default(unquote(marked[1]), (), marked.span(2), marked.start())
    if switched := SWITCHED.search(sentence):
        return Default(switched[1].lower(), _condition(sentence[switched.end() :]), switched.span(), switched.start())
    if BY_DEFAULT.search(sentence) and len(spans := list(DURATION.finditer(sentence))) == 1:
        return Default(spans[0][0], (), spans[0].span(), spans[0].start())
    return None


def _stands_for_a_value(sentence: str, marked: re.Match[str]) -> bool:
    """In "Use colour (default)" the flag itself is the default, not the word "colour"."""
    before = sentence[: marked.start()].rstrip()
    listed = (
        not before or before.endswith((",", ":", "(", "|", " or")) or sentence[marked.end() :].startswith((",", " or"))
    )
    return marked[1][0] in "`\"'" or (listed and marked[1].lower() not in NO_VALUE)


def _value_at(sentence: str, start: int, at: int, sure: bool) -> Default | None:
    if not (literal := LITERAL.match(sentence, at)):
        return None
    text = literal[0]
    plainly = text[0] in "`\"'[" or text[0].isdigit() or DURATION.fullmatch(text)
    alone = AFTER_VALUE.match(sentence, literal.end()) and text.lower() not in NO_VALUE
    if not (plainly or (alone and (sure or text.lower() in SWITCHES or text.lower() in NOTHING))):
        return None
    return Default(unquote(text), _condition(sentence[literal.end() :]), (start, literal.end()), at)


def _condition(rest: str) -> tuple[str, ...]:
    rest = "" if rest.startswith((")", "]")) else rest.partition(";")[0]
    outside_brackets = re.sub(r"\([^()]*\)", "", rest)
    return tuple(words(outside_brackets)) if CONDITION.search(outside_brackets) else ()
