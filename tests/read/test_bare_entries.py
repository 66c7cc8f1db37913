"""An entry of help with no description keeps to itself, unless the next line only spells its name another way."""

import pytest

from pipeline.model.source import Format, Snapshot
from pipeline.read.sources import read_page


@pytest.mark.parametrize(
    ("second", "entries"),
    [
        ("-s, --soak <T>", [["--vent"], ["-s", "--soak"]]),
        ("--soak", [["--vent"], ["--soak"]]),
        ("-v", [["--vent", "-v"]]),
    ],
)
def test_whose_description_it_is(second, entries):
    text = f"Options:\n      --vent\n\n  {second}\n          Hold the peak\n"
    passages = read_page(Snapshot(Format.HELP, text)).passages
    assert [[name.text for name in each.names] for each in passages if each.names] == entries
