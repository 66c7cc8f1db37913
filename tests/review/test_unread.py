"""No change gets a date before somebody has read it, and none is read twice."""

import json

import pytest
from playwright.sync_api import expect

from pipeline.review import unread
from tests.support.clones import clone
from tests.support.judging import help_text, judged, listed, verdicts
from tests.support.reviewing import accept_all, sign_off
from tests.support.served import card, click, press, served
from tests.support.space import FLAGS, ROWS

CARE = "# Care\n\nSweep the floor on {}.\n\n"


def ask(space, *arguments):
    return json.loads(space.run(*arguments, "--json").stdout)


def on(space, day, more=""):
    """The quotes that are to be read after a night with that page."""
    space.site.pages["/flags.md"] = CARE.format(day) + FLAGS + more
    return [quote.removeprefix("Sweep the floor on ") for quote in listed(space.night())]


def test_a_change_under_no_row_holds_up_the_date_and_nothing_else(space):
    on(space, "Mondays")
    assert on(space, "Fridays") == ["Mondays.", "Fridays."]
    done = space.run("check", "--quiet")
    assert (done.returncode, done.stdout) == (0, "") and sign_off(space) == [["other-change"]]
    assert json.loads((space.root / "reports/public/kiln.json").read_text())["unread"] == 1
    assert (
        "1 change to read" in space.run("status").stdout and "Fridays" in (space.root / "reports/latest.md").read_text()
    )
    space.run(*ask(space, "next")["commands"]["accept"].split()[1:])
    assert sign_off(space) == []


def test_each_night_shows_only_what_is_new_since_the_last_reading(space):
    on(space, "Mondays"), on(space, "Fridays"), accept_all(space)
    assert on(space, "Fridays") == [] and listed(clone(space).night(offline=True)) == []
    assert on(space, "Sundays") == ["Fridays.", "Sundays."]
    accept_all(space)
    assert on(space, "Mondays") == ["Sundays.", "Mondays."], "taking a change back is news"
    accept_all(space)
    assert on(space, "Fridays") == ["Mondays.", "Fridays."], "and so is making it again"


def test_a_change_that_is_taken_back_unread_needs_no_reading(space):
    on(space, "Mondays")
    space.change("buzzer", "bell")
    space.change("Mondays", "Fridays")
    space.run("accept", space.night().to_review[0].id)
    space.change("Fridays", "Mondays")
    assert space.night().unread == 0


def test_a_page_that_is_reopened_is_unread_again(space):
    on(space, "Mondays"), on(space, "Fridays"), accept_all(space)
    space.run("accept", "--undo", "--kind", "other-change")
    assert on(space, "Fridays") == ["Mondays.", "Fridays."]


def test_a_change_comes_back_if_its_row_goes_before_it_was_read(space):
    space.night()
    space.change("buzzer", "bell")
    assert space.night().unread == 0
    space.write_sheet([ROWS[0]])
    assert space.night().unread == 1


def test_the_same_words_under_two_names_are_two_changes():
    page = "- `--a`: Heat it.{0}\n- `--b`: Cool it.{0}\n- `--c`: Dry."
    assert judged("--c", page.format(""), page.format(" Needs a flue.")).unread == 2


def test_much_change_comes_in_pages_with_the_nearest_first(space):
    on(space, "Mondays")
    chapters = "".join(f"\n# Shelf {n}\n\nIt has {'more and ' * (unread.PAGE // 40)}more posts.\n" for n in range(20))
    on(space, "Mondays", f"{chapters}\n# Peaks\n\nA peak that you hold too long melts the ware, whatever its time.")
    pages = ask(space, "status")["sheets"][0]["findings"]
    assert len(pages) > unread.PAGES_WITH_EVIDENCE and f"Page 1 of the {len(pages)}" in pages[0]["message"]
    first = ask(space, "next")["findings"][0]["hunks"][0]
    assert "Peaks" in first["at"] and first["near"][0]["cmd"] == "--soak <time>"
    skips = [word for page in pages[:-1] for word in ("--skip", page["id"])]
    assert ask(space, "next", *skips)["findings"][0]["hunks"] and ask(space, "show", pages[-1]["id"])["evidence"]
    assert ask(space, "next", *skips, "--skip", pages[-1]["id"])["why"] == "Only what was skipped is left."
    space.run("accept", "--kind", "other-change")
    assert sign_off(space) == []


