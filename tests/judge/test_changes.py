"""Then against now: the row, the old text, the new text, and the kinds of finding."""

import pytest

from tests.support.judging import help_text, judged, kinds, listed, verdicts

OTHERS = "\n- `--vent`: Open the roof damper.\n- `--cone`: Choose how hot to fire."
HOLD = "- `--soak`: Time to hold the peak temperature."
RAMP = "- `--ramp`: How fast to heat: `slow` or `fast`."
TABLE = "| Flag | Type | Default | Meaning |\n|-|-|-|-|\n| `--soak` | duration | `5m` | Time to hold the peak. |"
THREE = (
    "| Flag | Meaning |\n|-|-|\n| `--soak` | Hold the peak. |\n| `--a1` | Open the vent. |\n| `--a2` | Ring the bell. |"
)

CHANGES = {
    "gone": ("--soak", HOLD + OTHERS, OTHERS, ["removed"]),
    "tombstone": ("--soak", HOLD + OTHERS, "`--soak` was removed in 2.0.\n" + OTHERS, ["removed"]),
    "tombstone as an entry": ("--soak", HOLD, "- `--soak`: Removed in 2.0.", ["removed"]),
    "under a heading of the dead": ("--soak", HOLD, "## Removed flags\n\n" + HOLD, ["removed"]),
    "passing mention": ("--soak", HOLD + OTHERS, "Old scripts used `--soak` a lot.\n" + OTHERS, ["removed"]),
    "renamed": ("--soak", HOLD, HOLD.replace("soak", "dwell"), ["renamed"]),
    "renamed outright": ("--soak", HOLD, "`--soak` was renamed to `--dwell`.", ["renamed"]),
    "a neighbour is no rename": ("--soak", HOLD, "- `--cool`: Time to wait before opening the lid.", ["removed"]),
    "key renamed in prose": ("Ctrl+D", "## Deleting jobs\n\nPress Ctrl+D to delete the job.", "## Deleting jobs\n\nPress F4 to delete the job.", ["renamed"]),
    "path renamed in a tree": ("~/.k/a.json", "```\n~/.k/\n└── a.json  # saved firing curves\n```", "```\n~/.k/\n└── b.json  # saved firing curves\n```", ["renamed"]),
    "deprecated": ("--soak", HOLD, HOLD + " Deprecated: use `--dwell`.", ["deprecated"]),
    "deprecated in brackets": ("--soak", HOLD, HOLD[:-1] + " (deprecated).", ["deprecated"]),
    "deprecated elsewhere": ("--soak", HOLD, "`--soak` is deprecated.\n\n" + HOLD, ["deprecated"]),
    "parent deprecated": ("kiln log --all", "## kiln log\n\nLogs.\n\n- `--all`: All.", "## kiln log\n\nLogs. This command is deprecated.\n\n- `--all`: All.", ["deprecated"]),
    "default": ("--soak", TABLE, TABLE.replace("5m", "9m"), ["default"]),
    "default in prose": ("--soak", "`--soak` defaults to 5m.\n\n" + HOLD, "`--soak` defaults to 9m.\n\n" + HOLD, ["default"]),
    "default in a sample": ("soak_time", "- `soak_time`: Hold.\n\n```\nsoak_time = 5  # default: 5\n```", "- `soak_time`: Hold.\n\n```\nsoak_time = 5  # default: 9\n```", ["default"]),
    "its condition": ("--soak", HOLD + " Defaults to `5m` on Linux.", HOLD + " Defaults to `5m` on Windows.", ["default"]),
    "default no longer a value": ("--soak", HOLD + " Defaults to `5m`.", HOLD + " Defaults to the program's own time.", ["touched"]),
    "switch turned round": ("--beep", "- `--beep`: Sound the buzzer.", "- `--no-beep`: Keep quiet.", ["default"]),
    "default dropped": ("--soak", HOLD + " Defaults to `5m`.", HOLD, ["touched"]),
    "choices grew": ("--ramp", RAMP, RAMP.replace("`slow`", "`slow`, `medium`"), ["choices"]),
    "choices shrank": ("--ramp", "- `--ramp {lo,mid,hi}`: Speed.", "- `--ramp {lo,hi}`: Speed.", ["choices"]),
    "choices as bullets": ("--ramp", "- `--ramp`: Speed.\n  - `slow`: Thick.\n  - `fast`: Thin.", "- `--ramp`: Speed.\n  - `slow`: Thick.\n  - `fast`: Thin.\n  - `flash`: Raku.", ["choices", "touched"]),
    "choices in prose": ("clay bodies :: Stoneware, porcelain and raku.", "It fires stoneware, porcelain and raku clay bodies.", "It fires stoneware, porcelain, terracotta and raku clay bodies.", ["touched"]),
    "alias gained": ("--soak", HOLD, HOLD.replace("`--soak`", "`-s`, `--soak`"), ["alias"]),
    "alias lost": ("-s, --soak", HOLD.replace("`--soak`", "`-s`, `--soak`"), HOLD, ["alias"]),
    "second key": ("Ctrl+H", "- `Ctrl+H`: Hold.", "- `Ctrl+H` / `F2`: Hold.", ["alias"]),
    "became an alias": ("/log save", "- `/log`: Logs.\n  - `save`: Keep one.", "- `/log`: Alias for `/history`.\n  - `save`: Keep one.", ["alias"]),
    "number": ("--soak", HOLD + " At most 3 holds.", HOLD + " At most 4 holds.", ["touched"]),
    "negation": ("--soak", HOLD + " Rings the bell.", HOLD + " Never rings the bell.", ["touched"]),
    "negation dropped": ("--soak", HOLD + " Do not ring the bell.", HOLD + " Ring the bell.", ["touched"]),
    "condition added": ("--soak", HOLD, HOLD + " Only on gas kilns.", ["touched"]),
    "condition in brackets": ("--soak", HOLD, HOLD[:-1] + " (when the lid is shut).", ["touched"]),
    "new meaning": ("--soak", HOLD, "- `--soak`: Wet the clay first.", ["touched"]),
    "entry to prose": ("--soak", HOLD, "Use `--soak` for the time to hold the peak temperature.", ["touched"]),
    "shortened, under a row that quotes it": ("--soak :: Time to hold the peak temperature.", HOLD, "- `--soak`: Time to hold", ["reworded"]),
    "plural": ("--no-filter", "- `--no-filter`: Skip.", "- `--no-filters`: Skip.", ["renamed"]),
    "one edit made to every entry": ("--soak", THREE.replace(". |", ". Needs gas. |"), THREE.replace(". |", ". Needs wood. |"), ["touched"]),
    "a short description, as a table becomes a list": ("--soak", THREE, "- `--soak`: Wet the clay.", ["touched"]),
    "a sign": ("--soak", HOLD + " Default: `-1`", HOLD + " Default: `1`", ["default"]),
    "a range": ("--soak", HOLD + " Runs 1-5 times.", HOLD + " Runs 15 times.", ["touched"]),
    "a flag's case": ("--soak", HOLD + " Implies `-r`.", HOLD + " Implies `-R`.", ["touched"]),
    "a glob": ("--soak", HOLD + " Reads `*.md`.", HOLD + " Reads `**.md`.", ["touched"]),
    "a comparison": ("--soak", HOLD + " For loads < 10 kg.", HOLD + " For loads > 10 kg.", ["touched"]),
    "not a pointer": ("--all", "- `--all`: See hidden logs.", "- `--all`: See deleted logs.", ["touched"]),
    "one word negated": ("--beep", "- `--beep`: Buzz.", "- `--beep`: Do not buzz.", ["touched"]),
    "swapped": ("--vent", OTHERS, "- `--vent`: Choose how hot to fire.\n- `--cone`: Open the roof damper.", ["touched"]),
    "a name in the description": ("--soak :: See `hold.log`.", HOLD + "\n\nIt writes `hold.log`.", HOLD + "\n\nIt writes `soak.log`.", ["reworded"]),
    "mention": ("KILN_HOME", "Set `KILN_HOME` to move the logs.", "Set `KILN_HOME` to move the programs.", ["touched"]),
    "a badge on every entry": ("--soak", THREE, THREE.replace(". |", ". Requires 1.2 or later. |"), ["touched"]),
    "a badge within every entry": ("--soak", THREE, THREE.replace("` | ", "` | Stable "), ["touched"]),
    "a column on every entry": ("--soak", THREE, THREE.replace("ning |", "ning | Since |").replace("|-|-|", "|-|-|-|").replace("peak. |", "peak. | Only 1.2 |"), ["touched"]),
    "an addition": ("--soak", HOLD, HOLD + " Potters love it.", ["touched"]),
    "a number that the row repeats": ("--soak :: At most 3 holds.", HOLD + " At most 3 holds.", HOLD + " At most 4 holds.", ["reworded"]),
    "a sign that the row repeats": ("--soak :: For loads ≥ 10 kg.", HOLD + " For loads ≥ 10 kg.", HOLD + " For loads ≤ 10 kg.", ["reworded"]),
    "a condition that the row repeats": ("--soak :: Rings the bell when cold.", HOLD + " Rings the bell when cold.", HOLD + " Rings the bell when full.", ["reworded"]),
    "a plural in code": ("--soak", HOLD + " Reads `hook`.", HOLD + " Reads `hooks`.", ["touched"]),
    "a symbol in code": ("--soak", HOLD + " Expands `{+f}`.", HOLD + " Expands `{f}`.", ["touched"]),
    "a value in a signature": ("--ramp", "- `--ramp turbo`: Heat fast.", "- `--ramp eco`: Heat fast.", ["touched"]),
    "a sentence that another contains": ("--soak", HOLD + " Rings the bell. Never rings the bell twice.", HOLD + " Never rings the bell twice.", ["touched"]),
    "a default's mark": ("--ramp", RAMP.replace("`slow`", "`slow` (default)"), RAMP, ["touched"]),
    "a switch became a list": ("--dry", "- `--dry`: Rehearse.", "- `--dry <how>`: Rehearse. Must be one of `off`, `near` or `far`.", ["choices"]),
    "a list in brackets": ("--sort", "- `--sort`: Order [heat|size]", "- `--sort`: Order [heat|size|age]", ["choices"]),
    "renamed in a sentence": ("--soak", HOLD + "\n\nThe bell rings once `--soak` has run out.", "- `--dwell`: Wait at the top.\n\nThe bell rings once `--dwell` has run out.", ["renamed"]),
    "a key became a sequence": ("Ctrl+F", "- `Ctrl+F`: Stop every firing.", "- `Ctrl+X Ctrl+S`: Stop every firing.", ["renamed"]),
    "struck out": ("--soak", HOLD + OTHERS, "- ~~`--soak`: Time to hold the peak temperature.~~" + OTHERS, ["removed"]),
    "a row that happens to say removed": ("--soak :: Hold until the fumes are removed.", HOLD + OTHERS, "`--soak` was removed in 2.0.\n" + OTHERS, ["removed"]),
    "a row that happens to say deprecated": ("--soak :: Hold, and list deprecated glazes.", HOLD, HOLD + " Deprecated: use `--dwell`.", ["deprecated"]),
    "a note below the table": ("--soak", THREE, THREE + "\n\n> **Note:** `--soak` has no effect on gas kilns.", ["touched"]),
    "a note that names nothing": ("--soak", THREE, THREE + "\n\nThey work only on gas kilns.", ["touched"]),
    "a footnote": ("--soak", THREE.replace("peak.", "peak.[^1]") + "\n\n## Notes\n\n[^1]: Hourly.", THREE.replace("peak.", "peak.[^1]") + "\n\n## Notes\n\n[^1]: Daily.", ["touched"]),
    "a banner": ("--soak", "# Flags\n\n" + THREE, "This page is archived.\n\n# Flags\n\n" + THREE, ["touched"]),
    "sentences swapped": ("--soak", HOLD + " The bell rings. The fan starts.", HOLD + " The fan starts. The bell rings.", ["touched"]),
    "an ordered list reordered": ("--soak", "## `--soak`\n\n1. the flag\n2. the file\n3. the dial", "## `--soak`\n\n1. the dial\n2. the file\n3. the flag", ["touched"]),
    "a list of precedence reordered": ("--soak", "## `--soak`\n\nIn this order:\n\n- the flag\n- the file", "## `--soak`\n\nIn this order:\n\n- the file\n- the flag", ["touched"]),
    "moved from a heading that the row repeats": ("--soak :: A heat option.", f"## Heat\n{OTHERS}\n{HOLD}\n\n## Air\n\nText.", f"## Heat\n{OTHERS}\n\n## Air\n\nText.\n\n{HOLD}", ["touched"]),
    "its heading now limits it": ("--soak", f"## Options\n\n{HOLD}", f"## Legacy options\n\n{HOLD}", ["touched"]),
    "under a subheading": ("kiln fire", "## kiln fire\n\nStart.\n\n### Safety\n\nShut the lid.", "## kiln fire\n\nStart.\n\n### Safety\n\nOpen the lid.", ["touched"]),
    "support that never names it": ("--soak :: Its log is deleted after 30 days.", HOLD + "\n\n## Logs\n\nOld logs are deleted after 30 days.", HOLD + "\n\n## Logs\n\nOld logs are deleted after 14 days.", ["reworded"]),
}  # fmt: skip

