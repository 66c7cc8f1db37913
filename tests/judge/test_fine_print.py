"""Small changes that look cosmetic, and are not."""

import pytest

from tests.support.judging import help_text, judged, kinds, listed, verdicts

SHOWN = (["stale"], ["touched"])


def entry(text):
    return f"# Kiln\n\n### `--soak`\n\n{text}\n\n### `--vent`\n\nOpen the vent after firing.\n"


def web_page(text, above=""):
    return {"a.html": f"<body>{above}<main><h1>Kiln</h1><h3><code>--soak</code></h3><p>Hold.</p>{text}</main></body>"}


def manual(text):
    return f"Kiln\n====\n\n.. option:: --soak\n\n   Hold.\n\n   {text}\n\n.. option:: --vent\n\n   Open it.\n"


def grid(header, cells):
    return f"| Flag | {header} |\n|--|--|--|\n| `--soak` | {cells} |\n| `--vent` | Yes | Yes |\n"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Wipe logs last modified 30 days ago.", "30", "7"),
        ("Calls `https://oven.test/v1?t=30`.", "30", "60"),
        ("Calls `https://oven.test/key?kind=ed25519`.", "25519", "448"),
        ('Try `--before="2024-01-01 00:00"`.', "2024", "2026"),
        ("Hold. Available since 1.2.", "1.2", "3.0"),
        ("Hold. See Limits.", "Limits", "Limits, as this fails in frost"),
        ("Read more probes, up to 10.", "10", "2"),
        ("Cones are parted by `,`.", ",", "|"),
        ("Fire when heat > limit.", ">", "<"),
        ("Takes cones 1-5.", "1-5", "1, 5"),
        ("Hold. Gas: 🟢", "🟢", "🔴"),
        ("Logs stop at 10 MB.", "MB", "Mb"),
        ("Press q to stop.", " q", " Q"),
        ("Use `a` to add and `A` to amend.", "`a` to add and `A`", "`A` to add and `a`"),
        ("Hold. Default: `HEAD`.", "HEAD", "head"),
        ("A shelf is given as width, height.", "width, height", "height, width"),
        ("Reads `A_X`, `B_X` or `C_X`, whichever is set.", "`A_X`, `B_X`", "`B_X`, `A_X`"),
        ("Run `kiln log in` first.", "log in", "login"),
        ("Wipe the log.", "log", "logs"),
        ("Hold.\n\nString or array.", " or array", ""),
        ("Hold.\n\n```yaml\nsoak:\n  time: 3\n```", "  time", "time"),
        (
            "Safe:\n\n- Thin ware\n- Dry ware\n\nUnsafe:\n\n- Wet ware",
            "- Dry ware\n\nUnsafe:\n",
            "\nUnsafe:\n\n- Dry ware",
        ),
        ("Hold.\n\nEnd.", "End.", "{{< note >}}It does nothing now.{{< /note >}}\n\nEnd."),
        ("Hold.\n\nEnd.", "End.", '{{< deprecated since="2.0" >}}\n\nEnd.'),
        ("Hold.\n\n:::tip\nUse it.\n:::", "tip", "deprecated"),
        ('Hold.\n\n=== "Gas"\n\n    Keep the lid shut.', "Gas", "Wood"),
        ("Writes to <Project>/logs.", "Project", "Home"),
        ('Hold and\nimport cones from "a.toml" at the start.', "a.toml", "b.toml"),
    ],
)
def test_in_an_entry(text, old, new):
    report = judged("--soak :: Hold.", entry(text), entry(text.replace(old, new)))
    assert verdicts(report) in SHOWN or listed(report)


