"""The many ways in which pages, help output and changelogs are laid out, and what is judged from each."""

import pytest

from tests.support.judging import SITE, help_text, judged, kinds, verdicts

HOLD = "Hold the peak temperature."
MIN_HEAT = "- `--min-heat`: The min heat at which the kiln holds a load."
TABLE = f"| Flag | Meaning |\n|-|-|\n| `--soak` | {HOLD} |\n"


def section(heading="`--soak`", below=""):
    return f"# Options\n\n## {heading}\n\n{HOLD}\n\n{below}\n\n## `--cone <n>`\n\nChoose how hot to fire.\n"


def term(text):
    return {"a.html": f"<h1>Options</h1><dl><dt>{text}</dt><dd>{HOLD}</dd></dl>"}


def field(attributes):
    return f'<ParamField path="--soak" {attributes}>\n  {HOLD}\n</ParamField>\n'


def usage(*entries):
    return {"help": help_text(*entries)}


def outcome(row, *nights):
    report = judged(row, *nights)
    return kinds(report), verdicts(report)


DEFAULTS = {
    "in a term": lambda n: term(f"<code>-s</code>, <code>--soak &lt;int&gt; (default {n})</code>"),
    "after a term": lambda n: term(f"<code>--soak</code>=<var>N</var>; default={n}"),
    "in a heading": lambda n: section(f"`--soak` (default: {n})"),
    "kingpin help": lambda n: {
        "help": f"usage: kiln [<flags>]\n\nFlags:\n  -c, --cone=6   Heat.\n  -s, --soak={n}  {HOLD}\n"
    },
    "a quoted attribute": lambda n: field(f'default="{n}"'),
    "a braced attribute": lambda n: field(f'type="number" default={{{n}}}'),
    "a tag over several lines": lambda n: field(f'\n  type="number"\n  default="{n}"\n'),
    "a MyST option": lambda n: f"```{{option}} --soak\n{HOLD} Defaults to {n}.\n```\n",
}


@pytest.mark.parametrize("name", DEFAULTS)
def test_a_default_is_read_where_it_is_stated(name):
    written = DEFAULTS[name]
    assert outcome("--soak", written(20), written(30)) == (["default"], ["touched"])
    assert outcome("--soak :: Default `20`.", written(20)) == ([], ["fresh"])
    assert outcome("--soak :: Default `30`.", written(20)) == (["mismatch"], ["contradicted"])


