import asyncio
import os
import sys

import pytest

from pipeline.collect.probe import Prober
from pipeline.model.config import Pin, Tool
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Snapshot
from pipeline.processes.programs import ending_orphans
from pipeline.secrets import Secrets
from pipeline.snapshots.subcommands import walk_subcommands, with_subcommands
from pipeline.usage.shell import command_asked
from tests.support.judging import sheet_of

TOP = "Usage: kiln <COMMAND>\n\nCommands:\n  fire  Fire\n  log  Read\n  remove  Take out\n  help  Explain\n"
HELPS = {
    "kiln --help": TOP,
    "kiln log --help": "Usage: kiln log <COMMAND>\n\nCommands:\n  list  List\n  show  Show\n",
    "kiln log show --help": f"No help for that.\n{TOP}",
    "kiln remove --help": TOP,
    "kiln fire --help": TOP.replace("kiln <COMMAND>", "kiln fire <LOAD>"),
}
KILN = Tool(help=[["kiln", "--help"]], subcommands=True)


def help_of(name):
    return Snapshot(Format.HELP, HELPS[name]) if name in HELPS else None


def asked(tool):
    return [" ".join(probe[1:-1]) for probe in tool.help[1:]]


@pytest.mark.parametrize(
    ("lines", "subcommands"),
    [
        ([], []),
        (["kiln fire a", "sudo kiln fire b"], ["fire"]),
        (["kiln log list --all"], ["log", "log list"]),
        (["kiln bake", "kiln ../x", "kiln rm", "oven fire", "kiln log export"], ["log"]),
        (["kiln help fire"], ["help"]),
        (["kiln remove log"], ["remove"]),
        (["kiln log show remove"], ["log", "log show"]),
        (["kiln fire remove"], ["fire"]),
    ],
)
def test_only_what_is_listed_and_used_is_asked_for_and_only_once(lines, subcommands):
    assert asked(walk_subcommands(KILN, lines, help_of)) == subcommands


def test_a_row_that_a_pin_exempts_has_no_subcommand_run():
    sheet = Sheet.model_validate(sheet_of(["kiln fire a", "kiln remove a", "kiln log"], []))
    pins = [Pin(cmd="kiln remove a", exempt="It acts at once."), Pin(cmd="kiln log", section="other", exempt="Old.")]
    assert asked(with_subcommands(KILN.model_copy(update={"pins": pins}), sheet, help_of)) == ["fire", "log"]


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("npx kiln@2 help fire", "kiln fire"),
        ("./bin/kiln shelves:add -h", "kiln shelves:add"),
        ("kiln help --help", "kiln help"),
        ("man 1 kiln fire", "kiln fire"),
        ("man --help", "man"),
    ],
)
def test_the_command_that_a_help_command_asks_about(line, command):
    assert " ".join(command_asked(line)) == command


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_a_daemon_does_not_outlive_its_probe(tmp_path):
    script = "setsid sh -c 'sleep 60 & echo $! > pid; wait' & until [ -s pid ]; do sleep 0.01; done; echo Usage: kiln"
    with ending_orphans():
        asyncio.run(Prober(tmp_path, Secrets()).readings(Tool(help=[["sh", "-c", script]])))
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
