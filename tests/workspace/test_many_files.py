"""Folders and globs of sheets, and local files as sources."""

import json
import re

import pytest

from pipeline.diff import alignment
from pipeline.errors import DocfreshError
from pipeline.model.finding import Kind
from pipeline.model.sheet import SHEET_ID
from pipeline.workspace.sheet_entries import id_of_match
from tests.support.space import FLAGS

SOAK, BEEP, CANDLE = "- `--soak`: Hold the peak. Default `20m`.\n", "- `--beep`: Buzz.\n", "- `--candle`: Dry first.\n"


@pytest.fixture
def notes(space):
    space.sheet_path.unlink()
    for name, rows in {"a": SOAK, "deep/b": BEEP, "none": "Nothing here yet.\n"}.items():
        space.write(f"notes/{name}.md", f"Last verified: {space.now.date()}\n\n{rows}")
    space.write("manual/flags.md", FLAGS)
    space.configure(tool={"file": "notes", "sources": ["manual/*.md"]})
    return space


def files(space):
    found, errors = space.workspace.sheets()
    assert errors == []
    return {file.sheet.id: file.label for file in found}


def findings(space):
    report = space.check()
    assert report.errors == []
    return [(sheet.id, finding.kind, finding.subject) for sheet in report.sheets for finding in sheet.to_review]


@pytest.mark.parametrize("pattern", ["notes", "./notes/", "notes/**/*.md", "notes/**", "notes/{a,deep/b}.md"])
def test_each_match_with_a_command_is_a_sheet(notes, pattern):
    for name in ("logo.png", "package.json", ".old/c.md", "node_modules/x/README.md"):
        notes.write(f"notes/{name}", BEEP)
    (notes.root / "notes/link.md").symlink_to("a.md")
    notes.configure(tool={"file": pattern})
    assert files(notes) == {"kiln.a": "notes/a.md", "kiln.deep.b": "notes/deep/b.md"}


def test_no_two_paths_get_one_id():
    names = ["a.md", "a.txt", "a/txt.md", "a.txt.md", "a b.md", "a-b.md", "a/b.md", "a.b.md", "é.md", "è.md", "a-.md"]
    ids = [id_of_match("k", name) for name in (*names, "x" * 99 + ".md", "x" * 99 + "y.md")]
    assert len(set(ids)) == len(ids) and all(re.fullmatch(SHEET_ID, each) for each in ids)


def test_matches_come_and_go_but_a_renamed_one_does_not_lose_its_past(notes):
    assert findings(notes) == []
    (notes.root / "notes/deep/b.md").unlink()
    notes.write("notes/0.md", f"Last verified: {notes.now.date()}\n\n{CANDLE}")
    assert findings(notes) == [] and list(files(notes)) == ["kiln.0", "kiln.a"]
    (notes.root / "notes/a.md").rename(notes.root / "notes/z.md")
    assert "rename that folder to snapshots/kiln.z" in notes.check().errors[0]


def test_a_sheet_is_named_by_its_id_entry_folder_or_file(notes):
    def called(name):
        return [file.sheet.id for file in notes.workspace.sheets([name])[0]]

    assert called("kiln") == called("notes") == ["kiln.a", "kiln.deep.b"]
    assert called("kiln.deep.b") == called("notes/deep/b.md") == called("b.md") == ["kiln.deep.b"]
    notes.write("notes/deep/a.md", CANDLE)
    with pytest.raises(DocfreshError, match="could be"):
        called("a.md")


def test_a_glob_of_sheets_that_matches_nothing_is_an_error_with_its_line(notes):
    notes.configure(tool={"file": "guides/*.md"})
    assert re.search(r"config.yaml:\d+: .* no file matches", notes.check().errors[0])


def test_what_docfresh_writes_is_never_a_sheet_or_a_source(notes):
    notes.configure(tool={"file": ".", "sources": ["**/*", ".cache/**", "manual"]})
    notes.check()
    (notes.root / "notes/report.md").symlink_to("../reports/latest.md")
    (notes.root / "notes/kept").symlink_to("../snapshots")
    sheets = notes.check().sheets
    assert [sheet.file for sheet in sheets] == ["manual/flags.md", "notes/a.md", "notes/deep/b.md"]
    assert [each.source for each in sheets[0].sources if each.status == "ok"] == [
        "notes/a.md", "notes/deep/b.md", "notes/none.md"
    ]  # fmt: skip
    notes.configure(tool={"file": "notes/kept/**/*.md"})
    assert notes.check().sheets == []


