"""What the stored answers say of each row today. Words count only while they stand in the row's sources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from pipeline.bind.row import Row
from pipeline.judge import edits
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.answer import Answer, Opinion, Remark
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.splices import difference
from pipeline.proofread.questions import Questions
from pipeline.proofread.quotes import find_quote
from pipeline.read.words import squash
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.results import for_each


@dataclass
class Proofread:
    """What the proofreader makes of one row."""

    opinion: Opinion | None = None
    disputes: list[Finding] = field(default_factory=list)
    clears: Evidence | None = None  # the quote of a `backed` answer that is allowed to clear the row
    shown: Sequence[str] = ()  # the digests of the changes that this answer was given on


def proofread(archive: Archive) -> list[Proofread]:
    """What the stored answers say of each of the sheet's rows, in order."""
    found, answers = [Proofread() for _ in archive.rows], archive.state.answers
    if not answers:
        return found
    questions, settings = Questions(archive), archive.config.proofreader
    own = {number: answers[key] for number, key in enumerate(questions.row_ids) if key in answers}
    quotes = located(archive, [(number, answer.quote) for number, answer in own.items()])
    for (number, answer), quote in zip(own.items(), quotes, strict=True):
        is_backed = answer.answer == "backed" and (quote or not answer.quote)
        found[number].opinion = "backed" if is_backed else "silent"
        if is_backed and (answer.clears or (settings and settings.clears)):
            found[number].clears, found[number].shown = quote, questions.news[number].shown
    for _, number, finding in disputes(questions, answers):
        found[number] = Proofread("wrong", [*found[number].disputes, finding])
    return found


def located(archive: Archive, quotes: Sequence[tuple[int, str | None]]) -> list[Evidence | None]:
    """Where each quote stands in the sources of the row with that number, if it does."""
    # A row that holds nothing but the quote, so that the result is cached under it
    rows = [archive.rows[number]._replace(row=Row("", quote or "")) for number, quote in quotes]
    kind = cast(type[Evidence | None], Evidence | None)
    return for_each(archive, rows, kind, lambda row, _, now: find_quote(row.desc, now), "quote")


def disputes(questions: Questions, answers: dict[str, Answer]) -> Iterator[tuple[str, int, Finding]]:
    """Each `wrong` that still holds: the id of its question, the number of its row, and its finding.

    It outlasts its question. It ends when the row is edited, or the quote leaves the sources.
    """
    said = list(_remarks(questions, answers))
    quotes = located(questions.archive, [(number, remark.quote) for _, number, remark in said])
    for (key, number, remark), quote in zip(said, quotes, strict=True):
        if quote:
            row = questions.archive.rows[number].row
            found = _dispute(questions, number, quote.quote, places([quote.source]))
            yield key, number, replace(found, evidence=[quote], edits=_edits(row, remark))


def _remarks(questions: Questions, answers: dict[str, Answer]) -> Iterator[tuple[str, int, Remark]]:
    """Each remark of a `wrong` answer, with the id of its question and the number of its row.

    An answer that names no row, as 2.0.0 stored them, is about the row for which its finding was reported.
    """
    archive, numbers = questions.archive, defaultdict(list)
    for number, digest in enumerate(questions.digests):
        numbers[digest].append(number)
    reported = {*archive.state.first_seen, *archive.memory.decisions}
    for key, answer in sorted(answers.items()):
        for remark in (answer.rows or [answer]) if answer.answer == "wrong" else ():
            if remark.row:
                yield from ((key, number, remark) for number in numbers[remark.row])
            else:
                found = (_dispute(questions, number, remark.quote or "") for number in range(len(archive.rows)))
                yield from ((key, n, remark) for n, each in enumerate(found) if each.id(archive.known_as) in reported)


def _dispute(questions: Questions, number: int, quote: str, where: str = "") -> Finding:
    title = questions.news[number].title
    return Finding(
        Kind.DISPUTED,
        title,
        (questions.digests[number], squash(quote)),
        f"The proofreader reads {where} as contradicting the row for {title}.",
        hint="The quote is real, but the proofreader may have misread it.",
    )


def _edits(row: Row, remark: Remark) -> list[Edit]:
    """The edits that the model proposes for a row. A sentence of a guide can only be reworded."""
    if remark.drop and not row.is_prose:
        return [Edit(action="drop", path=[], summary="Drop the row, as the model proposes.")]
    cmd = None if row.is_prose else remark.cmd
    return [
        *edits.rewrite(row, f'Take the model\'s cmd: "{cmd}"', [difference(row.cmd, cmd or row.cmd)]),
        *edits.rewrite(
            row,
            f'Take the model\'s wording: "{remark.rewrite}"',
            (),
            [difference(row.desc, remark.rewrite)] if remark.rewrite else (),
        ),
    ]
