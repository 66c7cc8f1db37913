"""Which rows nobody has confirmed, and the accepted findings that only the reviews still know of."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from pipeline.bind.binding import Binding
from pipeline.bind.case import Case
from pipeline.judge.drafts import Draft, digest
from pipeline.judge.edits import keeps_gloss
from pipeline.judge.findings import PendingFindings
from pipeline.judge.judged import Backing, JudgedRow
from pipeline.judge.rules.quoted import standing
from pipeline.model.finding import Decision, Kind
from pipeline.model.review import row_digest
from pipeline.model.source import Side
from pipeline.read.words import squash, stems


def confirmed_on(row: JudgedRow, pending: PendingFindings, case: Case) -> date | None:
    """A row that was edited by hand is confirmed if it was before, and the edit settled its findings."""
    claim = row.claim
    if not (claim.place and (then := case.recalled[claim.place])):
        return case.memory.vouched_for(case.sheet, case.today)
    if then.row.digest == row_digest(claim.cmd, claim.desc):
        return then.row.confirmed
    if not then.row.confirmed or keeps_gloss(then.row.desc, claim.desc):
        return None
    former = [replace(claim, cmd=then.row.cmd)]
    had_findings = any(not pending.decision_on(draft, former) for draft in standing(row.former_drafts, case))
    return case.today if had_findings and not pending.is_open_for(row) else None


def backing_of(row: Binding) -> Backing:
    own, evidence = stems(row.claim.prose), row.backing_words
    return Backing(
        len(own & evidence) / len(own) if own else 1, digest(row.claim.cmd, row.claim.desc, *sorted(evidence))
    )


def unconfirmed(rows: list[JudgedRow], case: Case) -> tuple[Draft, list[JudgedRow]]:
    """With its rows in reading order: first those whose description the evidence backs least."""
    backing = {row: row.backing for row in rows if row.backing}
    ordered = sorted(backing, key=lambda row: (row.opinion == "backed", backing[row].share))
    basis = sorted(each.digest for each in backing.values())
    what = f"Nobody has confirmed {len(rows):,} row{'s' * (len(rows) > 1)} against the sources"
    why = "not read since they were written, or since the first baseline"
    hint = "Read each beside its evidence. Accepting this says that you have."
    return Draft(Kind.UNCONFIRMED, case.sheet.id, tuple(basis), f"{what}: {why}.", hint=hint), ordered


def remembered(rows: list[JudgedRow], pending: PendingFindings, case: Case) -> Iterator[tuple[Draft, list[JudgedRow]]]:
    """Accepting a change moves its rows' "then", so no rule finds it again. It stays listed all the same."""
    for finding_id, decision in case.memory.decisions.items():
        own = [row for row in rows if row.claim.cmd in decision.rows]
        if own and decision.is_about_a_change and finding_id not in pending.by_id and _still_stands(decision, case):
            draft = Draft(decision.kind, decision.subject, (), decision.message, list(decision.evidence))
            draft.known_as, draft.departed_from, draft.is_remembered = finding_id, decision.departed_from, True
            yield draft, own


def _still_stands(decision: Decision, case: Case) -> bool:
    """A conflict lasts until a side changes."""
    quotes = [quote for quote in decision.evidence if quote.snapshot is Side.LATEST and decision.kind is Kind.CONFLICT]
    documents = (source.now if (source := case.sources.get(quote.source)) else None for quote in quotes)
    return all(d and squash(quote.quote) in squash(d.page.text) for quote, d in zip(quotes, documents, strict=True))