SAME = {
    "may and might": ("--soak :: It may ring.", HOLD + " It may ring.", HOLD + " It might ring."),
    "a sentence parted in two": ("--soak", HOLD[:-1] + "; rings the bell.", HOLD + " Rings the bell."),
    "a build date": ("--soak", "## `--soak`\n\nHold.\n\nLast updated on Mar 3, 2030", "## `--soak`\n\nHold.\n\nLast updated on Mar 4, 2030"),
    "a token in a URL": ("--soak", HOLD + " Drawn at https://k.test/v?sid=a81f in red.", HOLD + " Drawn at https://k.test/v?sid=77c0 in red."),
    "the release that brought it": ("--soak", HOLD, HOLD + " Added in `1.2`."),
    "its heading renamed": ("--soak", f"## Flags\n\n{HOLD}", f"## Options\n\n{HOLD}"),
    "an unordered list reordered": ("--soak", "## `--soak`\n\n- the flag\n- the file", "## `--soak`\n\n- the file\n- the flag"),
    "a synopsis gains another flag": ("kiln fire", "## kiln fire\n\n```\nkiln fire [--a] <load>\n```", "## kiln fire\n\n```\nkiln fire [--a] [--b] <load>\n```"),
    "wrapping and markup": ("--soak", HOLD, "* **`--soak`** — Time to *hold*\n  the [peak](x) temperature"),
    "quotes and escapes": ("--soak", HOLD + ' It\'s "hot" - very.', HOLD + " It’s “hot” \\- very\\."),
    "table to list": ("--soak", TABLE, "- `--soak` (duration, default `5m`): Time to hold the peak."),
    "table to headings": ("--soak", TABLE, "### `--soak`\n\nTime to hold the peak.\n\nType: duration\n\nDefault: five minutes"),
    "list to table": ("--soak", "- `--soak` (duration): Time to hold the peak. Defaults to `5m0s`.", TABLE),
    "order of choices": ("--ramp", RAMP, "- `--ramp`: How fast to heat: `fast` or `slow`."),
    "choices lose their markup": ("--ramp", RAMP, "- `--ramp`: How fast to heat (slow, fast)."),
    "thousands": ("--soak", HOLD + " Keeps 24,000 points.", HOLD + " Keeps 24000 points."),
    "true": ("--beep", "- `--beep`: Buzz. Default: `true`", "- `--beep`: Buzz. Enabled by default."),
    "key spelling": ("Ctrl+H", "- `Ctrl+H`: Hold; `Ctrl+C` stops.", "- ctrl + h: Hold; ^C stops."),
    "a pointer": ("--soak", HOLD + " See [Holds](a).", HOLD + " For details, see [Holding](b)."),
    "a neighbour changes": ("--soak", HOLD + OTHERS, HOLD + OTHERS.replace("roof", "floor")),
    "another flag is deprecated": ("--soak", HOLD, HOLD + "\n\nThe old `--wait` is deprecated."),
    "another command's flag": ("kiln fire --all", "## kiln fire\n\n- `--all`: Each shelf.\n\n## kiln log\n\n- `--all`: Old logs.", "## kiln fire\n\n- `--all`: Each shelf.\n\n## kiln log\n\n- `--all`: New logs."),
}  # fmt: skip


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_caught_and_named(name):
    row, then, now, expected = CHANGES[name]
    report = judged(row, then, now)
    assert kinds(report) == expected and verdicts(report) in (["touched"], ["stale"])
    assert all(finding.evidence for finding in report.to_review)


