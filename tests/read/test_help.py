"""One invented program, as each family of argument parsers would describe it."""

import argparse

import pytest

from pipeline.read.facts.stated import facts_of
from pipeline.read.names import Type
from pipeline.read.statements import statements_of
from pipeline.usage.help_text import read_usage
from tests.support.judging import judged, kinds, page, verdicts

STYLES = {
    "go": 'Usage of kiln:\n  -ramp string\n    \tHow fast to heat (slow|fast) (default "slow")\n  -v\tSay more\n',
    "cobra": """Fires pots.

Usage:
  kiln [flags]
  kiln [command]

Available Commands:
  fire        Start a firing

Flags:
  -r, --ramp string   How fast to heat. One of: slow|fast (default "slow")
      --vent          Open the vent
""",
    "click": """Usage: kiln [OPTIONS] COMMAND [ARGS]...

  Fires pots.

Options:
  -r, --ramp [slow|fast]  How fast to
                          heat.  [default: slow]
  --vent / --no-vent      Open the vent.

Commands:
  fire  Start a firing.
""",
    "clap": """Fires pots

Usage: kiln [OPTIONS] <COMMAND>

Commands:
  fire  Start a firing

Options:
  -r, --ramp <RAMP>
          How fast to heat, with or without
          --vent

          [default: slow]

          Possible values:
          - slow: For thick pots
          - fast: For tiles

      --vent
          Open the vent
""",
    "commander": """Usage: kiln [options] [command]

Options:
  -r, --ramp <speed>    How fast to heat (choices: "slow", "fast", default:
                        "slow")

Commands:
  fire|f [options] <x>  Start a firing
""",
    "yargs": """kiln <command>

Commands:
  kiln fire [program]  Start a firing                             [aliases: f]

Options:
  -r, --ramp  How fast to heat
                          [string] [choices: "slow", "fast"] [default: "slow"]
""",
    "gnu": """Usage: kiln [OPTION]... PROGRAM
  or:  kiln --abort
Fire pots.

Mandatory arguments to long options are mandatory for short options too.
  -r, --ramp=SPEED How fast to heat; SPEED can be 'slow' or 'fast'
                     (default: slow)
      --vent[=WHEN]  open the vent
""",
    "boxed": """ Usage: kiln [OPTIONS] COMMAND

╭─ Options ──────────────────────────────────────────────────╮
│ --ramp  -r  [slow|fast]  How fast to heat [default: slow]  │
╰────────────────────────────────────────────────────────────╯
╭─ Commands ─────────────────────────────────────────────────╮
│ fire   Start a firing                                      │
╰────────────────────────────────────────────────────────────╯
""",
}


def argparse_help(width):
    parser = argparse.ArgumentParser("kiln", formatter_class=lambda prog: argparse.HelpFormatter(prog, width=width))
    about = "How fast to heat a half-empty kiln, with or without --vent (default: slow)"
    parser.add_argument("-r", "--ramp", choices=["slow", "fast"], help=about)
    parser.add_argument("--vent", action="store_true", help="Open the vent")
    parser.add_subparsers().add_parser("fire", help="Start a firing")
    return parser.format_help()


STYLES |= {f"argparse at {width}": argparse_help(width) for width in (40, 80, 200)}
STYLES["coloured"] = STYLES["cobra"].replace("--ramp", "\x1b[1m--ramp\x1b[0m")


@pytest.mark.parametrize("style", STYLES)
def test_a_flag_and_its_facts(style):
    [passage] = [p for p in page(STYLES[style], "help").passages if any("ramp" in n.text for n in p.names)]
    facts = facts_of(passage, statements_of(passage), passage.names[0])
    assert "How fast to heat" in passage.text and "Open the vent" not in passage.text
    assert [default.written for default, _ in facts.defaults] == ["slow"]
    assert facts.choices[0].values == ("slow", "fast")
    assert [command.text for command in passage.under] == ["kiln"]


@pytest.mark.parametrize("style", [style for style in STYLES if "Start a firing" in STYLES[style]])
def test_subcommands(style):
    assert verdicts(judged(["kiln fire", "kiln glaze"], {"help": STYLES[style]})) == ["fresh", "unsupported"]


@pytest.mark.parametrize("width", range(30, 120, 7))
def test_width_changes_nothing(width):
    report = judged(
        ["--ramp slow|fast", "--vent", "kiln fire"],
        {"help": argparse_help(200)},
        {"help": argparse_help(width)},
    )
    assert report.findings == [] and verdicts(report) == ["fresh"] * 3


def test_an_alias_entry_shares_its_targets_definition():
    then = "Usage of kiln:\n  -s      Short alias for --soak\n  --soak  Hold the peak (default 20m0s)\n"
    assert kinds(judged("kiln -s", {"help": then}, {"help": then.replace("20m", "30m")})) == ["default"]


@pytest.mark.parametrize(
    "text",
    [
        "Usage: kiln command\n\nMost used commands:\n  fire - Start a firing\n  cool - Let it cool\n",
        "USAGE\n  kiln <command> [flags]\n\nCORE COMMANDS\n  fire:   Start a firing\n  cool:   Let it cool\n",
        "Usage: kiln [command]\n\nMind your pots:\n  f, fire   Start a firing\n     cool   Let it cool\n",
        "Usage:\nkiln fire <load>\nkiln cool [--fast]\n",
        "Usage: kiln <command>\n\nAll commands:\n\n    cool, fire,\n    load, vent\n",
    ],
)
def test_other_ways_to_list_commands(text):
    assert verdicts(judged(["kiln fire", "kiln glaze"], {"help": text})) == ["fresh", "unsupported"]


AWKWARD = """Usage: kiln [OPTIONS]

Firing takes all night, and the ware stays hot for long unless you pass
--vent. It opens the lid:

    kiln --vent \\
      --ramp=slow

Flags:
  -0, --null            End each name with a zero byte
  -v|vv|vvv, --verbose  Say more
  -q Like -v but for faults alone
  --vent                Open the lid
  --ramp <RATE>         One of these:
                          - slow
                          - fast
"""


@pytest.mark.parametrize("text", [*STYLES.values(), AWKWARD])
def test_the_page_and_the_usage_have_the_same_flags(text):
    on_the_page = {name.text for name in page(text, "help").names if name.type is Type.FLAG}
    assert on_the_page - {"--abort"} == read_usage(text, ["kiln"]).by_name.keys() - {"--abort"}


def test_prose_and_samples_define_no_option():
    options = read_usage(AWKWARD, ["kiln"]).options
    assert [(" ".join(each.names), each.most, each.is_vague) for each in options] == [
        ("-0 --null", 0, False),
        ("-v --verbose", 0, False),
        ("-q", 0, False),
        ("--vent", 0, False),
        ("--ramp", 1, False),
    ]
