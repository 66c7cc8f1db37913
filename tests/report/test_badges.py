"""What reports/ says after each kind of night."""

import json
import shutil
from datetime import timedelta

import pytest

from tests.support.judging import help_text
from tests.support.reviewing import accept_all
from tests.support.site import reply
from tests.support.space import FLAGS, ROWS


def public(space, sheet="kiln"):
    data = json.loads((space.root / f"reports/public/{sheet}.json").read_text())
    assert f"<title>{sheet}: {data['state']}" in (space.root / f"reports/public/{sheet}.svg").read_text()
    return data


def latest(space):
    return json.loads((space.root / "reports/latest.json").read_text())


def title(space):
    return (space.root / "reports/latest.md").read_text().partition("\n")[0].partition(": ")[2]


@pytest.fixture
def verified(space):
    today = str(space.now.date())
    space.write_sheet(lastVerified=today)
    space.write_sheet(id="wheel", lastVerified=today, sources=["/wheel.md"])
    space.site.pages["/wheel.md"] = FLAGS
    space.check()
    assert (public(space)["state"], title(space)) == ("verified", "Nothing to review")
    return space


def older_program(space):
    space.write_sheet(version="2.0.0", lastVerified=str(space.now.date()))
    space.install(help_text("--beep  Buzz"), "1.0.0")


def overdue(space):
    space.now += timedelta(days=200)


NIGHTS = {
    "a changed default": (lambda space: space.change("20m", "30m"), "stale", "1 to review"),
    "a touched row": (lambda space: space.change("ends.", "ends. Mind the cat."), "in review", "1 to review"),
    "overdue": (overdue, "in review", "Ready to verify"),
    "an unread page": (lambda s: s.site.pages.update({"/flags.md": reply(403)}), "not checked", "1 source not checked"),
    "an older program": (older_program, "not checked", "not checked"),
    "a broken sheet": (lambda space: space.sheet_path.write_text("{"), "not checked", "The check failed in part"),
    "a deleted sheet": (lambda space: space.sheet_path.unlink(), "not checked", "Nothing to review"),
    "a failed update": (lambda s: s.configure(tool={"update": ["false"]}), "not checked", "The check failed in part"),
}


@pytest.mark.parametrize(("befall", "state", "said"), NIGHTS.values(), ids=NIGHTS)
def test_a_badge_is_green_only_on_a_clean_night(verified, befall, state, said):
    befall(verified)
    verified.check(update=True)
    assert public(verified)["state"] == state and said in title(verified)
    assert befall is older_program or "verified" not in [section["state"] for section in public(verified)["sections"]]


def test_an_unsupported_row_is_in_review_until_it_is_accepted(space):
    space.write_sheet([*ROWS, "--invented :: Nothing."], lastVerified=str(space.now.date()))
    space.check()
    assert public(space)["state"] == "in review"
    accept_all(space)
    space.check()
    assert public(space)["state"] == "verified"


@pytest.mark.parametrize("is_a_fresh_clone", [False, True])
def test_a_check_that_cannot_run_says_so_everywhere(verified, is_a_fresh_clone):
    if is_a_fresh_clone:
        shutil.rmtree(verified.root / "reports")
    verified.write("config.yaml", "fetch: [")
    assert verified.run("check").returncode == 2
    assert [public(verified, sheet)["state"] for sheet in ("kiln", "wheel")] == ["not checked"] * 2
    assert title(verified) == "The check failed" and "config.yaml" in latest(verified)["errors"][0]
    verified.configure()
    verified.check(sheets=["kiln"])
    assert [public(verified, sheet)["state"] for sheet in ("kiln", "wheel")] == ["verified", "not checked"]


def test_a_mistyped_sheet_costs_no_report(verified):
    verified.sheet_path.write_text("{")
    assert verified.run("check", "weel").returncode == 2
    assert [public(verified, sheet)["state"] for sheet in ("kiln", "wheel")] == ["not checked", "verified"]


def test_checking_one_sheet_keeps_the_others_with_their_findings_and_failures(verified):
    verified.change("20m", "30m")
    verified.configure(tool={"update": ["false"]})
    verified.check(update=True)
    report = verified.check(sheets=["wheel"])
    assert (report.exit_code, [sheet.id for sheet in report.sheets]) == (0, ["wheel"])
    kept = latest(verified)
    assert [(sheet["id"], len(sheet["findings"])) for sheet in kept["sheets"]] == [("kiln", 1), ("wheel", 0)]
    assert "update failed" in kept["errors"][0] and "30m" in (verified.root / "reports/latest.html").read_text()
    verified.run("fix", "--kind", "default")
    assert public(verified)["state"] == "not checked"
    verified.check(sheets=["kiln"])
    assert latest(verified)["errors"] == [] and public(verified)["state"] != "not checked"


@pytest.mark.parametrize("was_checked_with_a_newer_one", [False, True])
def test_an_older_tool_is_said_plainly(space, was_checked_with_a_newer_one):
    space.write_sheet(version="2.0.0", lastVerified=str(space.now.date()))
    if was_checked_with_a_newer_one:
        space.install(help_text("--beep  Buzz"), "2.0.0")
        space.check()
    space.install(help_text("--beep  Buzz"), "1.0.0")
    said = [space.run("check").stdout, *((space.root / f"reports/latest.{e}").read_text() for e in ("md", "html"))]
    assert all("The installed program, 1.0.0, is older than the sheet" in text for text in said)
    assert public(space)["state"] == "not checked"
