"""JSON as text: find a value, and change it without touching any other byte."""

import json
import re
from difflib import SequenceMatcher
from typing import NamedTuple

from pipeline.model.problems import Path

BETWEEN = re.compile(r"[\s\ufeff,:]*")  # what lies between two keys or values: ", ", ": "
CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)  # one, as JSON writes it
ESCAPED_LETTER = re.compile(r"\\u(?!00[0-7])")  # a file with these wants its non-ASCII escaped
_decode = json.JSONDecoder().raw_decode


class Member(NamedTuple):
    key: str | int
    start: int  # of its key, in an object
    value: int
    end: int


def _skip(text: str, at: int) -> int:
    gap = BETWEEN.match(text, at)
    return gap.end() if gap else at


def _members(text: str, opening: int) -> list[Member]:
    members: list[Member] = []
    at = _skip(text, opening + 1)
    while text[opening] in "[{" and text[at] not in "]}":
        key, value = (len(members), at) if text[opening] == "[" else _decode(text, at)
        value = _skip(text, value)
        members.append(Member(key, at, value, _decode(text, value)[1]))
        at = _skip(text, members[-1].end)
    return members


def _walk(text: str, path: Path) -> tuple[int, bool]:
    """Where the value at `path` starts; or, if there is none, where its nearest ancestor does."""
    at = _skip(text, 0)
    for step in path:
        member = next((member for member in _members(text, at) if member.key == step), None)
        if member is None:
            return at, False
        at = member.value
    return at, True


def extent_of(text: str, path: Path) -> tuple[int, int]:
    """The start and end of the value at `path`, or of its nearest ancestor."""
    at = _walk(text, path)[0]
    return at, _decode(text, at)[1]


def line_of(text: str, path: Path) -> int:
    return text.count("\n", 0, _walk(text, path)[0]) + 1


def set_value(text: str, path: Path, value: object) -> str:
    at, exists = _walk(text, path)
    if not exists:
        return _add_key(text, path, value)
    old, end = _decode(text, at)
    if isinstance(old, str) and isinstance(value, str):
        return text[: at + 1] + _respell(text, text[at + 1 : end - 1], old, value) + text[end - 1 :]
    return text[:at] + _dump(text, value) + text[end:]


def _respell(text: str, written: str, old: str, new: str) -> str:
    """The JSON spelling of `new`, in which the characters that it shares with `old` keep their escapes."""
    pieces = CHARACTER.findall(written)
    return "".join(
        "".join(pieces[a:b]) if action == "equal" else _dump(text, new[c:d])[1:-1]
        for action, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    )


def _dump(text: str, value: object) -> str:
    return json.dumps(value, ensure_ascii=text.lstrip("\ufeff").isascii() and bool(ESCAPED_LETTER.search(text)))


def _add_key(text: str, path: Path, value: object) -> str:
    """The text with a new key at `path`. It goes after its object's first key, and is spaced like it."""
    opening, _ = _walk(text, path[:-1])
    members = _members(text, opening)
    first = members[0]
    colon = text[_decode(text, first.start)[1] : first.value]
    entry = _dump(text, path[-1]) + colon + _dump(text, value)
    return text[: first.end] + _separator(text, opening, members) + entry + text[first.end :]


def _separator(text: str, opening: int, members: list[Member]) -> str:
    if len(members) > 1:
        return text[members[-2].end : members[-1].start]
    return "," + (text[opening + 1 : members[0].start] or " ")


def drop(text: str, path: Path) -> str:
    opening, _ = _walk(text, path[:-1])
    members = _members(text, opening)
    number = [member.key for member in members].index(path[-1])
    if len(members) == 1:
        return text[: opening + 1] + text[_skip(text, members[0].end) :]
    if number == len(members) - 1:
        return text[: members[-2].end] + text[members[-1].end :]
    return text[: members[number].start] + text[members[number + 1].start :]


def append(text: str, path: Path, value: object) -> str:
    """The text with `value` added to the list at `path`, laid out like the item before it."""
    opening, exists = _walk(text, path)
    if not exists:
        return _add_key(text, path, [value])
    members = _members(text, opening)
    if not members:
        return text[: opening + 1] + _dump(text, value) + text[opening + 1 :]
    last, item = members[-1], _dump(text, value)
    if isinstance(value, dict) and (fields := _members(text, last.value)):
        colon = text[_decode(text, fields[0].start)[1] : fields[0].value]
        body = _separator(text, last.value, fields).join(
            _dump(text, k) + colon + _dump(text, v) for k, v in value.items()
        )
        item = text[last.value : fields[0].start] + body + text[fields[-1].end : last.end]
    return text[: last.end] + _separator(text, opening, members) + item + text[last.end :]