@pytest.mark.parametrize(
    ("then", "now", "silent", "stating"),
    [
        ("Default: `5m`.", "Default: `9m`.", "Hold.", "Hold. Default `5m`."),
        ("Default: `5m`.", "Default: `9m`.", "Hold.", "Hold, for 5 minutes unless told otherwise."),
        ("One of `low`, `high`.", "One of `low`, `high`, `top`.", "Hold.", "One of `low`, `high`."),
        ("Alias: `--steep`.", "Alias: `--wait`.", "Hold.", "Also `--steep`."),
    ],
)
def test_a_changed_fact_is_one_finding_and_stale_only_for_rows_that_state_it(then, now, silent, stating):
    report = judged([f"--soak :: {silent}", f"--soak :: {stating}"], *(f"- `--soak`: Hold. {n}" for n in (then, now)))
    assert verdicts(report) == ["touched", "stale"]
    assert (len(report.to_review[0].rows), report.to_review[0].verdict) == (2, "stale")


def test_rows_that_rest_on_the_same_change_share_its_finding():
    page = "# Flags\n\n{}- `--soak`: Hold.\n- `--beep`: Buzz."
    [finding] = judged(["--soak", "--beep"], page.format(""), page.format("This page is archived.\n\n")).to_review
    assert len(finding.rows) == 2 and "backs --soak and --beep changed" in finding.message


