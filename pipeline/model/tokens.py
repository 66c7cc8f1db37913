"""Telling a secret that nobody declared from ordinary text, by its looks or by the name beside it."""

import hashlib
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

MASK = "***"
# Masking "true" or "install" would damage the very text that is being checked.
SHORTEST_SECRET, SHORTEST_PLAIN_WORD = 6, 12
MANY_SECRETS = 200  # as when every page has an id; one walk through a text is then quicker than a search for each

# A name that may stand for a secret, or for a sort order or a way to sign in: key, X-Amz-Signature, session_id
SECRET_WORD = (
    r"(?:token|key|secret|pass(?:w(?:or)?d|phrase|code)?|pwd|sig|signature|auth|authorization|credential|jwt|session)"
    r"s?(?:_?id)?"
)
SECRET_NAME = re.compile(rf"{SECRET_WORD}$", re.IGNORECASE)  # "--api-key", "session_id"
# A name that stands for nothing else: --password, GH_TOKEN, apiKey
SURE_NAME = re.compile(
    r"(?:token|secret|\bpass|pass(?:w(?:or)?d|phrase|code)|authorization|(?:api|access|secret|licen[cs]e)[-_]?key)$",
    re.IGNORECASE,
)
# What says where a secret is, or counts tokens: $KILN_TOKEN, KILN_TOKEN, <token>, ~/.kiln/key, key.pem, 128000
NO_SECRET = re.compile(
    r"[<{\[/]|[$%][A-Z_{(]{2}|(?:~|\.\.?)/|\*\*\*|\w+://|(?:[A-Z]+(?:_[A-Z]+\d?)+|[\w./-]+\.[a-z]{2,5}|\d{1,7})$"
)
# Twelve letters and digits in a row, with a digit among them: 9f86d081884c
OPAQUE = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z]*+\d)[A-Za-z\d]{12}")

LONG_WORD = re.compile(r"(?<![\w-])[\w-]{16,}", re.ASCII)  # a shorter one cannot be told from a name
# The forms in which services issue tokens: ghp_..., sk-..., AKIA..., and a JSON web token
ISSUED = re.compile(
    r"(?<![\w-])(?:(?:(?:sk|glpat|xox[a-z])-|(?:[sr]k|gh[opsur]|github_pat|hf|npm)_)(?=[\w-]{0,80}?[A-Za-z\d]{16})"
    r"(?=[a-zA-Z_-]*+\d)[\w-]++|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    re.ASCII,
)
HEX = re.compile(r"(?<![A-Za-z\d])(?:g?[\da-f]{4,}+|[\dA-F]{4,}+)(?![A-Za-z\d])")  # a commit, or a part of a UUID
SWITCH = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")  # "aB", "a7", "7a"
LETTERS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")  # "Get", "HTTP" and "port" in GetHTTP2port
SPEAKABLE = re.compile(r"(?!.*(?:[^aeiouy]{4}|q[^ul]))(?=.*[aeiouy]).{3,}", re.IGNORECASE)  # "port", but not "xkqt"
# Of random letters and digits, 45 in 100 are switches and 25 lie in speakable runs. Of a long name, 15 and 85.
# So a word is random if its switches, at this weight, outnumber its speakable letters.
SWITCH_WEIGHT, FEWEST_SWITCHES = 2.5, 3
WEIGHT_WITHOUT_DIGITS = 1  # xmlGetNsByPrefix is a name

VALUE = r"""(?:'([^'\n]*+)'|"([^"\n]*+)"|["'`]?([^\s"'`&,;)\]]++))"""  # in quotes, or up to a space or a bracket
# Such a name and its value: --token abc, KEY=abc, "key": "abc", Authorization: Bearer abc
NAMED_VALUE = re.compile(
    rf"""(?<![\w-])((-)?[\w-]{{0,40}}?{SECRET_WORD})(?:["']?[=:] *+|(?(2) ++|(?!)))(?!-)"""
    rf"(?:(?:bearer|basic|token) )?{VALUE}",
    re.IGNORECASE,
)
QUOTED_WHOLE = re.compile(r"(?<!\S)'([\w-]+=)(?=[^'=]*+')")  # '--password=a b', which means --password='a b'
LOGIN = re.compile(r"(?:://(?=[^\s/@]*+@)|(?<!\S)(?:-u|--user)[ =]'?)[^\s:@]*+:([^\s@']++)")  # //me:abc@, -u me:abc
ENTRY = re.compile(r"^(?=[ \t│*]*+(?:--?\w|[A-Z]+_[A-Z_]+\b))", re.MULTILINE)  # where help turns to another option
# An entry's names: "-k, --api-key" in "  -k, --api-key string  The key", "-k KEY, --key" in "-k KEY, --key KEY"
HEAD = re.compile(r"[ \t│*]*+([\w-]++(?:(?:[ =][^\s,]++)?,? ++-[\w-]++){0,4})")
# What help gives as an option's value: (default "abc"), [default: abc], Defaults to abc, [env: KEY=abc]
DEFAULT = re.compile(rf"\b(?:(?:default|current)(?:s to|ly|(?: value)?(?: is)?)[\s│:=]++|env: \w+=){VALUE}", re.I)
JOINED_FLAGS = re.compile(r"\[-[A-Za-z\d]++\]")  # in a usage line: [-46AaCfGgKkMNnqsTtVvXxYy]
ERROR_WORD = re.compile(r"[\w+-]+(?:\.[\w+-]+)*")  # with all that may belong to one token: tok.9f86d081884c+Zx


