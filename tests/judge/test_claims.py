"""What a row says, against what its sources say, on a first night."""

import pytest

from tests.support.judging import help_text, judged, kinds, verdicts

TOP = "Usage: kiln [options] <command>\n\nCommands:\n  fire  Fire a load\n\nOptions:\n  --ask <WHEN>  When to ask\n"
FIRE = "Usage: kiln fire [options]\n\nOptions:\n  --slow  Go gently\n\nExamples:\n  kiln fire --menu\n"
FLAGS = help_text(
    "-o, --out <DIR>  Where logs go",
    "-O, --over <WHEN>  When to exceed the cone",
    "--dry  Only print the plan",
    "--wait <N>  Longest pause, in seconds",
    "--fan <N>  Fan speed, from 1 to 9",
    "--idle  Switch off after 5 minutes",
    "--trim  Cut logs at 10 MB",
    "--old  Deprecated: use --dry",
    "--home <DIR>  Read ~/.kiln/plan.toml, ui.theme and KILN_HOME from here",
)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("-o, --over <when>", "gives -o for --over, but that is --out"),
        ("--over <when> :: Short form `-o`.", "gives -o for --over, but that is --out"),
        ("kiln --out", "`--out` needs a value"),
        ("kiln --out --dry", "`--out` needs a value"),
        ("--dry on|off|auto", "it takes no value"),
        ("--wait <ms>", "gives milliseconds for --wait, but it is seconds"),
        ("--wait <n> :: A pause, in minutes.", "gives minutes for --wait, but it is seconds"),
        ("--fan <n> :: Between 1 and 5.", "gives 1-5 for --fan, but it is 1-9"),
        ("--idle :: Stops after ten minutes.", "gives ten minutes for --idle, but it is 5 minutes"),
        ("--trim :: Keeps 20 MB.", "gives 20 MB for --trim, but it is 10 MB"),
        ("--old :: Print the plan.", "--old is deprecated in kiln --help, in favour of --dry"),
        ("--home <dir> :: Holds `~/.kiln/plans.toml`.", "names ~/.kiln/plans.toml"),
        ("--home <dir> :: Or set `KILN_ROOT`.", "names KILN_ROOT"),
        ("--home <dir> :: Holds `ui.colours`.", "names ui.colours"),
        ("--dry :: Implies `--quiet`.", "names --quiet"),
        ("sudo -E kiln --out", "needs a value"),
        ("KILN_HOME=x npx -y kiln@latest --out", "needs a value"),
        ("cat plan | kiln --out", "needs a value"),
    ],
)
def test_refuted(row, said):
    [finding] = judged(row, {"help": FLAGS}).to_review
    assert said in finding.message and finding.evidence


@pytest.mark.parametrize(
    "row",
    [
        "-O, --over <when>",
        "-o | --over",
        "--out",
        "kiln --out logs --dry",
        "--dry=true|false",
        "--wait <n> :: A pause, in seconds.",
        "--fan <n> :: 1-9, such as 3 to 4 in summer.",
        "--idle :: Stops after 300 seconds.",
        "kiln --idle --wait 30s :: Pause for 30 seconds.",
        "--old :: Deprecated.",
        "--home <dir> :: Holds `~/.kiln/plan.toml` and `ui.theme`; or set `KILN_HOME`. Try `./mine.toml`.",
        "sudo kiln --dry",
    ],
)
def test_spared(row):
    assert verdicts(judged(row, {"help": FLAGS})) == ["fresh"]


@pytest.mark.parametrize(
    ("row", "found"),
    [
        ("kiln fire --ask never", ["mismatch"]),
        ("kiln --ask never fire", []),
        ("kiln fire --slow", []),
        ("kiln fire --menu", ["unsupported"]),
    ],
)
def test_a_flag_is_backed_only_under_the_command_that_takes_it(row, found):
    assert kinds(judged(row, {"help": TOP, "help fire": FIRE})) == found


