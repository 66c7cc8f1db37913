"""Whether a sentence says that something is deprecated, or is gone."""

import re
from enum import StrEnum
from typing import NamedTuple


class Standing(StrEnum):
    DEPRECATED = "deprecated"
    REMOVED = "removed"


_NOUN = (
    r"(?:flag|option|setting|command|subcommand|variable|key|argument|parameter|feature|mode|alias|shortcut|field)s?"
)
_SUBJECT = rf"(?:^|`|(?<![\w-])-{{1,2}}[\w-]{{1,60}}|\b(?:this|it|{_NOUN})|(?-i:[A-Z]_[A-Z]{{1,30}}))"
_SINCE = r"(?:in|since|as of|from|with) (?:version |release |\w+ )?`?v?\d"
# "Deprecated: use x", "[deprecated]", "this flag is deprecated", "will be removed in 3.0"
DEPRECATED = re.compile(
    rf"^\W{{0,4}}(?:(?:note|warning|status)\W{{1,3}})?(?:deprecated|obsolete)(?! (?!since|in\b|as\b|and\b|use\b|alias|{_NOUN}|(?-i:[A-Z]))\w)"
    rf"|[(\[,;—] ?(?:deprecated|obsolete)(?=[)\]:;,.]| since| in\b| -|$)|(?-i:\bDEPRECATED\b)"
    rf"|{_SUBJECT},? ?(?:which )?(?:is|are|was|has been|have been|will be)(?: now| being| considered)?"
    rf" (?:deprecated|obsolete|superseded|phased out)|@deprecated"
    rf"|\bdeprecated (?:{_SINCE}|in favou?r)|(?:{_SUBJECT}|\band) will be removed (?:{_SINCE}|in (?:a|the) (?:future|next|later))",
    re.IGNORECASE,
)
# "was removed in 2.0", "Removed.", "`--x` is no longer supported", "has been renamed to"
REMOVED = re.compile(
    rf"^\W{{0,4}}removed(?:\W*$|[:.)\];]| {_SINCE})|[(\[]removed[)\] ]|\b(?:was|were|has been|have been) (?:removed|dropped) {_SINCE}"
    rf"|{_SUBJECT},? ?(?:(?:which )?(?:was|were|has been|have been) (?:removed|dropped|retired|renamed|replaced (?:by|with))"
    rf"|(?:is |are )?no longer (?:supported|available|exists?|accepted|recogni[sz]ed)(?! (?:on|for|when|with|if)\b))|^renamed to\b",
    re.IGNORECASE,
)
CUES = (
    "deprecat",
    "obsolete",
    "supersed",
    "phased",
    "removed",
    "dropped",
    "retired",
    "renamed",
    "replaced",
    "no longer",
)
# "use `--new` instead", "renamed to --new"
SUCCESSOR = re.compile(
    r"\b(?:use|renamed(?: to)?|replaced (?:by|with)|superseded by|in favou?r of) (?:the )?(`[^`]+`|-{1,2}\w[\w-]*|/\w[\w-]*|[A-Z]+_\w+)",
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


def successor_in(sentence: str) -> str | None:
    return found[1].strip("`") if (found := SUCCESSOR.search(sentence)) else None
