"""A bad reading is not a change."""

import socket
import struct

import pytest

from tests.support.judging import help_text, kinds, verdicts
from tests.support.site import reply
from tests.support.space import FLAGS


def html(body):
    return reply(200, f"<html><body>{body}</body></html>", Content_Type="text/html")


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()


def truncated(handler):
    handler.close_connection = True
    reply(200, FLAGS[:90], Content_Length=len(FLAGS))(handler)


def unframed(handler):
    handler.close_connection = True
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + FLAGS[:120].encode())


def dripping(handler):
    reply(200, Content_Length=9999)(handler)
    while not handler.server.closing.wait(0.05):
        handler.wfile.write(b"x")


FAULTS = {
    "timeout": lambda handler: handler.server.hang(handler),
    "reset": reset,
    "truncated": truncated,
    "truncated with no length": unframed,
    "dripping": dripping,
    **{f"HTTP {status}": reply(status, "No") for status in (401, 403, 429, 500, 503)},
    "redirect loop": reply(302, Location="/flags.md"),
    "empty": reply(200),
    "script shell": html('<div id="app"></div><script src="app.js"></script>'),
    "asks for scripts": html("<p>Please enable JavaScript to view this site.</p>"),
    "maintenance": html("<h1>Down for maintenance</h1><p>We will be back shortly.</p>"),
    "sign-in": html("<h1>Sign in to continue</h1><form>Email <input> Password <input></form>"),
    "sent to sign in": reply(302, Location="/login.html"),
    "bot check": html("<h1>Just a moment...</h1><p>Checking your browser.</p>"),
    "unknown stand-in": html("<p>Wartungsarbeiten.</p>"),
    "binary": reply(200, b"\x89PNG\r\n\x1a\n\0\0"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_night_changes_nothing_and_the_next_good_one_is_quiet(space, fault):
    space.site.pages["/login.html"] = "<h1>Log in</h1><p>Forgot your password?"
    space.night()
    space.change("20m", "30m")
    [finding] = space.night().findings
    before, good = space.files(), space.site.pages["/flags.md"]

    space.site.pages["/flags.md"] = FAULTS[fault]
    space.configure(fetch={"timeout": 1})
    report = space.check()
    assert report.exit_code == 3
    assert (kinds(report.sheets[0]), verdicts(report.sheets[0])) == (
        ["default", "source-unreadable"],
        ["stale", "unchecked", "unchecked"],
    )
    assert space.check(offline=True).exit_code == 3
    assert {name: data for name, data in space.files().items() if name.endswith(".md")}.items() <= before.items()

    space.site.pages["/flags.md"] = good
    space.configure(fetch={"timeout": 30})
    assert [(f.id, f.since, f.new) for f in space.night().findings] == [(finding.id, finding.since, False)]


def test_a_first_reading_that_is_bad_is_no_baseline(space):
    space.site.pages["/flags.md"] = FAULTS["maintenance"]
    first = space.night()
    assert (kinds(first), verdicts(first)) == (["source-unreadable"], ["unchecked"] * 3)
    space.site.pages["/flags.md"] = FLAGS
    second = space.night()
    assert kinds(second) == ["unconfirmed"] and second.sources[0].first_reading


def test_a_real_rewrite_gets_through(space):
    space.night()
    space.site.pages["/flags.md"] = "# Options\n\n- `--glaze`: Pick a recipe from the book.\n- `--wheel`: Spin it."
    assert kinds(space.night()) == ["removed"] * 3


def test_the_maintainer_can_vouch_for_a_doubted_reading(space):
    space.night()
    space.site.pages["/flags.md"] = "None now."
    assert f"--trust {space.site.url('/flags.md')}" in space.night().findings[0].message
    assert space.run("check", "--trust", space.site.url("/flags.md")).returncode == 1
    assert kinds(space.night()) == ["removed"] * 3


@pytest.mark.parametrize("page", [reply(404), reply(410), reply(301, Location="/")])
def test_a_page_that_is_gone_is_one_finding(space, page):
    space.site.pages["/"] = "# Welcome\n\nBuy our kilns. They are the best kilns."
    space.night()
    space.site.pages["/flags.md"] = page
    report = space.check()
    [finding] = report.sheets[0].findings
    assert (finding.kind, len(finding.rows), report.exit_code) == ("source-gone", 3, 1)
    assert verdicts(report.sheets[0]) == ["stale"] * 3


def test_pages_are_checked_when_the_program_is_missing(space):
    space.configure(tool={"help": [["no-such-kiln", "--help"]]})
    space.write_sheet(["--soak", "--only-in-help"])
    report = space.night()
    assert verdicts(report) == ["fresh", "unchecked"] and "PATH=" in report.findings[0].message
    assert not any(b"PATH=" in data for data in space.files().values())


def test_help_from_an_older_version_leaves_the_newer_in_place(space):
    space.write_sheet(["--soak", "--vent"], version="2.0")
    space.install(help_text("--soak  Hold (default 20m)", "--vent  Open"), "2.0.0")
    assert verdicts(space.night()) == ["fresh", "fresh"]
    space.install(help_text("--soak  Hold (default 9m)"), "1.9.0")
    report = space.night()
    assert verdicts(report) == ["fresh", "fresh"] and report.to_review == [] and "is older" in report.notes[0]
    assert space.run("verify", "kiln").returncode == 0 and space.sheet["version"] == "2.0"
    space.install(help_text("--soak  Hold (default 20m)"), "2.1.0")
    assert kinds(space.night()) == ["removed"]


def test_help_that_is_older_than_the_sheet_proves_nothing(space):
    space.write_sheet(["--soak", "--vent"], version="2.0")
    space.install(help_text("--soak  Hold (default 9m)"), "1.9.0")
    report = space.night()
    assert verdicts(report) == ["fresh", "unchecked"] and report.to_review == []
    assert "older than the sheet's 2.0" in report.notices[0].message
    assert "stays as it was" in space.run("verify", "kiln").stdout and space.sheet["version"] == "2.0"
