"""docs/tutorial.md, followed as a reader would: its commands run in one shell, and print what the page shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.space import program

PAGE = Path(__file__).parents[1] / "docs/tutorial.md"
# A `sh` block, and the `text` block that shows its output if one comes right after it
EXAMPLE = re.compile(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
# Any date but the one that the sheet starts with: 2026-04-02
TODAY = re.compile(r"(?!2025-11-03)\d{4}-\d\d-\d\d")
# The age of the sheet: 150 days ago
AGE = re.compile(r"[\d,]+ days ago")
# What `init` adds on a machine that has a program to proofread with
OFFER = re.compile(r"To have a language model read .*\n")
DIVIDER = "-- end of the example --\n"


def outputs_of(commands, folder):
    """What each block of commands prints, as on the day that the page shows."""
    docfresh = f'docfresh() {{ "{sys.executable}" -m pipeline "$@"; }}\n'
    script = docfresh + "".join(f"{block}echo {DIVIDER}" for block in commands)
    done = subprocess.run(
        [program("bash"), "-c", script], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return AGE.sub("150 days ago", TODAY.sub("2026-04-02", OFFER.sub("", done.stdout))).split(DIVIDER)[:-1]


@pytest.mark.skipif(os.name == "nt", reason="the tutorial is for a POSIX shell")
def test_each_command_prints_what_the_page_shows(tmp_path):
    commands, shown = zip(*EXAMPLE.findall(PAGE.read_text("utf-8")), strict=True)
    assert DIVIDER.join(outputs_of(commands, tmp_path)) == DIVIDER.join(shown)
    assert (tmp_path / "reports/latest.html").exists()
