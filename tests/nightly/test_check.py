import json
import shutil
import subprocess

import pytest

from pipeline.snapshots.lock import locked
from tests.support.judging import help_text, kinds, verdicts
from tests.support.site import reply
from tests.support.space import FLAGS, program


def test_a_finding_stays_until_the_source_goes_back(space):
    space.night()
    space.change("20m", "30m")
    [first], [later] = space.night().findings, space.night().findings
    assert (first.new, later.new, later.id, later.since) == (True, False, first.id, first.since)
    space.change("30m", "20m")
    report = space.night()
    assert (report.findings, report.closed) == ([], 1)


def test_evidence_points_into_a_file_that_can_be_opened(space):
    space.site.pages["/flags.html"] = (
        "<main><h1>Flags</h1><ul><li><code>--soak</code>: Hold.</li><li><code>--beep</code>: Buzz.</li></ul></main>"
    )
    space.write_sheet(["--beep"], ["/flags.md", "/flags.html"])
    evidence = space.night().rows[0].evidence
    assert len(evidence) == 2
    assert all("--beep" in (space.root / e.file).read_text().split("\n")[e.line - 1] for e in evidence)


def test_a_quiet_night_asks_conditionally_and_changes_no_tracked_byte(space):
    space.site.pages["/a.html"] = '<p>Text<script nonce="1"></script>'
    space.write_sheet(sources=["/flags.md", "/a.html", "/down.md"])
    space.site.pages["/down.md"] = reply(503)
    space.night()
    before, reports = space.files(), set(space.files("reports"))
    space.change('"1"', '"2"', "/a.html")
    space.site.pages["/down.md"] = reply(502)
    space.night()
    assert space.files() == before and set(space.files("reports")) == reports
    assert "if-none-match" in space.site.asked("/flags.md")[1].headers


@pytest.mark.parametrize(
    ("old", "new", "is_stored"),
    [
        ("<p>Last updated on Mar 3, 2030", "<p>Last updated on Mar 4, 2030", False),
        ("<p>Edited <time>3 hours ago</time>", "<p>Edited <time>1 day ago</time>", False),
        ('<link href="a.css?v=1"><a href="b?sid=x">B</a>', '<link href="a.css?v=2"><a href="b?sid=y">B</a>', False),
        ("<p>Will be removed on 2030-03-03", "<p>Will be removed on 2030-03-04", True),
        ("<p>Ask https://k.test/a?limit=10", "<p>Ask https://k.test/a?limit=20", True),
        ("<script>show('Hot')</script>", "<script>show('Cold')</script>", True),
    ],
)
def test_any_reading_is_stored_unless_only_a_stamp_differs(space, old, new, is_stored):
    space.write_sheet(sources=["/flags.md", "/a.html"])
    for text in (old, new):
        before = space.files("snapshots/kiln/latest")
        space.site.pages["/a.html"] = f"<p>Text</p>{text}"
        space.night()
    assert (space.files("snapshots/kiln/latest") != before) is is_stored


def test_a_fresh_clone_with_windows_line_ends_gives_the_same_findings(space, tmp_path):
    space.night()
    space.change("20m", "30m")
    findings = space.night().findings
    git = [program("git"), "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for words in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "x"],
        ["clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone"],
    ):
        subprocess.run([*git, *words], cwd=space.root, check=True, capture_output=True)
    space.root = tmp_path / "clone"
    assert sorted(path.name for path in space.root.iterdir()) == [".git", "config.yaml", "data", "snapshots"]
    assert "Run `docfresh check` first" in space.run("verify", "kiln").stdout
    assert [(f.id, f.since, f.new) for f in space.night().findings] == [(f.id, f.since, False) for f in findings]


