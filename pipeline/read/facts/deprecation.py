"""Whether a sentence says that something is deprecated, or is gone."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.words import SENTENCES_HELD, any_of, word_set


class Standing(StrEnum):
    DEPRECATED = "deprecated"
    REMOVED = "removed"


_NOUN = r"(?:flag|option|setting|(?:sub)?command|variable|key|argument|parameter|feature|mode|alias|shortcut|field)s?"
_SUBJECT = rf"(?:^|`|(?<![\w-])-{{1,2}}[\w-]{{1,60}}|\b(?:this|it|{_NOUN})|(?-i:[A-Z]_[A-Z]{{1,30}})),? ?(?:which )?"
_SINCE = r"(?:in|since|as of|from|with) (?:version |release |\w+ )?`?v?\d"
_WAS = r"(?:was|were|has been|have been)"
_AS_ADJECTIVE = rf" (?!since|in\b|as\b|and\b|use\b|alias|{_NOUN}|(?-i:[A-Z]))\w"  # "Deprecated programs are listed"
DEPRECATED = any_of(
    # "Deprecated: use x"
    rf"^\W{{0,4}}(?:(?:note|warning|status)\W{{1,3}})?(?:deprecated|obsolete)(?!{_AS_ADJECTIVE})",
    r"(?:[(\[,;—]| -) ?(?:deprecated|obsolete)(?=[)\]:;,.]| since| in\b| -|$)",  # "Dry it (deprecated)"
    r"(?-i:\bDEPRECATED\b)|@deprecated|^deprecation (?:notice|warning)|(?:scheduled|slated|marked) for removal",
    rf"{_SUBJECT}(?:is|are|will be|{_WAS})(?: now| being| considered)? (?:deprecated|obsolete|superseded|phased out)",
    rf"\bdeprecated (?:{_SINCE}|in favou?r)",
    rf"(?:{_SUBJECT}|\band )will be removed (?:{_SINCE}|in (?:a|the) (?:future|next|later))",
)
REMOVED = any_of(
    rf"^\W{{0,4}}removed(?:\W*$|[:.)\];]| {_SINCE})|[(\[]removed[)\] ]|^renamed to\b",  # "Removed in 2.0."
    rf"{_SUBJECT}{_WAS} (?:removed|dropped|retired|renamed|replaced (?:by|with))",  # "`--x` was removed"
    rf"{_SUBJECT}(?:is |are )?no longer (?:supported|available|exists?|accepted|recogni[sz]ed)"
    r"(?! (?:on|for|when|with|if)\b)",
)
# A release note: "Removed the `--x` flag", but not "Removed `--x` from the examples"
REMOVES = regex(
    rf"(?:\w+: )?(?:removed?|dropped|retired) (?:support for )?(?:the )?(?:(?:deprecated|legacy|old|obsolete) )?"
    rf"(`[^`]+`|--?[a-z][\w-]*+|/[a-z][\w-]*+)(?: (?:\w+ )?{_NOUN})?(?=$|[.,;:]| \(| in favou?r| and )",
    re.IGNORECASE,
)
POINTS_BACK = regex(rf"(?:It|(?:This|That) {_NOUN}) ")  # to the name in the heading
# "The old mode was removed": something other than the entry's own subject
ANOTHER_THING = regex(
    rf"\b(?:the|an?|its|that) (?!following)(?:[\w-]+ ){{1,3}}{_NOUN} (?:is|are|will|{_WAS})\b"
    rf"|^deprecated\W+the (?!following|{_NOUN})(?:[\w-]+ ){{1,4}}(?:is|are) (?:now )?deprecated",
    re.IGNORECASE,
)
# "The following options are deprecated:"
LEAD_IN = regex(rf"(?:the following|these) (?:\w+ )?{_NOUN} (?:are|{_WAS}) (?:now )?(deprecated|removed)\b", re.I)
CUES = word_set("deprecat obsolete supersed phased remov dropped retired renamed replaced longer")
# "use `--new` instead", "renamed to --new"
SUCCESSOR = regex(
    r"\b(?:use|prefer|renamed(?: to)?|replaced (?:by|with)|superseded by|in favou?r of) (?:the )?"
    r"(`[^`]+`|-{1,2}\w[\w-]*|/\w[\w-]*|[A-Z]+_\w+)",
    re.IGNORECASE,
)
# A heading over a list of such things: "Deprecated flags", "Removed in 2.0"
HEADING = regex(rf"(deprecated|removed)(?: (?:\w+ )?{_NOUN}| {_SINCE}\S*)?", re.IGNORECASE)
# A heading that limits all that is under it: "Legacy options", "Windows only"
QUALIFIES = regex(
    r"\b(?:legacy|deprecated|removed|retired|obsolete|archived|old|unsupported|experimental|unstable|preview|beta"
    r"|internal|only|enterprise|paid|windows|mac ?os|linux)\b",
    re.IGNORECASE,
)
# "no longer", "has no effect", "not supported"
TAKES_AWAY = any_of(
    r"\b(?:no longer|ignored|no effect|no-op|not (?:supported|available|allowed)|deprecated|removed|legacy)"
)
# A sentence that sets a limit or a condition, or takes something away
RESTRICTS = any_of(
    r"\b(?:only|unless|except|require[sd]?|must|cannot|can't|never|does(?: not|n't)"
    r"|mutually exclusive|conflicts with)\b",
    r"\b(?:at (?:most|least)|up to|max(?:imum)?|minimum|limit(?:ed)?|capped|rejected|also (?:accepts|supports))\b",
    TAKES_AWAY.pattern,
)
# "This page is archived", "These flags were all removed", "You are reading the docs of an old version"
ALL_OF_IT = regex(r"\b(?:this (?:page|doc|guide|section|version|project|tool|feature)|these|all|everything)", re.I)
# "archived", "out of date", "has moved"
WITHDRAWN = regex(
    r"\b(?:archived|deprecated|removed|obsolete|outdated|out of date|no longer|unmaintained|superseded|retired"
    r"|discontinued|legacy|end[ -]of[ -]life|old(?:er)? (?:version|release)|ha(?:s|ve) (?:been )?(?:moved|replaced))",
    re.IGNORECASE,
)


class Declared(NamedTuple):
    standing: Standing
    span: tuple[int, int]


@lru_cache(SENTENCES_HELD)
def standing_in(sentence: str) -> Declared | None:
    if not any(map(sentence.lower().__contains__, CUES)):
        return None
    for standing, pattern in ((Standing.REMOVED, REMOVED), (Standing.DEPRECATED, DEPRECATED)):
        if found := pattern.search(sentence):
            return Declared(standing, found.span())
    return None


def is_about_itself(sentence: str) -> bool:
    return not ANOTHER_THING.search(sentence)


def withdraws_all(sentence: str) -> bool:
    """Whether the sentence withdraws all the text around it, and not one thing that it names."""
    speaks_of_all = ALL_OF_IT.search(sentence) or ("`" not in sentence and DEPRECATED.match(sentence))
    return bool(speaks_of_all and WITHDRAWN.search(sentence))


def standing_under(heading: str) -> Standing | None:
    return Standing(found[1].lower()) if (found := HEADING.fullmatch(heading)) else None


def standing_of_what_follows(paragraph: str) -> Standing | None:
    return Standing(found[1].lower()) if (found := LEAD_IN.match(paragraph)) else None


def successor_in(sentence: str) -> str | None:
    return found[1].strip("`") if (found := SUCCESSOR.search(sentence)) else None
