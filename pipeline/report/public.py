"""For the sheet's readers: how far each section can be trusted. It holds no URL, name or note of a reviewer."""

import json
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from pipeline.model.finding import FindingReport, Kind, Verdict
from pipeline.model.report import RowReport, SheetReport
from pipeline.report.editions import as_feed
from pipeline.report.phrases import printable
from pipeline.report.web_page import template


class Trust(StrEnum):
    """In order: the first that applies wins."""

    STALE = "stale"
    NOT_CHECKED = "not checked"
    IN_REVIEW = "in review"
    VERIFIED = "verified"


COLOURS = {Trust.STALE: "#b3261e", Trust.NOT_CHECKED: "#59616b", Trust.IN_REVIEW: "#8a5300", Trust.VERIFIED: "#1d6f42"}


class Rating(NamedTuple):
    """How far a sheet, or one section, can be trusted."""

    id: str
    state: Trust
    confirmed: str | None  # the day on which its least recent row was
    cleared: int = 0  # rows whose last change was read by the proofreader alone


def files_of(sheet: SheetReport, has_failed: bool = False) -> dict[str, str]:
    """The JSON, the badge and the feed, by their endings. `has_failed`: a part of the sheet's check went wrong."""
    is_unread = bool(sheet.not_read)
    is_overdue = any(finding.kind is Kind.OVERDUE for finding in sheet.to_review)
    concerned = {name for finding in sheet.to_review for name in _sections_of(finding)}
    sections = []
    for name, group in groupby(sheet.rows, lambda row: row.section):
        rows = list(group)
        is_open = is_overdue or name in concerned
        sections.append(_rating(name, rows, is_open, has_failed or (is_unread and any(map(_is_unchecked, rows)))))
    is_blind = is_unread or all(map(_is_unchecked, sheet.rows))
    feed = {} if sheet.editions is None else {"atom": as_feed(sheet, sheet.editions)}
    return feed | _files(_rating(sheet.id, sheet.rows, bool(sheet.to_review), has_failed or is_blind), sections, sheet)


def files_without_a_report(sheet_id: str) -> dict[str, str]:
    """The JSON and the badge for a sheet that could not be judged at all."""
    return _files(Rating(sheet_id, Trust.NOT_CHECKED, None), [], None)


def _is_unchecked(row: RowReport) -> bool:
    return row.verdict is Verdict.UNCHECKED


def _sections_of(finding: FindingReport) -> list[str]:
    return [*finding.sections, *(row.section for row in finding.rows)]


def _rating(name: str, rows: list[RowReport], has_open_findings: bool, is_blind: bool) -> Rating:
    days = [row.confirmed for row in rows if row.confirmed]
    oldest = str(min(days)) if days and len(days) == len(rows) else None
    state = Trust.VERIFIED if oldest and not has_open_findings else Trust.IN_REVIEW
    if any(row.verdict in (Verdict.STALE, Verdict.CONTRADICTED) for row in rows if not row.exempt):
        state = Trust.STALE
    elif is_blind:
        state = Trust.NOT_CHECKED
    return Rating(name, state, oldest, sum(bool(row.cleared) for row in rows))


def _files(whole: Rating, sections: list[Rating], sheet: SheetReport | None) -> dict[str, str]:
    conflicts = [finding for finding in sheet.accepted if finding.kind is Kind.CONFLICT] if sheet else []
    data = {
        **whole._asdict(),
        "lastVerified": str(sheet.last_verified) if sheet and sheet.last_verified else None,
        "unread": sheet.unread if sheet else 0,
        "version": sheet.versions.sheet if sheet else None,
        "sections": [
            {**section._asdict(), "caveats": [each.message for each in conflicts if section.id in each.sections]}
            for section in sections
        ],
    }
    badge = template("badge.svg").render(whole=whole, sections=sections, colours=COLOURS)
    return {"json": json.dumps(data, indent=1) + "\n", "svg": printable(badge)}