@pytest.mark.parametrize(
    "sources",
    [["/flags.md", "/other.md"], ["/copy.md"], ["/other.md"]],
    ids=["added", "re-pointed", "removed"],
)
def test_editing_the_sources_loses_no_open_finding(space, sources):
    space.site.pages["/other.md"] = "- `--soak`: Hold.\n- `--beep`: Buzz.\n- `--candle`: Dry."
    space.write_sheet(sources=["/flags.md", "/other.md"] if sources == ["/other.md"] else ["/flags.md"])
    space.night()
    space.change("20m", "30m")
    ids = [finding.id for finding in space.night().findings]
    space.site.pages["/copy.md"] = space.site.pages["/flags.md"]
    space.write_sheet(sources=sources)
    assert [finding.id for finding in space.night().to_review if finding.kind == "default"] == ids != []


def test_a_source_added_since_the_review_is_watched_from_its_first_reading(space):
    space.night()
    space.site.pages["/more.md"] = "- `--vent`: Open for 5 minutes."
    space.write_sheet(["--vent"], ["/flags.md", "/more.md"])
    assert verdicts(space.night()) == ["fresh"]
    space.change("5", "9", "/more.md")
    assert kinds(space.night()) == ["touched"]


def test_a_broken_sheet_is_named_and_the_others_are_checked(space):
    space.write("data/bad.json", '{\n"id": }')
    done = space.run("check", "--json")
    assert done.returncode == 2 and "data/bad.json:2:7" in done.stderr
    assert [sheet["id"] for sheet in json.loads(done.stdout)["sheets"]] == ["kiln"]


def test_mark_stale(space):
    space.night()
    space.change("20m", "30m")
    space.night()
    assert space.sheet["stale"] is False
    space.configure(mark_stale=True)
    space.night()
    assert space.sheet["stale"] is True
    space.change("30m", "20m")
    space.night()
    assert space.sheet["stale"] is False


def test_an_unwritable_report_leaves_the_findings_new(space):
    space.night()
    space.change("20m", "30m")
    (space.root / "reports/latest.md").unlink()
    (space.root / "reports/.latest.md.draft/in the way").mkdir(parents=True)
    report = space.check()
    assert report.exit_code == 2 and "latest.md" in report.errors[0]
    shutil.rmtree(space.root / "reports/.latest.md.draft")
    assert [finding.new for finding in space.night().findings] == [True]


def test_a_second_run_says_who_holds_the_lock(space):
    with locked(space.root, "verify", space.now):
        done = space.run("check")
    assert done.returncode == 2 and "locked by `docfresh verify`, process" in done.stderr


def test_no_secret_is_stored_or_shown(space, monkeypatch):
    monkeypatch.setenv("KEY", "env-secret-1")
    base = space.site.url("", host="me:url-secret-2@127.0.0.1")
    space.site.pages |= {
        "/old.md": reply(301, Location="/flags.md?sig=hop-secret-4"),
        "/down.md": reply(500),
        "/flags.md": FLAGS + "\nenv-secret-1 url-secret-2",
    }
    space.write_sheet(sources=[f"{base}/old.md?token=query-secret-3", f"{base}/down.md?api_key=query-secret-3"])
    space.install(help_text("--key  Now env-secret-1"))
    space.configure(fetch={"headers": {"127.0.0.1": {"X-Key": "${KEY}"}}}, tool={"env": {"KEY": "${KEY}"}})
    printed = "".join(done.stdout + done.stderr for done in (space.run("check"), space.run("status", "--all")))
    stored = b"".join([*space.files().values(), *space.files("reports").values(), *space.files(".cache").values()])
    assert "has moved" in printed and "-secret-" not in printed and b"-secret-" not in stored


def test_quiet_prints_only_news(space):
    assert "baseline" in space.run("check", "--quiet").stdout
    assert (space.run("check", "--quiet").stdout, space.run("check", "-q").stderr) == ("", "")
    space.change("20m", "30m")
    assert "went from 20m to 30m" in space.run("check", "--quiet").stdout
    again = space.run("check", "--quiet")
    assert (again.returncode, again.stdout, again.stderr) == (1, "", "")
