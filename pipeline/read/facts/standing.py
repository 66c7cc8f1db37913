"""Whether a sentence says that something is deprecated, or is gone."""

import re
from enum import StrEnum
from typing import NamedTuple

from pipeline.read.words import any_of, word_set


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
# "The following options are deprecated:"
LEAD_IN = re.compile(rf"(?:the following|these) (?:\w+ )?{_NOUN} (?:are|{_WAS}) (?:now )?(deprecated|removed)\b", re.I)
CUES = word_set("deprecat obsolete supersed phased remov dropped retired renamed replaced longer")
# "use `--new` instead", "renamed to --new"
SUCCESSOR = re.compile(
    r"\b(?:use|prefer|renamed(?: to)?|replaced (?:by|with)|superseded by|in favou?r of) (?:the )?"
    r"(`[^`]+`|-{1,2}\w[\w-]*|/\w[\w-]*|[A-Z]+_\w+)",
    re.IGNORECASE,
)
# A heading over a list of such things: "Deprecated flags", "Removed in 2.0"
HEADING = re.compile(rf"(deprecated|removed)(?: (?:\w+ )?{_NOUN}| {_SINCE}\S*)?", re.IGNORECASE)


class Declared(NamedTuple):
    standing: Standing
    span: tuple[int, int]


def standing_in(sentence: str) -> Declared | None:
    if not any(map(sentence.lower().__contains__, CUES)):
        return None
    for standing, pattern in ((Standing.REMOVED, REMOVED), (Standing.DEPRECATED, DEPRECATED)):
        if found := pattern.search(sentence):
            return Declared(standing, found.span())
    return None


def standing_under(heading: str) -> Standing | None:
    return Standing(found[1].lower()) if (found := HEADING.fullmatch(heading)) else None


def standing_of_what_follows(paragraph: str) -> Standing | None:
    return Standing(found[1].lower()) if (found := LEAD_IN.match(paragraph)) else None


def successor_in(sentence: str) -> str | None:
    return found[1].strip("`") if (found := SUCCESSOR.search(sentence)) else None
