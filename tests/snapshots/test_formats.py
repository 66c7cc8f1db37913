"""Each format-N folder was written by the first release with that format. Never regenerate one."""

import shutil
from pathlib import Path

import pytest

from pipeline.snapshots.format_1 import _names
from tests.support.kills import killed_at

HERE = Path(__file__).parent


def outline(space):
    with space.opened() as opened:
        findings = {(f.kind, f.subject, f.state, f.decision and f.decision.note) for f in opened.report.findings}
        texts = {name: (kept.latest, kept.verified) for name, kept in opened.state.sources.items()}
        return findings, texts, [row.confirmed for row in opened.report.rows], opened.state.reviews


def save(space):
    with space.opened() as opened:
        opened.save()


@pytest.mark.parametrize("folder", sorted(path.name for path in HERE.glob("format-*")))
def test_a_workspace_of_any_release_opens_whole(space, folder):
    shutil.copytree(HERE / folder, space.root, dirs_exist_ok=True)
    stored = space.files()
    findings, texts, confirmed, reviews = before = outline(space)
    assert {("conflict", "--soak", "accepted"), ("unsupported", "kiln glaze", "accepted")} <= {f[:3] for f in findings}
    assert "the rows stand" in {note for *_, note in findings}
    assert len(texts) == 4 and all(confirmed) and [review.action for review in reviews].count("verify") == 1
    assert space.files() == stored, "looking changes nothing"
    save(space)
    assert outline(space) == before and not (space.root / "snapshots/kiln/decisions.json").exists()


@pytest.mark.parametrize("step", range(0, 24, 2))
def test_an_upgrade_that_is_killed_loses_nothing(space, monkeypatch, step):
    shutil.copytree(HERE / "format-1", space.root, dirs_exist_ok=True)
    before = outline(space)
    with space.opened() as opened, killed_at(step, monkeypatch):
        opened.save()
    assert outline(space) == before
    save(space)
    assert outline(space) == before


@pytest.mark.parametrize(("text", "name", "is_named"), [("`ALT-C` runs it", "Alt+C", True), ("Pass -A", "-a", False)])
def test_a_decision_of_format_1_knows_a_chord_in_any_spelling(text, name, is_named):
    assert _names(text, name) is is_named