@pytest.mark.parametrize(
    ("row", "page"),
    [
        ("/glaze", "## Where is `/glaze`?\n\nThat command was removed in 2.0."),
        ("/glaze", "## 2.0\n\n- Removed the `/glaze` command."),
        ('"shelfCount": 2', '- `studio.shelfCount`: Shelves.\n\n## Sample\n\n```json\n{\n  "shelfCount": 2\n}\n```'),
        ("verbose = true", "- `--verbose`: Say more."),
        ("Ctrl+K", "- `Ctrl+K Ctrl+S`: Save the plan."),
        ("Ctrl+K Ctrl+S", "- `Ctrl+K`: Clear the line.\n- `Ctrl+S`: Search."),
    ],
)
def test_what_backs_no_name(row, page):
    assert verdicts(judged(row, page)) in (["unsupported"], ["contradicted"])


def test_a_conflict_covers_only_the_values_that_the_sources_give():
    night = {"a.md": "- `--soak`: Hold. Default: `20m`.", "help": help_text("--soak  Hold (default 30m)")}
    assert kinds(judged("--soak :: Default `20m`.", night)) == ["conflict"]
    assert kinds(judged("--soak :: Default `99m`.", night)) == ["conflict", "mismatch"]


@pytest.mark.parametrize(
    ("notes", "found"),
    [
        ("## 2.1\n\n- Removed the `/glaze` command (use `/fire`)", ["conflict"]),
        ("## 2.1\n\n- Removed `/glaze` from the tips", []),
        ("## 2.2\n\n- `/glaze` is back\n\n## 2.1\n\n- Removed `/glaze`", []),
    ],
)
def test_a_changelog_that_removes_what_the_docs_define(notes, found):
    night = {"a.md": "- `/glaze`: Pick a glaze.", "log.md": notes}
    assert kinds(judged("/glaze", night, tool={"changelog": "https://docs.test/log.md"}, version="2.0")) == found


@pytest.mark.parametrize(
    ("guide", "entry", "said"),
    [
        ("Pass `--glaze` when you like.", "--glaze <X>  Name of a stored mix", "The text for --glaze changed"),
        ("The `--glaze` flag picks a recipe.", "--fan  Blow", "only a passing mention is left"),
    ],
)
def test_a_mention_in_a_guide_hides_no_change_in_help(guide, entry, said):
    nights = ({"a.md": guide, "help": help_text(each)} for each in ("--glaze <X>  Path of a recipe file", entry))
    [finding] = judged("--glaze <x> :: Path of the recipe file.", *nights).to_review
    assert said in finding.message


@pytest.mark.parametrize(
    ("row", "verdict"),
    [
        ("kiln rm {{[-f|--force]}} {{path/to/load}}", "fresh"),
        ("kiln rm {{[-f|--forse]}} {{path/to/load}}", "unsupported"),
        ("kiln rm -fo -", "fresh"),
        ("kiln rm -oLog.txt", "fresh"),
        ('kiln rm -f "a|b"', "fresh"),
        ("ID=$(kiln rm --force)", "fresh"),
        ("kiln --version", "unchecked"),
    ],
)
def test_command_lines_as_public_sheets_write_them(row, verdict):
    text = "Usage:\n  kiln remove [flags]\n\nExamples:\n  kiln remove x\n\nRemove Flags\n  -f, --force   Never ask\n"
    night = {"help": TOP, "help rm": text + "\nLog Flags\n  -o, --out <FILE>   Log here\n"}
    assert verdicts(judged(row, night)) == [verdict]


def test_a_secret_default_is_not_the_rows_and_is_never_written_into_it():
    report = judged("--api-key <k> :: Default `abc`.", {"help": help_text('--api-key string  Key (default "***")')})
    assert [(finding.kind, finding.edits) for finding in report.to_review] == [("mismatch", [])]
