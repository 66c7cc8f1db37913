"""`docfresh review --web` as a child process, and its page in Chromium."""

import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import opened
from tests.support.space import DOCFRESH


@contextmanager
def server(space, *arguments):
    command = [*DOCFRESH, "review", "--web", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=space.root, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child.stdout.readline().strip()
        finally:
            child.send_signal(signal.SIGINT)
    assert child.returncode in (0, 2)


@contextmanager
def served(space, *arguments):
    with server(space, *arguments) as address, opened(address) as page:
        page.set_default_timeout(10_000)
        yield page


def answered(page, said):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#said")).to_contain_text(said)


def press(page, key, said):
    page.keyboard.press(key)
    answered(page, said)


def card(page, text):
    title = page.locator(":scope > .own > p, h3, .kind", has_text=text)
    return page.locator(".step:visible", has=title).first


def click(page, text, button, said):
    card(page, text).get_by_role("button", name=button).click()
    answered(page, said)
