"""Proofreading through files, for an agent that docfresh does not call itself."""

from dataclasses import replace
from typing import NamedTuple

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.judge import proofreading
from pipeline.model import problems
from pipeline.model.proofreading import Answer, Question
from pipeline.review.desk import Desk


class _Line(Answer, frozen=True):
    id: str


class Taken(NamedTuple):
    answers: int
    unknown: int  # to questions that are no longer asked
    misquoted: int
    left: int


def unanswered(desk: Desk) -> list[Question]:
    return [each for each in proofreading.questions(desk.case(), desk.report) if each.id not in desk.state.answers]


def take_answers(desk: Desk, text: str, label: str) -> Taken:
    """All or nothing. A `wrong` whose quote is in no excerpt is left out, so its question stays."""
    asked = {question.id: question for question in proofreading.questions(desk.case(), desk.report)}
    lines = [
        _parsed(line, f"{label}:{n}") for n, line in enumerate(text.lstrip("\ufeff").split("\n"), 1) if line.strip()
    ]
    known = [line for line in lines if line.id in asked]
    sound = [line for line in known if line.answer != "wrong" or proofreading.quoted(asked[line.id], line)]
    new = {line.id: Answer(**line.model_dump(exclude={"id"})) for line in sound}
    answers = {key: answer for key, answer in (desk.state.answers | new).items() if key in asked}
    desk.state = replace(desk.state, answers=answers)
    desk.save()
    desk.changed()
    return Taken(len(new), len(lines) - len(known), len(known) - len(sound), len(asked) - len(desk.state.answers))


def _parsed(line: str, place: str) -> _Line:
    try:
        return _Line.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        what = problems.dotted(problems.path_of(first)) or "the line"
        raise DocfreshError(f"{place}: {what} {problems.cause_of(first)}. No answer was stored.") from error
