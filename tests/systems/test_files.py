"""What Windows does otherwise with files."""

import threading

import pytest

from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.model.file_names import portable
from pipeline.snapshots.lock import locked
from tests.support.space import FLAGS
from tests.support.systems import ON_WINDOWS, only_on_windows


@pytest.mark.parametrize(
    ("name", "held"),
    [("aux", "aux_"), ("CON.md", "CON_.md"), ("com1.a.b", "com1_.a.b"), ("config.md", "config.md"), ("a.nul", "a.nul")],
)
def test_names_of_devices(name, held):
    assert portable(name) == held


@pytest.mark.skipif(ON_WINDOWS, reason="Windows cannot hold the old name")
def test_a_snapshot_that_was_stored_under_the_name_of_a_device_is_renamed(space):
    space.site.pages["/aux.md"] = FLAGS
    space.write_sheet(sources=["/aux.md"])
    space.night()
    stored = space.files()
    for path in (paths := list(space.root.glob("snapshots/kiln/*/aux_.*"))):
        path.rename(path.with_name(path.name.replace("aux_", "aux")))
    assert len(paths) == 2 and space.night().findings == []
    assert space.files() == stored


@only_on_windows
def test_an_id_that_names_a_device_is_refused(space):
    space.write("data/kiln.json", space.sheet_path.read_text().replace('"id": "kiln"', '"id": "aux"'))
    assert space.check().errors == ['data/kiln.json: Windows allows no folder "aux". Change its id.']


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    write_atomically(path := tmp_path / "sheet.md", "old\n")
    closing = threading.Timer(0.1, path.open().close)
    closing.start()
    write_atomically(path, "new\n")
    closing.join()
    assert path.read_bytes() == b"new\n"


@only_on_windows
def test_a_file_that_stays_open_is_left_as_it_was(tmp_path):
    write_atomically(path := tmp_path / "sheet.md", "old\n")
    with path.open(), pytest.raises(DocfreshError, match=r"sheet\.md: cannot be written: .* open in another program"):
        write_atomically(path, "new\n")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old\n"]


def test_the_lock_keeps_another_process_out(space):
    with locked(space.root, "verify", space.now):
        assert "locked by `docfresh verify`" in space.run("check").stderr
    assert space.run("check").returncode == 0
