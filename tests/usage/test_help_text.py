"""Help in each of its shapes, to usages."""

import pytest

from pipeline.usage.grammar import MANY
from pipeline.usage.help_text import read_usage

AB = ("a", "b")


@pytest.mark.parametrize(
    ("entry", "names", "least", "most", "choices"),
    [
        ("  -x, --ramp  Climb", "-x --ramp", 0, 0, ()),
        ("  -x N, --ramp N  Climb", "-x --ramp", 1, 1, ()),
        ("  -x rate, --ramp rate\n        Climb", "-x --ramp", 1, 1, ()),
        ("  --ramp {a,b}  Climb", "--ramp", 1, 1, AB),
        ("  --ramp [N]  Climb", "--ramp", 0, 1, ()),
        ("  --ramp N [N ...]  Climb", "--ramp", 1, MANY, ()),
        ("  --ramp <FROM> <TO>  Climb", "--ramp", 2, 2, ()),
        ("  --ramp <TEXT TEXT>...  Climb", "--ramp", 2, 2, ()),
        ("  --ramp INTEGER RANGE  Climb", "--ramp", 1, 1, ()),
        ("  --ramp [a|b]  Climb", "--ramp", 1, 1, AB),
        ("  --ramp <file|url>  Climb", "--ramp", 1, 1, ()),
        ("  -x, --ramp / --flat  Climb", "-x --ramp --flat", 0, 0, ()),
        ("  --[no-]ramp  Climb", "--ramp --no-ramp", 0, 0, ()),
        ("│ *  --ramp  -x     [a|b]  Climb │", "--ramp -x", 1, 1, AB),
        ("  -x, --ramp...\n          Climb [aliases: --rise]", "-x --ramp --rise", 0, 0, ()),
        ("  --ramp <R>  Climb [possible values: a,\n              b]", "--ramp", 1, 1, AB),
        ("  --ramp <R>\n     Climb\n\n     Possible values:\n     - a: slow\n     - b", "--ramp", 1, 1, AB),
        ("  --ramp[=<R>]  Climb", "--ramp", 0, 1, ()),
        ("  -x, --ramp string   Climb: {a|b}", "-x --ramp", 1, 1, AB),
        ("  --ramp string   Climb for N{a|b}", "--ramp", 1, 1, ()),
        ('  --ramp string[="a"]   Climb', "--ramp", 0, 1, ()),
        ("    --ramp=false:\n\tClimb", "--ramp", 0, 0, ()),
        ("  -ramp int\n    \tClimb", "-ramp", 1, 1, ()),
        ('  --ramp <r>  Climb (choices: "a", "b", default: "a")', "--ramp", 1, 1, AB),
        ('  --ramp  Climb   [string] [choices: "a", "b"]', "--ramp", 1, 1, AB),
        ("  --ramp  Climb   [number]", "--ramp", 0, 1, ()),
        ("  --ramp=<option>  Climb\n                   <options: a|b>", "--ramp", 1, 1, AB),
        ("  -x, --ramp=RATE Climb at this rate", "-x --ramp", 1, 1, ()),
    ],
)
def test_an_options_entry(entry, names, least, most, choices):
    usage = read_usage(f"Usage: kiln [OPTIONS]\n\nOptions:\n{entry}\n", ["kiln"])
    assert [(" ".join(o.names), o.least, o.most, o.choices) for o in usage.options] == [(names, least, most, choices)]


@pytest.mark.parametrize(
    ("listing", "default"),
    [
        ("Commands:\n  fire, f  Fire\n  log      Read the log,\n           all of it", None),
        ("Commands:\n  fire|f [options] <load>  Fire\n  log                      Read", None),
        ("Commands:\n  fire  Fire [aliases: f]\n  log*  Read", "log"),
        ("Commands:\n  kiln fire <load>  Fire  [aliases: f]\n  kiln log          Read  [default]", "log"),
        ("CORE COMMANDS\n  fire (f):  Fire\n\nMORE COMMANDS\n  log:  Read\n\nEXAMPLES\n  kiln glaze", None),
        ("Work the kiln:\n  f, fire   Fire\n     log    Read", None),
        ("subcommands:\n  the command to run (by default log)\n\n  fire (f)  Fire\n  log       Read", "log"),
        ("╭─ Commands ────╮\n│ fire, f  Fire │\n│ log      Read │\n╰───────────────╯", None),
    ],
)
def test_a_list_of_subcommands(listing, default):
    usage = read_usage(f"Usage: kiln <command>\n\n{listing}\n", ["kiln"])
    assert (usage.subcommands, usage.default_subcommand) == ({"fire": "fire", "f": "fire", "log": "log"}, default)


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("Usage: kiln fire [OPTIONS]", 0),
        ("Usage: kiln fire [OPTIONS] <LOAD> [SHELF]", 2),
        ("usage: kiln fire [-h] [--cone N]\n                 [-a | -b] load", 1),
        ("usage: kiln fire [-h] load [load ...]", MANY),
        ("Usage:\n  kiln fire [<name> | <number>] [flags]", 1),
        ("Usage: kiln fire [OPTION]... A\n  or:  kiln fire [OPTION]... A B\nFire a load.", 2),
        ("USAGE\n  $ kiln fire LOAD [--cone <value>]", 1),
        ("Usage:\n  fire [options] [--] <load>", 1),
        ("Usage: python -m kiln fire LOAD", 1),
        ("kiln fire <load>\n\nFire a load", 1),
        ("kiln fires a load.", MANY),
    ],
)
def test_operands(text, most):
    assert read_usage(text, ["kiln", "fire"]).most_operands == most


