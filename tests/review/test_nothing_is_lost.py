"""An open finding outlives whatever befalls its source, its section or its sheet."""

import json

import pytest

from tests.support.judging import help_text, kinds, verdicts
from tests.support.site import reply
from tests.support.space import FLAGS, ROWS


def ids(report, kind):
    return [finding.id for finding in report.to_review if finding.kind == kind]


@pytest.fixture
def reworded(space):
    """The id of a finding that is open."""
    space.night()
    space.change("Sound the buzzer when a segment ends.", "Silence every alarm until the door opens.")
    [finding] = ids(space.night(), "reworded")
    return finding


def test_when_its_page_goes_and_then_its_host(space, reworded):
    for status in (404, 503):
        space.site.pages["/flags.md"] = reply(status)
        report = space.night()
        assert (kinds(report), ids(report, "reworded")) == (["reworded", "source-gone"], [reworded])


def test_when_the_section_is_pointed_at_a_page_that_cannot_be_read(space, reworded):
    space.site.pages["/new.md"] = reply(503)
    space.write_sheet(sources=["/new.md"])
    report = space.night()
    assert (kinds(report), ids(report, "reworded")) == (["reworded", "source-unreadable"], [reworded])
    assert verdicts(report) == ["unchecked", "stale", "unchecked"]


def test_when_the_section_is_renamed_and_pointed_elsewhere_at_once(space, reworded):
    space.site.pages["/new.md"] = space.site.pages["/flags.md"]
    sheet = space.sheet
    sheet["sections"][0] |= {"id": "options", "sources": [space.site.url("/new.md")]}
    space.write("data/kiln.json", json.dumps(sheet))
    assert [ids(space.night(), "reworded") for _ in range(2)] == [[reworded]] * 2


def test_when_the_sheet_gets_another_id(space, reworded):
    space.sheet_path.unlink()
    space.write_sheet(id="oven")
    [error] = space.check().errors
    assert "rename that folder to snapshots/oven" in error
    (space.root / "snapshots/kiln").rename(space.root / "snapshots/oven")
    assert kinds(space.night()) == ["reworded"]


def test_when_the_probe_is_dropped(space):
    space.install(help_text("--beep  Sound the buzzer at the end"))
    space.night()
    space.install(help_text("--beep  Silence every alarm"))
    before = ids(space.night(), "reworded")
    space.configure(sheets={})
    assert ids(space.night(), "reworded") == before != []


@pytest.mark.parametrize(("installed", "stated"), [("0.9.0", "1.0.0"), ("1.1.0", "1.2.0")])
def test_when_the_program_is_older_than_the_sheet(space, installed, stated):
    rows, vent, cone = ["--vent :: Air.", *ROWS], "--vent  Open the lid fan", "--cone N  Target to reach"
    space.write_sheet(rows, version="1.0.0")
    space.install(help_text(vent, cone))
    space.night()
    space.install(help_text(cone), "1.1.0")
    before = ids(space.night(), "removed")
    space.write_sheet(rows, version=stated)
    space.install(help_text(vent, cone) if installed < "1" else help_text(cone), installed)
    assert ids(space.night(), "removed") == before != []


@pytest.mark.parametrize(
    ("row", "old", "new"),
    [
        ("--soak :: Default `20m`. The fan's default is `2m`.", "`20m`", "`30m`"),
        ("--soak <time> / --beep :: Soak (default `20m`). Beep (default `20m`).", "`20m`", "`30m`"),
    ],
)
def test_no_edit_is_offered_where_a_row_states_two_defaults(space, row, old, new):
    space.write_sheet([row])
    space.night()
    space.change(old, new)
    assert {len(finding.edits) for finding in space.night().to_review} == {0}


def test_no_edit_cites_a_masked_address(space):
    space.night()
    space.site.pages |= {"/flags.md": reply(301, Location="/new.md?token=abcdef"), "/new.md": FLAGS}
    space.site.pages["/new.md?token=abcdef"] = FLAGS
    assert [(notice.kind, notice.edits) for notice in space.night().notices] == [("source-moved", [])]


@pytest.mark.parametrize(
    "output",
    ["Update available: 2.5.0\nkiln 1.0.0", "(node:7) Warning: 18.2.0 is old\n1.0.0", "kiln v1.0.0 (latest is 2.5.0)"],
)
def test_a_banner_is_not_the_version(space, output):
    space.install(help_text())
    space.script(f"echo '{output}'")
    assert space.night().versions.installed == "1.0.0"


def test_a_failure_with_a_usage_line_is_not_help(space):
    space.install(help_text("--vent  Open the lid fan"))
    space.write_sheet(["--vent :: Air."])
    space.night()
    space.script("echo 'Error: not logged in'; echo 'Usage: kiln login [--token TOKEN]'; exit 1")
    assert verdicts(space.night()) == ["unchecked"]