def masked(secret: str, digits: int = 6) -> str:
    """What stands for a secret in a name. The digits of a hash keep two sources apart, and give no token away."""
    return MASK + hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:digits]


def longest_first(secrets: Iterable[str]) -> list[str]:
    """The secrets in the order in which to replace them. One that could as well be an ordinary word is left out."""
    return sorted(filter(_is_distinct, set(secrets)), key=lambda secret: (-len(secret), secret))


def scrubbed(text: str, secrets: Collection[str]) -> str:
    if len(secrets) > MANY_SECRETS:
        starts = {secret[:SHORTEST_SECRET] for secret in secrets}
        present = starts.intersection(text[at : at + SHORTEST_SECRET] for at in range(len(text)))
        secrets = [secret for secret in secrets if secret[:SHORTEST_SECRET] in present]
    for secret in longest_first(secrets):
        text = text.replace(secret, MASK)
    return text


def tokens_in(text: str) -> list[str]:
    """The words that are tokens by their looks alone. A commit, a checksum or a UUID is none."""
    return [*ISSUED.findall(text), *filter(_is_random, LONG_WORD.findall(text))]


def secrets_in_command(line: str) -> list[str]:
    """The secrets in a command's arguments, or in a header or a variable written as NAME=value."""
    line = QUOTED_WHOLE.sub(r"\1'", line)
    return [*(value for name, value in _named(line) if _is_secret(name, value)), *LOGIN.findall(line), *tokens_in(line)]


def secrets_in_help(text: str, rows: str = "") -> list[str]:
    """The secrets that a help text shows, except values that the sheet's `rows` state.

    Help is evidence, and full of placeholders such as `--token your-token`, so a name alone is not enough. A value that
    a row states is no secret, and masking it would hide the night on which it changes.
    """
    return [secret for secret in _shown_in_help(text) if secret not in rows]


@lru_cache(256)  # each load of a sheet's state asks again
def _shown_in_help(text: str) -> set[str]:
    named = _named(text) if OPAQUE.search(text) else []
    found = [value for name, value in named if OPAQUE.search(value) and _is_secret(name, value)]
    for entry in ENTRY.split(text):
        names = head[1].replace(",", " ").split() if (head := HEAD.match(entry)) else []
        values = ("".join(value).rstrip(".") for value in DEFAULT.findall(entry))
        for value in values:
            found += [value] * any(_is_secret(name, value) for name in names) + LOGIN.findall(value)
    return {*found, *tokens_in(JOINED_FLAGS.sub("", text))}


def secrets_in_error(line: str) -> list[str]:
    """All that might be a secret in an error message. Nothing is checked against an error, so masking more is safe."""
    return [*secrets_in_command(line), *filter(OPAQUE.search, ERROR_WORD.findall(line))]


def _named(text: str) -> list[tuple[str, str]]:
    return [(name, "".join(value)) for name, _, *value in NAMED_VALUE.findall(text)]


def _is_secret(name: str, value: str) -> bool:
    if not SECRET_NAME.search(name) or NO_SECRET.match(value):
        return False
    return bool(SURE_NAME.search(name) or OPAQUE.search(value))


def _is_distinct(value: str) -> bool:
    return len(value) >= (SHORTEST_PLAIN_WORD if value.isalpha() else SHORTEST_SECRET) and MASK not in value


def _is_random(word: str) -> bool:
    """Whether a word looks random, as a whole or in one long part: "flags-k3x9q0z7w1v5m8j2".

    The whole counts only if it mixes upper and lower case.
    """
    parts = HEX.sub("", word).replace("_", "-").split("-")
    whole = "".join(parts)
    candidates = parts if whole.islower() or whole.isupper() else [whole, *parts]
    return any(LONG_WORD.match(part) and _is_jumbled(part) for part in candidates)


def _is_jumbled(letters: str) -> bool:
    speakable = sum(len(run) for run in LETTERS.findall(letters) if SPEAKABLE.match(run))
    switches = len(SWITCH.findall(letters))
    weight = WEIGHT_WITHOUT_DIGITS if letters.isalpha() else SWITCH_WEIGHT
    return switches >= FEWEST_SWITCHES and weight * switches > speakable
