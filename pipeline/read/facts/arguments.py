"""What a flag or a command takes, as its signature shows: enough to see a change, but blind to a placeholder's name."""

import re
from typing import NamedTuple

from pipeline.read.passages import Passage
from pipeline.read.words import word_set

# <file>, [FILE], {a,b}, FILE, or a type such as "duration"
PLACEHOLDER = re.compile(r"\[=?([^\[\]]*)\]|[<{]([^<>{}]*)[>}]|(?<=[ =`])([A-Z][A-Z_.=-]*|[a-z]+)(?![\w:-])")
NOT_AN_ARGUMENT = re.compile(r"options?|flags?|(?:sub)?command|no-?|-.*|or|and", re.IGNORECASE)
UNITS = word_set("ms millis milliseconds seconds secs minutes hours days bytes kb mb percent int float duration")


class Argument(NamedTuple):
    required: bool
    unit: str


def arguments_of(passage: Passage) -> set[Argument]:
    signature = passage.signature[:400]
    for name in passage.names:
        signature = re.sub(rf"(?<![\w-]){re.escape(name.text)}(?![\w-])", " ", signature)
    found = set()
    for optional, *required in PLACEHOLDER.findall(signature):
        word = (optional or "".join(required)).strip("<>.").lower()
        if word and not NOT_AN_ARGUMENT.fullmatch(word):
            found.add(Argument(not optional, word if word in UNITS else ""))
    return found


def differ(then: set[Argument], now: set[Argument]) -> bool:
    """A unit that appears or goes is only a placeholder renamed; one that replaces another is a change."""
    old_units, new_units = ({argument.unit for argument in side} - {""} for side in (then, now))
    requiredness_differs = {argument.required for argument in then} != {argument.required for argument in now}
    return requiredness_differs or bool(old_units and new_units and old_units != new_units)
