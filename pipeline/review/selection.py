"""Which findings a command is about: by id, or by kind and section."""

from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.judge.drafts import digest, listed
from pipeline.model.finding import Finding, Kind
from pipeline.report.phrases import count
from pipeline.review.desk import Desk, find


def select(
    desks: list[Desk],
    errors: list[str],
    ids: Sequence[str],
    kinds: Sequence[str],
    sections: Sequence[str],
    state: str,
) -> list[tuple[Desk, list[Finding]]]:
    if bool(ids) == bool(kinds or sections):
        raise DocfreshError("Name findings either by id, or by --kind and --section.")
    if ids:
        found = [find(desks, errors, wanted) for wanted in ids]
        chosen = [(desk, list({f.id: f for d, f, _ in found if d is desk}.values())) for desk in desks]
    else:
        _require_known("kind", kinds, list(Kind))
        _require_known("section", sections, [section.id for desk in desks for section in desk.file.sheet.sections])
        chosen = [
            (
                desk,
                [
                    _within(f, sections)
                    for f in desk.report.findings
                    if f.state == state and _matches(f, kinds, sections)
                ],
            )
            for desk in desks
        ]
    if not any(findings for _, findings in chosen):
        raise DocfreshError(f"No {state} finding matches. See `docfresh status --all`.")
    return [(desk, findings) for desk, findings in chosen if findings]


def _matches(finding: Finding, kinds: Sequence[str], sections: Sequence[str]) -> bool:
    """Notices, and saying that one has read every row, are taken only when their kind is asked for."""
    of_kind = finding.kind in kinds if kinds else not (finding.kind.is_notice or finding.kind is Kind.UNCONFIRMED)
    return of_kind and (not sections or not set(sections).isdisjoint(finding.sections))


def _within(finding: Finding, sections: Sequence[str]) -> Finding:
    """Unconfirmed rows can be read a section at a time."""
    if (
        finding.kind is not Kind.UNCONFIRMED
        or finding.decision
        or set(finding.sections) <= set(sections)
        or not sections
    ):
        return finding
    rows = [row for row in finding.rows if row.section in sections]
    message = f"Nobody had confirmed {count(len(rows), 'row')} in {listed(sections)}."
    return finding.model_copy(update={"id": digest(finding.id, *sections), "rows": rows, "message": message})


def _require_known(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise DocfreshError(f'There is no {what} "{name}". Choose from: {", ".join(dict.fromkeys(known))}.')
