"""A proofreader's answers. They can raise a doubt, and never settle one."""

from collections.abc import Iterator

from pipeline.bind.binding import Binding, bindings_of
from pipeline.bind.case import Case
from pipeline.bind.excerpts import excerpts_for
from pipeline.bind.grounds import Grounds
from pipeline.judge import edits
from pipeline.judge.drafts import Draft, listed, places
from pipeline.model.finding import Evidence, Kind, Verdict
from pipeline.model.proofreading import Answer, Opinion, Question
from pipeline.model.report import SheetReport
from pipeline.model.review import row_digest
from pipeline.read.words import squash

SHORTEST_QUOTE = 8  # characters; anything shorter stands in any excerpt
FORMERLY = 4  # sentences


def question_for(row: Binding, grounds: Grounds) -> Question | None:
    """None where there is nothing to read, or nothing to read it against."""
    withheld = grounds.terms.withheld
    if not (row.claim.desc and row.lookups and (excerpts := excerpts_for(row, withheld))):
        return None
    changes = row.sources.diff.changes_in(row.own_then)
    formerly = [change.old_text for change in changes if change.then and change.then[0].source not in withheld]
    return Question(cmd=row.claim.cmd, desc=row.claim.desc, excerpts=excerpts, formerly=formerly[:FORMERLY])


def questions(case: Case, report: SheetReport) -> list[Question]:
    """Of all rows, answered or not. First come those that could be signed off wrong with least thought."""
    urgency = {Verdict.TOUCHED: 0, Verdict.STALE: 2, Verdict.CONTRADICTED: 2}
    rows = sorted(
        zip(bindings_of(case), report.rows, strict=True),
        key=lambda pair: urgency.get(pair[1].verdict, 3 if pair[1].confirmed else 1),
    )
    return list({each.id: each for row, _ in rows if (each := question_for(row, case))}.values())


def quoted(question: Question, answer: Answer) -> Evidence | None:
    """Where the answer's quote stands, if it really does."""
    quote = squash((answer.quote or "").strip(" .…"))
    holders = (each for each in question.excerpts if len(quote) >= SHORTEST_QUOTE and quote in squash(each.quote))
    return next((each.model_copy(update={"quote": answer.quote}) for each in holders), None)


class Proofread:
    """What has been answered about one row."""

    def __init__(self, row: Binding, grounds: Grounds) -> None:
        answers = grounds.terms.answers
        question = question_for(row, grounds) if answers else None
        self._row, self._answer = row, answers.get(question.id) if question else None
        self._evidence = quoted(question, self._answer) if question and self._answer else None

    @property
    def opinion(self) -> Opinion | None:
        """A `wrong` with no true quote counts for nothing."""
        opinion = self._answer.answer if self._answer else None
        return "silent" if opinion == "wrong" and not self._evidence else opinion

    def drafts(self) -> Iterator[Draft]:
        if self.opinion == "wrong" and self._answer and self._evidence:
            claim, title = self._row.claim, listed(lookup.title for lookup in self._row.judged)
            rewrite = " ".join((self._answer.rewrite or "").split()) or None
            yield Draft(
                Kind.DISPUTED,
                title,
                (row_digest(claim.cmd, claim.desc), squash(self._evidence.quote)),
                f"A language model reads {places([self._evidence.source])} as contradicting the row for {title}.",
                [self._evidence],
                hint="The quote is real; what it means for the row is a model's reading.",
                edits=edits.rewrite(claim, f'Take the model\'s wording: "{rewrite}"', desc=rewrite),
            )