CHANGES = {
    "argument gained": ("--soak", section(), section("`--soak <time>`"), "touched"),
    "argument lost": ("--soak <n>", section("`--soak <n>`"), section(), "touched"),
    "argument now required": ("--soak [n]", usage("--soak [n]  Hold"), usage("--soak <n>  Hold"), "touched"),
    "another unit": ("--soak", section("`--soak <seconds>`"), section("`--soak <minutes>`"), "touched"),
    "a command's argument": ("kiln fire", section("`kiln fire [load]`"), section("`kiln fire <load>`"), "touched"),
    "type after the flag": ("--soak", usage("--soak int   Hold"), usage("--soak duration   Hold"), "touched"),
    "type in brackets": ("--soak", usage("--soak  Hold  [boolean]"), usage("--soak  Hold  [string]"), "touched"),
    "type on a line": ("--soak", section(below="- Type: `boolean`"), section(below="- Type: `string`"), "touched"),
    "type of a field": ("--soak", field('type="boolean"'), field('type="string"'), "touched"),
    "choices of a field": ("--soak", field('type="short | long"'), field('type="short | auto"'), "choices"),
    "listed as removed": ("--soak", TABLE, f"The following flags were removed:\n\n{TABLE}", "removed"),
    "commented out": ("--soak", section(), section().replace("## `--soak`", "{/*\n## `--soak`\n*/}"), "removed"),
    "a sibling is no rename": ("--min-heat", MIN_HEAT, MIN_HEAT.replace("min", "max"), "removed"),
    "the same text is one": ("--min-heat", MIN_HEAT, MIN_HEAT.replace("--min", "--low"), "renamed"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_found(name):
    row, then, now, kind = CHANGES[name]
    assert outcome(row, then, now) in (([kind], ["stale"]), ([kind], ["touched"]))


SAME = {
    "placeholder renamed": (section("`--soak <n>`"), section("`--soak <time>`")),
    "placeholder in capitals": (usage("--soak <time>  Hold"), usage("--soak TIME  Hold")),
    "placeholder names its unit": (section("`--soak <n>`"), section("`--soak <minutes>`")),
    "attributes reordered": (field('type="number" default="20"'), field('default={20} type="number"')),
    "a deprecated neighbour": (section(), section().replace("<n>`", "<n>` <Deprecated />")),
}


@pytest.mark.parametrize("name", SAME)
def test_no_change_is_found(name):
    assert outcome("--soak", *SAME[name]) == ([], ["fresh"])


DEPRECATIONS = {
    "badge with an attribute": (section(), section('`--soak` <Badge type="warning" text="deprecated" />')),
    "badge with content": (section(), section("`--soak` <Badge>Deprecated</Badge>")),
    "component": (section(), section("`--soak` <Deprecated />")),
    "remark in a term": (term("<code>--soak</code>"), term("<code>--soak</code> (deprecated)")),
    "attribute of a field": (field('type="string"'), field('type="string" deprecated')),
    "colon fence, title in brackets": (section(), section(below=":::warning[Deprecated]\nAvoid it.\n:::")),
    "colon fence, bare title": (section(), section(below=":::caution Deprecated\nAvoid it.\n:::")),
    "MkDocs callout": (section(), section(below='!!! warning "Deprecated since 2.0"\n\n    Avoid it.')),
    "aside": (section(), section(below='<Aside type="caution" title="Deprecated">\nAvoid it.\n</Aside>')),
    "MyST directive": (section(), section(below="```{deprecated} 2.0\nAvoid it.\n```")),
    "lead-in to a table": (TABLE, f"The following options are deprecated:\n\n{TABLE}"),
    "lead-in to a list": (f"- `--soak`: {HOLD}", f"These flags are now deprecated:\n\n- `--soak`: {HOLD}"),
}


@pytest.mark.parametrize("name", DEPRECATIONS)
def test_a_deprecation_is_found(name):
    found, verdict = outcome("--soak", *DEPRECATIONS[name])
    assert (set(found) - {"touched"}, verdict) == ({"deprecated"}, ["stale"])


SHORT_FLAGS = usage("-i  Ask before each step", "-t  Show the temperature", "-j, --jobs N  Kilns to fire at once")
KEYS = "# Keys\n\n| Key | Action |\n|-|-|\n| `{}` | Clear the log. |\n"


@pytest.mark.parametrize(
    ("row", "source", "is_found"),
    [
        ("kiln -it", SHORT_FLAGS, True),
        ("kiln -iz", SHORT_FLAGS, False),
        ("-j4", SHORT_FLAGS, True),
        ("-z4", SHORT_FLAGS, False),
        ("Ctrl+L", KEYS.format("C-l"), True),
        ("Ctrl+L", KEYS.format("<C-l>"), True),
        ("Alt+L", KEYS.format("M-l"), True),
        ("Ctrl+L", KEYS.format("M-l"), False),
    ],
)
def test_other_spellings_of_a_name(row, source, is_found):
    assert (outcome(row, source) == ([], ["fresh"])) is is_found


@pytest.mark.parametrize(
    ("on_page", "in_help", "conflicts"),
    [
        ("1 MiB", "1048576", False),
        ("2MB", "2000000", False),
        ("4k", "4096", False),
        ("unlimited", "0", False),
        ("1 MiB", "4096", True),
        ("30", "0", True),
    ],
)
def test_defaults_conflict_only_if_they_cannot_be_equal(on_page, in_help, conflicts):
    sources = {
        "a.md": f"- `--log`: Log size. Default: `{on_page}`",
        **usage(f"--log <n>  Log size (default {in_help})"),
    }
    assert outcome("--log", sources) == ((["conflict"], ["contradicted"]) if conflicts else ([], ["fresh"]))


# Each is one release, with its version and its entry left open.
RELEASES = {
    "version in brackets": "## [{}] - 2030-01-02\n\n### Changed\n\n- {}",
    "product and month": "## Kiln {} (May)\n\n- {}",
    "dotted date first": "## 05.01.2030 v{}\n\n- {}",
    "heading of the same level": "## v{}\n\n## What's changed\n\n- {}",
    "another version in a subheading": "## {}\n\n### Python 3.12 support\n\n- {}",
    "a factor in a subheading": "## {}\n\n### 2.5x faster\n\n- {}",
    "bold paragraph": "**{}**\n\n- {}",
    "plain paragraph": "Version {}\n\n- {}",
    "table": "| Version | Change |\n|-|-|\n| {} | {} |",
    "component": '<Update label="{}" description="May">\n  - {}\n</Update>',
}


@pytest.mark.parametrize("name", RELEASES)
def test_only_releases_after_the_sheets_version_give_notices(name):
    releases = [("1.3.0", "Changed how long `--soak` holds."), ("1.1.0", "Changed how `--soak` starts.")]
    log = "\n\n".join(RELEASES[name].format(*release) for release in releases)
    report = judged("--soak", {"a.md": TABLE, "log.md": log}, tool={"changelog": SITE + "log.md"}, version="1.2.0")
    [notice] = report.notices
    assert (notice.kind, notice.subject, report.versions.changelog) == ("release-note", "--soak", "1.3.0")
    assert "how long" in notice.message


@pytest.mark.parametrize("heading", ["{}", "`{}`", "The `{}` command", "{} options"])
@pytest.mark.parametrize("spell", [str.lower, str.title])
def test_a_flag_under_another_commands_heading_is_another_flag(heading, spell):
    force, dry = "- `--force`: Skip the prompt.\n", "- `--dry`: Do nothing.\n"

    def page(fire, cool):
        return f"# CLI\n\n## {heading.format(spell('fire'))}\n\n{fire}\n## {heading.format(spell('cool'))}\n\n{cool}"

    assert kinds(judged("kiln fire --force", page(force + dry, force), page(dry, force))) == ["removed"]
    assert kinds(judged("kiln fire --force", page(force, force + dry), page(force, dry))) == []


def test_the_tombstone_of_a_value_is_not_that_of_its_flag():
    text = "- `--ramp <speed>`: Set the rate of heating.\n- `--ramp turbo`: No longer supported.\n"
    assert verdicts(judged("--ramp", {"a.md": text, "help": help_text("--ramp SPEED  Set the rate")})) == ["fresh"]


ORDER = "# Loading order\n\nFiles are loaded in the following order:\n\n- {}\n- {}\n- {}\n"
CODES = "# Exit codes\n\nIts exit codes:\n\n| Code | Meaning |\n|---|---|\n| 0 | fired |\n{}"
CSV = 'Vars\n====\n\n.. csv-table::\n   :header: "Name", "Use"\n\n   "KILN_LID", "Shut it"\n   "KILN_FAN", "{}"\n'


@pytest.mark.parametrize(
    ("row", "template", "old", "new"),
    [
        ("glaze.auto", "# Glaze plugin\n\n## Settings\n\n- **auto**: Dips each pot {}.", ["once"], ["twice"]),
        ("fire.slow", "# Config\n\n## Firing: Fire Options\n\n### slow\n\nWaits {}.", ["an hour"], ["a day"]),
        ("kiln vent", "# Subcommands\n\n* [kiln vent](v.md) - Open the {}.", ["lid"], ["damper"]),
        ("--cones <n>", "### --cones int\n\nHow many to set.\n\nAt most {}.", ["4"], ["9"]),
        ("~/.config/kiln/rc", "`${{XDG_CONFIG_HOME:-${{HOME}}/.config}}/kiln/rc` is read {}.", ["first"], ["last"]),
        ("loading order", ORDER, ["`KILN_RC`, if set", "Global", "User"], ["Global", "User", "`KILN_RC`, if set"]),
        ("exit codes :: It ends with 0 and no other.", CODES, [""], ["| 3 | cracked |\n"]),
        ("#cone=<n> :: Needed for every glaze firing.", "The cone is {} for every glaze firing.", ["needed"], ["moot"]),
        ("max-cone", "### --max-cone\n\nThe hottest.\n\nNever over {}.", ["9"], ["10"]),
        ("kiln max-cone", "- `max-cone`: Never over {}.\n\n# Use\n\n```\nkiln max-cone\n```", ["9"], ["10"]),
        (
            "kiln undo :: Takes back any firing step.",
            "`kiln {}undo` takes back {} firing step.",
            ["[op] ", "any"],
            ["", "a"],
        ),
        ("Hot shelf :: Set `KILN_SHELF_MAX`.", "Use `KILN_SHELF_MAX`, {}.", ["in degrees"], ["in cones"]),
        (
            "exit codes",
            "Its exit codes:\n\n- `0` if it fired.\n{}\n# Cones\n\nA cone.",
            [""],
            ["- `1` if it cracked.\n"],
        ),
        ("brew install --cask kiln", "```\nbrew install --cask {}\n```", ["kiln"], ["kiln-app"]),
        ("~/Library/Application Support/kiln", "`~/Library/Application Support/kiln` is {}.", ["read"], ["old"]),
        ("Old cones :: How many spent cones to keep.", "It is how many spent cones to keep. {}.", ["All"], ["Ten"]),
        ("KILN_FAN", CSV, ["Start it"], ["Stop it"]),
    ],
)
def test_a_change_is_seen_however_the_page_writes_the_name(row, template, old, new):
    assert verdicts(judged(row, template.format(*old), template.format(*new))) in (["stale"], ["touched"])


def test_a_csv_table_has_an_entry_for_each_line():
    assert verdicts(judged("KILN_LID", CSV.format("Start it"), CSV.format("Stop it"))) == ["fresh"]
