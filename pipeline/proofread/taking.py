"""From a model's replies to the state that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from pipeline.model.answer import Answer, ModelReply, Remark
from pipeline.model.review import Action, Review, row_digest
from pipeline.proofread.answers import evidence_for, remarks, standing_answers
from pipeline.proofread.questions import Question, first_ids
from pipeline.report.phrases import one_line
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.readings import texts_now
from pipeline.snapshots.state import State

LONGEST_SUMMARY = 500  # characters
M = TypeVar("M", bound=BaseModel)


class Taken(NamedTuple):
    state: State
    stored: int  # of the replies
    misquoted: int  # remarks whose quote is not in the sources, or whose row was not asked about


def take(
    archive: Archive,
    questions: Sequence[Question],
    replies: Mapping[str, ModelReply],
    when: tuple[datetime, date],
    clears: bool = False,
) -> Taken:
    """Store the replies to these questions, with a review that says which changes they read."""
    if not (answered := [question for question in questions if question.id in replies]):
        return Taken(archive.state, 0, 0)
    state, misquoted = replace(archive.state, answers=_needed(archive)), 0
    for question in answered:
        state.answers[question.id], left_out = _answer(archive, question, replies[question.id], clears)
        misquoted += left_out
    read, seen = {question.id: question.changes for question in answered}, [texts_now(archive)]
    state.add(Review(at=state.moment(when[0]), date=when[1], action=Action.PROOFREAD, read=read, seen=seen))
    return Taken(state, len(answered), misquoted)


def _answer(archive: Archive, question: Question, reply: ModelReply, clears: bool) -> tuple[Answer, int]:
    """A reply with only the remarks that hold, and how many do not.

    A doubt that opens no finding would be lost, so it leaves the question's changes for a person to read.
    """
    said = list(map(_tidied, reply.rows))
    known = [(question.rows[each.row], each) for each in said if each.row in question.rows]
    found = zip(known, evidence_for(archive, known), strict=True)
    true = [each for (_, each), quotes in found if quotes or not (each.answer == "wrong" or each.quote)]
    lost = [each for each in said if each.answer == "wrong" and each not in true]
    a_row_in = {section.id: number for number, (_, section, _) in enumerate(archive.sheet.rows())}
    new = [each for each in map(_tidied, reply.add) if each.cmd and each.desc and each.section in a_row_in]
    backing = [(a_row_in[each.section or ""], Remark(answer="backed", quote=each.quote)) for each in new]
    answer = Answer(
        summary=one_line(reply.summary or "")[:LONGEST_SUMMARY] or None,
        rows=true,
        add=[each for each, quotes in zip(new, evidence_for(archive, backing), strict=True) if quotes],
        clears=clears,
        in_doubt=bool(lost) or any(each.answer == "silent" and each.row not in question.shown for each in said),
        shown=question.shown,
        read=list(question.rows) if question.texts else [],
        texts=question.texts,
    )
    return answer, len(said) - len(true)


def _tidied(said: M) -> M:
    return said.model_copy(update={key: one_line(text) or None for key, text in said if isinstance(text, str)})


def _needed(archive: Archive) -> dict[str, Answer]:
    """The stored answers, less those that say nothing of the sheet as it is now."""
    rows, waiting = {row_digest(each.row.cmd, each.row.desc) for each in archive.rows}, archive.memory.waiting
    keys = {*standing_answers(archive), *first_ids(archive)}
    reviewed = {key for review in archive.state.reviews for key in review.read}  # as all are, since 4.0.0
    keys |= {key for key, _, each in remarks(archive) if each.answer == "wrong" or key not in reviewed}
    return {
        key: each
        for key, each in archive.state.answers.items()
        if key in keys or not rows.isdisjoint(each.read) or any(new.is_for(s) for new in each.add for s in waiting)
    }