@pytest.mark.parametrize("name", SAME)
def test_sameness_changes_no_verdict(name):
    report = judged(*SAME[name])
    assert (kinds(report), verdicts(report)) == ([], ["fresh"])


@pytest.mark.parametrize("name", CHANGES | SAME)
def test_a_fixture_against_itself_finds_nothing(name):
    row, then = (CHANGES | SAME)[name][:2]
    report = judged(row, then, then + "\n\n## Elsewhere\n\nUnrelated words.")
    assert (kinds(report), verdicts(report), listed(report)) == ([], ["fresh"], ["Elsewhere", "Unrelated words."])


def test_a_move_between_sources_or_formats_shows_no_row():
    moved = "<dl><dt>--soak</dt><dd>Time to hold the peak temperature.</dd></dl>"
    report = judged("--soak", {"a.md": HOLD + OTHERS, "b.html": "<p>Soon."}, {"a.md": OTHERS, "b.html": moved})
    assert (kinds(report), verdicts(report)) == ([], ["fresh"]) and "Soon." in listed(report)


def test_a_change_in_one_source_is_not_hidden_by_another_that_lags():
    then, now = (help_text(f"--soak  Time to hold the {what} temperature") for what in ("peak", "lowest"))
    assert kinds(judged("--soak", {"a.md": HOLD, "help": then}, {"a.md": HOLD, "help": now})) == ["touched"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("default", "The default of --soak went from 5m to 9m in a.md."),
        ("renamed", "--soak was renamed to --dwell in a.md."),
        ("choices grew", "The choices of --ramp gained medium in a.md."),
        ("number", 'The text for --soak changed in a.md: "3" became "4".'),
    ],
)
def test_a_message_is_one_sentence_with_the_values(name, message):
    assert judged(*CHANGES[name][:3]).findings[0].message == message


