"""Loading and saving a sheet."""

import json
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.model.sheet import Sheet
from pipeline.workspace import jsontext, problems

STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|([\[\]{}])')


@dataclass(frozen=True)
class SheetFile:
    path: Path
    label: str
    text: str  # exactly as saved
    sheet: Sheet

    @classmethod
    def load(cls, path: Path, label: str) -> "SheetFile":
        text = read_text(path, label)
        return cls(path, label, text, _parse(text, label))

    def edited(self, text: str) -> "SheetFile":
        """In memory only."""
        return SheetFile(self.path, self.label, text, _parse(text, self.label))

    def require_unchanged(self) -> None:
        if read_text(self.path, self.label) != self.text:
            raise DocfreshError(f"{self.label} changed while docfresh was working, so it was left alone. Try again.")

    def save(self, text: str) -> "SheetFile":
        edited = self.edited(text)
        self.require_unchanged()
        if text != self.text:
            write_atomically(self.path.resolve(), text)
        return edited


def _parse(text: str, label: str) -> Sheet:
    steps = (1 if bracket in "[{" else -1 for bracket in STRING_OR_BRACKET.findall(text) if bracket)
    if max(accumulate(steps), default=0) > limits.SHEET_NESTING:
        raise DocfreshError(f"{label}: it nests deeper than the limit of {limits.SHEET_NESTING} levels.")
    try:
        data = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_without_repeats)
        return Sheet.model_validate(data)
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
