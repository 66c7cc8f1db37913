"""Which findings a command is about: by id or key, or by kind and section."""

import shlex
from collections.abc import Sequence

from pipeline.errors import DocfreshError
from pipeline.model.finding import KEY_PREFIX, FindingReport, Kind
from pipeline.model.steps import Step, step_of
from pipeline.report.phrases import count
from pipeline.review.across import reports_of
from pipeline.review.desk import Desk, find
from pipeline.review.findings import row_refs


def select(
    desks: list[Desk], errors: list[str], ids: Sequence[str], kinds: Sequence[str], sections: Sequence[str], state: str
) -> Step:
    if bool(ids) == bool(kinds or sections):
        raise DocfreshError("Name findings either by id, or by --kind and --section.")
    if ids:
        return step_of(*_named(desks, errors, ids))
    _require_known("kind", kinds, list(Kind))
    _require_known("section", sections, [section.id for desk in desks for section in desk.file.sheet.sections])
    findings = [f for desk in desks for f in desk.report.findings if f.state == state and _matches(f, kinds, sections)]
    if not findings:
        raise DocfreshError(f"No {state} finding matches. See `docfresh status --all`.")
    return step_of(*(_within(finding, sections) for finding in findings))


def find_all(desks: list[Desk], errors: list[str], wanted: str) -> list[FindingReport]:
    """The one finding with that id, or all those with that key."""
    if not wanted.lower().startswith(KEY_PREFIX):
        return [find(desks, errors, wanted)[1]]
    reports = reports_of(desks, errors := list(errors)).values()
    if found := [finding for report in reports for finding in report.findings if finding.key == wanted.lower()]:
        return found
    raise DocfreshError("\n".join([f'No open finding has the key "{wanted}". See `docfresh next`.', *errors]))


def _named(desks: list[Desk], errors: list[str], ids: Sequence[str]) -> list[FindingReport]:
    """The findings with these ids or keys. An unconfirmed row's id names its part of the `unconfirmed` finding."""
    wanted = dict.fromkeys(name.lower() for name in ids)
    lists = (f for report in reports_of(desks, []).values() for f in report.to_review if f.kind is Kind.UNCONFIRMED)
    parts = [each.for_rows(rows) for each in lists if (rows := [row for row in each.rows if row.id in wanted])]
    sheet_of: dict[str, str] = {}
    for row in (row for part in parts for row in part.rows):
        if (first := sheet_of.setdefault(row.id, row.sheet)) != row.sheet:
            raise DocfreshError(f"{row.id} is a row of {first} and of {row.sheet}. Name one with --sheet.")
    found = (finding for name in wanted if name not in sheet_of for finding in find_all(desks, errors, name))
    return list({finding.id: finding for finding in (*found, *parts)}.values())


def _matches(finding: FindingReport, kinds: Sequence[str], sections: Sequence[str]) -> bool:
    """Whether a finding is of one of these kinds and in one of these sections, where any are given.

    Notices and the `unconfirmed` finding match only when their kind is asked for.
    """
    of_kind = finding.kind in kinds if kinds else not (finding.kind.is_notice or finding.kind is Kind.UNCONFIRMED)
    return of_kind and (not sections or not set(sections).isdisjoint(finding.sections))


def _within(finding: FindingReport, sections: Sequence[str]) -> FindingReport:
    rows = [row for row in finding.rows if row.section in sections]
    return finding.for_rows(rows) if rows and not finding.decision else finding


def only_backed(desks: list[Desk], step: Step) -> Step:
    reports, found = reports_of(desks, []), []
    for finding in step.findings:
        rows = [row for row in finding.rows if reports[row.sheet].rows[row.number].proofread == "backed"]
        if rows and (part := finding.for_rows(rows)).rows == rows:
            found.append(part)
    if not found:
        raise DocfreshError("The proofreader has found none of those rows backed.")
    return step_of(*found)


def require_an_edit(cause: Step) -> None:
    first = cause.findings[0]
    if cause.options:
        what = "is a conflict. Pick a side" if first.kind is Kind.CONFLICT else "has only a likely edit. Confirm it"
        raise DocfreshError(f"{first.id} {what} with --take {' or '.join(map(shlex.quote, cause.options))}.")
    if not cause.can_be_fixed:
        is_a_conflict = first.kind is Kind.CONFLICT
        why = "docfresh does not pick a side in a conflict" if is_a_conflict else "it needs your judgement"
        raise DocfreshError(f"{first.id} ({first.kind}) suggests no edit: {why}. Edit the row, or accept it.")


def find_row(desks: list[Desk], errors: list[str], wanted: str) -> tuple[Desk, Step]:
    """A row by its own id; or by that of a finding with one row, which is then in the step."""
    findings: list[FindingReport] = []
    rows = [(desk, row) for desk in desks for row in row_refs(desk.file.sheet) if row.id == wanted.lower()]
    if not rows:
        desk, finding = find(desks, errors, wanted)
        rows, findings = [(desk, row) for row in finding.rows], [] if finding.kind.is_notice else [finding]
    elif rows[1:]:
        raise DocfreshError(
            f"{wanted} is a row of {' and of '.join(row.sheet for _, row in rows)}. Name one with --sheet."
        )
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
