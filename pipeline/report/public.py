"""For the sheet's readers: how far each section can be trusted. It holds no URL, name or note of a reviewer."""

import json
from itertools import groupby
from typing import NamedTuple

from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import RowReport, SheetReport
from pipeline.report.html import template
from pipeline.report.phrases import printable

STATES = {"stale": "#b3261e", "in review": "#8a5300", "verified": "#1d6f42"}  # worst first, each with its colour


class Part(NamedTuple):
    id: str
    state: str
    confirmed: str | None  # the day on which its least recent row was


def _part(name: str, rows: list[RowReport]) -> Part:
    verdicts = {row.verdict for row in rows if not row.exempt}
    days = [row.confirmed for row in rows if row.confirmed]
    oldest = str(min(days)) if days and len(days) == len(rows) else None
    if verdicts & {Verdict.STALE, Verdict.CONTRADICTED}:
        return Part(name, "stale", oldest)
    return Part(name, "verified" if oldest and Verdict.TOUCHED not in verdicts else "in review", oldest)


def _sections(sheet: SheetReport) -> list[Part]:
    return [_part(name, list(rows)) for name, rows in groupby(sheet.rows, lambda row: row.section)]


def as_json(sheet: SheetReport) -> str:
    conflicts = [finding for finding in sheet.accepted if finding.kind is Kind.CONFLICT]
    sections = [
        {**part._asdict(), "caveats": [each.message for each in conflicts if part.id in each.sections]}
        for part in _sections(sheet)
    ]
    dated = {"lastVerified": sheet.last_verified and str(sheet.last_verified), "version": sheet.versions.sheet}
    return json.dumps({**_part(sheet.id, sheet.rows)._asdict(), **dated, "sections": sections}, indent=1) + "\n"


def as_badge(sheet: SheetReport) -> str:
    whole = _part(sheet.id, sheet.rows)
    return printable(template("badge.svg").render(whole=whole, sections=_sections(sheet), colours=STATES))
