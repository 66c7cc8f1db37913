"""The default that a sentence states."""

import re
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.facts.values import DURATION, NOTHING, SWITCHES, unquote
from pipeline.read.words import any_of, word_set, words

_QUOTED = r"`[^`]*`|\"[^\"]*\"|'[^']*'"
LITERAL = any_of(
    _QUOTED,
    r"\[[^\[\]]*\]",  # []
    DURATION.pattern,  # five minutes
    r"\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)? [KMG]i?B\b",  # 24,000; 10 MB
    r"[^\s,;()\[\]]*[^\s,;()\[\].:](?:\[\])?",  # stdio
)
STATED = any_of(
    r"\b(?:default(?:s|ing)? to|(?:a|with) default (?:value )?of|by default,? (?:this|it) is(?: set to)?)\s*",
    # "the default mode is"
    r"\b(?:the )?default(?: [\w-]+){0,2}?(?: (?:for|of) (?:the )?\S+(?: \w+)?)? is(?: now)?:?\s*",
    r"\b(?:defaults?|default value) ?(?:[:=]|[–—-] )\s*",
)
TERSE = regex(r"(?:^|(?<=[(\[])|(?<=[,;] ))default ", re.IGNORECASE)  # "(default 5s)", "Default `text`."
# "`auto` (default)", "text is the default"
MARKED = regex(
    rf"(?<![^\s(\[{{])({_QUOTED}|[\w.-]++)( ?[(\[](?:the )?default[)\]]| is the default\b| by default(?=[.,;)]|$))",
    re.IGNORECASE,
)
# "is enabled by default", "off by default"
SWITCHED = regex(r"(?<!not )\b(?:is )?(?:turned )?(enabled|disabled|on|off|true|false) by default", re.IGNORECASE)
BY_DEFAULT = regex(r"\bby default\b", re.IGNORECASE)
# What turns a value into one of several: "on Linux", "when a terminal is attached"
CONDITION = any_of(
    r"\b(?:on (?:mac|linux|win|unix)|if|when|where|unless|otherwise|except|else|in CI)",
    r"\bfor \w+ (?:users|accounts|plans)",
)
# No condition, but what "default" means: "if not specified"
UNSET = regex(r" (?:if|when) (?:\w+ ){0,3}?(?:not (?:set|specified|given|provided)|unset|unspecified|omitted)\b")
UNIT = regex(r" (?:ms|milliseconds?|seconds?|minutes?|hours?|days?)\b")  # after "`5000`"
# What may follow a bare value: ".", " when"
AFTER_VALUE = regex(r"\s*(?:$|[.,;:()\[\]—]|(?:on|if|when|where|unless|in|for|and|or|which)\b)")
# A default of an earlier release: "before v2.0", "previously"
PAST = regex(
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
    if switched := SWITCHED.search(sentence):
        return Default(switched[1].lower(), _condition(sentence[switched.end() :]), switched.span(), switched.start())
    if (marked := MARKED.search(sentence)) and _stands_for_a_value(sentence, marked):
        return Default(unquote(marked[1]), (), marked.span(2), marked.start())
    if BY_DEFAULT.search(sentence) and len(spans := list(DURATION.finditer(sentence))) == 1:
        return Default(spans[0][0], (), spans[0].span(), spans[0].start())
    return None


def _stands_for_a_value(sentence: str, marked: re.Match[str]) -> bool:
    """Whether the word that is marked as the default is a value.

    In "Use colour (default)" the flag itself is the default, not the word "colour".
    """
    before = sentence[: marked.start()].rstrip()
    if BY_DEFAULT.search(marked[2]):  # "30 by default", but not "skips `.git` by default"
        return before.endswith((",", ";", "(", " is")) and marked[1][0] in "`0123456789"
    follows_one = not before or before.endswith((",", ":", "(", "|", " or"))
    is_listed = follows_one or sentence[marked.end() :].startswith((",", " or"))
    return marked[1][0] in "`\"'" or (is_listed and marked[1].lower() not in NO_VALUE)


def _value_at(sentence: str, start: int, at: int, sure: bool) -> Default | None:
    if not (literal := LITERAL.match(sentence, at)):
        return None
    text = literal[0]
    plainly = text[0] in "`\"'[" or text[0].isdigit() or DURATION.fullmatch(text)
    alone = AFTER_VALUE.match(sentence, literal.end()) and text.lower() not in NO_VALUE
    if not (plainly or (alone and (sure or text.lower() in SWITCHES or text.lower() in NOTHING))):
        return None
    written, end = unquote(text), literal.end()
    if written.isdecimal() and (unit := UNIT.match(sentence, end)):
        written, end = written + unit[0], unit.end()
    if unset := UNSET.match(sentence, end):
        end = unset.end()
    return Default(written, _condition(sentence[end:]), (start, end), at)


def _condition(rest: str) -> tuple[str, ...]:
    rest = "" if rest.startswith((")", "]")) else rest.partition(";")[0]
    outside_brackets = re.sub(r"\([^()]*\)", "", rest)
    return words(outside_brackets, in_order=True) if CONDITION.search(outside_brackets) else ()
