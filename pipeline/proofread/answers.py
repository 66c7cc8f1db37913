"""What the stored answers say of each row today. Words count only while they stand in the row's sources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pipeline.bind.binding import bind_both, main_subjects
from pipeline.bind.row import Row
from pipeline.judge import edits
from pipeline.judge.rule_findings import Finding, listed, places
from pipeline.model.answer import Answer, Opinion, Remark
from pipeline.model.finding import Edit, Evidence, Kind
from pipeline.model.review import Action, row_digest
from pipeline.model.splices import differences
from pipeline.proofread.quotes import find_quote
from pipeline.read.sources import Sources
from pipeline.read.words import squash
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.results import for_each


@dataclass
class Proofread:
    """What the proofreader makes of one row."""

    opinion: Opinion | None = None
    disputes: list[Finding] = field(default_factory=list)
    backed: set[str] = field(default_factory=set)  # the changes beside which it was found backed
    clears: Evidence | None = None  # the quote of a `backed` answer that is allowed to clear the row
    cleared: set[str] = field(default_factory=set)  # the changes beside which such answers were given


def marks_of(finding_id: str, changes: list[str]) -> list[str]:
    """What stands for a finding's evidence in `Answer.shown`."""
    return changes or [finding_id]


def standing_answers(archive: Archive) -> dict[str, Answer]:
    """The answers that were given since the last `verify`, the oldest first."""
    keys = (key for review in archive.memory.readings if review.action is Action.PROOFREAD for key in review.read)
    return {key: archive.state.answers[key] for key in keys if key in archive.state.answers}


def may_clear(archive: Archive, answer: Answer) -> bool:
    return answer.clears or bool(archive.config.proofreader and archive.config.proofreader.clears)


def proofread(archive: Archive) -> list[Proofread]:
    """What the stored answers say of each of the sheet's rows, in order."""
    found, standing, said = [Proofread() for _ in archive.rows], standing_answers(archive), list(remarks(archive))
    for (key, number, remark), quotes in zip(said, evidence_for(archive, [each[1:] for each in said]), strict=True):
        own, answer = found[number], archive.state.answers[key]
        if remark.answer == "wrong" and quotes:
            dispute = _dispute(archive, number, quotes[0].quote, places(each.source for each in quotes[:1]))
            dispute.message += f" It finds that {places([quotes[1].source])} says otherwise." if quotes[1:] else ""
            own.disputes.append(replace(dispute, evidence=quotes, edits=_edits(archive.rows[number].row, remark)))
        elif remark.answer == "backed" and (quotes or not remark.quote):
            shown = answer.shown.get(remark.row or "", []) if key in standing else []
            own.opinion, own.backed = "backed", own.backed.union(shown)
            if quotes and may_clear(archive, answer):
                own.clears, own.cleared = quotes[0] if shown else own.clears or quotes[0], own.cleared.union(shown)
        own.opinion = own.opinion or "silent"
    return [Proofread("wrong", each.disputes) if each.disputes else each for each in found]


def remarks(archive: Archive) -> Iterator[tuple[str, int, Remark]]:
    """Each stored remark on a row of the sheet, with the id of its question and the number of its row.

    One that names no row, as 2.0.0 stored them, is about the row for which its finding was reported.
    """
    numbers = defaultdict(list)
    for number, each in enumerate(archive.rows if archive.state.answers else ()):
        numbers[row_digest(each.row.cmd, each.row.desc)].append(number)
    reported = {*archive.state.first_seen, *archive.memory.decisions}
    for key, answer in sorted(archive.state.answers.items()):
        for remark in answer.rows:
            if remark.row or remark.answer != "wrong":
                yield from ((key, number, remark) for number in numbers[remark.row or ""])
            else:
                found = (_dispute(archive, number, remark.quote or "") for number in range(len(archive.rows)))
                yield from ((key, n, remark) for n, each in enumerate(found) if each.id(archive.known_as) in reported)


def evidence_for(archive: Archive, said: Sequence[tuple[int, Remark]]) -> list[list[Evidence]]:
    """Where the words of each remark stand in the sources of the row with that number. Nothing, if they do not."""
    # A row that holds nothing but the remark, so that the result is cached under it
    rows = [archive.rows[number]._replace(row=Row("", remark.model_dump_json())) for number, remark in said]
    return for_each(archive, rows, list[Evidence], _quotes, "quotes")


def _quotes(row: Row, then: Sources, now: Sources) -> list[Evidence]:
    remark = Remark.model_validate_json(row.desc)
    if quote := find_quote(remark.quote or "", now):
        return [quote, *filter(None, [find_quote(remark.other_quote or "", now)])]
    gone = find_quote(remark.gone, then) if remark.gone and remark.answer == "wrong" else None
    return [gone] if gone and not find_quote(gone.quote, (each for each in now if each.name == gone.source)) else []


def _dispute(archive: Archive, number: int, quote: str, where: str = "") -> Finding:
    row, [title] = archive.rows[number].row, for_each(archive, [archive.rows[number]], str, _title, "title")
    return Finding(
        Kind.DISPUTED,
        title,
        (row_digest(row.cmd, row.desc), squash(quote)),
        f"The proofreader reads {where} as contradicting the row for {title}.",
        hint="The quote is real, but the proofreader may have misread it.",
    )


def _title(row: Row, then: Sources, now: Sources) -> str:
    return listed(subject.title for _, subject in main_subjects(*bind_both(row, then, now)))


def _edits(row: Row, remark: Remark) -> list[Edit]:
    """The edits that the model proposes for a row. A sentence of a guide can only be reworded."""
    if remark.drop and not (row.is_prose or row.is_in_context):
        return [Edit(action="drop", path=[], summary="Drop the row, as the model proposes.")]
    cmd, desc = row.cmd if row.is_prose else remark.cmd or row.cmd, remark.rewrite or row.desc
    return edits.rewrite(row, "Take the model's wording.", differences(row.cmd, cmd), differences(row.desc, desc))
