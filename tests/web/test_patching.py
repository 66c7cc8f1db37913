"""A reply holds only what its page lacks, and leaves the page as a fresh load would show it."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.served import answered, card, click, press, served

NAMES = ["arch", "brick", "cone", "damper", "element", "flue"]
# The page without what is the reviewer's own: open folds, the step in hand. Nor does the space between blocks count.
CONTENT = """() => {
  const main = document.querySelector("main").cloneNode(true);
  for (const each of main.querySelectorAll("details")) each.open = false;
  for (const each of main.querySelectorAll(".in-hand")) each.classList.remove("in-hand");
  const filters = [...document.querySelectorAll("#filters option, #filters output")].map((each) => each.textContent);
  return [document.title, ...filters, ...main.innerHTML.trim().split(/>\\s*</)];
}"""


@pytest.fixture
def two_sheets(space):
    """Each has a changed default, a rewording and a touched row. They share one more change."""
    entries = "".join(f"- `--{name}`: Heat the {name} of the kiln. Default `20m`.\n" for name in NAMES)
    rows = [f"--{name} :: Heat the {name}. Default `20m`." for name in NAMES]
    space.site.pages |= {"/flags.md": entries, "/wheel.md": entries.replace("kiln", "wheel").replace("--", "--w")}
    space.site.pages["/both.md"] = "- `--beep`: Sound the buzzer.\n"
    space.write_sheet([*rows, rows[-1], "--beep :: Buzz."], sources=["/flags.md", "/both.md"])
    others = [row.replace("--", "--w") for row in rows]
    space.write_sheet([*others, "--beep :: Buzz."], id="wheel", sources=["/wheel.md", "/both.md"])
    space.night()
    for path in ("/flags.md", "/wheel.md"):
        lines = space.site.pages[path].splitlines()
        lines[:3] = lines[0].replace("20m", "30m"), lines[1].replace("Heat", "Chill"), lines[2] + " Bring tea."
        space.site.pages[path] = "\n".join([*lines, "- `--fan`: Blow the fumes out.\n"])
    space.change("buzzer", "bell", "/both.md")
    space.run("check")
    return space


def assert_as_loaded(page, other):
    other.goto(page.url)
    assert page.evaluate(CONTENT) == other.evaluate(CONTENT)


@pytest.mark.parametrize("query", ["", "?text=heat"])
def test_after_each_step_the_page_equals_a_fresh_load(two_sheets, query):
    with served(two_sheets) as page:
        other = page.context.new_page()
        page.goto(page.url + query)
        for row, button, said in [
            ("--arch", "Fix", "Fixed"),
            ("--cone", "Accept", "Accepted"),
            ("--wbrick", "Accept", "Accepted"),
        ]:
            click(page, row, button, said)
            assert_as_loaded(page, other)
        card(page, "--brick").get_by_role("button", name="Edit").click()
        page.locator("textarea").fill("Chill the </article> </div>.")
        for key, said in [("Control+Enter", "Saved"), *[("u", "Undone")] * 4, ("u", "nothing to undo")]:
            press(page, key, said)
            assert_as_loaded(page, other)


def test_a_step_shows_what_a_second_tab_a_hand_and_a_check_have_changed(two_sheets):
    space, wheel = two_sheets, two_sheets.root / "data/wheel.json"
    with served(space) as page:
        other = page.context.new_page()
        other.goto(page.url)

        def step():
            page.get_by_role("button", name="Verify kiln").click()
            answered(page, "was not verified")
            assert_as_loaded(page, other)

        text = wheel.read_text()
        for changed in ("{", text, text.replace("Heat the flue.", "Warm the flue.")):
            wheel.write_text(changed)
            step()
        for row in ("--beep", "--wbrick", "--brick"):
            click(other, row, "Accept", "Accepted")
            step()
        space.change("Heat the damper", "Shut the damper", "/wheel.md")
        space.run("check")
        step()
        expect(card(page, "--wdamper")).to_contain_text("Shut")


def test_what_a_step_leaves_alone_is_neither_sent_nor_replaced(two_sheets):
    with served(two_sheets) as page:
        untouched = card(page, "--brick").element_handle()
        with page.expect_response(page.url) as response:
            click(page, "--arch", "Fix", "Fixed")
        sent = json.loads(response.value.text())["main"]
        assert "--arch" in sent and "Heat the brick" not in sent and "--warch" not in sent
        assert untouched.evaluate("each => each.isConnected")
