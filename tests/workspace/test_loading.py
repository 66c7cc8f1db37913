import json
from pathlib import Path

import pytest

from pipeline.errors import DocfreshError
from pipeline.workspace.workspace import Workspace

ROOT = Path(__file__).parents[2]
CONFIG = "max_age_days: 30\nsheets:\n  kiln:\n    env: {A: true, B: 1.10}\n    help:\n      - [kiln, -h, 2]\n"


def test_the_projects_own_workspace_loads():
    workspace = Workspace.open(ROOT / "config.yaml")
    [file], errors = workspace.sheets()
    assert (errors, len(list(file.sheet.rows()))) == ([], 123) and workspace.config.tool(file.sheet.id).help


@pytest.mark.parametrize(
    "saved",
    [
        CONFIG,
        "\ufeff" + CONFIG.replace("\n", "\r\n"),
        CONFIG.replace("  ", "\t"),
        "---\n" + CONFIG + "fetch:\n",
    ],
)
def test_config_as_people_save_it(space, saved):
    space.write("config.yaml", saved)
    tool = space.workspace.config.tool("kiln")
    assert (tool.env, tool.help) == ({"A": "true", "B": "1.10"}, [["kiln", "-h", "2"]])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("timezone: UTC\nmax_age: 3", 'config.yaml:2: unknown key "max_age". Did you mean "max_age_days"?'),
        (
            "fetch:\n  timeout: 3\n  perhost: 1",
            'config.yaml:3: unknown key "fetch.perhost". Did you mean "per_host"?',
        ),
        ("sheets:\n  kiln:\n    help:\n      - fil: x", 'Did you mean "file"?'),
        (
            "sheets:\n  kiln:\n    help: [kiln, --help]",
            "config.yaml:3: sheets.kiln.help[0] must be a list, such as [tool, --help].",
        ),
        ("fetch: {per_host: 0}", "fetch.per_host must be greater than or equal to 1"),
        ("schedule: 99 3 * * *", "is no cron schedule"),
        ("timezone: Mars/Base", "is no time zone"),
        ("notify: []\nnotify: []", "config.yaml:2: not valid YAML: found duplicate key"),
        ("a: [", "not valid YAML"),
        ("- a", "the file must be a mapping"),
    ],
)
def test_a_bad_config_names_the_line_and_the_cause(space, text, said):
    space.write("config.yaml", text)
    with pytest.raises(DocfreshError) as error:
        Workspace.open(space.root / "config.yaml")
    assert said in str(error.value)


def sheet(**fields):
    return json.dumps({"id": "x", "sections": [], **fields}, indent=1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"id": "x"\n"name": "y"}', "data/x.json:2:1: not valid JSON"),
        (
            sheet(sections=[{"id": "s", "groups": [{"rows": [{"desc": "d"}]}]}]),
            'data/x.json:9: sections[0].groups[0].rows[0].cmd (section "s") is missing',
        ),
        (
            sheet(sections=[{"id": "s", "sources": ["file:///etc/passwd"], "groups": []}]),
            "must be an http:// or https:// URL",
        ),
        (sheet(sections=[{"id": "s", "groups": []}] * 2), 'two sections have the id "s"'),
        (sheet(id="../up"), "id may hold only letters"),
        (sheet(id="index.json"), "is the name of a file in snapshots/"),
        (sheet(id="KILN"), "is also that of data/kiln.json"),
        (sheet(lastVerified="01/02/2030"), 'lastVerified must be a date such as "2026-03-31"'),
        ('{"id": "x", "sections": [], "sections": []}', 'the key "sections" appears twice'),
        ("[" * 100_000, "nests deeper than the limit of 50"),
        (" " * (9 << 20), "larger than the limit of 8 MiB"),
        (sheet(notes="clay " * (2 << 20)), "larger than the limit of 8 MiB"),
        ('[{"cmd": "--soak"}]', "the sheet must be a mapping"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_sheet_names_the_place_and_the_cause(space, text, said):
    space.write("data/x.json", text)
    files, [error] = space.workspace.sheets()
    assert said in error and len(files) == 1


@pytest.mark.parametrize("rows", [0, 1, 1 << 20])
def test_other_json_in_data_is_passed_over_whatever_its_size(space, rows):
    space.write("data/sales.json", json.dumps([{"quarter": 3}] * rows))
    files, errors = space.workspace.sheets()
    assert (len(files), errors) == (1, [])


def test_a_sheet_in_utf_16_is_reported(space):
    (space.root / "data/x.json").write_text(sheet(), "utf-16")
    assert "not UTF-8" in space.workspace.sheets()[1][0]


def test_a_config_entry_for_no_sheet_is_an_error(space):
    space.write("config.yaml", "sheets:\n  klin: {}")
    assert space.workspace.sheets()[1][0].endswith(
        'config.yaml:2: no sheet in data/ has the id "klin". Did you mean "kiln"?'
    )
