"""A bad reading is not a change."""

import re
import shutil
import socket
import struct
from itertools import permutations

import pytest

from pipeline import limits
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


IN_FRENCH = """# Options

| Option | Défaut | Description |
|---|---|---|
| `--soak` | `30m` | Durée de maintien de la température maximale. |
| `--beep` | | Faire sonner le vibreur à la fin du segment. |
| `--candle` | | Sécher la charge pendant la nuit avant la cuisson. |
"""
FAULTS = {
    "translated": IN_FRENCH,
    "still loading": html("<h1>Loading</h1><p>Please wait while we fetch the page for you.</p>"),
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
    assert verdicts(report) == ["fresh", "unchecked"] and report.to_review == [] and "is older" in report.notes[0]
    assert report.versions.installed == "1.9.0" and space.run("verify", "kiln").returncode == 1
    assert space.run("verify", "kiln", "--allow-unreadable").returncode == 0 and space.sheet["version"] == "2.0"
    space.install(help_text("--soak  Hold (default 20m)"), "2.1.0")
    assert kinds(space.night()) == ["removed"]


def test_help_that_is_older_than_the_sheet_proves_nothing(space):
    space.write_sheet(["--soak", "--vent"], version="2.0")
    space.install(help_text("--soak  Hold (default 9m)"), "1.9.0")
    report = space.night()
    assert verdicts(report) == ["fresh", "unchecked"] and report.to_review == []
    assert "older than the sheet's 2.0" in report.notices[0].message
    assert "older than the sheet's 2.0, so rows were not checked" in space.run("verify", "kiln").stdout
    said = space.run("verify", "kiln", "--allow-unreadable").stdout
    assert "stays as it was" in said and "unchecked: --vent" in said and space.sheet["version"] == "2.0"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [("en-GB", "Buzz twice.", "stale"), ("fi", "Buzz.", "fresh"), ("fi", "Soi.", "unchecked")],
)
def test_a_page_that_declares_another_language_is_doubted_if_its_text_changed(space, lang, text, expected):
    space.write_sheet(["--beep"], ["/a.html"])
    space.site.pages["/a.html"] = '<html lang="en"><dl><dt>--beep<dd>Buzz.</dl>'
    space.night()
    space.site.pages["/a.html"] = f'<html lang="{lang}"><dl><dt>--beep<dd>{text}</dl>'
    assert [verdict.replace("touched", "stale") for verdict in verdicts(space.night())] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "# Firing\n\n## Loading\n\nPut the tallest pots on the top shelf.",
        "# Login\n\nRun `kiln login --browser`, and if it fails, try again later.",
    ],
)
def test_a_short_real_page_is_not_taken_for_a_notice(space, text):
    space.site.pages["/flags.md"] = text
    assert [source.status for source in space.night().sources] == ["ok"]


TOP = "Usage: kiln [flags]\n\nCommands:\n  reset   Reset the kiln\n  fire    Start a firing\n"
SHELF = "Usage: kiln shelf <command>\n\nCommands:\n  add     Add a shelf\n  reset   Empty a shelf\n"


def install_shelves(space, top, shelf, probes):
    space.write("top.txt", top)
    space.write("shelf.txt", shelf)
    space.script('if [ "$1" = shelf ]; then cat shelf.txt; else cat top.txt; fi')
    space.configure(tool={"help": [["bin/kiln", *probe.split(), "--help"] for probe in probes]})


@pytest.mark.parametrize("probes", [["", "shelf"], ["shelf"]])
@pytest.mark.parametrize("complaint", ["", 'Unknown command "shelf".\n\n'])
def test_a_subcommand_that_falls_back_on_the_top_help_is_removed_and_not_renamed(space, probes, complaint):
    space.write_sheet(["kiln shelf reset :: Empty a shelf."])
    install_shelves(space, TOP + "  shelf   Manage shelves\n", SHELF, probes)
    assert verdicts(space.night()) == ["fresh"]
    install_shelves(space, TOP, complaint + TOP, probes)
    for _ in range(2):
        [finding] = space.night().to_review
        assert finding.kind == "removed" and all("kiln reset" not in str(edit.value) for edit in finding.edits)


def test_a_probe_that_never_had_help_of_its_own_is_named(space):
    install_shelves(space, TOP, TOP, ["", "shelf"])
    [finding] = space.night().to_review
    assert finding.subject == "bin/kiln shelf --help" and "the command above it" in finding.message


def test_a_dated_version_is_read(space):
    space.install(help_text("--vent  Open"), "2031-04-09")
    report = space.check()
    assert (report.exit_code, report.sheets[0].versions.installed) == (0, "2031-04-09")


def test_a_site_that_starts_or_stops_serving_markdown_changes_no_verdict(space):
    head, _, *rows = (line.strip("|").split("|") for line in FLAGS.splitlines()[2:])
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    cells = re.sub("`([^`]*)`", r"<code>\1</code>", cells)
    as_html = html(f"<h1>Flags</h1><table><tr><th>{'<th>'.join(head)}{cells}</table>")
    space.write_sheet(sources=["/flags.html"])
    for page in (as_html, reply(200, FLAGS, Content_Type="text/markdown"), as_html):
        space.site.pages["/flags.html"] = page
        assert verdicts(space.night()) == ["fresh"] * 3


@pytest.mark.parametrize("form", ["```\n{}\n```", "{}"])
def test_a_page_that_gains_a_long_listing_is_no_translation(space, form):
    space.night()
    names = ("".join(letters) for letters in permutations("glaze"))
    space.site.pages["/flags.md"] += "\n## Recipes\n\n" + form.format("\n".join(f"- {name} matte" for name in names))
    assert verdicts(space.night()) == ["fresh"] * 3


def test_a_stored_page_that_is_over_todays_limits_is_unreadable(space, monkeypatch):
    space.night()
    shutil.rmtree(space.root / ".cache")
    monkeypatch.setattr(limits, "PAGE_BLOCKS", 2)
    assert "source-unreadable" in [finding.kind for finding in space.night().to_review]
