"""`fix`: the edits that a finding suggests, made in the sheet's own text."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher, unified_diff
from itertools import zip_longest

from pipeline.model.finding import Edit, FindingReport, Kind
from pipeline.model.review import Action, Review
from pipeline.model.source import Status
from pipeline.model.tokens import MASK
from pipeline.model.urls import secrets_in, source_name
from pipeline.review.confirm import Concerned, new_review, settle
from pipeline.review.desk import Desk
from pipeline.sheets.form import EditRefused
from pipeline.snapshots.state import with_source_moved

WRITTEN_URL = re.compile(r'https?://[^"<>`\s]+')  # "https://example.com/cli?token=abc", in any kind of sheet
DRAFTED = Concerned(None, None, None, is_seen_whole=True)  # made from tonight's text, and read by nobody yet


def fix(desk: Desk, findings: Sequence[FindingReport], note: str = "") -> None:
    """Make these findings' edits, of which no two may touch one row.

    A fix confirms no row that was unconfirmed, and none whose words may still describe the old fact.
    """
    rows = {}
    for finding in findings:
        is_doubted = any(edit.needs_reading for edit in finding.edits)
        for number in () if finding.kind.is_notice else (row.number for row in finding.rows):
            confirmed = None if is_doubted else desk.report.rows[number].confirmed
            rows[number] = Concerned(desk.archive.recalled[number], confirmed, confirmed and desk.today)
    for moved in (finding.subject for finding in findings if finding.kind is Kind.SOURCE_MOVED):
        if (kept := desk.state.sources.get(moved)) and kept.status is Status.MOVED and kept.moved_to:
            desk.change(state=with_source_moved(desk.state, moved, kept.moved_to))
    rewrite(desk, [edit for each in findings for edit in each.edits], new_review(desk, Action.FIX, note=note), rows)


def rewrite(
    desk: Desk, edits: list[Edit], review: Review, rows: Mapping[int, Concerned], added: Concerned = DRAFTED
) -> list[int]:
    """Make these edits, and record the review. Returns the new numbers of `rows`, and those of the `added` rows."""
    texts = {tuple(place.path): {"cmd": row.cmd, "desc": row.desc} for place, _, row in desk.file.sheet.rows()}
    for edit in (edit for edit in edits if edit.action == "set" and edit.row is not None):
        texts[tuple(edit.path[:-1])][edit.field] = str(edit.value)
    dropped = {tuple(edit.path) for edit in edits if edit.action == "drop"}
    meant = {number: tuple(text.values()) for number, (path, text) in enumerate(texts.items()) if path not in dropped}
    desk.change(file=desk.file.edited(desk.file.form.with_edits(edits)))
    written, numbers, concerned = [(row.cmd, row.desc) for _, _, row in desk.file.sheet.rows()], list(meant), {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, [*meant.values()], written, False).get_opcodes():
        for was, number in zip_longest(numbers[start:end], range(new_start, new_end)):
            if number is not None and (was is None or was in rows):
                concerned[number] = added if was is None else rows[was]
    if concerned or review.note:
        settle(desk, review, concerned)
    return list(concerned)


def fix_all(desk: Desk, findings: list[FindingReport], note: str = "") -> tuple[list[FindingReport], list[str]]:
    """Fix each finding that suggests an edit. Returns those that were fixed, and why the file refused any other."""
    wanted, at_once = {finding.id for finding in findings}, len(findings)
    fixed: list[FindingReport] = []
    refusals: list[str] = []
    while due := _apart([each for each in desk.report.findings if each.id in wanted and each.edits])[:at_once]:
        before = desk.state
        try:
            fix(desk, due, note)
            fixed += due
        except EditRefused as error:
            desk.change(state=before)
            if len(due) > 1:  # halve the batch, to find the edit that is at fault
                at_once = len(due) // 2
                continue
            refusals.append(str(error))
        wanted -= {finding.id for finding in due}
    return fixed, refusals


def _apart(findings: list[FindingReport]) -> list[FindingReport]:
    """As many of the findings as can be fixed together: their rows differ, and their edits are of one action."""
    taken: set[object] = set()
    found: list[FindingReport] = []
    for finding in findings:
        own = {*finding.rows, *(edit.section for edit in finding.edits if "sources" in edit.path)}
        if taken.isdisjoint(own) and finding.edits[0].action == findings[0].edits[0].action:
            taken |= own
            found.append(finding)
    return found


def diff(label: str, before: str, after: str) -> list[str]:
    old, new = (WRITTEN_URL.sub(_without_secrets, text).replace("\r\n", "\n").split("\n") for text in (before, after))
    return list(unified_diff(old, new, label, label, n=1, lineterm=""))


def _without_secrets(url: re.Match[str]) -> str:
    with suppress(ValueError):
        return source_name(url[0]) if secrets_in(url[0]) or MASK in source_name(url[0]) else url[0]
    return url[0]
