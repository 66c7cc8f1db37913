"""`fix`: the edits that a finding suggests, made in the sheet's own text."""

import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher, unified_diff
from itertools import zip_longest

from pipeline.model.finding import Edit, Finding, Kind
from pipeline.model.review import Action, Review
from pipeline.model.source import Status
from pipeline.model.urls import MASK, secrets_in, source_name
from pipeline.review.confirm import Concerned, new_review, settle
from pipeline.review.desk import Desk
from pipeline.snapshots.state import with_source_moved

QUOTED_URL = re.compile(r'(?<=")https?://[^"\s]+')
DRAFTED = Concerned(None, None, None, is_seen_whole=True)  # made from tonight's text, and read by nobody yet


def fix(desk: Desk, finding: Finding, note: str = "") -> None:
    """Make the finding's edits. A fix confirms no row that was unconfirmed, and none whose words it leaves in doubt."""
    kept = desk.state.sources.get(finding.subject)
    if finding.kind is Kind.SOURCE_MOVED and kept and kept.status is Status.MOVED and kept.moved_to:
        desk.state = with_source_moved(desk.state, finding.subject, kept.moved_to)
    numbers = [] if finding.kind.is_notice else [row.number for row in finding.rows]
    is_doubted = any(edit.needs_reading for edit in finding.edits)
    rows = {}
    for number, then in desk.memories(numbers).items():
        confirmed = None if is_doubted else desk.report.rows[number].confirmed
        rows[number] = Concerned(then, confirmed, confirmed and desk.today)
    rewrite(desk, finding.edits, new_review(desk, Action.FIX, note=note), rows)


def rewrite(
    desk: Desk, edits: list[Edit], review: Review, rows: Mapping[int, Concerned], added: Concerned = DRAFTED
) -> list[int]:
    """Make these edits, and record the review. Returns the new numbers of `rows`, and those of the `added` rows."""
    before = [(row.cmd, row.desc) for _, _, row in desk.file.sheet.rows()]
    desk.file = desk.file.edited(desk.file.form.with_edits(edits))
    after = [(row.cmd, row.desc) for _, _, row in desk.file.sheet.rows()]
    renumbered = {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for was, number in zip_longest(range(start, end), range(new_start, new_end)):
            if number is not None and (was is None or was in rows):
                renumbered[number] = added if was is None else rows[was]
    if renumbered or review.note:
        settle(desk, review, renumbered)
    desk.changed()
    return list(renumbered)


def fix_all(desk: Desk, findings: list[Finding], note: str = "") -> list[Finding]:
    """Fix each finding that suggests an edit. Returns those that were fixed."""
    cmds, only = desk.cmds, desk.only
    fixed: list[Finding] = []
    while True:
        left, fixed_before = [], len(fixed)
        for finding in findings:
            desk.narrow_to(finding, cmds)  # an earlier edit may have moved its row, or closed it
            if (current := desk.finding(finding.id)) and current.edits:
                fix(desk, current, note)
                fixed.append(current)
            elif current:
                left.append(current)
        if len(fixed) == fixed_before or not left:  # otherwise one edit may have made another possible
            desk.only = only
            desk.changed()
            return fixed
        findings = left


def diff(label: str, before: str, after: str) -> list[str]:
    old, new = (QUOTED_URL.sub(_without_secrets, text).replace("\r\n", "\n").split("\n") for text in (before, after))
    return list(unified_diff(old, new, label, label, n=1, lineterm=""))


def _without_secrets(url: re.Match[str]) -> str:
    with suppress(ValueError):
        return source_name(url[0]) if secrets_in(url[0]) or MASK in source_name(url[0]) else url[0]
    return url[0]
