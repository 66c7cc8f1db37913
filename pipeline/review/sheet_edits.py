"""Changing a sheet's own text: by the edits that findings suggest, or in a person's words."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher, unified_diff
from itertools import zip_longest

from pipeline.errors import DocfreshError
from pipeline.model.finding import Edit, FindingReport, Kind, RowRef
from pipeline.model.new_row import NewRow
from pipeline.model.review import Action, Review
from pipeline.model.sheet import Sentence, SheetRow
from pipeline.model.source import Status
from pipeline.model.steps import Step
from pipeline.model.tokens import MASK
from pipeline.model.urls import secrets_in, source_name
from pipeline.review.decisions import Concerned, accept, new_review, settle
from pipeline.review.open_sheet import OpenSheet
from pipeline.sheets.form import EditRefused
from pipeline.snapshots.state import with_source_moved

WRITTEN_URL = re.compile(r'https?://[^"<>`\s]+')  # "https://example.com/cli?token=abc", in any kind of sheet
DRAFTED = Concerned(None, None, None, is_seen_whole=True)  # made from tonight's text, and read by nobody yet


def fix(sheet: OpenSheet, findings: Sequence[FindingReport], note: str = "") -> None:
    """Make these findings' edits, of which no two may touch one row.

    A fix confirms no row that was unconfirmed, and none whose words may still describe the old fact.
    """
    rows = {}
    for finding in findings:
        is_doubted = any(edit.needs_reading for edit in finding.edits)
        for number in () if finding.kind.is_notice else (row.number for row in finding.rows):
            confirmed = None if is_doubted else sheet.report.rows[number].confirmed
            rows[number] = Concerned(sheet.archive.recalled[number], confirmed, confirmed and sheet.today)
    for moved in (finding.subject for finding in findings if finding.kind is Kind.SOURCE_MOVED):
        if (kept := sheet.state.sources.get(moved)) and kept.status is Status.MOVED and kept.moved_to:
            sheet.change(state=with_source_moved(sheet.state, moved, kept.moved_to))
    edits = [edit for finding in findings for edit in finding.edits]
    rewrite(sheet, edits, new_review(sheet, Action.FIX, findings, note=note), rows)


def rewrite(
    sheet: OpenSheet, edits: list[Edit], review: Review, rows: Mapping[int, Concerned], added: Concerned = DRAFTED
) -> list[int]:
    """Make these edits, and record the review. Returns the new numbers of `rows`, and those of the `added` rows."""
    before = list(sheet.file.sheet.rows())
    sheet.change(file=sheet.file.edited(sheet.file.form.with_edits(edits)))
    dropped = {tuple(edit.path) for edit in edits if edit.action == "drop"}
    numbers = [number for number, (place, _, _) in enumerate(before) if tuple(place.path) not in dropped]
    old = [(before[number][2].cmd, before[number][2].desc) for number in numbers]
    new, concerned = [(row.cmd, row.desc) for _, _, row in sheet.file.sheet.rows()], {}
    in_step = [("", 0, len(old), 0, len(new))] if len(old) == len(new) else None  # unless rows have come
    for _, start, end, new_start, new_end in in_step or SequenceMatcher(None, old, new, False).get_opcodes():
        for was, number in zip_longest(numbers[start:end], range(new_start, new_end)):
            if number is not None and (was is None or was in rows):
                concerned[number] = added if was is None else rows[was]
    if concerned or review.note or review.read:
        settle(sheet, review, concerned)
    return list(concerned)


def fix_all(
    sheet: OpenSheet, findings: list[FindingReport], note: str = ""
) -> tuple[list[FindingReport], list[EditRefused]]:
    """Fix each finding that suggests an edit. Returns those that were fixed, and why the file refused any other."""
    wanted, at_once = {finding.id for finding in findings}, len(findings)
    fixed: list[FindingReport] = []
    refusals: list[EditRefused] = []
    while due := _apart([each for each in sheet.report.findings if each.id in wanted and each.edits])[:at_once]:
        before = sheet.state
        try:
            fix(sheet, due, note)
            fixed += due
        except EditRefused as error:
            sheet.change(state=before)
            if len(due) > 1:  # halve the batch, to find the edit that is at fault
                at_once = len(due) // 2
                continue
            refusals.append(error)
        wanted -= {finding.id for finding in due}
    return fixed, refusals


def _apart(findings: list[FindingReport]) -> list[FindingReport]:
    """As many of the findings as can be fixed together: their rows differ, and their edits are of one action."""
    taken: set[object] = set()
    found: list[FindingReport] = []
    for finding in findings:
        own = {*finding.rows, *(tuple(edit.path[:3]) for edit in finding.edits if "groups" not in edit.path)}
        if taken.isdisjoint(own) and finding.edits[0].action == findings[0].edits[0].action:
            taken |= own
            found.append(finding)
    return found


def differences(row: RowRef, texts: Mapping[str, str]) -> dict[str, str]:
    """Those of a row's new texts that differ by more than spaces."""
    for name in texts.keys() - row.fields.keys():
        cells = f"Its cells are: {', '.join(row.cells)}." if row.cells else "It has only a cmd and a desc."
        raise DocfreshError(f'The row {row.cmd} has no cell "{name}". {cells}')
    return {name: text for name, text in texts.items() if text.split() != row.fields[name].split()}


