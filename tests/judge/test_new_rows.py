"""The row that is drafted for a new subject."""

import pytest

from pipeline.model.sheet import Group, SheetRow
from pipeline.review.judged import coverage_in
from tests.support.judging import archive_of, help_text, judged

PAGE = """# Actions
| Action | What |
|---|---|
| `door.open_wide` | Opens the door. |
| `door.shut_tight` | Shuts the door. |
{action}

# Settings
- `coolRate`: How fast to cool. Default: `5`.
{setting}
"""


def drafts(report):
    return {notice.subject: notice.edits[0] for notice in report.notices if notice.kind == "new" and notice.edits}


@pytest.mark.parametrize(
    ("rows", "drafted"),
    [
        (["--soak <time> :: Hold.", "--beep :: Buzz.", "--dry :: dry"], ("--fan <speed>", "Blow the fumes out.")),
        (["--soak TIME :: hold", "--beep :: buzz"], ("--fan SPEED", "blow the fumes out")),
        (["`--soak <TIME>` :: Hold", "`--beep` :: Buzz"], ("`--fan <SPEED>`", "Blow the fumes out")),
        (["kiln --soak <time> :: Hold.", "kiln --beep :: Buzz."], ("kiln --fan <speed>", "Blow the fumes out.")),
    ],
)
def test_it_is_written_as_most_of_its_neighbours_are(rows, drafted):
    old = ["--soak <TIME>  Hold", "--beep  Buzz", "--dry  Dry"]
    nights = {"help": help_text(*old)}, {"help": help_text(*old, "--fan <SPEED>  Blow the fumes out (default 3)")}
    assert tuple(drafts(judged(rows, *nights))["--fan"].value.values()) == drafted


def test_it_joins_the_rows_that_its_page_lists_beside_it():
    new = {"action": "| `door.lock_up` | Locks the door. |", "setting": "- `warmRate`: How fast to warm. Default: `2`."}
    nights = PAGE.format(action="", setting=""), PAGE.format(**new)
    groups = [["door.open_wide", "door.shut_tight"], ['"coolRate"']]
    section = {"id": "main", "sources": ["https://docs.test/a.md"]}
    section["groups"] = [Group(rows=[SheetRow(cmd=cmd) for cmd in cmds]) for cmds in groups]
    found = drafts(judged([], *nights, sections=[section]))
    assert {edit.value["cmd"]: edit.path[3] for edit in found.values()} == {"door.lock_up": 0, '"warmRate"': 1}


def test_a_category_is_no_description():
    table = "| Command | Category | Purpose |\n|---|---|---|\n| `/fire` | Heat and power | Start a firing. |\n"
    report = judged("/fire :: Start.", table, table + "| `/cool` `<rate>` | Heat and power | Cool the load down. |\n")
    assert drafts(report)["/cool"].value == {"cmd": "/cool <rate>", "desc": "Cool the load down."}


def test_a_renamed_row_gets_no_twin():
    table = "| Key | Action | What |\n|---|---|---|\n| `Ctrl+O` | `{}` | Opens the door of the kiln. |\n"
    nights = table.format("prompt.open"), table.format("door.open")
    report = judged("prompt.open :: Open.", *nights)
    assert [finding.kind for finding in report.to_review] == ["renamed"] and drafts(report) == {}
    assert "door.open" not in [each.subject for each in coverage_in(archive_of("prompt.open :: Open.", *nights)).offers]
    assert "door.open" in drafts(judged("Ctrl+O :: Open.", *nights))
