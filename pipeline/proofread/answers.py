"""A proofreader's answers. They can raise a doubt, and never settle one."""

from pipeline.bind.row import Row
from pipeline.judge import edits
from pipeline.judge.finding import Finding
from pipeline.judge.messages import places
from pipeline.model.finding import Evidence, Kind
from pipeline.model.proofreading import Answer, Opinion
from pipeline.model.review import row_digest
from pipeline.proofread.questions import Question, questions_for
from pipeline.read.words import squash
from pipeline.snapshots.archive import Archive

SHORTEST_QUOTE = 8  # characters; anything shorter stands in any excerpt


def quoted(question: Question, answer: Answer) -> Evidence | None:
    """Where the answer's quote stands, if it really does."""
    quote = squash((answer.quote or "").strip(" .…"))
    holders = (each for each in question.excerpts if len(quote) >= SHORTEST_QUOTE and quote in squash(each.quote))
    return next((each.model_copy(update={"quote": answer.quote}) for each in holders), None)


def proofread(archive: Archive) -> list[tuple[Opinion | None, list[Finding]]]:
    """For each row, the stored opinion of it, with the finding that a `wrong` makes."""
    answers = archive.state.answers
    questions = questions_for(archive) if answers else [None] * len(archive.rows)
    return [_reading(each, answers[each.id]) if each and each.id in answers else (None, []) for each in questions]


def _reading(question: Question, answer: Answer) -> tuple[Opinion, list[Finding]]:
    """A `wrong` with no true quote counts for nothing."""
    if answer.answer != "wrong" or not (evidence := quoted(question, answer)):
        return "backed" if answer.answer == "backed" else "silent", []
    rewrite = " ".join((answer.rewrite or "").split()) or None
    finding = Finding(
        Kind.DISPUTED,
        question.title,
        (row_digest(question.cmd, question.desc), squash(evidence.quote)),
        f"A language model reads {places([evidence.source])} as contradicting the row for {question.title}.",
        [evidence],
        hint="The quote is real; what it means for the row is a model's reading.",
        edits=edits.rewrite(Row(question.cmd, question.desc), f'Take the model\'s wording: "{rewrite}"', desc=rewrite),
    )
    return "wrong", [finding]
