import asyncio
import os
import sys

import pytest

from pipeline.collect.orphans import ending_orphans
from pipeline.collect.probe import Prober
from pipeline.collect.subcommands import probe_subcommands
from pipeline.model.config import Tool
from pipeline.model.source import Format, Got, Snapshot, Unreadable
from pipeline.secrets import Secrets

HELPS = {
    (): "Usage: kiln <COMMAND>\n\nCommands:\n  fire  Fire\n  log  Read\n  remove  Take out\n",
    ("log",): "Usage: kiln log <COMMAND>\n\nCommands:\n  list  List\n  show  Show\n",
}


@pytest.mark.parametrize(
    ("lines", "asked"),
    [
        ([], []),
        (["kiln fire a", "sudo kiln fire b"], ["fire"]),
        (["kiln log list --all"], ["log", "log list"]),
        (["kiln bake", "kiln ../x", "kiln rm", "oven fire", "kiln log export"], ["log"]),
    ],
)
def test_only_what_is_listed_and_used_is_asked_for_and_only_once(lines, asked):
    seen = []

    async def ask(path):
        seen.append(" ".join(path))
        return Got(Snapshot(Format.HELP, HELPS[path])) if path in HELPS else Unreadable("it printed nothing")

    asyncio.run(probe_subcommands("kiln", lines, ask))
    assert seen == ["", *asked]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_a_daemon_does_not_outlive_its_probe(tmp_path):
    script = "setsid sh -c 'sleep 60 & echo $! > pid; wait' & until [ -s pid ]; do sleep 0.01; done; echo Usage: kiln"
    with ending_orphans():
        asyncio.run(Prober(tmp_path, Secrets()).readings(Tool(help=[["sh", "-c", script]])))
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
