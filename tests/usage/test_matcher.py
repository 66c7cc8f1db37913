"""Command lines against usages."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.usage.help_text import read_usage
from pipeline.usage.matcher import match, newly_required
from pipeline.usage.shell import find_commands

BOOK = """usage: kiln book [-h] --shelf SHELF [--bisque | --glaze] {morning,evening}

options:
  -h, --help     show this help message and exit
  --shelf SHELF  the shelf to book
  --bisque       a first firing
  --glaze        a second firing
"""
STRICT = {
    "": "Usage: kiln [OPTIONS] <COMMAND>\n\nCommands:\n  fire  Fire [aliases: f]\n  book  Book\n  run  Run\n"
    "  log  Read\n\nOptions:\n  -q, --quiet  Less\n  -v  More\n  -f <FILE>  Program\n",
    "fire": "Usage: kiln fire [OPTIONS] <LOAD>\n\nOptions:\n  -c, --cone <N>  Cone\n  --slow  Slowly. Once --gentle.\n"
    "  --ramp <R>  Climb [possible values: low, steep]\n  --pyrometer <P>  Probe\n",
    "book": BOOK,
    "run": "Usage: kiln run [OPTIONS] <COMMAND> [ARGS]...\n\nOptions:\n  --hot  Hot\n",
    "log": "Usage: kiln log <COMMAND>\n\nCommands:\n  list  List\n  show  Show\n",
}
LENIENT = {
    "": "Usage:\n  kiln [command]\n\nCommands:\n  fire  Fire\n  remove  Remove\n\nFlags:\n  --site string  At\n",
    "fire": "Usage:\n  kiln fire [flags]\n\nAliases:\n  fire, burn\n\nFlags:\n  --cone int  Cone\n  --dry-run  Try\n",
}
DEFAULT = {
    "": "Usage: kiln [OPTIONS] COMMAND [ARGS]...\n\nOptions:\n  -q  Less\n\nCommands:\n  fire*  Fire\n  log  Read\n",
    "fire": STRICT["fire"],
}
ONE_DASH = {"": "Usage of kiln:\n  -cone int\n    \tCone\n  -slow\n    \tSlowly\n"}
TOPICS = {"shelves": "USAGE\n  $ kiln shelves:COMMAND\n\nCOMMANDS\n  shelves:create   Put one in\n"}
PARTIAL = {"": "Usage: kiln [options]\n  --cone <n>  Cone\n\nThis is not the full help.\n"}
SHARED = "Global Options:\n  --site  Where  [string]\n  --help  Help  [boolean]\n"
TAGGED = {
    "": f"Usage: kiln <command>\n\nCommands:\n  kiln fire  Fire\n  kiln dry  Dry\n\n{SHARED}",
    "fire": f"kiln fire\n\n{SHARED}",
    "dry": f"kiln dry\n\n{SHARED}\nOptions:\n  --openLid  Air  [boolean]\n",
}
SHOWN_DEFAULT = {
    "": "kiln [load..]\n\nCommands:\n  kiln fire [load..]  Fire  [default]\n  kiln dry  Dry\n\n"
    f"Positionals:\n  load  What to fire\n\n{SHARED}"
}
BARE = {"": "usage: kiln <command> [options]\n\nCommands:\n  fire  Fire\n"}
ALIASED = {"": "Usage: kiln [OPTIONS] COMMAND\n\nCommands:\n  shelves  Stack [alias: sh]\n  cones  Melt\n"}


def alone(line, entry="--hot  Hot", more=""):
    return {"": f"Usage: kiln {line}\n\nOptions:\n  {entry}\n{more}"}


NO_HELP = {"": "kiln: cannot reach the controller\n"}


def usages(helps):
    return {tuple(path.split()): read_usage(text, ["kiln", *path.split()]) for path, text in helps.items()}


def matched(line, helps=STRICT):
    [command] = find_commands(line, ["kiln"])
    return match(command, usages(helps))


@pytest.mark.parametrize(
    ("helps", "line"),
    [
        *(
            (STRICT, line)
            for line in (
                "kiln -qvf a.kiln f mugs -c6 --ramp=low",
                "kiln fire",
                "kiln fire --help",
                "kiln help fire",
                "kiln fire --cone -1 -- --odd",
                "kiln fire <load> [options] --ramp <how> --ramp RAMP --ramp $R",
                "kiln <command> --anything",
                "kiln fire --gentle mugs",
                "kiln fire --no-slow",
                "kiln book --she 2 evening",
                "kiln book [--bisque | --glaze]",
                "kiln run --hot make --jobs 4",
                "kiln run make [--jobs N]",
                "kiln log list --newest 3",
                "kiln [-q] fire [--slow] LOAD",
                "kiln fire/book",
                "kiln {step} --hot",
                "ls | xargs kiln fire mugs --cone",
            )
        ),
        (LENIENT, "kiln --cone 6 burn --site shed --dry-run=false --dryRun mugs"),
        (LENIENT, "kiln rm mugs"),
        (DEFAULT, "kiln mugs --slow"),
        (DEFAULT, "kiln --cone 6 mugs"),
        (ONE_DASH, "kiln --cone=6 -slow"),
        (TOPICS, "kiln shelves:create top"),
        (PARTIAL, "kiln --fast"),
        (TAGGED, "kiln fire --cone 6"),
        (TAGGED, "kiln dry --open-lid"),
        (BARE, "kiln --version"),
        (alone("[options] <plan> [program options]"), "kiln plan.py --rpm 80"),
        (alone("[OPTIONS] [TASK]..."), "kiln spin --rpm 80"),
        (alone("[options]", "--at TEXT  As SIDE:ROW. SIDE is one of: left, right."), "kiln --at left:2"),
        (alone("[options]", more="Run kiln -hh for the rest."), "kiln --rpm 80"),
        (alone("[options]", "--relay-options  list the relay's own"), "kiln --rpm 80"),
        ({"": BARE[""] + "\nMore commands come with a studio.\n"}, "kiln bake"),
        ({"": LENIENT[""], "fire": LENIENT[""]}, "kiln fire mugs --slow"),
        (NO_HELP, "kiln fire --fast a b"),
        ({}, "kiln fire --fast a b"),
    ],
)
def test_right_or_not_to_be_settled(helps, line):
    assert matched(line, helps).misuses == []


@pytest.mark.parametrize(
    ("helps", "line", "kind", "word"),
    [
        (STRICT, "kiln fire --fast=1 mugs", "unknown-option", "--fast"),
        (STRICT, "kiln fire --fast='a b'", "unknown-option", "--fast"),
        (STRICT, "kiln fire --ramp='mild'", "bad-choice", "'mild'"),
        (STRICT, "kiln fire --fast very mugs", "unknown-option", "--fast"),
        (STRICT, "kiln -qz fire", "unknown-option", "-qz"),
        (STRICT, "kiln fire [--fast]", "unknown-option", "--fast"),
        (STRICT, "kiln fire {{[-x|--cone]}} 6", "unknown-option", "-x"),
        (STRICT, "kiln run --cold make", "unknown-option", "--cold"),
        (STRICT, "kiln fire --quiet", "misplaced-option", "--quiet"),
        (STRICT, "kiln --slow fire", "misplaced-option", "--slow"),
        (STRICT, "kiln fire --glaze", "misplaced-option", "--glaze"),
        (STRICT, "kiln log export --json", "unknown-subcommand", "export"),
        (STRICT, "kiln list", "misplaced-subcommand", "list"),
        (STRICT, "kiln fire --cone", "missing-value", "--cone"),
        (STRICT, "kiln fire --cone --slow", "missing-value", "--cone"),
        (STRICT, "kiln fire --slow=true", "value-for-switch", "--slow"),
        (STRICT, "kiln fire --ramp=mild", "bad-choice", "mild"),
        (STRICT, "kiln book --shelf 2 night", "bad-choice", "night"),
        (STRICT, "kiln fire mugs bowls cups", "extra-operand", "bowls"),
        (STRICT, "kiln book --bisque --glaze", "exclusive-options", "--glaze"),
        (STRICT, "kiln fire mugs —cone 6", "wrong-dash", "—cone"),
        (STRICT, "kiln fire mugs -slow", "wrong-dash", "-slow"),
        (STRICT, "kiln fire mugs -cone 6", "wrong-dash", "-cone"),
        (LENIENT, "kiln --fast fire", "unknown-option", "--fast"),
        (LENIENT, "kiln fire --dry-run=mugs", "value-for-switch", "--dry-run"),
        (LENIENT, "kiln bake", "unknown-subcommand", "bake"),
        (DEFAULT, "kiln bake mugs", "unknown-subcommand", "bake"),
        (STRICT, "kiln [OPTIONS] fire [--fast]", "unknown-option", "--fast"),
        (STRICT, "kiln fire mugs bowls --rpm 80", "extra-operand", "bowls"),
        (DEFAULT, "kiln 'a * b' --fast", "unknown-option", "--fast"),
        (SHOWN_DEFAULT, "kiln mugs --fast", "unknown-option", "--fast"),
        (TAGGED, "kiln dry --fast", "unknown-option", "--fast"),
        (BARE, "kiln --about", "unknown-option", "--about"),
        (ALIASED, "kiln cone list", "unknown-subcommand", "cone"),
        (alone("[options] <plan> [program options]"), "kiln --rpm=80 plan.py", "unknown-option", "--rpm"),
        (ONE_DASH, "kiln -fast", "unknown-option", "-fast"),
        (TOPICS, "kiln shelves:add top", "unknown-subcommand", "shelves:add"),
    ],
)
def test_wrong(helps, line, kind, word):
    assert [(each.kind, line[each.word.start : each.word.end]) for each in matched(line, helps).misuses] == [
        (kind, word)
    ]


@pytest.mark.parametrize(
    ("line", "replacement"),
    [
        ("kiln fire –slow", ("--slow", True)),
        ("kiln fire –fast", ("--fast", False)),
        ("kiln fire --pyromter=a", ("--pyrometer", True)),
        ("kiln fire --pyromter='a b'", ("--pyrometer", True)),
        ("kiln fire '--pyromter=a'", None),
        ("kiln fire --no-pyrometers", ("--pyrometer", False)),
        ("kiln fire --slows", ("--slow", False)),
        ("kiln fire --ramp steeper", ("steep", False)),
        ("kiln fier", ("fire", False)),
        ("kiln fire --fast", None),
    ],
)
def test_did_you_mean(line, replacement):
    assert [misuse.replacement for misuse in matched(line).misuses] == [replacement]


def test_a_misuse_says_what_is_wrong_and_with_which_command():
    [misuse] = matched("kiln fire mugs -q").misuses
    assert misuse.message == "`kiln fire` has no option `-q`; put it before `fire`"
    assert misuse.path == ("fire",)


def test_the_parts_of_a_line():
    found = matched("kiln -q f mugs -c 6")
    assert (found.path, [word.text for word in found.operands]) == (("fire",), ["mugs"])
    assert [(each.option.name, [v.text for v in each.values]) for each in found.options] == [
        ("--quiet", []),
        ("--cone", ["6"]),
    ]


@pytest.mark.parametrize(
    ("helps", "line", "to_probe", "unsettled"),
    [
        (STRICT, "kiln fire mugs", [], []),
        (STRICT, "kiln log list --json", [("log", "list")], ["--json"]),
        ({"": STRICT[""]}, "kiln log list", [("log",)], ["list"]),
        ({"": STRICT[""]}, "kiln ../x", [], []),
        ({"": DEFAULT[""]}, "kiln --slow", [("fire",)], ["--slow"]),
        (LENIENT, "kiln rm", [], ["rm"]),
    ],
)
def test_only_listed_subcommands_are_to_be_probed(helps, line, to_probe, unsettled):
    found = matched(line, helps)
    assert (found.to_probe, [word.text for word in found.unsettled]) == (to_probe, unsettled)


OPTIONAL = BOOK.replace("--shelf SHELF [", "[--shelf SHELF] [")


@pytest.mark.parametrize(
    ("then", "now", "line", "names"),
    [
        (OPTIONAL, BOOK, "kiln book morning", ["--shelf"]),
        (OPTIONAL, BOOK, "kiln book --shelf 2 morning", []),
        (OPTIONAL, BOOK, "kiln book [options] morning", []),
        (OPTIONAL, BOOK, "kiln book --help", []),
        (BOOK, BOOK, "kiln book morning --fast", []),
    ],
)
def test_an_option_that_has_become_required(then, now, line, names):
    [command] = find_commands(line)
    assert [each.name for each in newly_required(command, usages({"book": then}), usages({"book": now}))] == names


SCRAPS = st.lists(
    st.sampled_from(
        [
            *" \n\t-=|<>[]{}()'\"\\$`:,.é–",
            "kiln ",
            "Usage: kiln ",
            "Commands:\n  ",
            "\n  --cone",
            "fire",
            "-c",
            "...",
            "N",
        ]
    ),
    max_size=30,
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SCRAPS, SCRAPS)
def test_any_text_gives_words_that_lie_within_it(text, line):
    for command in find_commands(line := f"kiln {line}"):
        for helps in ({"": text}, STRICT):
            for misuse in match(command, usages(helps)).misuses:
                assert 0 <= misuse.word.start < misuse.word.end <= len(line)
