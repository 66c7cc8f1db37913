"""Which rows nobody has confirmed, and the accepted findings that only the reviews still know of."""

from collections.abc import Iterator, Set
from datetime import date

from pipeline.bind.binding import Binder, Binding
from pipeline.bind.case import Case
from pipeline.judge.drafts import Draft, digest
from pipeline.judge.findings import PendingFindings
from pipeline.judge.ledger import ties_of
from pipeline.judge.rows import drafts_for
from pipeline.model.finding import Decision, Kind
from pipeline.model.review import row_digest
from pipeline.model.source import Side
from pipeline.read.words import squash, stems


def confirmed_on(row: Binding, binder: Binder, pending: PendingFindings, case: Case) -> date | None:
    """A row that was edited by hand is confirmed if the edit settled its findings."""
    if row.then is None:
        return case.memory.vouched_for(case.sheet, case.today)
    if row.then.row.digest == row_digest(row.claim.cmd, row.claim.desc):
        return row.then.row.confirmed
    if not row.lookups or pending.is_open_for(row):
        return None
    before = binder.as_it_was(row)
    had_findings = any(not pending.decision_on(draft, [before]) for draft in drafts_for(before, ties_of(before), case))
    return case.today if had_findings else None


def unconfirmed(rows: list[Binding], case: Case) -> tuple[Draft, list[Binding]]:
    """With its rows in reading order: first those whose description the evidence backs least."""
    evidence = {row: row.backing_words for row in rows}
    ordered = sorted(rows, key=lambda row: _share(stems(row.claim.prose), evidence[row]))
    basis = sorted(digest(row.claim.cmd, row.claim.desc, *sorted(evidence[row])) for row in rows)
    is_all = len(rows) == sum(1 for _ in case.sheet.rows())
    what = f"Nobody has confirmed {len(rows):,} row{'s' * (len(rows) > 1)} against the sources"
    why = "the sheet's date is older than their first reading" if is_all else "added or reworded by hand, or never read"
    hint = "Read each beside its evidence. Accepting this says that you have."
    return Draft(Kind.UNCONFIRMED, case.sheet.id, tuple(basis), f"{what}: {why}.", hint=hint), ordered


def _share(own: Set[str], evidence: Set[str]) -> float:
    return len(own & evidence) / len(own) if own else 1


def remembered(rows: list[Binding], pending: PendingFindings, case: Case) -> Iterator[tuple[Draft, list[Binding]]]:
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
