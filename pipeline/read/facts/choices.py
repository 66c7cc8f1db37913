"""The lists of values that a sentence or a signature states."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.facts.values import unquote
from pipeline.read.words import SENTENCES_HELD, word_set

UNION = regex(r"`((?:[\"'][\w.-]+[\"'] \| )+[\"'][\w.-]+[\"'])`")  # a type: `"slow" | "fast"`
# `plan` (which only reads), "a b", stream-json
ITEM = regex(r"(`[^`]*`|\"[^\"]*\"|'[^']*'|\w(?:[\w+-]|\.(?=\w))*+)((?: ?\((?:[^()]|\([^()]*\))*+\))?)")
JOINT = regex(r",? (or|and) |, ?| ?(\|) ?")  # between two items: ", ", " or ", "|"
# "possible values: ", "must be one of ", "choices: "
_NOUN = (
    r"(?:possible|valid|allowed|supported|available|accepted|permitted) (?:\w+ )?"
    r"(?:values|options|choices|modes|formats|levels)(?: (?:for|of) \S+)?(?: are:?|:)"
    r"|(?:choices|values|options|enum):|type: ?(?= \S+ \|)|one of(?: the following)?:?"
)
_VERB = r"(?:can|may|must) be(?: set to)?(?: either)?:?(?! one of)|accepts|takes"  # not only lists follow these
# Where a list may begin: "one of ", "(", ": "
START = regex(
    rf"(?P<label>\b(?:{_NOUN}|(?P<verb>{_VERB})) ?[\[{{(]?)"
    r"|(?P<bracket>[({]|\[(?=[\w-]+[|,]))|(?P<colon>^|: )|(?<= )(?=[`\"'])",
    re.IGNORECASE,
)
# Before a list that gives only examples: "such as ", "including "
OPENS = regex(
    r"(?:such as|e\.g\.?|for example|examples?|like|includ(?:es?|ing)|among them|common \w+(?: are)?)[,:]? ?[(\[]?$",
    re.I,
)
# After a list that is not whole: ", etc", " and more"
RUNS_ON = regex(
    r",? ?(?:etc|\.\.\.|…|and (?:more|others|so on|the like)|(?:or|and) (?:any|an?|other|custom|your|the)\b)", re.I
)
ENDS = regex(r"\s*(?:$|[.;)\]}\[(]|, )")  # what may follow a list's last item: ".", ")"
# {a,b}, <a|b>, =a|b in a flag's signature
SIGNATURE_LIST = regex(
    r"(?<![\w.+|,-])(?:(?<=\{)\w[\w.+-]*+(?:, ?\w[\w.+-]*+)++(?=\})|\w[\w.+-]*+(?:\|\w[\w.+-]*+)++(?!\|))"
)
# Words that make a list one of types or of placeholders
NOT_VALUES = word_set(
    "string boolean bool number integer int array object optional required repeatable file filename data path dir "
    "id name url etc any other custom a an the used"
)
LONGEST_FALSE_START = 200  # characters of a run that was no list, inside which a real one may still begin
_MEMBER = r"`[^`]+`(?: \([^()]*\))?"
RUN = regex(rf"{_MEMBER}(?:(?:, (?:(?:or|and) )?| (?:or|and) ){_MEMBER})++")  # "`a`, `b` or `c`"
MEMBER = regex(r"`([^`]+)`(?: \([^()]*\))?")  # with its gloss


class Firmness(IntEnum):
    LOOSE = 0  # "`a` or `b`" somewhere in a sentence: worth watching, too weak to contradict anything
    LISTED = 1
    LABELLED = 2


class Choices(NamedTuple):
    values: tuple[str, ...]
    firmness: Firmness
    spans: tuple[tuple[int, int], ...] = ()  # the label, the values and their joints, but not their glosses
    at: int = 0

    @property
    def lowered(self) -> frozenset[str]:
        return frozenset(value.lower() for value in self.values) - {"null"}


def choices_in_signature(signature: str) -> Choices | None:
    found = SIGNATURE_LIST.search(signature) if "|" in signature or "{" in signature else None
    values = tuple(re.split(r"\||, ?", found[0])) if found else ()
    if not found or not NOT_VALUES.isdisjoint(values) or all(value.isupper() for value in values):
        return None
    return Choices(values, Firmness.LABELLED, (found.span(),), found.start())


@lru_cache(SENTENCES_HELD)
def choices_in(sentence: str) -> Choices | None:
    if not ("," in sentence or "|" in sentence or " or " in sentence or "values" in sentence or " and " in sentence):
        return None
    sentence = UNION.sub(r" \1 ", sentence)  # of the same length, so that spans hold
    best, scanned = None, 0
    for start in START.finditer(sentence):
        if start.end() < scanned or sentence.count("`", 0, start.end()) % 2:
            continue
        found, end = _list_at(sentence, start)
        if found or end - start.end() > LONGEST_FALSE_START or is_open(sentence, start.end(), end):
            scanned = end  # its tail is no list of its own
        if found and (best is None or found.firmness > best.firmness):
            best = found
    return best


def is_open(sentence: str, start: int, end: int) -> bool:
    return bool(OPENS.search(sentence, max(0, start - 30), start) or RUNS_ON.match(sentence, end))


def _list_at(sentence: str, start: re.Match[str]) -> tuple[Choices | None, int]:
    at = end = start.end()
    items: list[re.Match[str]] = []
    joints: set[str] = set()
    spans = [start.span()] if start["label"] else []
    while (item := ITEM.match(sentence, at)) and not (items and _is_quoted(items[0]) and not _is_quoted(item)):
        items.append(item)
        spans.append((end, item.end(1)))
        end = item.end()
        if not (joint := JOINT.match(sentence, end)):
            break
        joints.add(joint[1] or joint[2] or ",")
        at = joint.end()
    is_closed = items and not is_open(sentence, start.end(), end)
    if (firmness := _firmness(sentence, start, items, joints, end) if is_closed else None) is None:
        return None, end
    return Choices(tuple(unquote(item[1]) for item in items), firmness, tuple(spans), start.end()), end


def _firmness(
    sentence: str, start: re.Match[str], items: list[re.Match[str]], joints: set[str], end: int
) -> Firmness | None:
    values = [unquote(item[1]) for item in items]
    quoted = all(map(_is_quoted, items))
    outright = bool(start["label"]) and ":" in start["label"]
    if any(value.startswith(("-", "/", "~", "$", ".", "%")) or "+" in value[1:-1] for value in values):
        return None
    if not quoted and not (ENDS.match(sentence, end) and (outright or NOT_VALUES.isdisjoint(values))):
        return None
    if len(values) < 2:
        is_the_only_one = outright and "values" in start["label"].lower() and ENDS.match(sentence, end)
        return Firmness.LABELLED if is_the_only_one else None
    if start["label"]:
        return Firmness.LOOSE if start["verb"] and not quoted else Firmness.LABELLED
    plain = quoted or all(value.islower() or value.isdigit() for value in values)
    bracketed = start["bracket"] and sentence[end : end + 1] in (")", "}", "]") and "and" not in joints
    after_colon = start["colon"] is not None and (joints & {"or", "|"} or (start["colon"] and len(values) > 2))
    if plain and (bracketed or after_colon):
        return Firmness.LISTED
    return Firmness.LOOSE if quoted and "or" in joints else None


def _is_quoted(item: re.Match[str]) -> bool:
    return item[1][0] in "`\"'"


def runs_in(text: str) -> list[re.Match[str]]:
    return list(RUN.finditer(text)) if "`" in text else []


def members_of(run: re.Match[str]) -> list[str]:
    return [unquote(member) for member in MEMBER.findall(run[0])]


def whole_lists(text: str) -> list[list[str]]:
    """The members of each list that does not say "such as" or "and more"."""
    return [members_of(run) for run in runs_in(text) if not is_open(text, *run.span())]