def edit(sheet: OpenSheet, step: Step, texts: Mapping[RowRef, Mapping[str, str]], note: str) -> set[int]:
    """Give rows new texts, and drop those whose cmd is empty. Returns the new numbers of those that stay.

    That settles the step's findings, which were shown, unless the sources refute the new text. It settles no other.
    """
    places, shown = [place for place, _, _ in sheet.file.sheet.rows()], {finding.id for finding in step.findings}
    edits, kept = [], {}
    for row, new in texts.items():
        if not new.get("cmd", row.cmd).strip():
            edits.append(Edit.dropping(places[row.number]))
            continue
        if "cmd" in new and row.number not in sheet.file.sheet.origin.in_context:
            _require_no_twin(sheet, row.section, new["cmd"])
        edits += [Edit.of_row(places[row.number], name, text) for name, text in new.items()]
        own = {finding.id for finding in sheet.report.to_review if finding.verdict and row in finding.rows}
        day = sheet.today if shown or sheet.report.rows[row.number].confirmed else None
        # Words that the row has had before are compared with the text that they were read beside.
        as_edited = SheetRow(cmd=new.get("cmd", row.cmd), desc=new.get("desc", row.desc))
        earlier = None if shown else sheet.archive.memory.of(as_edited, row.section)
        then = earlier or sheet.archive.recalled[row.number]
        kept[row.number] = Concerned(then, day, day, is_seen_whole=bool(shown) and own <= shown)
    numbers = set(rewrite(sheet, edits, new_review(sheet, Action.EDIT, step.findings, note=note), kept))
    read = {finding.id for finding in step.findings if finding.kind is Kind.CONFLICT or finding.changes}
    left = [each for each in sheet.report.to_review if each.id in read and {row.number for row in each.rows} <= numbers]
    accept(sheet, left, note, confirms=False)
    return numbers


def add_row(sheet: OpenSheet, row: NewRow, note: str) -> None:
    """Add a row that a person has read, at the end of its group."""
    if not row.cmd.strip():
        raise DocfreshError("A new row needs a cmd.")
    _require_no_twin(sheet, row.group.section, row.cmd)
    for finding in sheet.report.to_review:
        if finding.kind is Kind.RENAMED and any(each.value == row.cmd.strip() for each in finding.edits):
            raise DocfreshError(f"{finding.message} Fix that row; a new one would be a duplicate.")
    addition = Edit(action="append", path=row.group.path, value={"cmd": row.cmd, "desc": row.desc})
    read = Concerned(None, sheet.today, sheet.today, is_seen_whole=True)
    rewrite(sheet, [addition], new_review(sheet, Action.EDIT, note=note), {}, added=read)


def _require_no_twin(sheet: OpenSheet, section: str, cmd: str) -> None:
    for _, own, row in sheet.file.sheet.rows():
        if own.id == section and row.cmd.split() == cmd.split() and not isinstance(row, Sentence):
            raise DocfreshError(f'"{section}" has a row for {cmd} already.')


def diff(label: str, before: str, after: str) -> list[str]:
    if before == after:
        return []
    old, new = (WRITTEN_URL.sub(_without_secrets, text).replace("\r\n", "\n").split("\n") for text in (before, after))
    return list(unified_diff(old, new, label, label, n=1, lineterm=""))


def _without_secrets(url: re.Match[str]) -> str:
    with suppress(ValueError):
        return source_name(url[0]) if secrets_in(url[0]) or MASK in source_name(url[0]) else url[0]
    return url[0]
