"""Whole command lines in `check`: the matcher, the name lookup and the pages together."""

import subprocess
import sys

import pytest

from pipeline.judge.rule_findings import digest
from pipeline.model.config import Tool
from pipeline.sheets.form import Setting
from pipeline.sheets.program import programs_probed
from pipeline.sheets.text_sheet import TextSheet
from tests.support.judging import judged, kinds, verdicts

TOP = "Usage: kiln [OPTIONS] <COMMAND>\n\nCommands:\n  fire  Fire [aliases: f]\n\nOptions:\n  -q  Hush\n  -v  Talk\n"
FIRE = "Usage: kiln fire [OPTIONS] <LOAD>\n\nOptions:\n  --cone <N>  Cone\n  --pyrometer  Measure\n"
HELPS = {"help": TOP, "help fire": FIRE}


@pytest.mark.parametrize(
    ("row", "page", "verdict"),
    [
        ("DAMP=1 uvx kiln -qv f mugs --cone -1 | gzip", "", "fresh"),
        ("kiln fire mugs -- --any", "", "fresh"),
        ("kiln fire mugs bowls", "", "contradicted"),
        ("kiln fire mugs --fast", "", "unsupported"),
        ("kiln fire mugs --fast", "## kiln fire\n\n- `--fast`: Hurry.", "fresh"),
        ("kiln fire mugs --fast", "Where you ran `oven bake --fast`, now run `kiln fire`.", "unsupported"),
        ("/kiln fire", "- `/kiln fire`: Fire from the chat.", "fresh"),
    ],
)
def test_a_line(row, page, verdict):
    assert verdicts(judged(row, HELPS | ({"a.md": page} if page else {}))) == [verdict]


@pytest.mark.parametrize(
    ("row", "identity"),
    [
        ("kiln fire mugs --fast", ("unsupported", "kiln fire --fast")),
        ("kiln bake", ("unsupported", "kiln bake")),
        ("kiln fire mugs --cone", ("mismatch", "kiln fire --cone", "no value")),
        ("kiln --cone 6", ("mismatch", "--cone", "misplaced")),
    ],
)
def test_a_fault_is_one_finding_whose_id_does_not_depend_on_the_matcher(row, identity):
    assert [finding.id for finding in judged(row, HELPS).to_review] == [digest("kiln", *identity)]


def test_a_slip_has_an_edit():
    [finding] = judged("kiln fire mugs --pyromter", HELPS).to_review
    assert [edit.value for edit in finding.edits] == ["kiln fire mugs --pyrometer"]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("kiln mugs", "Usage: kiln [options] [command] [load]\n\nCommands:\n  log  Read\n\nOptions:\n  -q  Hush\n"),
        ("kiln --plan a.toml", "Usage: kiln [OPTIONS]\n\nOptions:\n  --plan [PATH|URI]  The plan\n"),
        ("kiln a b", "Usage: kiln [options] [filter]\n\nOptions:\n  -q  Hush\n"),
        ("kiln -cf a", "Usage: kiln [OPTION...]\n\nExamples:\n  kiln -cf a\n\nOptions:\n  -c  Make\n  -f <FILE>  To\n"),
        ("kiln --older 2 -tf", "Usage: kiln [OPTIONS]\n\nOptions:\n  -t <KIND>  As in -tf. Or say --older.\n"),
        ("kiln --hold", "Usage: kiln [OPTIONS]\n\nOptions:\n  --hold, --hold=<time>\n      Hold it\n"),
        ("kiln --vent", "Usage: kiln\n\n  --a, --b\n      These options are deprecated.\n\n  --vent\n      Open it.\n"),
    ],
)
def test_what_help_allows(row, text):
    assert kinds(judged(row, {"help": text})) == []


@pytest.mark.parametrize(
    "probes",
    [[["man", "1", "kiln-log"]], [{"man": "kiln log"}], [["oven", "-h"], ["uv", "run", "kiln", "--help"]]],
)
def test_rows_are_kept_whatever_the_probes_are(probes):
    setting = Setting("a.md", programs=programs_probed(Tool(help=probes)))
    assert [entry.name for entry in TextSheet("```\nkiln log --all\n```\n", setting).entries] == ["kiln log --all"]


def test_flags_under_another_programs_heading_are_its_own():
    text = "```\nkiln log | jq --tab\n```\n\n## jq\n\n- `--tab`: Tabs.\n\n## Flags\n\n- `--vent`: Open.\n"
    entries = TextSheet(text, Setting("a.md", programs=("kiln",))).entries
    assert [entry.name for entry in entries] == ["kiln log | jq --tab", "--vent"]


def test_reading_a_sheet_loads_no_shell_parser():
    script = (
        "import sys; from pipeline.sheets.text_sheet import *;"
        "assert TextSheet('```\\nA=$(kiln log > a)\\n```', Setting('a.md')).entries;"
        "print('tree_sitter' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
