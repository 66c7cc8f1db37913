"""`docfresh review --web`, as a child process, in Chromium."""

import signal
import subprocess

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import opened
from tests.support.judging import kinds
from tests.support.space import DOCFRESH


@pytest.fixture
def address(space):
    space.night()
    for old, new in (("--candle", "--preheat"), ("buzzer", "bell"), ("temperature.", "temperature. Bring tea.")):
        space.change(old, new)
    space.run("check")
    command = [*DOCFRESH, "review", "--web", "--no-browser"]
    with subprocess.Popen(command, cwd=space.root, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def press(page, key, said):
    page.evaluate("document.getElementById('said').textContent = ''")
    page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text(said)


def test_a_whole_review_by_key(space, address):
    with opened(address) as page:
        page.keyboard.press("j")
        press(page, "f", "Fixed")
        press(page, "u", "Undone")
        assert space.rows[2].startswith("--candle")
        press(page, "f", "Fixed")
        page.keyboard.press("e")
        page.locator("textarea:visible").fill("Ring the <b>bell</b>.")
        press(page, "Control+Enter", "Saved")
        press(page, "v", "Not verified")
        press(page, "A", "Accepted")
        press(page, "v", "Verified kiln")
    assert space.rows[1:] == ["--beep :: Ring the <b>bell</b>.", "--preheat :: Dry first."]
    assert space.check().exit_code == 0


def test_a_step_on_evidence_that_has_changed_is_refused(space, address):
    with opened(address) as page:
        space.change("bell", "siren")
        assert space.run("check").returncode == 1, "the lock is free"
        page.locator(".step", has_text="Buzz.").get_by_role("button", name="Accept").click()
        expect(page.locator("#said")).to_contain_text("nothing was done")
        expect(page.locator(".step ins").first).to_be_visible()
        expect(page.locator(".step", has_text="Buzz.")).to_contain_text("siren")
    assert space.night().accepted == []


def test_only_its_own_page_may_use_it(space, address):
    origin, undo = address.rsplit("/", 2)[0], {"action": "undo"}
    with httpx.Client(trust_env=False) as client:
        refused = [
            client.get(f"{origin}/guess/"),
            client.get(address, headers={"Host": "elsewhere.test"}),
            client.post(address, json=undo),
            client.post(address, json=undo, headers={"Origin": "https://elsewhere.test"}),
        ]
        assert [response.status_code for response in refused] == [403] * 4
        assert client.post(address, content="{", headers={"Origin": origin}).status_code == 400
    assert origin.startswith("http://127.0.0.1:") and len(kinds(space.night())) == 3