@pytest.mark.parametrize(
    "text",
    [
        "Usage: kiln fire|burn",
        "aliases: burn",
        "Aliases:\n  fire, burn",
        "Aliases:\nfire, burn",
        "ALIASES\n  kiln burn",
    ],
)
def test_a_commands_own_aliases(text):
    assert read_usage(text, ["kiln", "fire"]).aliases == ("burn",)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("usage: kiln [-h] {fire,log} ...", ["fire", "log"]),
        ("usage: kiln [-h] {fire,log}", ["fire", "log"]),
        ("usage: kiln [-h] COMMAND ...\n\npositional arguments:\n  COMMAND\n    fire  Fire", ["fire"]),
        ("usage: kiln [-h] command\n\npositional arguments:\n  command  What to run", []),
        ("Usage: kiln [command]\n\nPositionals:\n  load  What to fire", []),
        ("Usage:\n  kiln fire <load>\n  kiln log", ["fire", "log"]),
        ("Standard commands\nfire    log    vent", ["fire", "log", "vent"]),
        ("All commands:\n\n    fire, log,\n    vent", ["fire", "log", "vent"]),
        ("subcommands:\n  kiln command to run", []),
    ],
)
def test_other_ways_to_list_subcommands(text, names):
    assert list(read_usage(text, ["kiln"]).subcommands) == names


def test_a_man_page():
    bold = "".join(f"{char}\b{char}" for char in "−−cone")
    page = (
        "KILN(1)      User Commands      KILN(1)\n\nNAME\n       kiln - fire pots\n\n"
        "SYNOPSIS\n       kiln [-qv] [file ...]\n\n"
        f"OPTIONS\n       -c N, {bold}=N\n              Fire to it. See\n              --slow too.\n\n"
        "       -s     Climb slowly.\n\nCOMMANDS\n       kiln-log(1)\n           Read the log.\n"
    )
    usage = read_usage(page, ["kiln"])
    arities = {name: option.most for name, option in usage.by_name.items()}
    assert arities == {"-c": 1, "--cone": 1, "-s": 0, "-qv": 0, "-q": 0, "-v": 0}
    assert (usage.lines, usage.subcommands) == (("kiln [-qv] [file ...]",), {"log": "log"})


def test_a_file_as_people_save_it():
    text = "Usage: kiln [OPTIONS]\n\nOptions:\n  --cone <N>  Cone\n"
    assert read_usage("\ufeff" + text.replace("\n", "\r\n"), ["kiln"]) == read_usage(text, ["kiln"])


@pytest.mark.parametrize("title", ["Things to do:", "positional arguments:", "Arguments:", "Commands:", ""])
@pytest.mark.parametrize(
    "entry", ["  {0}  Do", "{0}  Do", "  {0} ({1}) Do", "  {0}/{1}  Do", "  {0} - Do", "  * {0}  Do", "  {0} ..... Do"]
)
def test_a_list_of_subcommands_is_read_by_its_shape(title, entry):
    entries = "\n".join(entry.format(name, name[0]) for name in ("fire", "dry"))
    usage = read_usage(f"usage: kiln [-h] <verb> ...\n\n{title}\n{entries}\n", ["kiln"])
    assert set(usage.subcommands.values()) == {"fire", "dry"}


def test_a_line_that_names_the_program_is_no_form_of_it():
    text = "NAME:\n  kiln - Fires clay\n\nUSAGE:\n  kiln [command]\n\nCOMMANDS:\n  fire  Fire\n  dry  Dry\n"
    assert read_usage(text, ["kiln"]).forms == ()
