"""What a flag or a command takes, as its signature shows: enough to see a change, but blind to a placeholder's name."""

import re
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.facts.choices import choices_in_signature
from pipeline.read.names import Type
from pipeline.read.passages import Passage
from pipeline.read.words import word_set

# <file>, [FILE], {a,b}, FILE, or a bare word, which is a type or a value
PLACEHOLDER = regex(r"\[=?([^\[\]]*)\]|[<{]([^<>{}]*)[>}]|(?<=[ =`])([A-Z][A-Z_.=-]*|([a-z\d][a-z\d.]*))(?![\w:-])")
NOT_AN_ARGUMENT = regex(r"options?|flags?|(?:sub)?command|no-?|-.*|or|and", re.IGNORECASE)  # "options", "-v"
UNITS = word_set("ms millis milliseconds seconds secs minutes hours days bytes kb mb percent int float duration")
# "[boolean]", "Type: `string`", "(number)", or a cell of its own
TYPE = regex(r"(?:Type: |[(\[])?`?(bool|string|num|int|float|array|object)(?:ean|ber|eger)?`?[)\]]?:?", re.I)
NUMBERS = {"int": "num", "float": "num"}
SIGN = regex(r"[^\w\x00-\x7f·–—]|\.{3}")  # "≥", "✓", "..."
SHAPE = regex(r"\d+|[=:,]")  # of <1-9>, <KEY=VALUE>
FOLDER = word_set("dir directory folder")
LONGEST_SIGNATURE = 400  # characters


class Argument(NamedTuple):
    required: bool
    word: str
    is_bare: bool  # it may be a value that is meant as it stands


def arguments_of(passage: Passage) -> list[Argument]:
    if passage.names[0].type not in (Type.FLAG, Type.COMMAND, Type.SUBCOMMAND, Type.SLASH):
        return []
    signature = passage.signature[:LONGEST_SIGNATURE]
    for name in passage.names:
        signature = re.sub(rf"(?<![\w-]){re.escape(name.text)}(?![\w-])", " ", signature)
    found = []
    for optional, bracketed, plain, bare in PLACEHOLDER.findall(signature):
        word = (optional or bracketed or plain).strip("<>.").lower()
        if word and not NOT_AN_ARGUMENT.fullmatch(word):
            found.append(Argument(not optional, word, bool(bare)))
    return list(dict.fromkeys(found))


def same_signature(then: Passage, now: Passage) -> bool:
    """Whether two entries have the same names, choices and arguments."""
    was, is_now = ({name.text.rpartition(" ")[2] for name in passage.names} for passage in (then, now))
    if then.names[0].type is Type.KEY:  # its row may gain the name of its action
        is_now -= {name.text for name in now.names if name.type is not Type.KEY} - was
    return was == is_now and _choices(then) == _choices(now) and same_arguments(then, now)


def same_arguments(then: Passage, now: Passage) -> bool:
    """Whether two entries take the same arguments.

    A placeholder may take another name, but not another place, shape or unit.
    """
    old, new = arguments_of(then), arguments_of(now)
    if len(old) != len(new) or _signs(then) != _signs(now):
        return False
    has_choices = bool(_choices(then) or _choices(now))
    return all(
        one.required == other.required and (has_choices or _is_renamed(one, other, old))
        for one, other in zip(old, new, strict=True)
    )


def _is_renamed(one: Argument, other: Argument, old: list[Argument]) -> bool:
    if one.word == other.word:
        return True
    pair = {one.word, other.word}
    says_more_than_a_name = pair <= UNITS or (one.is_bare and other.is_bare) or ("file" in pair and bool(pair & FOLDER))
    is_swapped = any(other.word == argument.word for argument in old)
    return not (says_more_than_a_name or is_swapped or SHAPE.findall(one.word) != SHAPE.findall(other.word))


def _choices(passage: Passage) -> frozenset[str]:
    found = choices_in_signature(passage.signature[:LONGEST_SIGNATURE])
    return found.lowered if found else frozenset()


def _signs(passage: Passage) -> set[str]:
    """What a signature holds beside names, placeholders and punctuation, such as ≥, ✓ or the dots of a repeat."""
    return set() if passage.names[0].type is Type.KEY else set(SIGN.findall(passage.signature.replace("…", "...")))


def type_in(text: str) -> str | None:
    """The type that a statement gives, if it says no more."""
    found = TYPE.fullmatch(text)
    return NUMBERS.get(found[1].lower(), found[1].lower()) if found else None
