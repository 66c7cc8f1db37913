"""The HTML report, opened from disk in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import opened
from tests.support.judging import help_text
from tests.support.space import ROWS


@pytest.fixture
def page(space):
    space.write_sheet(
        [
            ROWS[0],
            "--beep :: Sound the buzzer when a segment ends.",
            "--candle :: Dry first; <kbd>d</kbd> <b>x</b>.",
            "--<img src=x onerror=alert(1)> :: </script><script>alert(2)</script>",
        ]
    )
    space.install(help_text("--soak  Hold (default 9m)"))
    space.change("segment ends", "segment \\<img src=//x.test/i\\> ends")
    space.run("check")
    space.change("buzzer", "bell")
    space.run("check")
    with opened((space.root / "reports/latest.html").as_uri()) as page:
        yield page


def test_findings_show_their_evidence(page):
    expect(page.locator(".finding.contradicted mark")).to_have_text(["9m", "20m"])
    expect(page.locator(".finding.stale del")).to_have_text("buzzer")
    expect(page.locator(".finding.stale .now cite a").first).to_have_attribute(
        "href", re.compile(r"flags\.md#:~:text=Sound")
    )
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator(".row:visible, pre:visible")).to_have_count(0)


def test_filters(page):
    shown = page.locator("[data-verdict]:visible")
    page.get_by_label("Verdict").first.select_option("stale")
    expect(shown).to_have_count(1)
    page.get_by_label("Verdict").first.select_option("")
    page.locator("h2").click()
    page.keyboard.press("/")
    page.keyboard.type("overnight")
    page.keyboard.press("Enter")
    expect(page.locator("[name=text]")).not_to_be_focused()
    expect(shown).to_contain_text(["--candle"])
    page.locator("select[name=section]").select_option("main")
    expect(shown).to_have_count(1)


def test_the_map_the_keyboard_and_the_copy_button(page):
    page.locator(".map a.fresh").click()
    expect(page.locator(".row:visible")).to_contain_text("--candle")
    page.get_by_label("--soak <time>: contradicted").click()
    page.keyboard.press("j")
    expect(page.locator(".step.stale")).to_be_focused()
    page.locator(".step.stale button").last.press("Enter")
    expect(page.locator("button.copied")).to_have_count(1)
    assert page.evaluate("navigator.clipboard.readText()").startswith("docfresh accept ")


def test_dark_and_phone_width(page):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate(background) != light and page.evaluate("document.documentElement.scrollWidth") <= 340


def test_counts_and_the_map_follow_the_filters_which_survive_a_reload(page):
    expect(page.locator(".lead")).to_contain_text("3 findings to review")
    page.get_by_label("Kind").select_option("reworded")
    page.reload()
    expect(page.locator("output")).to_have_text("1 finding, 1 row")
    expect(page.locator(".map a:not(.dimmed)")).to_have_attribute("title", "--beep: stale")
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".map .dimmed")).to_have_count(0)


def test_search_looks_at_content_and_not_at_labels(page):
    page.locator("[name=text]").fill("docfresh accept")
    expect(page.locator("output")).to_have_text("0 findings, 0 rows")
    page.locator("[name=text]").fill("bell when")
    expect(page.locator(".step:visible")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("[name=text]")).not_to_be_focused()


def test_back_from_a_row_returns_to_the_map(page):
    page.set_viewport_size({"width": 900, "height": 500})
    page.locator(".map a.fresh").click()
    expect(page.locator(".row kbd")).to_be_in_viewport()
    expect(page.locator(".row b")).to_have_count(0)
    page.go_back()
    expect(page.locator(".map")).to_be_in_viewport()


def test_a_line_opens_the_passage_in_its_context(page):
    page.locator(".step.stale .then summary").click()
    expect(page.locator(".context p:visible")).to_contain_text(["peak temperature", "buzzer", "overnight"])


def test_quiet_and_failed_nights_say_what_they_are(space):
    space.write_sheet(["--soak", "KILN_HOME"])
    space.site.pages["/flags.md"] += "\nLogs go under `KILN_HOME` each night.\n"
    space.run("check")
    with opened((space.root / "reports/latest.html").as_uri()) as page:
        expect(page.get_by_text("flags.md: read")).to_be_visible()
        expect(page.get_by_text("No help output is configured")).to_be_visible()
        expect(page.locator(".row", has_text="Only mentioned")).to_contain_text("KILN_HOME")
        space.sheet_path.write_text("{")
        space.run("check")
        page.reload()
        expect(page).to_have_title(re.compile("^The check failed"))
