import pytest

from pipeline.review.judged import coverage_in
from tests.support.judging import SITE, archive_of, help_text, judged, verdicts

HOLD = "- `--soak`: Hold the peak."
CHANGELOG = """# Changes

## Desktop App

### 9.0.0

- Changed `--soak` in the app.

## CLI

### v1.10.0 (May)

- Fixed a crash in `--soak`.
- Added `--vent`.

### 1.9.0

- `--soak` and `--beep` now wait for the lid.

### 1.2.0

- Added `--soak`.
"""


def notices(report):
    return [(notice.kind, notice.subject) for notice in report.notices if notice.kind != "other-change"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ("\n- `-d`, `--dry`: Dry.", [("new", "--dry")]),
        (
            "\n- `/log`: Logs.\n- `Ctrl+L`: Logs.\n- `KILN_X`: X.",
            [("new", "/log"), ("new", "Ctrl+L"), ("new", "KILN_X")],
        ),
        ("\n\n## kiln log\n\nLogs.\n\n- `--all`: All.", [("new", "kiln log --all"), ("new", "kiln log")]),
        ("\n\nTry `--dry` too.", []),
        ("\n\nGive kiln `--dry` too.", [("new", "--dry")]),
        ("\n\n```\nkiln --dry --soak 5m --version\noven --hot\n```", [("new", "--dry"), ("undefined-flag", "--dry")]),
    ],
)
def test_notices_change_no_verdict(added, expected):
    report = judged("--soak", *({"a.md": text, "help": help_text()} for text in (HOLD, HOLD + added)))
    assert (notices(report), verdicts(report), report.to_review) == (expected, ["fresh"], [])


def test_release_notes_after_the_sheets_version():
    tool = {"changelog": SITE + "log.md", "changelog_heading": "CLI"}
    nights = (
        {"a.md": f"{text}\n- `--beep`: Buzz.", "log.md": CHANGELOG} for text in (HOLD, "- `--soak`: Hold the lid.")
    )
    report = judged(["--soak", "--beep"], *nights, tool=tool, version="1.2.0")
    change, fix = report.notices
    assert (change.message, len(change.rows)) == (
        'Release 1.9.0 says: "`--soak` and `--beep` now wait for the lid."',
        2,
    )
    assert "Fixed a crash" in fix.message
    assert report.to_review[0].reasons == [change.id]  # only that one speaks of the lid
    assert (report.versions.changelog, verdicts(report)) == ("1.10.0", ["touched", "fresh"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.html", "<h2>1.3.0</h2><ul><li>Changed <code>--soak</code>.</li></ul>"),
        ("log.md", "**v1.3.0** - 2030-01-02\n\n- Changed `--soak`."),
        ("log.md", "## [1.3.0] - 2030-01-02\n\n### Changed\n\n- `--soak`: now waits."),
    ],
)
def test_shapes_of_changelog(name, text):
    report = judged("--soak", {"a.md": HOLD, name: text}, tool={"changelog": SITE + name}, version="1.2")
    assert notices(report) == [("release-note", "--soak")]


@pytest.mark.parametrize(("verified", "overdue"), [("2030-02-19", False), ("2030-02-18", True), (None, True)])
def test_overdue(verified, overdue):
    found = [finding.kind for finding in judged("--soak", HOLD, lastVerified=verified).findings]
    assert found == ["unconfirmed", *["overdue"] * overdue]


def test_coverage():
    night = {
        "a.md": HOLD + "\n- `-d`, `--dry`: Dry.\n\nSet `KILN_HOME`.",
        "b.md": "Nothing.",
        "help": help_text("--soak  Hold"),
    }
    found = coverage_in(archive_of(["--soak", "KILN_HOME"], night, tool={"pins": [{"cmd": "typo", "exempt": "x"}]}))
    assert found.uncovered == {SITE + "a.md": ["--dry"]}
    assert (found.idle_sources, found.mentioned_only, found.idle_pins) == (
        [SITE + "b.md"],
        ["[main] KILN_HOME"],
        ["typo"],
    )
