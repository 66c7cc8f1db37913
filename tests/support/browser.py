from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.space import program


@contextmanager
def opened(address):
    """A page in Chromium, which must log nothing and ask for nothing else."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        with playwright.chromium.launch(executable_path=program("chromium"), args=quiet) as browser:
            page, trouble = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page(), []
            page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
            for event in ("dialog", "pageerror", "console"):
                page.on(event, lambda what: trouble.append(what))
            page.goto(address)
            yield page
            assert trouble == [] and page.locator("img").count() == 0
