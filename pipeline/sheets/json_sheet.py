"""A sheet in JSON. An edit is a splice in its text, so that no other byte is touched."""

import json
import re
from datetime import date
from difflib import SequenceMatcher
from functools import reduce
from itertools import accumulate
from operator import getitem
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.finding import Edit
from pipeline.model.problems import Path
from pipeline.model.sheet import Sheet, SheetOrigin
from pipeline.model.splices import Splice, spliced
from pipeline.patterns import regex
from pipeline.sheets.form import EditRefused, Form, Setting
from pipeline.sheets.spans import Lines

STRING = regex(r'"(?:[^"\\]|\\.)*+"?(\s*:)?')  # a value, or a key with its colon
BRACKET = regex(r"[\[\]{}]")
BETWEEN = regex(r"[\s\ufeff,:]*")  # what lies between two keys or values: ", ", ": "
CHARACTER = regex(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)  # one, as JSON writes it
ESCAPED_LETTER = regex(r"\\u(?!00[0-7])")  # a file with these wants its non-ASCII escaped
_decode = json.JSONDecoder().raw_decode


class JsonSheet(Form):
    def __init__(self, text: str, setting: Setting) -> None:
        super().__init__(text, setting)
        self._own = own = _parse(text, setting)
        sections = [each.model_copy(update={"sources": [*each.sources, *setting.sources]}) for each in own.sections]
        self.sheet = own.model_copy(update={"sections": sections}) if setting.sources else own
        offsets = _data(STRING.sub(lambda found: found[0] if found[1] else str(found.start() + 1), text))
        self.cmd_starts = [reduce(getitem, place.path, offsets)["cmd"] for place, _, _ in own.rows()]  # in the text
        self.sheet.found_in(SheetOrigin(setting.label, list(map(Lines(text).number, self.cmd_starts))))

    def with_edits(self, edits: list[Edit]) -> str:
        """The text with these edits made. Rows are dropped last, from the end, so that every path stays valid."""
        for edit in edits:
            if edit.source is not None and edit.source >= len(self._own.sections[edit.section].sources):
                raise self._setting.not_in_the_file(self.sheet.sections[edit.section].sources[edit.source])
        drops = sorted({tuple(edit.path) for edit in edits if edit.action == "drop"}, reverse=True)
        others = [(edit.action, edit.path, edit.value) for edit in edits if edit.action != "drop"]
        return self._changed([*others, *(("drop", list(path), None) for path in drops)])

    def as_verified(self, day: date, version: str | None) -> str:
        values: dict[str, object] = {"lastVerified": day.isoformat()}
        values |= {"version": version} if version != self.sheet.version else {}
        values |= {"stale": False} if self.sheet.stale else {}
        return self._changed([("set", [key], value) for key, value in values.items()])

    def marked_stale(self, stale: bool) -> str:
        return self._text if stale == bool(self.sheet.stale) else self._changed([("set", ["stale"], stale)])

    def _changed(self, steps: list[tuple[str, Path, object]]) -> str:
        """Takes each step in the text and in the parsed data, which must then agree."""
        text, data = self._text, _data(self._text)
        for action, path, value in steps:
            parent: Any = reduce(getitem, path[:-1], data)
            if action == "drop":
                del parent[path[-1]]
                splice = drop(text, path)
            else:
                parent[path[-1]] = value if action == "set" else [*parent.get(path[-1], []), value]
                splice = (set_value if action == "set" else append)(text, path, value)
            text = spliced(text, [splice])
        self._read_back(text)
        if _data(text) != data:
            raise EditRefused(self._setting, "read back, it would not hold what was meant")
        return text


