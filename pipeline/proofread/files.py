"""Proofreading through files, for an agent that docfresh does not call itself."""

from dataclasses import replace
from typing import NamedTuple

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.proofreading import Answer
from pipeline.proofread.answers import quoted
from pipeline.proofread.questions import questions_for
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.state import State


class _Line(Answer, frozen=True):
    id: str


class Taken(NamedTuple):
    state: State  # with the answers
    answers: int
    unknown: int  # to questions that are no longer asked
    misquoted: int
    left: int


def take_answers(archive: Archive, text: str, label: str) -> Taken:
    """All or nothing. A `wrong` whose quote is in no excerpt is left out, so its question stays."""
    asked = {question.id: question for question in questions_for(archive) if question}
    lines = [
        _parsed(line, f"{label}:{n}") for n, line in enumerate(text.lstrip("\ufeff").split("\n"), 1) if line.strip()
    ]
    known = [line for line in lines if line.id in asked]
    sound = [line for line in known if line.answer != "wrong" or quoted(asked[line.id], line)]
    new = {line.id: Answer(**line.model_dump(exclude={"id"})) for line in sound}
    answers = {key: answer for key, answer in (archive.state.answers | new).items() if key in asked}
    state = replace(archive.state, answers=answers)
    return Taken(state, len(new), len(lines) - len(known), len(known) - len(sound), len(asked) - len(answers))


def _parsed(line: str, place: str) -> _Line:
    try:
        return _Line.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        what = problems.dotted(problems.path_of(first)) or "the line"
        raise DocfreshError(f"{place}: {what} {problems.cause_of(first)}. No answer was stored.") from error
