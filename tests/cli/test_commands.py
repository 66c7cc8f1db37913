import json

import pytest

from pipeline import __version__
from pipeline.model.finding import Verdict


def test_the_demo_shows_every_verdict_and_ends_verified(space, tmp_path):
    done = space.run("demo", str(tmp_path / "demo"))
    assert done.returncode == 0 and all(verdict in done.stdout for verdict in Verdict)
    assert "Verified kiln" in done.stdout and str(tmp_path / "demo/reports/latest.html") in done.stdout
    loop = ["Fixed the rows", "other-change", "Verified kiln", "1 new subject waiting", "### Added", "### Renamed"]
    assert sorted(loop, key=done.stdout.index) == loop
    found = json.loads((tmp_path / "demo/reports/latest.json").read_text())["sheets"][0]["findings"]
    assert {"conflict", "renamed", "removed", "new"} <= {finding["kind"] for finding in found}
    assert space.run("check", "--offline", "--config", str(tmp_path / "demo/config.yaml")).returncode == 0


def test_json_is_the_report_and_nothing_else(space):
    done = space.run("--config", str(space.root / "config.yaml"), "check", "kiln", "--json", cwd="/")
    assert (done.returncode, done.stdout) == (0, (space.root / "reports/latest.json").read_text())
    assert json.loads(done.stdout)["sheets"][0]["rows"][0]["evidence"][0]["line"] == 5


def test_explain_and_coverage(space):
    space.write_sheet(["--soak <time> :: Default `20m`."])
    space.night()
    explained = space.run("explain", "kiln", "--soak").stdout
    assert "Subject: the flag --soak" in explained and "Defined in flags.md" in explained and "\x1b" not in explained
    assert "--beep, --candle" in space.run("coverage", "data/kiln.json").stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("check oven", 'No sheet is called "oven"'),
        ("check --config nowhere.yaml", "no such file"),
        ("check --trust http://127.0.0.1/x", "is not a source"),
        ("show 00000000", "No finding has the id"),
        ("accept", "either by id"),
        ("explain kiln --sok", 'Did you mean "--soak <time>"'),
        ("review", "needs a terminal"),
        ("frobnicate", "No such command"),
    ],
)
def test_misuse_exits_2_and_says_why(space, words, said):
    done = space.run(*words.split())
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr


@pytest.mark.parametrize(
    ("which", "key"), [("sheet", "lastVerified"), ("config", "max_age_days"), ("report", "sheets")]
)
def test_schema(space, which, key):
    assert key in json.loads(space.run("schema", which).stdout)["properties"]


def test_version(space):
    assert space.run("--version").stdout == f"docfresh {__version__}\n"
