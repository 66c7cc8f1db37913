"""For a sheet's readers: how far each section can be trusted, and its editions, as Markdown and as an Atom feed.

None of it holds a source's URL, or a reviewer's name or note.
"""

import json
from datetime import date
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import Edition, RowReport, SheetReport
from pipeline.read.heads import CODE_SPAN
from pipeline.report.markdown import code, prose
from pipeline.report.phrases import one_line, printable
from pipeline.report.web_page import template

MOST_ENTRIES = 50  # in a feed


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
    concerned = {name for finding in sheet.to_review for name in finding.sections}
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


def title(edition: Edition) -> str:
    was = f" (was {edition.previous_version})" * (edition.previous_version not in (None, edition.version))
    return f"{edition.date}{f', version {edition.version}{was}' if edition.version else ''}"


def as_markdown(name: str, editions: list[Edition]) -> str:
    lines = [f"# Changes to {prose(name)}", *["", "No verified changes."] * (not editions)]
    for edition in editions:
        lines += ["", f"## {prose(title(edition))}"]
        for kind, changes in groupby(edition.changes, lambda change: change.kind):
            lines += ["", f"### {kind.capitalize()}", "", *(f"- {_with_code(change.text)}" for change in changes)]
    return "\n".join(lines)


def _with_code(text: str) -> str:
    """The text with its code spans as they are, and nothing else left to be taken for markup."""
    pieces = CODE_SPAN.split(one_line(text))
    pieces[1::2] = map(code, pieces[1::2])
    pieces[::2] = (" ".join(map(prose, piece.split(" "))) for piece in pieces[::2])
    return "".join(pieces)


def as_feed(sheet: SheetReport, editions: list[Edition]) -> str:
    def urn(*parts: object) -> str:
        return uuid5(NAMESPACE_URL, f"docfresh:{sheet.id}:{parts}").urn

    updated = editions[0].date if editions else sheet.last_verified or date(1970, 1, 1)
    entries = editions[:MOST_ENTRIES]
    feed = template("feed.xml").render(sheet=sheet, editions=entries, updated=updated, urn=urn, title=title)
    return printable(feed).replace("\ufffe", "").replace("\uffff", "")
