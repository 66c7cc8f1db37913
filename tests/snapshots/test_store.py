import re
import shutil

import pytest

from pipeline.model.source import Format, Side
from pipeline.snapshots.state import file_of
from tests.support.judging import kinds
from tests.support.space import FLAGS
from tests.support.systems import needs_links


def baseline(space):
    return next((space.root / "snapshots/kiln/verified").iterdir())


@pytest.mark.parametrize(
    ("harm", "said", "is_kept"),
    [
        (lambda space: baseline(space).write_text("Edited"), "has been changed", True),
        (lambda space: baseline(space).unlink(), "is missing", True),
        (lambda space: space.write("snapshots/kiln/sources.json", "<<<<<<< HEAD"), "has a merge conflict", True),
        (lambda space: space.write("snapshots/kiln/baseline.json", "{"), "baseline.json is damaged", True),
        (lambda space: (space.root / "snapshots/kiln/sources.json").unlink(), "sources.json is missing", True),
        (lambda space: shutil.rmtree(space.root / "snapshots/kiln"), "sources.json is missing", False),
    ],
)
def test_a_damaged_baseline_is_named_and_replaced_only_on_request(space, harm, said, is_kept):
    space.night()
    harm(space)
    before = space.files()
    [error] = space.check().errors
    assert said in error and "git checkout HEAD --" in error and space.files() == before
    assert kinds(space.night(new_baseline=True)) == kinds(space.night()) == ([] if is_kept else ["unconfirmed"])


@pytest.mark.parametrize("name", ["sources.json", "baseline.json"])
def test_a_new_baseline_never_replaces_one_that_is_whole(space, name):
    space.night()
    space.change("20m", "30m")
    space.night()
    space.write(f"snapshots/kiln/{name}", "<<<<<<< HEAD")
    assert kinds(space.night(new_baseline=True)) == ["default"]


def test_rows_whose_baseline_is_lost_are_no_longer_confirmed(space):
    space.night()
    space.change("buzzer", "bell")
    space.night()
    baseline(space).unlink()
    assert kinds(space.night(new_baseline=True)) == ["unconfirmed"]


def test_a_hook_that_trims_white_space_harms_nothing(space):
    space.site.pages["/flags.md"] = FLAGS.replace("|\n", "| \t\n").rstrip("\n")
    space.night()
    space.change("20m", "30m")
    before = space.night().findings
    for name, data in space.files().items():
        space.write(name, (data and re.sub(r"[ \t]+$", "", data.decode(), flags=re.M).rstrip("\n") + "\n") or "")
    assert [finding.id for finding in space.night().findings] == [finding.id for finding in before]


def test_a_newer_format_is_refused(space):
    space.night()
    space.write("snapshots/kiln/sources.json", '{"format": 3, "shape": "other"}')
    assert "Upgrade docfresh" in space.check(new_baseline=True).errors[0]


def test_a_lost_latest_reading_is_fetched_again(space):
    space.night()
    space.change("20m", "30m")
    space.night()
    shutil.rmtree(space.root / "snapshots/kiln/latest")
    assert kinds(space.night()) == ["default"]


def test_a_full_disk_loses_nothing(space):
    resource = pytest.importorskip("resource")
    space.night()
    before = space.files()
    space.change("20m", "30m")
    done = space.run("check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))
    assert done.returncode == 2 and "cannot be written" in done.stderr and space.files() == before
    assert [(finding.kind, finding.new) for finding in space.night().findings] == [("default", True)]


@needs_links
def test_a_link_cannot_lead_snapshots_out_of_the_workspace(space, tmp_path):
    (tmp_path / "outside").mkdir()
    (space.root / "snapshots/kiln").mkdir(parents=True)
    (space.root / "snapshots/kiln/latest").symlink_to(tmp_path / "outside")
    assert "symbolic link" in space.check().errors[0] and not any((tmp_path / "outside").iterdir())


def test_no_two_urls_share_a_file():
    urls = ["/a/b", "/A/b", "/a-b", "/a/b/", "/a/b?x=1", "/a/b.md", "/../../b", "/" + "é" * 500]
    names = [file_of(f"https://docs.test{url}", Side.LATEST, Format.MARKDOWN).lower() for url in urls]
    assert len(set(names)) == len(urls) and all(name.count("/") == 1 and len(name) < 100 for name in names)
