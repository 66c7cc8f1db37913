"""Which rows are confirmed, and the accepted findings that only the reviews still know of."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from pipeline.judge.judgement import Judgement
from pipeline.judge.restate import keeps_gloss
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Decision, Kind
from pipeline.model.review import row_digest
from pipeline.model.source import Side
from pipeline.read.words import squash
from pipeline.review.findings import Findings, mark_accepted
from pipeline.snapshots.archive import Archive


def confirmed_on(archive: Archive, number: int, is_mended: bool, today: date) -> date | None:
    """When somebody last read the row in its present words.

    `is_mended` says that it was edited by hand, and that this closed all its findings. That counts as a reading.
    """
    row, then = archive.rows[number].row, archive.recalled[number]
    if not then:
        return archive.memory.vouched_for(archive.sheet, today)
    if then.row.digest == row_digest(row.cmd, row.desc):
        return then.row.confirmed
    return today if is_mended and then.row.confirmed and not keeps_gloss(then.row.desc, row.desc) else None


def unconfirmed(sheet_id: str, rows: Iterable[Judgement]) -> Finding:
    basis = sorted(row.digest for row in rows)
    what = f"Nobody has confirmed {len(basis):,} row{'s' * (len(basis) > 1)} against the sources"
    hint = "Read each row beside its backing. Then accept this finding, to say that you have."
    return Finding(Kind.UNCONFIRMED, sheet_id, tuple(basis), f"{what}.", hint=hint)


def add_remembered(findings: Findings, archive: Archive) -> None:
    """Add the accepted findings that no rule finds any more, so that they stay listed.

    Accepting a change moves its rows' "then", which is why it is not found again.
    """
    numbers_of = defaultdict(list)
    for ref in findings.refs:
        numbers_of[ref.cmd].append(ref.number)
    for finding_id, made in archive.memory.decisions.items():
        numbers = sorted(number for cmd in made.rows for number in numbers_of[cmd])
        if numbers and made.is_about_a_change and finding_id not in findings.by_id and _still_stands(made, archive):
            finding = Finding(made.kind, made.subject, ("",), made.message, made.evidence, changes=made.changes)
            finding.departed_from = made.departed_from
            mark_accepted(findings.add(finding, numbers, finding_id), made)


def _still_stands(decision: Decision, archive: Archive) -> bool:
    """Whether a decision still applies. One on a conflict lasts until a side changes, and any other always does."""
    quotes = [quote for quote in decision.evidence if quote.snapshot is Side.LATEST and decision.kind is Kind.CONFLICT]
    sides = ((quote, archive.latest(quote.source)) for quote in quotes)
    return all(source and squash(quote.quote) in squash(source.page.text) for quote, source in sides)
