"""A row that is offered for a `new` notice, and the places where it could go."""

from typing import NamedTuple

from pipeline.model.finding import FindingReport
from pipeline.model.sheet import Sentence, Sheet


class GroupRef(NamedTuple):
    section: str  # its id
    number: int  # within that section
    label: str  # for a person
    path: list[str | int]  # as an edit has it
    cmds: list[str]  # of its rows


class NewRow(NamedTuple):
    cmd: str
    desc: str
    group: GroupRef


def groups_of(sheet: Sheet) -> list[GroupRef]:
    """The groups that can take a row: all but running text."""
    found = []
    for s, section in enumerate(sheet.sections):
        for g, group in enumerate(section.groups):
            if not (group.rows and all(isinstance(row, Sentence) for row in group.rows)):
                own = group.title or (f"after {group.rows[-1].cmd}" if group.rows and section.groups[1:] else "")
                label = " › ".join(dict.fromkeys(filter(None, [section.title or section.id, own])))
                path: list[str | int] = ["sections", s, "groups", g, "rows"]
                found.append(GroupRef(section.id, g, label, path, [row.cmd for row in group.rows]))
    return found


def new_row_for(notice: FindingReport, groups: list[GroupRef]) -> NewRow:
    """The row that the notice suggests or, if it suggests none, its bare subject in the first group."""
    for edit in notice.edits:
        if isinstance(edit.value, dict):
            group = next((group for group in groups if group.path == edit.path), groups[0])
            return NewRow(edit.value["cmd"], edit.value["desc"], group)
    return NewRow(notice.subject, "", groups[0])
