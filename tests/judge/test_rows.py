import pytest

from pipeline.bind.subjects import subjects_of
from tests.support.judging import help_text, judged, kinds, verdicts


@pytest.mark.parametrize(
    ("cmd", "subjects"),
    [
        ("--soak <time>", ["--soak"]),
        ("-s, --soak=TIME", ["-s", "--soak"]),
        ("--ramp slow|fast", ["--ramp"]),
        ("--ramp slow | fast", ["--ramp"]),
        ("--job <id|name> | --new-job", ["--job", "--new-job"]),
        ("kiln fire [program]", ["kiln fire"]),
        ("kiln log list|clear", ["kiln log list", "kiln log clear"]),
        ("kiln log list | clear", ["kiln log list", "kiln log clear"]),
        ('kiln fire "a | b" --cone 6 --vent', ["kiln fire --cone", "kiln fire --vent"]),
        ("cat plan | kiln fire --stdin | jq .", ["kiln fire --stdin"]),
        ("/log save <name> · /quit", ["/log save", "/quit"]),
        ('"ui.theme": "dark"', ["ui.theme"]),
        ("[kiln.vent]", ["kiln.vent"]),
        ("KILN_HOME=/tmp", ["KILN_HOME"]),
        ("~/.oven/ → ~/.kiln/<job>/", ["~/.kiln/*"]),
        ("<kbd>ctrl</kbd> + <kbd>c</kbd> / ^D / Esc", ["Ctrl+C", "Ctrl+D", "Esc"]),
        ("← / →", ["←", "→"]),
        ("Ctrl+, / y", ["Ctrl+,", "y"]),
        ("exit codes", ["exit codes"]),
    ],
)
def test_subjects(cmd, subjects):
    assert [str(subject) for subject in subjects_of(cmd, ["kiln"])] == subjects


@pytest.mark.parametrize(
    ("row", "text", "verdict"),
    [
        ("--soak", "Pass `--soak` to hold.", "fresh"),
        ("--soak", "Pass `--soak-time` to hold.", "unsupported"),
        ("--amend", "```\ngit commit --amend\n```", "unsupported"),
        ("--soak | --beep", "Pass `--soak` to hold.", "unsupported"),
        ("--old → --soak", "Pass `--soak` to hold.", "fresh"),
        ("kiln fire bisque", "## Commands\n\n- `kiln fire <program>`: Start.", "fresh"),
        ("kiln log purge", "- `kiln log list`: List.\n- `kiln log clear`: Clear.", "unsupported"),
        (
            "kiln log --all",
            "## kiln fire\n\n- `--all`: All.\n\n## kiln log\n\n- `--new`: New.",
            "unsupported",
        ),
        ("~/.kiln/logs/", "```\n~/.kiln/\n├── jobs/\n└── logs/\n    └── a.csv\n```", "fresh"),
        ("~/.kiln/jobs/a.csv", "```\n~/.kiln/\n├── jobs/\n└── logs/\n    └── a.csv\n```", "unsupported"),
        (".kiln/jobs", "Jobs are in `~/.kiln/jobs`.", "unsupported"),
        ('"vent.speed"', '```json\n{\n "vent": {\n  "speed": 3\n }\n}\n```', "fresh"),
        ('"vent.speed"', "## vent\n\n- `speed`: How fast.", "fresh"),
        ("f", "Press f to see the whole curve.", "fresh"),
        ("Ctrl+K", "# K\n\n## Web App\n\n- `Ctrl+K`: Search.\n\n## CLI\n\n- `Ctrl+L`: Clear.", "unsupported"),
        (
            "exit codes :: 4 means the lid is open.",
            "## Exit codes\n\nIt exits 4 if the lid is open.",
            "fresh",
        ),
        (
            "fax cover pages :: Choose the default cover page.",
            "This page covers the default cone.",
            "unsupported",
        ),
    ],
)
def test_binding(row, text, verdict):
    assert verdicts(judged(row, {"a.md": text, "help": help_text()})) == [verdict]


PINNED = "## Safety\n\nNever open the lid above 200 degrees.\n\n## Glaze\n\nDip twice."


@pytest.mark.parametrize("pin", [{"phrase": "open the lid"}, {"heading": "Safety"}])
def test_a_pin_binds_a_row_and_watches_its_text(pin):
    tool = {"pins": [{"cmd": "burns", **pin}]}
    assert verdicts(judged("burns", PINNED)) == ["unsupported"]
    assert verdicts(judged("burns", PINNED, PINNED.replace("twice", "once"), tool=tool)) == ["fresh"]
    assert kinds(judged("burns", PINNED, PINNED.replace("200", "100"), tool=tool)) == ["touched"]
    assert kinds(judged("burns", PINNED, "## Glaze\n\nDip twice.", tool=tool)) == ["removed"]


def test_an_exempt_row_is_unchecked_and_needs_no_review():
    report = judged("burns", PINNED, tool={"pins": [{"cmd": "burns", "exempt": "common sense"}]})
    assert (verdicts(report), report.findings, report.rows[0].exempt) == (["unchecked"], [], "common sense")


def test_two_rows_with_one_cmd_share_a_finding():
    report = judged(["--soak :: a", "--soak :: b"], "- `--soak`: Hold.\n- `--x`: X.", "- `--x`: X.")
    assert [len(finding.rows) for finding in report.to_review] == [2]


@pytest.mark.parametrize("field", ["lede", "footerNote"])
def test_names_in_ledes_and_notes_give_findings_that_belong_to_no_row(field):
    report = judged(
        "--x", "- `--soak`: Hold.\n- `--x`: X.", "- `--x`: X.", **{field: "See `--soak`, `/nope` and `jq`."}
    )
    assert [(f.kind, f.subject, f.rows) for f in report.to_review] == [
        ("removed", "--soak", []),
        ("unsupported", "/nope", []),
    ]
    assert verdicts(report) == ["fresh"]