def test_a_reworded_row_shows_only_the_sentences_that_changed():
    [finding] = judged(*CHANGES["number"][:3]).findings
    assert [(e.snapshot, e.quote) for e in finding.evidence] == [
        ("verified", "At most 3 holds."),
        ("latest", "At most 4 holds."),
    ]


@pytest.mark.parametrize(
    ("name", "row", "closes"),
    [
        ("default", "--soak :: Default `9m`.", True),
        ("default", "--soak :: Default `7m`.", False),
        ("default", "--soak :: Other words.", False),
        ("choices grew", "--ramp slow|medium|fast", True),
        ("choices grew", "--ramp :: `slow`, `medium` or `fast`.", True),
        ("alias gained", "-s, --soak", True),
        ("alias gained", "--soak :: Short form `-s`.", True),
        ("alias lost", "--soak :: No short form.", False),
        ("deprecated", "--soak :: Deprecated.", True),
        ("renamed", "--dwell", True),
        ("tombstone", "--soak :: Removed in 2.0.", True),
        ("number", "--soak :: At most 4 holds.", True),
        ("number", "--soak :: Holds a while.", False),
    ],
)
def test_a_finding_closes_when_the_row_states_what_the_sources_do(name, row, closes):
    assert (kinds(judged(row, *CHANGES[name][1:3])) == []) is closes


def test_an_id_follows_the_facts_and_nothing_else():
    def ids(now, name="a.md", row="--soak"):
        return [finding.id for finding in judged(row, {name: TABLE}, {name: now}).to_review]

    changed = TABLE.replace("5m", "9m")
    assert ids(changed) == ids(f"# Title\n\n{changed}".replace("9m", "9m0s"), "b.md", "--soak <t> :: Hold.")
    assert ids(changed) != ids(TABLE.replace("5m", "8m"))


def test_rows_that_lost_words_they_rely_on_are_read_first():
    then = "- `--vent`: Opens the big damper.\n- `--beep`: Rings when a segment ends."
    now = "- `--vent`: Opens the large damper.\n- `--beep`: Rings when the firing ends."
    report = judged(["--vent :: Open the damper.", "--beep :: Ring after each segment."], then, now)
    assert [finding.subject for finding in report.findings] == ["--beep", "--vent"]
