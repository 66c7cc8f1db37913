"""What the steps of `docfresh review --web` do and say."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.judging import help_text, kinds
from tests.support.served import answered, card, click, press, served, server
from tests.support.site import reply
from tests.support.space import FLAGS, ROWS

FAN = "| `--fan <SPEED>` | | blow the fumes out |\n"


@pytest.fixture
def morning(space):
    space.night()
    for old, new in (("--candle", "--preheat"), ("buzzer", "bell"), ("temperature.", "temperature. Bring tea.")):
        space.change(old, new)
    space.run("check")


def badge(space, page):
    page.reload()  # the reports are written after a reply, and before the next page
    return json.loads((space.root / "reports/public/kiln.json").read_text())["state"]


def test_a_whole_review_by_key(space, morning):
    with served(space) as page:
        page.keyboard.press("j")
        press(page, "f", "Fixed --candle")
        press(page, "u", "Undone: Fixed --candle")
        assert space.rows[2].startswith("--candle")
        press(page, "f", "Fixed")
        page.keyboard.press("e")
        page.locator("textarea").fill("Ring the <b>bell</b>.")
        press(page, "Control+Enter", "Saved the row --beep")
        press(page, "v", "kiln was not verified. Findings are open.")
        press(page, "A", "Accepted")
        press(page, "v", "Verified kiln")
    assert space.rows[1:] == ["--beep :: Ring the <b>bell</b>.", "--preheat :: Dry first."]
    assert space.check().exit_code == 0


def test_reports_and_the_badge_follow_each_step(space):
    space.night()
    space.change("buzzer", "bell")
    space.run("check")
    with served(space) as page:
        assert badge(space, page) == "stale"
        click(page, "--beep", "Accept", "Accepted the row --beep")
        assert (
            badge(space, page) == "verified" and "Nothing to review" in (space.root / "reports/latest.md").read_text()
        )
        click(page, "--beep", "Reopen", "Reopened")
        assert badge(space, page) == "stale"


def test_undo_takes_back_the_very_last_step_and_names_it(space):
    space.night()
    space.change("buzzer", "bell")
    space.site.pages["/flags.md"] += FAN
    space.run("check")
    sheet, files = space.sheet_path.read_bytes(), space.files()
    space.run("accept", "--kind", "reworded")
    with served(space) as page:
        card(page, "--fan").get_by_role("button", name="Draft a row").click()
        press(page, "Control+Enter", "Added the row --fan")
        click(page, "--beep", "Reopen", "Reopened")
        press(page, "u", "Undone: Reopened the row --beep")
        assert len(space.rows) == 4
        click(page, "changes in", "Nothing here", "Read")
        unverified = space.sheet_path.read_bytes(), space.files()
        press(page, "v", "Verified kiln")
        press(page, "u", "Undone: Verified kiln")
        assert (space.sheet_path.read_bytes(), space.files()) == unverified
        press(page, "u", "Undone: Read")
        press(page, "u", "Undone: Added the row --fan")
        press(page, "u", "Undone: Accepted the row --beep")
        expect(page.locator(".step:focus")).to_contain_text("--beep")
        press(page, "u", "There is nothing to undo")
    assert (space.sheet_path.read_bytes(), space.files()) == (sheet, files)


def test_a_step_is_refused_when_a_nightly_run_has_changed_its_evidence(space, morning):
    with served(space) as page:
        card(page, "Buzz.").get_by_label("Note").fill("A bell is fine.")
        space.change("bell", "siren")
        assert space.run("check").returncode == 1, "the lock is free"
        files = space.files()
        click(page, "Buzz.", "Accept", "nothing was done")
        expect(page.locator(".step.in-hand")).to_contain_text("siren")
        expect(card(page, "Buzz.").get_by_label("Note")).to_have_value("A bell is fine.")
        assert space.files() == files
        click(page, "Buzz.", "Accept", "Accepted")
    [finding] = space.night().accepted
    assert "siren" in finding.evidence[-1].quote and finding.decision.note == "A bell is fine."


def test_typed_text_outlasts_other_steps_and_a_note_goes_with_a_fix(space, morning):
    with served(space) as page:
        card(page, "--candle").get_by_label("Note").fill("Renamed upstream.")
        for row, text in (("--soak", "Half a thought"), ("--beep", "Ring.")):
            card(page, row).get_by_role("button", name="Edit").click()
            page.locator("textarea:focus").fill(text)
        press(page, "Control+Enter", "Saved")
        click(page, "--candle", "Fix", "Fixed")
        expect(page.locator("textarea")).to_have_value("Half a thought")
        page.get_by_role("button", name="Accept all").click()
        answered(page, "Accepted")
        expect(page.locator("textarea")).to_have_value("Half a thought")
    assert any(b"Renamed upstream." in text for text in space.files().values())


def test_an_empty_description_is_saved_only_when_asked_twice(space, morning):
    with served(space) as page:
        card(page, "--beep").get_by_role("button", name="Edit").click()
        page.locator("textarea").fill(" ")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("The description is empty")).to_be_visible()
        assert space.rows == ROWS
        press(page, "Control+Enter", "Saved")
    assert space.rows[1] == "--beep :: "


def test_a_drafted_row_and_its_section_are_shown_first_and_can_be_changed(space):
    sheet = space.sheet
    extras = {"id": "extras", "title": "Extras", "groups": [{"title": "Loud", "rows": [{"cmd": "--beep"}]}]}
    sheet["sections"].append({**sheet["sections"][0], **extras})
    space.write("data/kiln.json", json.dumps(sheet))
    space.night()
    space.change("--candle", "--preheat")
    space.site.pages["/flags.md"] += FAN
    space.run("check")
    with served(space) as page:
        card(page, "--fan").get_by_role("button", name="Draft a row").click()
        editor = page.locator(".editor")
        expect(editor.locator("option:checked")).to_have_text("main")
        expect(editor.get_by_label("cmd")).to_have_value("--fan <speed>")
        expect(editor.locator("textarea")).to_have_value("Blow the fumes out.")
        assert space.sheet == sheet
        editor.get_by_label("cmd").fill("--preheat")
        press(page, "Enter", "would be a duplicate")
        editor.get_by_label("cmd").fill("--fan <n>")
        editor.get_by_label("Section").select_option(label="Extras › Loud")
        click(page, "--fan", "Add the row", 'Added the row --fan <n> to "extras"')
    assert space.sheet["sections"][1]["groups"][0]["rows"][1] == {"cmd": "--fan <n>", "desc": "Blow the fumes out."}


def test_a_row_is_drafted_and_edited_in_a_markdown_table(space):
    table = "# Kiln\n\n| Flag | What |\n|---|---|\n| `--soak <time>` | Hold the peak. |\n| `--beep` | Buzz. |\n"
    path = space.write("kiln.md", table)
    space.sheet_path.unlink()
    space.configure(tool={"file": "kiln.md", "sources": [space.site.url("/flags.md")]})
    space.night()
    space.site.pages["/flags.md"] += FAN
    space.run("check")
    with served(space) as page:
        card(page, "--fan").get_by_role("button", name="Draft a row").click()
        press(page, "Control+Enter", "Added the row")
        card(page, "--beep").get_by_role("button", name="Edit").click()
        page.keyboard.type(" Loud | soft.")
        press(page, "Control+Enter", "Saved")
    added = "| `--fan <speed>` | Blow the fumes out. |\n"
    assert path.read_text() == table.replace("Buzz.", "Buzz. Loud \\| soft.") + added


def test_every_notice_has_a_button_that_says_what_it_does(space):
    space.write_sheet(version="1.0.0")
    space.install(help_text("--beep  Buzz"))
    space.site.pages["/flags.md"] = "# Care\n\nSweep the floor on Mondays.\n\n" + FLAGS
    space.night()
    space.install(help_text("--beep  Buzz", "--lamp  Light it up"), "1.1.0")
    space.change("Mondays", "Fridays")
    space.run("check")
    with served(space) as page:
        click(page, "--lamp is a new", "Decline", "Declined a row for --lamp")
        click(page, "installed version", "Dismiss", "Dismissed")
        click(page, "3 changes in", "Nothing here needs an edit", "Read 3 changes")
    assert space.night().notices == []


def test_taking_a_side_settles_the_change_that_made_the_conflict(space):
    space.write_sheet(["--soak :: Default `20m`."])
    space.install(help_text("--soak  Hold (default 20m)"))
    space.night()
    space.install(help_text("--soak  Hold (default 0s)"))
    space.run("check")
    with served(space) as page:
        click(page, "--soak", "Take 0s", "Took 0s")
    assert space.rows == ["--soak :: Default `0s`."] and "default" not in kinds(space.night())


def test_verify_names_unchecked_rows_and_can_go_on_without_them(space):
    space.night()
    space.site.pages["/flags.md"] = reply(403)
    space.run("check")
    with served(space) as page:
        press(page, "v", "unchecked: --candle")
        page.get_by_role("button", name="Verify without those rows").click()
        answered(page, "Verified kiln")
        expect(page.locator("#said")).to_contain_text("not confirmed today: 3 of 3 rows")
        assert badge(space, page) == "not checked"


def test_a_broken_sheet_is_shown_until_it_is_mended(space, morning):
    space.write("data/wheel.json", "{")
    with served(space) as page:
        expect(page.get_by_role("alert")).to_contain_text("data/wheel.json")
        click(page, "--candle", "Fix", "Fixed")
        expect(page.get_by_role("alert")).to_contain_text("data/wheel.json")
        space.write_sheet(id="wheel")
        space.sheet_path.write_text("[")
        click(page, "--beep", "Accept", "data/kiln.json")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("data/kiln.json")
        expect(page.get_by_role("button", name="Verify wheel")).to_be_visible()


def test_only_its_own_page_may_use_it(space, morning):
    with server(space) as address, httpx.Client(trust_env=False) as client:
        origin, undo = address.rsplit("/", 2)[0], {"action": "undo"}
        refused = [
            client.get(f"{origin}/guess/"),
            client.get(address, headers={"Host": "elsewhere.test"}),
            client.post(address, json=undo),
            client.post(address, json=undo, headers={"Origin": "https://elsewhere.test"}),
        ]
        assert [response.status_code for response in refused] == [403] * 4
        assert client.post(address, content="{", headers={"Origin": origin}).status_code == 400
    assert origin.startswith("http://127.0.0.1:") and len(kinds(space.night())) == 3


def test_a_draft_is_refused_when_a_nightly_run_has_changed_its_evidence(space):
    space.night()
    space.site.pages["/flags.md"] += FAN
    space.run("check")
    with served(space) as page:
        card(page, "--fan").get_by_role("button", name="Draft a row").click()
        space.change("blow the fumes out", "draw cold air in")
        space.run("check")
        press(page, "Control+Enter", "nothing was done")
        expect(card(page, "--fan")).to_contain_text("draw cold air in")
    assert space.rows == ROWS


def test_a_sheet_that_is_repaired_and_verified_gets_its_badge_back(space):
    space.night()
    text = space.sheet_path.read_text()
    space.sheet_path.write_text("{")
    space.run("check")
    space.sheet_path.write_text(text)
    with served(space) as page:
        assert badge(space, page) == "not checked"
        press(page, "v", "Verified kiln")
        assert badge(space, page) == "verified"
