"""Where the focus is in the review page, and what stays in view."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.served import answered, card, click, press, served
from tests.support.space import ROWS

NAMES = ["arch", "brick", "cone", "damper", "element", "flue"]


def table(verb, more=""):
    return "".join(f"- `--{name}`: {verb} the {name} of the kiln.{more}\n" for name in NAMES)


@pytest.fixture
def six(space):
    space.write_sheet([f"--{name} :: Heat the {name}." for name in NAMES])
    space.site.pages["/flags.md"] = table("Heat")
    space.night()
    space.site.pages["/flags.md"] = table("Chill")
    space.run("check")
    return space


def rows_of(cards):
    return cards.locator(":scope > .own > p code:first-child").all_inner_texts()


def in_hand(page):
    return rows_of(page.locator(".step:focus"))


def test_the_row_stays_in_hand_through_undo_refusal_and_search(six):
    with served(six) as page:
        order = rows_of(page.locator(".step"))
        page.keyboard.type("jjjjj")
        press(page, "a", f"Accepted the row {order[4]}")
        assert in_hand(page) == [order[5]]
        press(page, "u", "Undone")
        assert in_hand(page) == [order[4]]
        press(page, "u", "nothing to undo")
        assert in_hand(page) == [order[4]]
        page.keyboard.type("/kiln\n")
        assert in_hand(page) == [order[4]]
        page.get_by_role("button", name="Clear").click()
        press(page, "a", f"Accepted the row {order[4]}")
        page.reload()
        press(page, "u", "Undone")
        assert in_hand(page) == [order[4]]
        page.keyboard.type(f"/{order[1]}\n")
        assert in_hand(page) == [order[1]]


def test_keys_typed_ahead_settle_no_row_that_was_not_shown(six):
    with served(six) as page:
        held = []
        page.keyboard.press("j")
        first = in_hand(page)
        page.route("**/*", lambda route: held.append(route), times=1)
        page.keyboard.type("aau")
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
        answered(page, "Undone")
        assert in_hand(page) == first
    assert six.night().accepted == []


def test_v_verifies_the_sheet_in_hand(space):
    space.site.pages["/wheel.md"] = space.site.pages["/flags.md"]
    space.write_sheet(id="wheel", sources=["/wheel.md"])
    space.night()
    space.change("buzzer", "bell")
    space.change("buzzer", "gong", "/wheel.md")
    space.run("check")
    with served(space) as page:
        page.set_viewport_size({"width": 1000, "height": 2500})
        press(page, "v", "Which sheet?")
        page.keyboard.press("j")
        press(page, "a", "Accepted")
        press(page, "v", "Verified kiln")
        press(page, "u", "Undone: Verified kiln")
        page.get_by_role("link", name="wheel", exact=True).click()
        press(page, "v", "wheel was not verified")
        press(page, "a", "Accepted")
        press(page, "v", "Verified wheel")
        expect(page.locator("nav b")).to_have_text(["Nothing to review."] * 2)
    reviews = [name for name, text in space.files().items() if b'"verify"' in text]
    assert [name.split("/")[1] for name in reviews] == ["wheel"]


def test_the_filter_survives_steps_reload_and_back(six):
    with served(six) as page:
        search = page.get_by_label("Text")
        page.get_by_label("--flue: stale").click()
        search.fill("brick")
        page.reload()
        expect(search).to_have_value("brick")
        page.get_by_label("--cone: stale").click()
        expect(search).to_have_value("")
        page.go_back()
        expect(search).to_have_value("brick")
        assert rows_of(page.locator(".step:visible")) == ["--brick"]
        click(page, "--brick", "Accept", "Accepted")
        page.reload()
        expect(search).to_have_value("brick")


def test_the_header_counts_what_the_lists_hold(space):
    space.write_sheet([*(f"--{name} :: Heat the {name}." for name in NAMES), "--arch | --brick :: Heat.", "--made-up"])
    space.site.pages["/flags.md"] = table("Heat")
    space.night()
    space.site.pages["/flags.md"] = table("Heat", " Bring tea.").replace("Heat the arch", "Chill the arch")
    space.run("check")
    report = json.loads((space.root / "reports/latest.json").read_text())["sheets"][0]
    with served(space) as page:
        counts = dict(reversed(text.split()[1:]) for text in page.locator(".counts li[class]").all_inner_texts())
        assert re.search(rf"\b{counts['touched']} touched rows", page.locator(".list > h3").inner_text())
        assert (
            page.locator(".lead")
            .inner_text()
            .startswith(f"{sum(bool(each['verdict']) for each in report['findings'])} findings")
        )
        for verdict, number in counts.items():
            page.get_by_label("Verdict").first.select_option(verdict)
            expect(page.locator("output")).to_contain_text(f", {number} row")


def test_on_a_phone_messages_and_keys_are_on_the_screen(six):
    with served(six) as page:
        page.set_viewport_size({"width": 340, "height": 600})
        click(page, "--element", "Accept", "Accepted")
        expect(page.locator("#said")).to_be_in_viewport(ratio=1)
        card(page, "--flue").get_by_role("button", name="Edit").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        page.get_by_role("button", name="Keys").click()
        expect(page.get_by_text("undo the last step")).to_be_in_viewport(ratio=1)


def test_a_fixed_row_is_not_followed_past_more_urgent_steps(space):
    space.write_sheet([ROWS[0].replace("`20m`.", "`20m`, which suits thin ware."), *ROWS[1:]])
    space.night()
    space.change("20m", "30m")
    space.change("buzzer", "bell")
    space.run("check")
    with served(space) as page:
        expect(card(page, "--soak").locator(".write")).to_contain_text("desc: Hold the peak. Default `30m`, which")
        click(page, "--soak", "Fix", "Fixed")
        expect(page.locator("#wrote ins")).to_contain_text("Default `30m`")
        assert in_hand(page) == ["--beep"]


def test_a_key_does_not_act_on_a_step_that_is_out_of_sight(six):
    with served(six) as page:
        page.set_viewport_size({"width": 900, "height": 500})
        page.keyboard.press("j")
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        files = six.files()
        press(page, "a", "out of sight")
        expect(page.locator(".step.in-hand .own")).to_be_in_viewport()
        assert six.files() == files
        press(page, "a", "Accepted")


def test_a_second_click_does_not_land_on_the_next_row(six):
    with served(six) as page:
        button = card(page, "--arch").get_by_role("button", name="Accept")
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        page.evaluate("performance.now = () => 1")  # however slow the machine, no time passes
        for _ in range(2):
            page.mouse.click(box["x"] + 9, box["y"] + 9)
            answered(page, "Accepted the row --arch")
    assert len(six.night().to_review) == 5


def test_a_refused_verify_leads_to_the_first_open_step(six):
    with served(six) as page:
        page.get_by_role("button", name="Verify kiln").click()
        answered(page, "was not verified")
        assert in_hand(page) == rows_of(page.locator(".step"))[:1]
        expect(page.locator(".step:focus .own")).to_be_in_viewport()


def test_undo_keeps_the_marks_of_the_morning(six):
    with served(six) as page:
        click(page, "--arch", "Accept", "Accepted")
        page.reload()
        press(page, "u", "Undone")
        expect(page.locator(".step .new")).to_have_count(6)
        expect(page.locator(".lead")).to_contain_text("6 new findings")


def test_escape_asks_before_it_discards_and_a_saved_row_can_be_edited_again(six):
    with served(six) as page:
        card(page, "--arch").get_by_role("button", name="Edit").click()
        page.locator("textarea").fill("Chill the arch.")
        page.keyboard.press("Escape")
        expect(page.get_by_text("This is not saved")).to_be_visible()
        press(page, "Control+Enter", "Saved")
        page.locator("#kiln-fresh summary").click()
        page.locator(".row").get_by_role("button", name="Edit").click()
        page.locator("[name=cmd]").fill("--brick")
        press(page, "Control+Enter", "has a row for --brick already")
        page.locator("[name=cmd]").fill("--arch <n>")
        press(page, "Control+Enter", "Saved")
        page.locator(".row").get_by_role("button", name="Edit").click()
        page.locator("textarea").fill("No.")
        for _ in range(2):
            page.keyboard.press("Escape")
        expect(page.locator(".editor")).to_have_count(0)
    assert six.rows[0] == "--arch <n> :: Chill the arch."


def test_search_finds_ids_and_file_names(six):
    finding = six.night().to_review[2]
    with served(six) as page:
        for text, found in ((finding.id, 1), (finding.rows[0].id, 1), ("data/kiln.json", 6), ("flags.md", 6)):
            page.locator("[name=text]").fill(text)
            expect(page.locator(".step:visible")).to_have_count(found)


def test_on_the_narrowest_phone_no_label_breaks_and_the_row_in_hand_is_seen(six):
    with served(six) as page:
        page.set_viewport_size({"width": 320, "height": 568})
        click(page, "--brick", "Accept", "Accepted")
        expect(page.locator(".step.in-hand .own code").first).to_be_in_viewport(ratio=1)
        heights = page.locator(".tags > *, .actions button, h4").evaluate_all("all => all.map((e) => e.offsetHeight)")
        assert max(heights) < 45 and page.evaluate("document.documentElement.scrollWidth") <= 320
