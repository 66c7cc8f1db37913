"""A variable or a setting that the sources lack, though they list such names."""

import pytest

from tests.support.judging import judged, verdicts

TOP = "Usage: kiln [OPTIONS] <COMMAND>\n\nCommands:\n  config  Settings\n\nOptions:\n  --vent  Open the lid{}\n"
HELPS = {
    "help": TOP.format(""),
    "help config": "Usage: kiln config <COMMAND>\n\nCommands:\n  set  Change one\n",
    "help config set": "Usage: kiln config set <KEY> <VALUE>\n",
}
VARIABLES = {"help": TOP.format(" [env: KILN_VENT=]\n  --site <S>  Where [env: KILN_SITE=]")}
SETTINGS = {"a.md": "# Settings\n\n- `soak_time`: The hold.\n- `lid.gap`: The gap.\n- `alias.<name>`: A short name.\n"}
PROSE = {"a.md": "# Firing\n\nKiln fires clay, and then it lets the ware cool.\n"}


@pytest.mark.parametrize(
    ("row", "sources", "verdict"),
    [
        ("KILN_SITE=shed kiln --vent", VARIABLES, "fresh"),
        ("KILN_SHED=1 kiln --vent", VARIABLES, "contradicted"),
        ("KILN_SHED=1 kiln --vent", {}, "fresh"),
        ("CLAY_BODY=red kiln --vent", VARIABLES, "fresh"),
        ("kiln config set lid.gap 2", SETTINGS, "fresh"),
        ("kiln config set alias.hot fire", SETTINGS, "fresh"),
        ("kiln config set <key> 2", SETTINGS, "fresh"),
        ("kiln config set door.gap 2", SETTINGS, "contradicted"),
        ("kiln config set door.gap 2", PROSE, "fresh"),
    ],
)
def test_a_name_is_wrong_only_where_such_names_are_listed(row, sources, verdict):
    assert verdicts(judged(row, HELPS | sources)) == [verdict]