def test_a_row_is_edited_beside_a_change_in_the_page(space):
    on(space, "Mondays"), on(space, "Mondays, in dry weather first"), space.run("check")
    with served(space) as page:
        card(page, "1 change").locator(".near .own", has_text="--candle").get_by_role("button").click()
        page.locator("textarea").fill("Sweep first.")
        press(page, "Control+Enter", "Saved the row --candle")
        expect(card(page, "1 change").locator("ins")).to_contain_text("weather")
        click(page, "1 change", "Nothing here needs an edit", "Read 1 change.")
        press(page, "v", "Verified kiln")
    assert space.rows[2] == "--candle :: Sweep first."


def test_a_rename_is_made_wherever_the_sheet_names_the_subject(space):
    space.write_sheet(
        [*ROWS[::2], "--beep :: Buzz after `--candle`."], lede="Start with `--candle`.", note="Or `--candle`."
    )
    space.site.pages["/flags.md"] += "\nIn winter, pass `--candle` early.\n"
    space.night()
    space.change("--candle", "--preheat")
    space.night()
    space.run(*ask(space, "next")["commands"]["fix"].split()[1:])
    assert "--candle" not in space.sheet_path.read_text() and space.night().to_review == []


def test_a_fixed_row_does_not_come_back_for_what_its_step_showed(space):
    space.night()
    space.change("20m", "30m")
    space.change("temperature.", "temperature. Bring tea.")
    space.night()
    assert ask(space, *ask(space, "next")["commands"]["fix"].split()[1:], "--brief")["next"]["do"] == "verify"
    assert verdicts(space.night()) == ["fresh"] * 3


def test_a_row_with_a_finding_is_not_in_the_unconfirmed_list_too():
    report = judged(["--soak :: Default `1m`.", "--beep"], FLAGS, lastVerified=None)
    assert [[row.cmd for row in each.rows] for each in report.to_settle] == [["--soak"], ["--beep"]]


@pytest.mark.parametrize(
    ("then", "now", "lead_in", "items"),
    [("Prints", "Hides", "", ("`cooled`: At the end.",)), ("At the end", "Never", "Prints these events:", ())],
)
def test_a_quote_comes_with_its_list(then, now, lead_in, items):
    page = "## `--events`\n\nPrints these events:\n\n- `lit`\n- `cooled`: At the end.\n"
    [finding] = judged("--events :: Prints lit, and cooled at the end.", page, page.replace(then, now)).to_review
    assert (finding.evidence[-1].lead_in, finding.evidence[-1].items) == (lead_in, items)


def test_the_backing_shows_each_literal_and_a_first_night_starts_with_what_it_lacks():
    page = "- `--ramp`: How fast to heat. Go easy. Mind the lid. It can be `slow`. Never use `wild`.\n- `--a`: Heat."
    report = judged(
        ["--a :: Heat.", "--ramp :: How fast to heat: `slow`, `wild`, even `mild`."], page, lastVerified=None
    )
    assert report.rows[1].unbacked[-1] == "mild" and "wild" not in report.rows[1].unbacked
    assert [row.cmd[:3] for row in report.to_settle[0].rows] == ["--r", "--a"]


def test_a_step_writes_no_edit_that_it_did_not_show(space):
    entry = "| `--pace` | `{}` | One of: {}. |\n"
    space.write_sheet(["--pace :: `fast` (default) or `slow`."])
    space.site.pages["/flags.md"] = FLAGS + entry.format("fast", "`fast`, `slow`")
    space.night()
    space.site.pages["/flags.md"] = FLAGS + entry.format("even", "`fast`, `even`, `slow`")
    space.night()
    for _ in range(2):
        step = ask(space, "next")
        [shown] = (write["text"] for finding in step["findings"] for write in finding.get("writes", ()))
        space.run(*step["commands"]["fix"].split()[1:])
        assert space.rows == [f"--pace :: {shown}"]


def test_the_change_behind_a_side_that_was_taken_is_not_read_again(space):
    space.write_sheet([ROWS[0]])
    space.install(help_text("--soak <time>  Hold the peak (default 20m)"))
    space.night()
    space.install(help_text("--soak <time>  Hold the peak (default 30m)"))
    space.night()
    space.run(*ask(space, "next")["commands"]["take"]["30m"].split()[1:])
    assert space.night().to_settle == []


def test_the_same_change_in_two_blocks_of_code_is_read_twice():
    page = "# Files\n\n```\nslow:\n  cone: {0}\nfast:\n  cone: {0}\n```\n" + FLAGS
    [unread] = (each for each in judged("--beep", page.format(4), page.format(6)).findings if each.is_unread)
    assert [quote.lead_in for quote in unread.evidence] == ["slow:", "slow:", "fast:", "fast:"]
