"""The HTML report, opened from disk in Chromium."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.judging import help_text
from tests.support.space import ROWS, program


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        launched = playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
        yield launched
        launched.close()


@pytest.fixture
def page(browser, space):
    space.write_sheet([*ROWS, "--<img src=x onerror=alert(1)> :: </script><script>alert(2)</script>"])
    space.install(help_text("--soak  Hold (default 9m)"))
    space.run("check")
    space.change("buzzer", "\\<img src=//x.test/i\\> bell")
    space.run("check")
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, trouble = context.new_page(), []
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda what: trouble.append(what))
        page.goto((space.root / "reports/latest.html").as_uri())
        yield page
        assert trouble == [] and page.locator("img").count() == 0


def test_findings_show_their_evidence(page):
    expect(page.locator(".finding.contradicted mark")).to_have_text(["9m", "20m"])
    expect(page.locator(".finding.stale del")).to_have_text("buzzer")
    expect(page.locator(".finding.stale .now cite a").first).to_have_attribute(
        "href", re.compile(r"flags\.md#:~:text=Sound")
    )
    expect(page.locator(".row")).to_have_count(2)
    expect(page.locator(".row:visible, pre:visible")).to_have_count(0)


def test_filters(page):
    shown = page.locator("[data-verdict]:visible")
    page.get_by_label("Verdict").first.select_option("stale")
    expect(shown).to_have_count(1)
    page.get_by_label("Verdict").first.select_option("")
    page.locator("h2").click()
    page.keyboard.press("/")
    page.keyboard.type("overnight")
    expect(shown).to_contain_text(["--candle"])
    page.locator("select[name=section]").select_option("main")
    expect(shown).to_have_count(1)


def test_the_map_the_keyboard_and_the_copy_button(page):
    page.locator(".map a.fresh").click()
    expect(page.locator(".row:visible")).to_contain_text("--candle")
    page.get_by_label("--soak <time>: contradicted").click()
    page.keyboard.press("j")
    expect(page.locator(".finding.stale")).to_be_focused()
    page.locator(".finding.stale button").press("Enter")
    expect(page.locator("button.copied")).to_have_count(1)
    assert page.evaluate("navigator.clipboard.readText()").startswith("docfresh accept ")


def test_dark_and_phone_width(page):
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate(background) != light and page.evaluate("document.documentElement.scrollWidth") <= 340
