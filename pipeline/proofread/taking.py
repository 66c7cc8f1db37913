"""From a model's replies to the answers that are stored."""

from collections.abc import Mapping
from typing import NamedTuple

from pipeline.judge.rule_findings import digest
from pipeline.model.answer import Answer, ModelReply, Remark
from pipeline.proofread.answers import disputes, located
from pipeline.proofread.questions import Questions
from pipeline.report.phrases import one_line


class Taken(NamedTuple):
    answers: dict[str, Answer]  # all that are to be stored, old and new
    stored: int  # of the replies
    unknown: int  # replies to no question of today's
    misquoted: int  # replies whose quote is not in the sources


def take(
    questions: Questions, replies: Mapping[str, ModelReply], clears: bool = False, ask_again: bool = True
) -> Taken:
    """Add the replies to the stored answers, and drop the answers that nothing needs any more.

    A reply with a false quote is left out, so that its question stays. Without `ask_again`, it counts as `silent`.
    """
    numbers = {key: number for number, key in enumerate(questions.row_ids)}
    known = {key: reply for key, reply in replies.items() if key in numbers or key in questions.bearings}
    said = [
        (key, number, remark)
        for key, reply in known.items()
        for number, remark in ([(numbers[key], reply)] if key in numbers else _of_a_change(questions, key, reply))
    ]
    quotes = located(questions.archive, [(number, _tidy(remark.quote)) for _, number, remark in said])
    true: dict[str, list[Remark]] = {key: [] for key in known}
    for (key, number, remark), quote in zip(said, quotes, strict=True):
        true[key] += [_tidied(remark, questions.digests[number])] if quote else []
    new: dict[str, Answer] = {}
    misquoted = 0
    for key, reply in known.items():
        needs_a_quote = reply.answer == "wrong" or (reply.answer == "backed" and key in numbers and reply.quote)
        if needs_a_quote and not true[key]:
            misquoted += 1
            new |= {} if ask_again else {key: Answer(answer="silent")}
        elif key in numbers:
            own = dict(true[key][0]) if needs_a_quote else {}
            new[key] = Answer(**own, answer=reply.answer, clears=clears and reply.answer == "backed")
        else:
            new[key] = Answer(answer="wrong", rows=true[key]) if needs_a_quote else Answer(answer="silent")
    return Taken(_needed(questions, _with(questions, new)), len(new), len(replies) - len(known), misquoted)


def _of_a_change(questions: Questions, key: str, reply: ModelReply) -> list[tuple[int, Remark]]:
    """The remarks in a reply about a change, with their rows' numbers. Only rows that the question showed count."""
    remarks = {remark.row: remark for remark in (reply, *(reply.rows or ()))}
    shown = ((number, questions.digests[number]) for number in questions.bearings[key].rows)
    return [(number, remarks[row]) for number, row in shown if row in remarks]


def _tidy(text: str | None) -> str | None:
    return one_line(text or "") or None


def _tidied(remark: Remark, row: str) -> Remark:
    texts = {key: _tidy(getattr(remark, key)) for key in ("quote", "rewrite", "cmd")}
    return Remark(row=row, drop=remark.drop or None, **texts)


def _with(questions: Questions, new: dict[str, Answer]) -> dict[str, Answer]:
    """The stored answers with the `new` ones added.

    An answer about a changed row also counts as its first reading. Questions that were passed over are recorded, so
    that they are not asked later.
    """
    read = {first: new[key] for first, key in zip(questions.first_ids, questions.row_ids, strict=True) if key in new}
    answers = read | questions.archive.state.answers | new
    if not new.keys().isdisjoint(questions.bearings) and (left := questions.passed_over):
        answers[digest(*left)] = Answer(answer="silent", passed_over=left)
    return answers


def _needed(questions: Questions, answers: dict[str, Answer]) -> dict[str, Answer]:
    asked = {*questions.first_ids, *questions.row_ids, *questions.bearings}
    asked |= {key for key, _, _ in disputes(questions, answers)}
    return {key: each for key, each in answers.items() if key in asked or not asked.isdisjoint(each.passed_over)}
