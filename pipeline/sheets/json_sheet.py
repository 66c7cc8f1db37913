"""A sheet in JSON."""

import json
import re
from datetime import date
from itertools import accumulate, pairwise
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.finding import Edit
from pipeline.model.sheet import Origin, Sheet
from pipeline.sheets import jsontext
from pipeline.sheets.setting import Setting

STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|([\[\]{}])')
CMD_KEY = re.compile(r'(?<!\\)"cmd"\s*:')


class JsonSheet:
    keeps_date = True

    def __init__(self, text: str, setting: Setting) -> None:
        self._text, self._setting = text, setting
        self._own = own = _parse(text, setting)
        sections = [each.model_copy(update={"sources": [*each.sources, *setting.sources]}) for each in own.sections]
        self.sheet = own.model_copy(update={"sections": sections}) if setting.sources else own
        self.sheet.found_in(Origin(setting.label, _lines(text, own)))

    def with_edits(self, edits: list[Edit]) -> str:
        """Rows are dropped last, and from the end, so that every path still leads where it did."""
        text = self._text
        for edit in (edit for edit in edits if edit.action != "drop"):
            if edit.source is not None and edit.source >= len(self._own.sections[edit.section].sources):
                raise self._setting.not_in_the_file(self.sheet.sections[edit.section].sources[edit.source])
            text = (jsontext.set_value if edit.action == "set" else jsontext.append)(text, edit.path, edit.value)
        for path in sorted((edit.path for edit in edits if edit.action == "drop"), reverse=True):
            text = jsontext.drop(text, path)
        return text

    def as_verified(self, day: date, version: str | None) -> str:
        text = jsontext.set_value(self._text, ["lastVerified"], day.isoformat())
        if version != self.sheet.version:
            text = jsontext.set_value(text, ["version"], version)
        return text if self.sheet.stale is None else jsontext.set_value(text, ["stale"], False)

    def marked_stale(self, stale: bool) -> str:
        return self._text if stale == bool(self.sheet.stale) else jsontext.set_value(self._text, ["stale"], stale)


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
    """JSON would keep only the last, and the rows under the first would go unchecked."""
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
