"""Which findings a command is about: by id, or by kind and section."""

from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import FindingReport, Kind
from pipeline.model.steps import Step
from pipeline.report.phrases import count
from pipeline.review.desk import Desk, find
from pipeline.review.findings import row_refs


def select(
    desks: list[Desk],
    errors: list[str],
    ids: Sequence[str],
    kinds: Sequence[str],
    sections: Sequence[str],
    state: str,
) -> list[tuple[Desk, list[FindingReport]]]:
    if bool(ids) == bool(kinds or sections):
        raise DocfreshError("Name findings either by id, or by --kind and --section.")
    if ids:
        found = [find(desks, errors, wanted) for wanted in ids]
        chosen = [(desk, list({f.id: f for d, f in found if d is desk}.values())) for desk in desks]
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


def _matches(finding: FindingReport, kinds: Sequence[str], sections: Sequence[str]) -> bool:
    """Notices, and saying that one has read every row, are taken only when their kind is asked for."""
    of_kind = finding.kind in kinds if kinds else not (finding.kind.is_notice or finding.kind is Kind.UNCONFIRMED)
    return of_kind and (not sections or not set(sections).isdisjoint(finding.sections))


def _within(finding: FindingReport, sections: Sequence[str]) -> FindingReport:
    rows = [row for row in finding.rows if row.section in sections]
    return finding.for_rows(rows) if rows and not finding.decision else finding


def only_backed(chosen: list[tuple[Desk, list[FindingReport]]]) -> list[tuple[Desk, list[FindingReport]]]:
    def narrowed(desk: Desk, finding: FindingReport) -> list[FindingReport]:
        rows = [row for row in finding.rows if desk.report.rows[row.number].proofread == "backed"]
        return [part] if rows and (part := finding.for_rows(rows)).rows == rows else []

    found = [(desk, [part for finding in findings for part in narrowed(desk, finding)]) for desk, findings in chosen]
    if not any(findings for _, findings in found):
        raise DocfreshError("The proofreader has found none of those rows backed.")
    return [(desk, findings) for desk, findings in found if findings]


def require_an_edit(finding: FindingReport) -> None:
    if finding.options:
        raise DocfreshError(f"{finding.id} is a conflict. Pick its winner with --take {' or '.join(finding.options)}.")
    if not finding.edits:
        is_a_conflict = finding.kind is Kind.CONFLICT
        why = "docfresh does not pick the winner of a conflict" if is_a_conflict else "it needs your judgement"
        raise DocfreshError(f"{finding.id} ({finding.kind}) suggests no edit: {why}. Edit the row, or accept it.")


def find_row(desks: list[Desk], errors: list[str], wanted: str) -> tuple[Desk, Step]:
    """A row by its own id; or by that of a finding with one row, which is then in the step."""
    findings: list[FindingReport] = []
    rows = [(desk, row) for desk in desks for row in row_refs(desk.file.sheet) if row.id == wanted.lower()]
    if not rows:
        desk, finding = find(desks, errors, wanted)
        rows, findings = [(desk, row) for row in finding.rows], [] if finding.kind.is_notice else [finding]
    if len(rows) != 1:
        choices = ", ".join(f"{row.id} ({row.cmd})" for _, row in rows[:10])
        raise DocfreshError(
            f"{wanted} is about {count(len(rows), 'row')}. {f'Name one: {choices}.' * bool(rows)}".strip()
        )
    return rows[0][0], Step(findings, [rows[0][1]])


def _require_known(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise DocfreshError(f'There is no {what} "{name}". Choose from: {", ".join(dict.fromkeys(known))}.')
