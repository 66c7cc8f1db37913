"""One spelling for each value: `5m0s`, `5m` and "five minutes"; `24,000` and `24000`; `on` and `true`."""

import re
from functools import lru_cache

from pipeline.model.tokens import MASK
from pipeline.patterns import regex

NUMBER_WORDS = {
    "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
    "sixty": 60, "ninety": 90,
}  # fmt: skip
SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
SWITCHES = {
    "true": "true", "on": "true", "yes": "true", "enabled": "true",
    "false": "false", "off": "false", "no": "false", "disabled": "false",
}  # fmt: skip
NOTHING = frozenset(
    {"", "[]", "map[]", "{}", "none", "null", "nil", "undefined", "unset", "empty", "n/a", "-", "—", "–"}
)

_NUMBER = r"\d{1,12}(?:\.\d{1,9})?"
_TENS = "twenty|thirty|forty|fifty"
_SPELLED = rf"(?:{_TENS})[ -](?:{'|'.join(list(NUMBER_WORDS)[1:10])})|{'|'.join(NUMBER_WORDS)}"
_UNIT = r"(?:milliseconds?|seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?)\b"
_SPAN = rf"({_NUMBER})(ms|[smhd](?![a-z]))|({_NUMBER}|(?i:{_SPELLED}))[ -]?((?i:{_UNIT})|ms\b|s\b)"
SPAN = regex(_SPAN)  # one part of a duration: "30m", "five minutes"
DURATION = regex(rf"(?<![\w.-])(?:{_SPAN}){{1,4}}(?!\w)")  # 1h30m, 90 seconds, five minutes
THOUSANDS = regex(r"(?<![\d,.])\d{1,3}(?:[,_]\d{3}){1,5}(?![\d,]\d|\d)")  # 24,000
QUANTITY_CUE = regex(rf"(?:{'|'.join([*'0123456789', *NUMBER_WORDS])})[ -]?[smhdw,_]")  # in lower case: "5m", "ten s"
SIZE = regex(r"(\d{1,12}(?:\.\d+)?) ?([kmg])(?:i?b)?|(\d{1,15})", re.IGNORECASE)  # 10M, 1 MiB, 4096
# Quantities, words, and addresses that have one spelling. "$XDG_HOME/x", "<cwd>" and "./out" are none of these.
SORTS = tuple(map(regex, (r"-?\d[\w. ]*", r"[^\W\d][\w .:@-]*", r"(?:~|https?:/)/[\w./-]*")))
LIST_OF_ONE = regex(r"^\[([\w.:/-]+)\]$")  # [localhost:80], as Go prints a flag that can be repeated
PLAIN_NUMBER = regex(r"-?\d+(?:\.\d+)?")


def respell_quantities(text: str) -> str:
    if not QUANTITY_CUE.search(text.lower()):  # far quicker than the patterns
        return text
    return DURATION.sub(_in_seconds, THOUSANDS.sub(lambda number: re.sub("[,_]", "", number[0]), text))


def _in_seconds(duration: re.Match[str]) -> str:
    total = 0.0
    for short, short_unit, long, long_unit in SPAN.findall(duration[0]):
        count, unit = (short or long).lower(), (short_unit or long_unit).lower()
        spelled = sum(NUMBER_WORDS.get(word, 0) for word in re.split("[ -]", count))
        seconds = SECONDS.get(unit[:3]) or SECONDS.get(unit[:1], 1)
        total += (float(count) if count[0].isdigit() else spelled) * seconds
    return f"{total:.12g}s"


def unquote(text: str) -> str:
    text = text.strip("` ")
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


@lru_cache(maxsize=4096)
def value_of(text: str) -> str:
    """The form in which two defaults are compared. Every way to say "no value" gives the empty string."""
    value = respell_quantities(LIST_OF_ONE.sub(r"\1", unquote(text).replace("`", "")))
    value = value if "%" in value else value.lower()  # %M is not %m
    if "/" in value[:-1]:
        return value.replace("$home/", "~/").replace("${home}/", "~/").rstrip("/")
    if value in NOTHING:
        return ""
    if PLAIN_NUMBER.fullmatch(value) and "." in value:
        value = value.removesuffix(".0")
    return "0" if value == "0s" else SWITCHES.get(value, str(NUMBER_WORDS.get(value, value)))


def contradict(one: str, other: str) -> bool:
    """Whether two values differ and are of the same sort. Different sorts prove nothing: "unlimited" may well be 0."""
    if MASK in (unquote(one), unquote(other)):  # a secret, which no row gives
        return not agree(one, other)
    sorts = {next((n for n, sort in enumerate(SORTS) if sort.fullmatch(value_of(text))), None) for text in (one, other)}
    return len(sorts) == 1 and None not in sorts and not agree(one, other)


def agree(one: str, other: str) -> bool:
    """Whether two values, as written, may mean the same. A bare number leaves its unit to the prose."""
    first, second = value_of(one), value_of(other)
    if first == second or {first, second} in ({"0", "false"}, {"1", "true"}):
        return True
    if not _sizes(one).isdisjoint(_sizes(other)):
        return True
    for bare, (written, value) in ((first, (other, second)), (second, (one, first))):
        if PLAIN_NUMBER.fullmatch(bare) and (span := SPAN.fullmatch(unquote(written))):
            seconds = float(value.removesuffix("s"))
            return bare == (span[1] or span[3]) or float(bare) in (seconds, seconds * 1000)
    return False


def _sizes(text: str) -> set[float]:
    """The bytes that a value could stand for."""
    if not (size := SIZE.fullmatch(unquote(text))):
        return set()
    power = "kmg".index(size[2].lower()) + 1 if size[2] else 0
    return {float(size[1] or size[3]) * base**power for base in (1000, 1024)}
