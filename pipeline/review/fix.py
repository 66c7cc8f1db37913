"""`fix`: the edits that a finding suggests, made in the sheet's own text."""

import re
from contextlib import suppress
from difflib import unified_diff

from pipeline.model.finding import Edit, Finding, Kind
from pipeline.model.source import Status
from pipeline.model.urls import secrets_in, source_name
from pipeline.review.desk import Desk
from pipeline.snapshots.state import replace_source
from pipeline.workspace import jsontext

QUOTED_URL = re.compile(r'(?<=")https?://[^"\s]+')


def apply(text: str, edits: list[Edit]) -> str:
    """Rows are dropped last, and from the end, so that every path still leads where it did."""
    for edit in edits:
        if edit.action != "drop":
            change = jsontext.set_value if edit.action == "set" else jsontext.append
            text = change(text, edit.path, edit.value)
    for path in sorted((edit.path for edit in edits if edit.action == "drop"), reverse=True):
        text = jsontext.drop(text, path)
    return text


def fix(desk: Desk, finding: Finding, dry_run: bool = False) -> None:
    """In a dry run the desk shows the edited sheet, but nothing is written."""
    text = apply(desk.file.text, finding.edits)
    # The sheet goes first: stopped here, the move is a re-pointed source, which loses nothing.
    desk.file = desk.file.edited(text) if dry_run else desk.file.save(text)
    kept = desk.state.sources.get(finding.subject)
    if finding.kind is Kind.SOURCE_MOVED and kept and kept.status is Status.MOVED and kept.moved_to:
        replace_source(desk.state, finding.subject, kept.moved_to)
        if not dry_run:
            desk.store.save(desk.state)
    desk.changed()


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
        return source_name(url[0]) if secrets_in(url[0]) else url[0]
    return url[0]
