"""Which findings a command is about: by id, or by kind and section."""

from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import Finding, Kind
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
            (desk, [f for f in desk.report.findings if f.state == state and _matches(f, kinds, sections)])
            for desk in desks
        ]
    if not any(findings for _, findings in chosen):
        raise DocfreshError(f"No {state} finding matches. See `docfresh status --all`.")
    return [(desk, findings) for desk, findings in chosen if findings]


def _matches(finding: Finding, kinds: Sequence[str], sections: Sequence[str]) -> bool:
    """Notices are taken only when their kind is asked for."""
    of_kind = finding.kind in kinds if kinds else not finding.kind.is_notice
    return of_kind and (not sections or not set(sections).isdisjoint(finding.sections))


def _require_known(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise DocfreshError(f'There is no {what} "{name}". Choose from: {", ".join(dict.fromkeys(known))}.')