def _data(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"), parse_constant=str)  # NaN would not equal itself


def _parse(text: str, setting: Setting) -> Sheet:
    label = setting.label
    steps = (1 if bracket in "[{" else -1 for bracket in BRACKET.findall(STRING.sub("", text)))
    if max(accumulate(steps), default=0) > limits.SHEET_NESTING:
        raise DocfreshError(f"{label}: it nests deeper than the limit of {limits.SHEET_NESTING} levels.")
    try:
        data = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_without_repeats)
        return Sheet.model_validate(
            {**data, "id": setting.sheet_id} if setting.sheet_id and isinstance(data, dict) else data
        )
    except json.JSONDecodeError as error:
        raise DocfreshError(f"{label}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}.") from error
    except ValidationError as error:
        found = error.errors()
        shown = [_explain(problem, text, label, data) for problem in found[: problems.SHOWN]]
        raise DocfreshError(problems.joined(shown + [""] * (len(found) - len(shown)))) from error
    except ValueError as error:
        raise DocfreshError(f"{label}: {error}.") from error


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON object from its pairs. Raises ValueError for a key that appears twice.

    JSON would keep only the last, and the rows under the first would go unchecked.
    """
    data: dict[str, object] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(
                f'the key "{key}" appears twice in the object that starts with "{pairs[0][0]}": {pairs[0][1]!r:.60}'
            )
        data[key] = value
    return data


def _explain(error: ErrorDetails, text: str, label: str, data: Any) -> str:
    path = problems.path_of(error)
    section = data["sections"][path[1]].get("id") if len(path) > 2 else None
    where = f' (section "{section}")' if isinstance(section, str) else ""
    what = f"{problems.dotted(path)}{where} " if path else ("" if error["type"] == "value_error" else "the sheet ")
    return f"{label}:{line_of(text, path)}: {what}{problems.cause_of(error)}."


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


def line_of(text: str, path: Path) -> int:
    return text.count("\n", 0, _walk(text, path)[0]) + 1


def set_value(text: str, path: Path, value: object) -> Splice:
    at, exists = _walk(text, path)
    if not exists:
        return _add_key(text, path, value)
    old, end = _decode(text, at)
    if isinstance(old, str) and isinstance(value, str):
        return Splice(at + 1, end - 1, _respell(text, text[at + 1 : end - 1], old, value))
    return Splice(at, end, _dump(text, value))


def _respell(text: str, written: str, old: str, new: str) -> str:
    """The JSON spelling of `new`, in which the characters that it shares with `old` keep their escapes."""
    pieces = CHARACTER.findall(written)
    return "".join(
        "".join(pieces[a:b]) if action == "equal" else _dump(text, new[c:d])[1:-1]
        for action, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    )


def _dump(text: str, value: object) -> str:
    return json.dumps(value, ensure_ascii=text.lstrip("\ufeff").isascii() and bool(ESCAPED_LETTER.search(text)))


def _add_key(text: str, path: Path, value: object) -> Splice:
    """A new key at `path`. It goes after its object's first key."""
    opening, _ = _walk(text, path[:-1])
    end = _members(text, opening)[0].end
    return Splice(end, end, _separator(text, opening) + _pair(text, opening, path[-1], value))


def _pair(text: str, opening: int, key: object, value: object) -> str:
    """A key and its value, spaced like the first of the object at `opening`."""
    first = _members(text, opening)[0]
    return _dump(text, key) + text[_decode(text, first.start)[1] : first.value] + _dump(text, value)


def _separator(text: str, opening: int) -> str:
    *others, last = _members(text, opening)
    return text[others[-1].end : last.start] if others else "," + (text[opening + 1 : last.start] or " ")


def drop(text: str, path: Path) -> Splice:
    opening, _ = _walk(text, path[:-1])
    members = _members(text, opening)
    number = [member.key for member in members].index(path[-1])
    if len(members) == 1:
        return Splice(opening + 1, _skip(text, members[0].end))
    if number == len(members) - 1:
        return Splice(members[-2].end, members[-1].end)
    return Splice(members[number].start, members[number + 1].start)


def append(text: str, path: Path, value: object) -> Splice:
    """A further item of the list at `path`, laid out like the item before it."""
    opening, exists = _walk(text, path)
    if not exists:
        return _add_key(text, path, [value])
    if not (members := _members(text, opening)):
        return Splice(opening + 1, opening + 1, _dump(text, value))
    last, item = members[-1], _dump(text, value)
    if isinstance(value, dict) and (fields := _members(text, last.value)):
        body = _separator(text, last.value).join(_pair(text, last.value, *pair) for pair in value.items())
        item = text[last.value : fields[0].start] + body + text[fields[-1].end : last.end]
    return Splice(last.end, last.end, _separator(text, opening) + item)