@pytest.mark.parametrize(
    ("then", "now"),
    [
        (grid("Gas | Wood", "✓ | "), grid("Gas | Wood", " | ✓")),
        (grid("Least | Step", "5 | 1"), grid("Most | Step", "5 | 1")),
        (web_page('<p>Gas: <img alt="yes"></p>'), web_page('<p>Gas: <img alt="no"></p>')),
        (web_page("<p>For 10<sup>3</sup> s</p>"), web_page("<p>For 103 s</p>")),
        (
            web_page("<table><caption>In seconds</caption></table>"),
            web_page("<table><caption>In hours</caption></table>"),
        ),
        (web_page(""), web_page("<footer>Ignored since 3.0.</footer>")),
        (web_page(""), web_page("", '<div class="warning">This page is no longer maintained.</div>')),
        (manual(".. default:: 5"), manual(".. minimum:: 5")),
        tuple(manual(f".. list-table::\n\n      * - a\n        - {n}\n      * - b") for n in (5, 9)),
        tuple(manual(f".. code-block:: text\n\n      :quit: {n}\n      x") for n in (5, 9)),
    ],
)
def test_in_markup(then, now):
    report = judged("--soak :: Hold.", then, now)
    assert verdicts(report) in SHOWN or listed(report)


@pytest.mark.parametrize(
    ("row", "then", "now"),
    [
        ("--soak", "--soak <FROM> <TO>", "--soak <TO> <FROM>"),
        ("--soak", "--soak <1-9>", "--soak <1-5>"),
        ("--soak", "--soak <FILE>...", "--soak <FILE>"),
        ("--soak", "--soak <FILE>", "--soak <DIR>"),
        ("--soak", "--soak <KEY=VAL>", "--soak <KEY:VAL>"),
        ("-s, --soak <1-9>", "--soak <1-9>", "-s, --soak <1-5>"),
        ("--soak [fast|slow|off]", "--soak [fast|slow]", "--soak <fast|slow|off>"),
    ],
)
def test_in_a_signature(row, then, now):
    assert verdicts(judged(row, *({"help": help_text(f"{head}  Hold")} for head in (then, now)))) != ["fresh"]


@pytest.mark.parametrize(
    ("desc", "found"),
    [
        ("Hold. The old mode was removed.", ["deprecated"]),
        ("Hold. The old mode is deprecated.", ["deprecated"]),
        ("Hold (deprecated).", ["touched"]),
    ],
)
def test_a_row_is_excused_only_from_what_it_says(desc, found):
    nights = ({"help": help_text(f"--soak  Hold.{more}")} for more in ("", " Deprecated. It wipes the log."))
    report = judged(f"--soak :: {desc}", *nights)
    assert kinds(report) == found and "wipes" in report.to_review[0].evidence[-1].quote


def columns(*has_variables):
    entry = {False: "--{0}{0}  Hold {0}", True: "--{0}{0}  Hold {0} [env: KILN_{1}=]"}
    return ({"help": help_text(*(entry[each].format(x, x.upper()) for x in "abc"))} for each in has_variables)


def test_a_fact_that_every_entry_gains_shows_no_row():
    assert verdicts(judged("--aa :: Hold.", *columns(False, True))) == ["fresh"]


def test_a_fact_that_every_entry_loses_shows_the_row_that_states_it():
    report = judged(["--aa :: Hold; or set `KILN_A`.", "--bb :: Hold."], *columns(True, False))
    assert verdicts(report) == ["contradicted", "fresh"]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("--enable-fan  Turn the cooling fan on", "--disable-fan  Turn the cooling fan off"),
        ("--wait-secs <N>  How long to wait for the probe", "--wait-ms <N>  How long to wait for the probe"),
        ("--cert <F>  Path to the relay TLS certificate file", "--key <F>  Path to the relay TLS key file"),
        ("--file <F>  Read the plan from here", "--files  List stored objects"),
    ],
)
def test_a_new_name_with_another_meaning_is_never_written_into_the_row(then, now):
    [finding] = judged(then.split()[0], {"help": help_text(then)}, {"help": help_text(now)}).to_review
    assert "set" not in [edit.action for edit in finding.edits] and "was renamed" not in finding.message
