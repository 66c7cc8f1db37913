"""Which findings or rows a request is about: by id or key, by kind and section, or by the token of a step."""

import shlex
from collections.abc import Sequence
from itertools import chain, takewhile
from operator import eq

from pipeline.errors import DocfreshError, UsageError
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import KEY_PREFIX, FindingReport, Kind, RowRef
from pipeline.model.new_row import GroupRef, NewRow, groups_of
from pipeline.model.splices import occurrences
from pipeline.model.steps import Step, by_heading, step_of, steps_of
from pipeline.report.phrases import count
from pipeline.review.gathering import row_refs
from pipeline.review.judged import coverage_in
from pipeline.review.open_sheet import OpenSheet, OpenSheets

SHORTEST_ID = 4


def select(
    opened: OpenSheets,
    ids: Sequence[str],
    kinds: Sequence[str],
    sections: Sequence[str],
    state: str,
    under: str | None = None,
) -> Step:
    if bool(ids) == bool(kinds or sections) or (ids and under):
        raise DocfreshError("Name findings either by id, or by --kind and --section.")
    if ids:
        return step_of(*_named(opened, ids))
    _require_known("kind", kinds, list(Kind))
    _require_known("section", sections, [section.id for sheet in opened for section in sheet.file.sheet.sections])
    findings = [each for each in _findings(opened) if each.state == state and _matches(each, kinds, sections)]
    findings = [each for each in findings if under in (None, each.under)]
    if not findings and list(kinds) != [Kind.OTHER_CHANGE]:  # a script asks for those each night, to be able to verify
        raise DocfreshError(f"No {state} finding matches. See `docfresh status --all`.")
    return step_of(*(_within(finding, sections) for finding in findings))


def _findings(opened: OpenSheets) -> list[FindingReport]:
    return [finding for report in opened.reports.values() for finding in report.findings]


def find_all(opened: OpenSheets, wanted: str) -> list[FindingReport]:
    """The one finding whose id starts so, or all those with that key."""
    wanted = wanted.lower()
    if len(wanted) < SHORTEST_ID:
        raise DocfreshError(f'"{wanted}" is too short for the id of a finding; give at least {SHORTEST_ID} characters.')
    is_a_key = wanted.startswith(KEY_PREFIX)
    found = [each for each in _findings(opened) if each.key == wanted or each.id.startswith(wanted)]
    if found[1:] and not is_a_key:
        raise DocfreshError(f'"{wanted}" could be {" or ".join(finding.id for finding in found)}.')
    if not found:
        what = "open finding has the key" if is_a_key else "finding has the id"
        gone = f'No {what} "{wanted}". It may have closed, or its evidence changed; see `docfresh status`.'
        raise DocfreshError("\n".join([gone, *opened.errors]))
    return found


def _named(opened: OpenSheets, ids: Sequence[str]) -> list[FindingReport]:
    """The findings with these ids or keys. An unconfirmed row's id names its part of the `unconfirmed` finding."""
    wanted = dict.fromkeys(name.lower() for name in ids)
    lists = (each for each in _findings(opened) if each.kind is Kind.UNCONFIRMED and each.blocks)
    parts = [each.for_rows(rows) for each in lists if (rows := [row for row in each.rows if row.id in wanted])]
    sheet_of: dict[str, str] = {}
    for row in (row for part in parts for row in part.rows):
        if (first := sheet_of.setdefault(row.id, row.sheet)) != row.sheet:
            raise DocfreshError(f"{row.id} is a row of {first} and of {row.sheet}. Name one with --sheet.")
    found = (finding for name in wanted if name not in sheet_of for finding in find_all(opened, name))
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


def only_backed(opened: OpenSheets, step: Step) -> Step:
    reports, found = opened.reports, []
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


