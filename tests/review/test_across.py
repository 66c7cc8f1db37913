"""One change in several sheets is one step."""

import json
import shlex

import pytest

from tests.cli.test_review import review
from tests.support.served import answered, card, click, served

SOAK = "--soak <time> :: Hold the peak. Default `20m`."


def ask(space, *arguments):
    return json.loads(space.run(*arguments, "--json").stdout)


def still_open(space):
    return {sheet["id"]: sum(f["blocks"] for f in sheet["findings"]) for sheet in ask(space, "status")["sheets"]}


def stated(space):
    return ["30m" in (space.root / f"data/{name}.json").read_text() for name in ("kiln", "oven", "tips")]


@pytest.fixture
def three(space):
    """Two sheets state the default that changes, and the third only names the flag."""
    space.write_sheet([SOAK])
    space.write_sheet([SOAK], id="oven")
    space.write_sheet(["--soak <time> :: Hold the peak."], id="tips")
    space.night()
    space.change("20m", "30m")
    space.night()
    return space


OPEN, SETTLED = {"kiln": 1, "oven": 1, "tips": 1}, {"kiln": 0, "oven": 0, "tips": 0}


@pytest.mark.parametrize(
    ("verb", "edited", "left"),
    [
        ("fix", [True, True, False], SETTLED),
        ("accept", [False] * 3, OPEN | {"tips": 0}),  # a value that no source gives is flagged anew, as a mismatch
    ],
)
def test_the_key_settles_every_sheet_and_one_undo_takes_that_back(three, verb, edited, left):
    step = ask(three, "next")
    assert [(row["at"].partition(":")[0], row["verdict"]) for row in step["rows"]] == [
        ("data/kiln.json", "stale"),
        ("data/oven.json", "stale"),
        ("data/tips.json", "touched"),
    ]
    [finding] = step["findings"]
    assert step["commands"][verb] == f"docfresh {verb} {finding['key']}" + " --accept-touched" * (verb == "fix")
    assert len(ask(three, "show", finding["key"])) == 3
    assert len(ask(three, *step["commands"][verb].split()[1:], "--brief")["closed"]) == 3
    assert (still_open(three), stated(three)) == (left, edited)
    assert len(ask(three, "undo", "--brief")["opened"]) == 3
    assert (still_open(three), stated(three)) == (OPEN, [False] * 3)


def test_an_id_settles_its_own_sheet_and_so_does_a_step_that_shows_only_some(three):
    three.run("fix", ask(three, "next")["findings"][0]["id"])
    assert (still_open(three), stated(three)) == (OPEN | {"kiln": 0}, [True, False, False])
    three.run("undo")
    three.run(*ask(three, "next", "kiln", "tips")["commands"]["fix"].split()[1:])
    assert still_open(three) == SETTLED | {"oven": 1}


def test_a_batch_shows_no_row_and_so_accepts_none(three):
    three.run("fix", "--kind", "default")
    assert still_open(three) == SETTLED | {"tips": 1}


def test_a_fix_of_a_value_in_passing_leaves_the_row_to_be_read(space):
    space.write_sheet([SOAK])
    space.write_sheet(["--soak <time> :: Hold the peak; the usual 20m suits mugs."], id="tips")
    space.night()
    space.change("20m", "30m")
    space.night()
    assert "No edit" not in space.run("fix", ask(space, "next")["findings"][0]["key"]).stdout
    assert [finding["kind"] for finding in ask(space, "next")["findings"]] == ["unconfirmed"]


def test_a_side_is_taken_in_every_sheet(space):
    space.site.pages["/more.md"] = "# More\n\n- `--soak`: Time to hold the peak. Default: `30m`.\n"
    for name, row in (("kiln", SOAK), ("oven", SOAK), ("tips", "--soak <time> :: Hold the peak.")):
        space.write_sheet([row], ["/flags.md", "/more.md"], id=name)
    space.night()
    space.run(*shlex.split(ask(space, "next")["commands"]["take"]["30m"])[1:])
    assert (still_open(space), stated(space)) == (SETTLED, [True, True, False])


def test_the_same_name_in_another_tool_is_another_cause(space):
    space.site.pages["/other.md"] = space.site.pages["/flags.md"]
    space.write_sheet([SOAK])
    space.write_sheet([SOAK], ["/other.md"], id="oven")
    space.night()
    space.change("20m", "30m")
    space.change("20m", "30m", "/other.md")
    space.night()
    assert len(ask(space, "next")["rows"]) == 1


def test_the_reports_show_it_once(three):
    for command in (["check", "--offline"], ["check", "oven"]):
        three.run(*command)
        for ending in ("md", "html"):
            text = (three.root / f"reports/latest.{ending}").read_text()
            assert text.count("docfresh fix ") == 1 and all(f"data/{name}.json:" in text for name in OPEN)


def test_the_terminal_asks_once(three):
    shown = review(three, "fyyy", NO_COLOR="1")
    assert shown.count("Row [main]") == 3 and "Verified tips" in shown and stated(three) == [True, True, False]


def test_a_review_of_one_sheet_leaves_the_others(three):
    review(three, "fy", "oven")
    assert still_open(three) == OPEN | {"oven": 0}


def test_the_page_settles_it_in_one_step_and_edits_a_row_in_its_own_sheet(three):
    with served(three) as page:
        assert page.locator(".step:visible").count() == 1 and page.locator(".step .own").count() == 3
        click(page, "--soak", "Fix", "oven: Fixed --soak")
        assert page.locator(".step:visible .actions [data-action=fix]").count() == 0 and still_open(three) == SETTLED
        page.keyboard.press("u")
        answered(page, "Undone")
        card(page, "--soak").locator(".own button[data-of=oven]").click()
        page.locator(".editor textarea").fill("Hold the peak. Default `30m`.")
        page.keyboard.press("Control+Enter")
        answered(page, "Saved")
        assert page.locator(".step:visible .own").count() == 2
    assert (still_open(three), stated(three)) == (OPEN | {"oven": 0}, [False, True, False])


def test_verify_takes_several_sheets_as_one_step(three):
    three.run("fix", "--kind", "default")
    before = three.files("data")
    done = three.run("verify", "--all")
    assert (done.returncode, done.stdout.count("lastVerified is")) == (1, 2) and "tips was not verified" in done.stdout
    assert sum(before[name] != text for name, text in three.files("data").items()) == 2
    three.run("undo")
    assert three.files("data") == before
    assert three.run("verify", "kiln", "oven").returncode == 0
    three.write("data/tips.json", "{")
    done = three.run("verify", "--all", "--json")
    assert done.returncode == 2 and "tips.json" in json.loads(done.stdout)["errors"][0]


def test_a_fix_by_key_alone_accepts_no_row(three):
    three.run("fix", ask(three, "next")["findings"][0]["key"])
    assert still_open(three) == SETTLED | {"tips": 1}
