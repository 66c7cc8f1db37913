"""`fix`: the edits that a finding suggests, made in the sheet's own text."""

import re
from contextlib import suppress
from difflib import SequenceMatcher, unified_diff
from itertools import zip_longest

from pipeline.bind.memory import Recalled
from pipeline.model.finding import Finding, Kind, RowRef
from pipeline.model.review import Action
from pipeline.model.source import Status
from pipeline.model.urls import MASK, secrets_in, source_name
from pipeline.review.confirm import settle
from pipeline.review.desk import Desk
from pipeline.snapshots.state import replace_source

QUOTED_URL = re.compile(r'(?<=")https?://[^"\s]+')


def fix(desk: Desk, finding: Finding, dry_run: bool = False) -> None:
    """In a dry run the desk shows the edited sheet, but nothing is written."""
    kept = desk.state.sources.get(finding.subject)
    if finding.kind is Kind.SOURCE_MOVED and kept and kept.status is Status.MOVED and kept.moved_to:
        replace_source(desk.state, finding.subject, kept.moved_to)
    concerned = [] if finding.kind.is_notice else finding.rows
    is_doubted = any(edit.needs_reading for edit in finding.edits)
    rewrite(desk, desk.file.form.with_edits(finding.edits), Action.FIX, concerned, dry_run, is_doubted)


def rewrite(
    desk: Desk, text: str, action: Action, concerned: list[RowRef], dry_run: bool = False, is_doubted: bool = False
) -> list[int]:
    """Save the sheet with this text, and settle the rows that it changes or adds. Returns their numbers.

    A fix settles a row only if it leaves no finding, and no doubt. Whoever edits a row has read tonight's text.
    """
    before = [(row.cmd, row.desc) for _, _, row in desk.file.sheet.rows()]
    memories = desk.memories(row.number for row in concerned)
    # The sheet goes first. Stopped here, it has been edited by hand, which loses nothing.
    desk.file = desk.file.edited(text) if dry_run else desk.file.save(text)
    after = [(row.cmd, row.desc) for _, _, row in desk.file.sheet.rows()]
    rows: dict[int, Recalled | None] = {}
    drafted = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for was, number in zip_longest(range(start, end), range(new_start, new_end)):
            if number is not None and (kind != "equal" or (was in memories and action is Action.FIX)):
                rows[number] = memories.get(was)
                drafted += [number] if was is None or action is Action.EDIT else []
    if rows:
        settle(desk, action, rows, drafted=drafted, is_doubted=is_doubted)
    desk.changed()
    if not dry_run:
        desk.save()
    return list(rows)


def fix_all(desk: Desk, findings: list[Finding], dry_run: bool = False) -> tuple[int, list[Finding]]:
    """How many were fixed, and those that are still open."""
    cmds, only, fixed = desk.cmds, desk.only, 0
    while True:
        left, fixed_before = [], fixed
        for finding in findings:
            desk.narrow_to(finding, cmds)  # an earlier edit may have moved its row, or closed it
            if (current := desk.finding(finding.id)) and current.edits:
                fix(desk, current, dry_run)
                fixed += 1
            elif current:
                left.append(current)
        if fixed == fixed_before or not left:  # otherwise one edit may have made another possible
            desk.only = only
            desk.changed()
            return fixed, left
        findings = left


def diff(label: str, before: str, after: str) -> list[str]:
    old, new = (QUOTED_URL.sub(_without_secrets, text).replace("\r\n", "\n").split("\n") for text in (before, after))
    return list(unified_diff(old, new, label, label, n=1, lineterm=""))


def _without_secrets(url: re.Match[str]) -> str:
    with suppress(ValueError):
        return source_name(url[0]) if secrets_in(url[0]) or MASK in source_name(url[0]) else url[0]
    return url[0]