@pytest.mark.parametrize("target", ["../.env", "../../elsewhere.md", "../reports/latest.md"])
@pytest.mark.parametrize("source", ["manual/flags.md", "manual"])
def test_a_link_cannot_make_a_source_of_another_file(notes, target, source):
    notes.check()  # or the report would be somebody else's
    path = notes.root / "manual" / target
    path.write_bytes((path.read_bytes() if path.exists() else b"") + b"hunter2")
    (notes.root / "manual/flags.md").unlink()
    (notes.root / "manual/flags.md").symlink_to(target)
    notes.configure(tool={"sources": [source]})
    assert findings(notes) and b"hunter2" not in b"".join(notes.files().values())


@pytest.mark.parametrize("source", ["manual/flags.md", "file:manual/flags.md"])
def test_a_json_sheet_cannot_name_a_local_file(space, source):
    space.write("manual/flags.md", FLAGS)
    space.write_sheet(sources=[source])
    assert "must be an http" in space.check().errors[0]


def test_a_local_source_is_watched_however_it_is_saved_and_named(notes):
    notes.configure(tool={"sources": ["manual\\flags.md"]})
    notes.check()
    before = notes.files()
    notes.write("manual/flags.md", "\ufeff" + FLAGS.replace("\n", "\r\n"))
    assert findings(notes) == [] and notes.files() == before
    notes.write("manual/flags.md", FLAGS.replace("20m", "30m"))
    assert findings(notes) == [("kiln.a", Kind.DEFAULT, "--soak")]


@pytest.mark.parametrize("sources", [["manual/flags.md"], ["manual/f*.md"], ["manual"]])
def test_a_deleted_source_is_a_finding(notes, sources):
    notes.write("manual/other.md", "# Other\n\nThe lid opens upwards.\n")
    notes.configure(tool={"sources": sources})
    notes.check()
    (notes.root / "manual/flags.md").unlink()
    assert ("kiln.a", Kind.SOURCE_GONE, "manual/flags.md") in findings(notes)
    assert "fresh" not in [row.verdict for sheet in notes.check().sheets for row in sheet.rows]


def test_the_files_of_a_changelog_are_its_releases(notes):
    notes.write("changes/1.2.0.md", "- `--beep` is louder.\n")
    notes.write("changes/1.10.0.md", "- `--soak` is longer.\n")
    notes.configure(tool={"changelog": "changes/*.md"})
    assert notes.check().sheets[0].versions.changelog == "1.10.0"


def test_what_sheets_share_is_run_fetched_and_compared_once(notes, monkeypatch):
    notes.script(f'echo "$*" >> "{notes.root}/ran"; printf "Usage: kiln\\n  --vent  Open it\\n"')
    notes.write("notes/c.md", "- `kiln fire --candle --hidden`: Dry first.\n")
    notes.configure(tool={"help": [["bin/kiln", "--help"]], "sources": [notes.site.url("/flags.md")]})
    notes.check()
    notes.change("20m", "30m")
    compared, real = [], alignment.Pairing
    monkeypatch.setattr(alignment, "Pairing", lambda *sides: compared.append(1) or real(*sides))
    report = notes.check()
    assert (len(compared), len(notes.site.asked("/flags.md")), (notes.root / "ran").read_text()) == (
        1,
        2,
        "--help\n" * 2,
    )
    for sheet in report.sheets:
        quoted = set(re.findall(r'"file":"(snapshots/[^"]+)"', sheet.model_dump_json()))
        assert quoted and all(f"/{sheet.id}/" in file and (notes.root / file).is_file() for file in quoted)


def test_a_bad_probe_is_one_finding_and_leaves_every_sheet_unchecked(notes):
    notes.configure(tool={"help": [["bin/none", "--help"]]})
    assert findings(notes) == [("kiln.a", Kind.SOURCE_UNREADABLE, "bin/none --help")]
    assert json.loads((notes.root / "reports/public/kiln.deep.b.json").read_text())["state"] == "not checked"
    assert "A source could not be read; see kiln.a." in (notes.root / "reports/latest.html").read_text()
    assert notes.check(sheets=["kiln.deep.b"]).exit_code == 3
    assert notes.run("verify", "kiln.deep.b").returncode != 0
