"""docfresh replaces and deletes only what it wrote, and stores nothing that git was told to leave out."""

import json
import subprocess

import pytest

from tests.support.space import FLAGS, program


@pytest.mark.parametrize(
    "name",
    [
        "reports/latest.md",
        "reports/latest.html",
        "reports/latest.json",
        "reports/public/kiln.svg",
        "reports/public/kiln.json",
        "snapshots/index.json",
        "snapshots/kiln/sources.json",
        "snapshots/kiln/baseline.json",
    ],
)
def test_a_file_in_the_way_is_refused_with_a_way_out(space, name):
    path = space.write(name, '{"quarter": 3}')
    done = space.run("check")
    assert (done.returncode, path.read_text()) == (2, '{"quarter": 3}')
    assert name in done.stderr and "--config docfresh/config.yaml" in done.stderr


def test_files_beside_ours_stay(space):
    space.configure(keep_reports_days=1)
    names = [f"reports/{space.now.date()}.md", "reports/2001-02-03.json", "reports/public/sales.svg", "data/sales.json"]
    names += ["reports/public/sales.json", "snapshots/kiln/latest/notes.md", "snapshots/kiln/reviews.json"]
    names += ["snapshots/kiln/reviews/mine.json", "snapshots/ui/button.snap"]
    paths = [space.write(name, '{"quarter": 3}') for name in names]
    assert [space.run(*command).returncode for command in (["check"], ["verify", "kiln"], ["check"])] == [0, 0, 0]
    assert {path.read_text() for path in paths} == {'{"quarter": 3}'}
    assert not (space.root / "reports/public/ui.svg").exists()


def test_a_config_of_something_else_is_left_alone_and_so_are_its_reports(space):
    files = {"config.yaml": "database: shop\n", "reports/latest.md": "Sales.\n", "notes.md": "- `--soak`: Hold.\n"}
    paths = {space.write(name, text): text for name, text in files.items()}
    for command in (["check"], ["init", "notes.md", "--docs", "notes.md"]):
        done = space.run(*command)
        assert done.returncode == 2 and "--config docfresh/config.yaml" in done.stderr
    assert all(path.read_text() == text for path, text in paths.items())


@pytest.mark.parametrize(("source", "is_stored"), [("manual", False), ("manual/*", False), ("manual/own.md", True)])
def test_what_git_ignores_or_a_link_leads_to_is_stored_only_if_it_is_named(space, source, is_stored):
    space.write("manual/flags.md", FLAGS)
    space.write("manual/own.md", "The door code is heron.")
    space.write(".gitignore", "own.md\n")
    (space.root / "manual/more.md").symlink_to(space.write("diary.md", "The safe code is plover."))
    subprocess.run([program("git"), "init", "-q"], cwd=space.root, check=True)
    space.sheet_path.unlink()
    space.write("kiln.md", "- `--soak`: Hold.\n")
    space.write("config.yaml", json.dumps({"sheets": {"kiln": {"file": "kiln.md", "sources": [source]}}}))
    space.run("check")
    stored = b"".join(space.files().values())
    assert (b"heron" in stored, b"plover" in stored, b"buzzer" in stored) == (is_stored, False, not is_stored)


def test_a_refused_sheet_loses_its_badge_when_another_is_verified(space):
    other = space.write("data/other.json", json.dumps({**space.sheet, "id": "other"}))
    space.run("check")
    other.write_text(other.read_text().replace("20m", "5m"))
    assert space.run("verify", "--all").returncode == 1
    assert json.loads((space.root / "reports/public/other.json").read_text())["state"] == "stale"
