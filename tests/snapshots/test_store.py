import resource
import shutil
from pathlib import Path

import pytest

from pipeline.model.source import Format, Side
from pipeline.snapshots.state import file_of
from tests.support.judging import kinds

FORMAT_1 = Path(__file__).parent / "format-1"


def baseline(space):
    return next((space.root / "snapshots/kiln/verified").iterdir())


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (lambda space: baseline(space).write_text("Edited"), "has been changed"),
        (lambda space: baseline(space).unlink(), "is missing"),
        (lambda space: space.write("snapshots/kiln/sources.json", "<<<<<<< HEAD"), "sources.json is damaged"),
        (lambda space: (space.root / "snapshots/kiln/sources.json").unlink(), "sources.json is missing"),
        (lambda space: shutil.rmtree(space.root / "snapshots/kiln"), "sources.json is missing"),
    ],
)
def test_a_damaged_baseline_is_named_and_replaced_only_on_request(space, harm, said):
    space.night()
    harm(space)
    before = space.files()
    [error] = space.check().errors
    assert said in error and "git restore" in error and space.files() == before
    assert space.night(new_baseline=True).findings == space.night().findings == []


def test_a_newer_format_is_refused(space):
    space.night()
    space.write("snapshots/kiln/sources.json", '{"format": 2, "shape": "other"}')
    assert "Upgrade docfresh" in space.check(new_baseline=True).errors[0]


def test_a_lost_latest_reading_is_fetched_again(space):
    space.night()
    space.change("20m", "30m")
    space.night()
    shutil.rmtree(space.root / "snapshots/kiln/latest")
    assert kinds(space.night()) == ["default"]


def test_a_full_disk_loses_nothing(space):
    space.night()
    before = space.files()
    space.change("20m", "30m")
    done = space.run("check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert done.returncode == 2 and "cannot be written" in done.stderr and space.files() == before
    assert [(finding.kind, finding.new) for finding in space.night().findings] == [("default", True)]


def test_a_link_cannot_lead_snapshots_out_of_the_workspace(space, tmp_path):
    (tmp_path / "outside").mkdir()
    (space.root / "snapshots/kiln").mkdir(parents=True)
    (space.root / "snapshots/kiln/latest").symlink_to(tmp_path / "outside")
    assert "symbolic link" in space.check().errors[0] and not any((tmp_path / "outside").iterdir())


def test_no_two_urls_share_a_file():
    urls = ["/a/b", "/A/b", "/a-b", "/a/b/", "/a/b?x=1", "/a/b.md", "/../../b", "/" + "é" * 500]
    names = [file_of(f"https://docs.test{url}", Side.LATEST, Format.MARKDOWN).lower() for url in urls]
    assert len(set(names)) == len(urls) and all(name.count("/") == 1 and len(name) < 100 for name in names)


def test_a_workspace_stored_in_format_1_opens_whole(space):
    """That folder was written by the first release. Never regenerate it; add another for a new format."""
    shutil.copytree(FORMAT_1, space.root, dirs_exist_ok=True)
    with space.desk() as desk:
        found = {(finding.kind, finding.subject, finding.state) for finding in desk.report.findings}
        assert {("conflict", "--soak", "accepted"), ("unsupported", "kiln glaze", "accepted")} <= found
        assert desk.report.accepted[0].decision.note == "the rows stand"
        assert (len(desk.state.reviews), len(desk.state.sources)) == (1, 4)
        before = space.files()
        desk.store.save(desk.state)
    assert space.files() == before
