"""Parts of pages, man pages and listed subcommands, over several nights."""

import pytest

from pipeline.errors import DocfreshError
from tests.support.space import program

PAGE = """<html><body><main><p class="ad">Buy a kiln today, at --cheap prices.</p><div id="flags">
<h2><code>--soak</code></h2><p>Hold the peak. Default <code>20m</code>. <span class="votes">7 readers liked.</span></p>
</div></main></body></html>"""
MANUAL = """.TH KILN 1 2026-01-01 "kiln 1.0"
.SH SYNOPSIS
.B kiln
[\\-46AaCfGgKkMNnqsTtVvXxYy] [options]
.SH DESCRIPTION
It fires a load.
It then cools it.
.SH OPTIONS
.TP
.BI \\-\\-soak " time"
Hold the peak (default\u00a020m).
"""


@pytest.fixture
def page(space):
    space.site.pages["/a.html"] = PAGE
    space.write_sheet(["--soak :: Hold the peak. Default `20m`."], ["/a.html"])
    return space


def select(space, **rule):
    space.configure(fetch={"pages": {"http://127.0.0.1:*/a.*": rule}})


def kinds(report):
    return [str(finding.kind) for finding in report.findings]


def test_then_and_now_both_follow_a_changed_selector(page):
    page.night()
    page.change("7 readers liked", "8 readers never liked", "/a.html")
    page.change("today", "tomorrow", "/a.html")
    noisy = kinds(page.night())
    assert len(noisy) == 2
    for rule, expected in [({"drop": ".votes"}, noisy[1:]), ({"drop": [".votes"], "only": "#flags"}, []), ({}, noisy)]:
        select(page, **rule)
        assert kinds(page.night(offline=True)) == expected
    assert b"8 readers" in b"".join(page.files("snapshots/kiln/latest").values())


@pytest.mark.parametrize(("rule", "old"), [({"only": "#flags"}, '"flags"'), ({"drop": ".votes"}, '"votes"')])
def test_a_selector_that_stops_matching_is_a_finding_and_hides_nothing(page, rule, old):
    select(page, **rule)
    assert kinds(page.night()) == []
    page.change(old, '"new"', "/a.html")
    page.change("20m", "30m", "/a.html")
    report = page.night()
    assert "default" in kinds(report) and [f for f in report.to_review if "matches nothing in a.html" in f.message]


@pytest.mark.parametrize(
    ("rule", "error"), [({"drop": "p >> ["}, "is no CSS selector"), ({"olny": "p"}, 'Did you mean "only"')]
)
def test_a_bad_rule_is_refused(page, rule, error):
    select(page, **rule)
    with pytest.raises(DocfreshError, match=error):
        page.check()


def test_a_man_page_is_help_whose_date_does_not_count(space):
    program("man")
    space.write_sheet(["kiln --soak <time> :: Hold the peak. Default `20m`."], [])
    space.configure(tool={"help": [{"man": "doc/kiln.1"}]})
    space.write("doc/kiln.1", MANUAL)
    assert [row.verdict for row in space.night().rows] == ["fresh"]
    [text] = space.files("snapshots/kiln/latest").values()
    assert b"[-46AaCfGgKkMNnqsTtVvXxYy]" in text and b"load. It" in text and b"2026" not in text
    space.write("doc/kiln.1", MANUAL.replace("20m", "30m"))
    assert "default" in kinds(space.night())
    space.configure(tool={"help": [{"man": "no-such-page"}]})
    assert "no manual page" in next(f for f in space.night().to_review if f.kind == "source-unreadable").message


def test_subcommands_are_run_only_on_request_and_while_help_lists_them(space):
    def listing(*names):
        return "Usage: kiln <COMMAND>\n\nCommands:\n" + "".join(f"  {name}  Do {name} now\n" for name in names)

    def ran():
        (space.root / "ran").write_text("")
        report = space.night()
        return (space.root / "ran").read_text().splitlines(), [str(row.verdict) for row in report.rows]

    space.write("--help", listing("fire", "purge"))
    space.write("fire --help", "Usage: kiln fire [OPTIONS]\n\nOptions:\n  --slow  Go slowly\n")
    space.script('echo "$*" >> ran; cat "./$*"')
    space.write_sheet(["kiln fire --slow :: Go slowly.", "kiln explode :: Bang."], [])
    space.configure(tool={"help": [["bin/kiln", "--help"]], "subcommands": True})
    assert ran() == (["--help", "fire --help"], ["fresh", "unsupported"])
    assert space.night(offline=True).rows[0].verdict == "fresh"
    space.write("fire --help", "Usage: kiln fire [OPTIONS]\n\nOptions:\n  --cone <N>  Cone to fire to\n")
    assert ran()[1][0] != "fresh"
    space.write("--help", listing("purge", "cool"))
    probes, verdicts = ran()
    assert probes == ["--help"] and verdicts[0] != "fresh"
    space.write("--help", listing("fire"))
    space.configure(tool={"subcommands": False})
    assert ran()[0] == ["--help"]