def find_row(opened: OpenSheets, wanted: str) -> Step:
    """A row by its own id; or by that of a finding with one row, which is then in the step."""
    rows = [row for sheet in opened for row in row_refs(sheet.file.sheet) if row.id == wanted.lower()]
    if rows[1:]:
        sheets = " and of ".join(row.sheet for row in rows)
        raise DocfreshError(f"{wanted} is a row of {sheets}. Name one with --sheet.")
    step = Step([], rows) if rows else step_of(*find_all(opened, wanted))
    if len(step.rows) != 1:
        choices = ", ".join(f"{row.id} ({row.cmd})" for row in step.rows[:10])
        advice = f" Name one: {choices}." if choices else ""
        raise DocfreshError(f"{wanted} is about {count(len(step.rows), 'row')}.{advice}")
    return Step([finding for finding in step.findings if not finding.kind.is_notice], step.rows)


def named_fields(
    sheet: OpenSheet, row: RowRef, cmd: str | None, desc: str | None, cells: Sequence[str]
) -> dict[str, str]:
    """The options of `edit` as a row's fields. In a table, `desc` is the cell that says what the row does."""
    main = next((cell.heading for cell in sheet.file.sheet.origin.cells.get(row.number, ()) if cell.is_main), "desc")
    fields = {name: text for name, text in (("cmd", cmd), (main, desc)) if text is not None}
    for written in cells:
        name, equals, text = written.partition("=")
        if not equals:
            raise UsageError(f'--cell "{written}": give a heading and a text, as in --cell "Default=30m".')
        fields[next((heading for heading in row.cells if heading.lower() == name.strip().lower()), name)] = text
    return fields


def placed(sheet: OpenSheet, cmd: str, desc: str, section: str | None) -> NewRow:
    """A new row in the group where its subject would be drafted, or else in the one whose cmds start most like it."""
    sheet.require_checked()
    _require_known("section", [section] if section else [], [each.id for each in sheet.file.sheet.sections])
    groups = [group for group in groups_of(sheet.file.sheet) if section in (None, group.section)]
    if not groups:
        where = " in that section" if section else ""
        raise DocfreshError(f"{sheet.file.label} has no list or table to take a row{where}.")
    bare = cmd.strip().strip("`")
    offers: list[Finding | FindingReport] = [each for each in sheet.report.queue if occurrences(bare, each.subject)]
    offers = offers or [each for each in coverage_in(sheet.archive).offers if occurrences(bare, each.subject)]
    drafted = [edit.path for offer in offers for edit in offer.edits]

    def fit(group: GroupRef) -> tuple[bool, int]:
        starts = (len([*takewhile(bool, map(eq, bare, other.lstrip("`")))]) for other in group.cmds)
        return group.path in drafted, max(starts, default=0)

    group = max(groups, key=fit)
    is_in_code = "`" not in cmd and bare and group.cmds and all(each.startswith("`") for each in group.cmds)
    return NewRow(f"`{bare}`" if is_in_code else cmd.strip(), desc.strip(), group)


def find_step(opened: OpenSheets, token: str) -> Step:
    """The step that was shown with that token, if it is still as it was shown."""
    reports = opened.reports
    whole = steps_of(*reports.values())
    parts = (part for step in whole if step.list_name for part in step.parted())
    others = (step_of(finding) for report in reports.values() for finding in (*report.notices, *report.accepted))
    headings = (step for report in reports.values() for step in by_heading(report.queue))
    rows = (Step([], [row]) for sheet in opened for row in row_refs(sheet.file.sheet))
    for step in chain(whole, parts, others, headings, rows):
        if step.token(reports) == token:
            return step
    raise DocfreshError(
        "The sheet or its evidence has changed since this was shown, so nothing was done. Read it again."
    )


def _require_known(what: str, given: Sequence[str], known: Sequence[str]) -> None:
    for name in given:
        if name not in known:
            raise DocfreshError(f'There is no {what} "{name}". Choose from: {", ".join(dict.fromkeys(known))}.')
