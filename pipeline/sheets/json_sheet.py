"""A sheet in JSON."""

import json
import re
from datetime import date
from functools import reduce
from itertools import accumulate, pairwise
from operator import getitem
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.finding import Edit
from pipeline.model.sheet import Sheet, SheetOrigin
from pipeline.sheets import jsontext
from pipeline.sheets.form import Form, Setting

STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|([\[\]{}])')  # a bracket such as "[", or a string to step over
CMD_KEY = re.compile(r'(?<!\\)"cmd"\s*:')


class JsonSheet(Form):
    def __init__(self, text: str, setting: Setting) -> None:
        super().__init__(text, setting)
        self._own = own = _parse(text, setting)
        sections = [each.model_copy(update={"sources": [*each.sources, *setting.sources]}) for each in own.sections]
        self.sheet = own.model_copy(update={"sections": sections}) if setting.sources else own
        self.sheet.found_in(SheetOrigin(setting.label, _lines(text, own)))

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

    def _changed(self, steps: list[tuple[str, problems.Path, object]]) -> str:
        """Takes each step in the text and in the parsed data, which must then agree."""
        text, data = self._text, _data(self._text)
        for action, path, value in steps:
            parent: Any = reduce(getitem, path[:-1], data)
            if action == "drop":
                del parent[path[-1]]
                new = jsontext.drop(text, path)
            else:
                parent[path[-1]] = value if action == "set" else [*parent.get(path[-1], []), value]
                new = (jsontext.set_value if action == "set" else jsontext.append)(text, path, value)
            self._require_same_outside(text, new, [jsontext.extent_of(text, path[:-1] if action == "drop" else path)])
            text = new
        self._read_back(text)
        if _data(text) != data:
            raise self._refusal("read back, it would not hold what was meant. Make this edit in the file itself.")
        return text


def _data(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"), parse_constant=str)  # NaN would not equal itself


def _lines(text: str, sheet: Sheet) -> list[int]:
    """The line of each row's cmd. Only a sheet with a "cmd" of its own elsewhere needs the slow way."""
    starts = [0, *(found.start() for found in CMD_KEY.finditer(text))]
    places = [place for place, _, _ in sheet.rows()]
    if len(starts) - 1 != len(places):
        return [jsontext.line_of(text, [*place.path, "cmd"]) for place in places]
    return list(accumulate((text.count("\n", *between) for between in pairwise(starts)), initial=1))[1:]


def _parse(text: str, setting: Setting) -> Sheet:
    label = setting.label
    steps = (1 if bracket in "[{" else -1 for bracket in STRING_OR_BRACKET.findall(text) if bracket)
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
    return f"{label}:{jsontext.line_of(text, path)}: {what}{problems.cause_of(error)}."
