"""Reading replies: strictly from a file, and leniently from whatever a model prints."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.answer import ModelReply
from pipeline.model.tokens import scrubbed, secrets_in_error
from pipeline.report.phrases import one_line

THINKING = re.compile(r"\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.DOTALL)  # "<think>Is it wrong? No.</think>"
OBJECT_START = re.compile(r'\{\s*"')  # {"id"
FALSE_STARTS = 1000  # each costs a pass over the text, and no reply has so many
DEEPEST = 8  # levels of wrapping around an answer
LONGEST_COMPLAINT = 300  # characters


@dataclass
class Heard:
    """What came of one request, or of one run of the command."""

    replies: dict[str, ModelReply] = field(default_factory=dict)
    failure: str = ""
    is_working: bool = False  # the failure lies with these questions, so others may fare better


class _Line(ModelReply, frozen=True):
    id: str


def replies_in_file(text: str, label: str) -> dict[str, ModelReply]:
    """The replies in a file with one JSON object a line, by id. A bad line raises an error that names it."""
    replies: dict[str, ModelReply] = {}
    for number, line in enumerate(text.lstrip("\ufeff").split("\n"), 1):
        try:
            replies |= {(reply := _Line.model_validate_json(line)).id: reply} if line.strip() else {}
        except ValidationError as error:
            first = error.errors()[0]
            what = f"{problems.dotted(problems.path_of(first)) or 'the line'} {problems.cause_of(first)}"
            raise DocfreshError(f"{label}:{number}: {what}. No answer was stored.") from error
    return replies


def replies_in(text: str, ids: Collection[str]) -> dict[str, ModelReply]:
    """The last sound reply for each of these ids. If there is one id, a reply need not give it."""
    replies = {}
    only = next(iter(ids)) if len(ids) == 1 else None
    for found in _answer_like(text, DEEPEST):
        with suppress(ValidationError):
            if isinstance(key := found.get("id", only), str) and key in ids:
                replies[key] = ModelReply.model_validate(found)
    return replies


def _answer_like(value: object, depth: int) -> Iterator[dict[str, Any]]:
    """Each object in a value that could be an answer, however an agent has wrapped it in events of its own.

    A question that the agent echoes is not searched, as it holds page text.
    """
    if isinstance(value, dict) and "rows" in value:
        yield from [value] if value.keys().isdisjoint(("changes", "text")) else []
    elif isinstance(value, dict) and "id" in value and value.keys() <= _Line.model_fields.keys():
        yield value
    elif depth and isinstance(value, dict):
        yield from _answer_like(list(value.values()), depth)
    elif depth and isinstance(value, str | list):
        for each in _objects_in(value) if isinstance(value, str) else value:
            yield from _answer_like(each, depth - 1)


def _objects_in(text: str) -> Iterator[object]:
    at, failures = thinking.end() if (thinking := THINKING.match(text)) else 0, 0
    while failures < FALSE_STARTS and (start := OBJECT_START.search(text, at)):
        try:
            found, at = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            yield found
        except (ValueError, RecursionError):
            at, failures = start.end() - 1, failures + 1


def complaint(text: str) -> str:
    """A program's or a provider's own words, fit to go after a failure in a report."""
    said = one_line(text)[: 4 * LONGEST_COMPLAINT]
    return f' ("{scrubbed(said, secrets_in_error(said))[:LONGEST_COMPLAINT]}")' if said else ""
