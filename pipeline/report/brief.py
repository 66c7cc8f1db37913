"""One step as data for a script: its rows, its evidence and its commands, in a few KB however large the step."""

import json
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.model.finding import Kind, RowRef
from pipeline.model.report import SheetReport
from pipeline.model.steps import MOST_ROWS, Step, step_of
from pipeline.report import phrases
from pipeline.report.marks import Quote
from pipeline.report.view import FindingView, HunkView, RowView, Write, view_of

MOST_BYTES = 12_000  # about 3,000 tokens, and most steps take a quarter of that
LONGEST_VALUE = 200  # characters of a conflict's side that a command may hold; a value cannot be cut


class Detail(NamedTuple):
    """How much of a step is put into its data."""

    items: int  # changes of a finding, and quotes in a list
    characters: int  # of one text
    rows: int | None = None  # None for all


WHOLE = Detail(10**6, 10**6)
CUT = (Detail(3, 700), Detail(1, 700), Detail(1, 300), Detail(1, 300, 4), Detail(1, 200, 2), Detail(1, 30, 1))


def in_brief(step: Step, sheets: Mapping[str, SheetReport], by_key: bool) -> tuple[Step, dict[str, object]]:
    """As much of the step as fits, and that as data. Commands go `by_key` only if all sheets are among `sheets`."""
    parts = _ever_smaller(step)
    cuts = () if step.findings[0].is_unread else CUT
    for part, detail in (*((part, WHOLE) for part in parts), *((parts[-1], detail) for detail in cuts)):
        data = _as_data(part, sheets, by_key, detail)
        if len(json.dumps(data, indent=1)) <= MOST_BYTES:
            break
    return part, data


def _ever_smaller(step: Step) -> list[Step]:
    """What could be shown of a step. Of a list, that is its first few rows: if touched, those of one source."""
    if step.list_name == Kind.UNCONFIRMED:
        return [step_of(step.findings[0].for_rows(step.rows[:number])) for number in range(MOST_ROWS, 0, -1)]
    first, *others = step.parted()
    found, source = [first, first.causes[0]], [quote.source for quote in first.findings[0].evidence[:1]]
    for part in (part for part in others if source == [quote.source for quote in part.findings[0].evidence[:1]]):
        if len(found[0].rows) + len(part.rows) <= MOST_ROWS:
            found.insert(0, step_of(*found[0].findings, *part.findings))
    return found


def _as_data(step: Step, sheets: Mapping[str, SheetReport], by_key: bool, detail: Detail) -> dict[str, object]:
    view, commands = view_of(step, sheets), _commands(step, by_key)
    more_rows = len(view.rows) - len(view.rows[: detail.rows])
    names = (cause.findings[0].key or cause.findings[0].id for cause in step.causes)
    show = {"show": " ".join(["docfresh show", *names])}
    is_cut = more_rows or any(finding.changes[detail.items :] for finding in view.findings)
    return {
        "findings": [_finding(finding, detail) for finding in view.findings[: detail.rows]],
        "rows": [_row(row, step, detail) for row in view.rows[: detail.rows]],
        "more_rows": more_rows,
        **({"commands": show, "after_show": commands} if is_cut else {"commands": commands}),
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
    edited = {edit.of for finding in step.findings for edit in finding.edits}
    has_other_rows = any((row.sheet, row.id) not in edited for finding in step.findings for row in finding.rows)
    is_more = has_other_rows or not all(finding.edits for finding in step.findings)
    if fixable := [cause for cause in causes if cause.can_be_fixed and not cause.options]:
        commands["fix"] = command("fix", causes if is_more else fixable) + " --accept-touched" * is_more
    if torn := [cause for cause in causes if cause.options][:1]:
        taking = command("fix", causes) + " --accept-touched" * bool(causes[1:])
        values = (value for value in torn[0].options if len(value) <= LONGEST_VALUE)
        commands["take"] = {value: f"{taking} --take={shlex.quote(value)}" for value in values}
    return commands | {"accept": command("accept", causes)}


def _finding(view: FindingView, detail: Detail) -> dict[str, object]:
    finding = view.finding
    notes = {
        "hunks": [_hunk(hunk) for hunk in view.hunks],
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


def _hunk(hunk: HunkView) -> dict[str, object]:
    return {
        "at": phrases.hunk_title(hunk.source, hunk.under),
        "changes": [
            {each.title: " ".join(quote.text for quote in each.quotes) for each in columns if each.quotes}
            for columns in hunk.changes
        ],
        "near": [{**row.fields, "edit": f"docfresh edit {row.id} --sheet={row.sheet}"} for row in hunk.near],
    }


def _write(write: Write, detail: Detail) -> dict[str, object]:
    text = None if write.pieces is None else _cut("".join(piece.text for piece in write.pieces), detail)
    side = {"take": _cut(write.side, detail)} if write.side else {}
    return {**side, "at": write.place, "field": write.field, "text": text}


def edit_command(row: RowRef, step: Step) -> str:
    """Only the id of a finding with no other row lets an edit settle that finding."""
    alone = (finding.id for finding in step.findings if finding.rows == [row] and finding.verdict)
    return f"docfresh edit {next(alone, f'{row.id} --sheet={row.sheet}')}"


def _row(row: RowView, step: Step, detail: Detail) -> dict[str, object]:
    ref = row.ref
    return {
        "at": row.place,
        "cmd": _cut(ref.cmd, detail),
        "desc": _cut(ref.desc, detail),
        **({"cells": {heading: _cut(text, detail) for heading, text in ref.cells.items()}} if ref.cells else {}),
        "verdict": row.judged.verdict,
        "backing": [_quote(quote, detail) for quote in row.backing[: detail.items + 1]],
        "unbacked": [_cut(word, detail) for word in row.judged.unbacked[: detail.characters // 20]],
        "edit": edit_command(ref, step),
    }


def _quote(quote: Quote, detail: Detail) -> dict[str, object]:
    return {"at": _cut(quote.place, detail), "text": _cut(quote.text, detail)}


def _cut(text: str, detail: Detail) -> str:
    return text if len(text) <= detail.characters else f"{text[: detail.characters]} [cut]"
