"""One step as data for a script: its rows, its evidence and its commands, in a few KB however large the step."""

import json
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.model.finding import Kind
from pipeline.model.report import SheetReport
from pipeline.model.steps import Step, step_of
from pipeline.report import phrases
from pipeline.report.marks import Quote
from pipeline.report.view import FindingView, RowView, Write, view_of

MOST_BYTES = 6000  # about 1,500 tokens: a review of a hundred steps fits a language model's context
UNCONFIRMED_AT_ONCE = 5  # rows
LONGEST_VALUE = 200  # characters of a conflict's side that a command may hold; a value cannot be cut


class Detail(NamedTuple):
    """How much of a step is put into its data."""

    items: int  # changes of a finding, and quotes in a list
    characters: int  # of one text
    rows: int | None = None  # None for all


WITH_ALL_ROWS = (Detail(3, 700), Detail(1, 700), Detail(1, 300))
CUT = (Detail(1, 300, 4), Detail(1, 200, 2), Detail(1, 30, 1))


def first_part(step: Step) -> Step:
    """The part of a step to show next: the first few rows of a list, or else the whole step."""
    if step.list_name == Kind.UNCONFIRMED:
        return step_of(step.findings[0].for_rows(step.rows[:UNCONFIRMED_AT_ONCE]))
    return step.parted()[0]


def in_brief(step: Step, sheets: Mapping[str, SheetReport], by_key: bool) -> tuple[Step, dict[str, object]]:
    """As much of the step as fits, and that as data. Commands go `by_key` only if all sheets are among `sheets`."""
    step = first_part(step)
    least = step.parted()[0] if step.list_name == Kind.UNCONFIRMED else step.causes[0]
    tries = [*((part, detail) for part in (step, least) for detail in WITH_ALL_ROWS), *((least, cut) for cut in CUT)]
    for part, detail in tries:
        data = _as_data(part, sheets, by_key, detail)
        if len(json.dumps(data, indent=1)) <= MOST_BYTES:
            break
    return part, data


def _as_data(step: Step, sheets: Mapping[str, SheetReport], by_key: bool, detail: Detail) -> dict[str, object]:
    view, commands = view_of(step, sheets), _commands(step, by_key)
    more_rows = len(view.rows) - len(view.rows[: detail.rows])
    show = {"show": f"docfresh show {step.findings[0].key or step.findings[0].id}"}
    return {
        "findings": [_finding(finding, detail) for finding in view.findings[: detail.rows]],
        "rows": [_row(row, step, detail) for row in view.rows[: detail.rows]],
        "more_rows": more_rows,
        **({"commands": show, "after_show": commands} if more_rows else {"commands": commands}),
    }


def _names(cause: Step, by_key: bool) -> str:
    """What names the cause in a command."""
    first = cause.findings[0]
    if first.kind is Kind.UNCONFIRMED:
        return " ".join([*(row.id for row in cause.rows), f"--sheet={first.sheet}"])
    return first.key if by_key and first.key and cause.findings[1:] else " ".join(each.id for each in cause.findings)


def _commands(step: Step, by_key: bool) -> dict[str, object]:
    def command(verb: str, causes: list[Step]) -> str:
        return " ".join(["docfresh", verb, *(_names(cause, by_key) for cause in causes)])

    causes, commands = step.causes, dict[str, object]()
    if fixable := [cause for cause in causes if cause.can_be_fixed and not cause.options]:
        edited = {edit.of for finding in step.findings for edit in finding.edits}
        has_others = any((row.sheet, row.id) not in edited for cause in fixable for row in cause.rows)
        commands["fix"] = command("fix", fixable) + " --accept-touched" * has_others
    if torn := [cause for cause in causes if cause.options][:1]:
        values = (value for value in torn[0].options if len(value) <= LONGEST_VALUE)
        commands["take"] = {value: f"{command('fix', torn)} --take={shlex.quote(value)}" for value in values}
    return commands | {"accept": command("accept", causes)}


def _finding(view: FindingView, detail: Detail) -> dict[str, object]:
    finding = view.finding
    notes = {
        "hint": _cut(finding.hint or "", detail),
        "edits": [_cut(summary, detail) for summary in view.edits[: detail.items]],
        "writes": [_write(write, detail) for write in view.writes[: detail.rows]],
        "reasons": [_cut(reason, detail) for reason in view.reasons[: detail.items]],
    }
    return {
        **({} if finding.kind is Kind.UNCONFIRMED else {"id": finding.id, "key": finding.key}),
        "kind": finding.kind,
        "verdict": finding.verdict,
        "blocks": finding.blocks,
        "message": _cut(finding.message, detail),
        "evidence": [
            {_cut(each.title, detail): [_quote(q, detail) for q in each.quotes[: detail.items + 1]] for each in columns}
            for columns in view.changes[: detail.items]
        ],
        "more_evidence": len(view.changes[detail.items :]),
        **{name: note for name, note in notes.items() if note},
    }


def _write(write: Write, detail: Detail) -> dict[str, object]:
    text = None if write.pieces is None else _cut("".join(piece.text for piece in write.pieces), detail)
    return {
        **({"take": _cut(write.side, detail)} if write.side else {}),
        "at": write.place,
        "field": write.field,
        "text": text,
    }


def _row(row: RowView, step: Step, detail: Detail) -> dict[str, object]:
    """One row as data. Only the id of a finding with no other row lets its `edit` settle that finding."""
    ref = row.ref
    alone = (finding.id for finding in step.findings if finding.rows == [ref] and finding.verdict)
    return {
        "at": row.place,
        "cmd": _cut(ref.cmd, detail),
        "desc": _cut(ref.desc, detail),
        **({"cells": {heading: _cut(text, detail) for heading, text in ref.cells.items()}} if ref.cells else {}),
        "verdict": row.judged.verdict,
        "backing": [_quote(quote, detail) for quote in row.backing[: detail.items + 1]],
        "edit": f"docfresh edit {next(alone, f'{ref.id} --sheet={ref.sheet}')}",
    }


def _quote(quote: Quote, detail: Detail) -> dict[str, object]:
    return {
        "at": _cut(phrases.where(quote.evidence) + phrases.under(quote.evidence), detail),
        "text": _cut(quote.text, detail),
    }


def _cut(text: str, detail: Detail) -> str:
    return text if len(text) <= detail.characters else f"{text[: detail.characters]} [cut]"
