"""A source that was stored under a name with less of its URL masked."""

import re
import shutil
from pathlib import Path

from pipeline.model import urls
from pipeline.model.source import Format, Side
from pipeline.review.decisions import accept
from pipeline.snapshots.state import file_of
from tests.support.judging import kinds, verdicts

QUERY = "?ticket=open-sesame"


def outline(space):
    with space.opened() as opened:
        opened.save()
        findings = sorted((finding.kind, finding.state) for finding in opened.report.findings)
        return (
            findings,
            verdicts(opened.report),
            {(kept.latest, kept.verified) for kept in opened.state.sources.values()},
        )


def test_a_workspace_of_format_1_keeps_its_baseline(space):
    fixture = Path(__file__).parent / "format-1"
    shutil.copytree(fixture, space.root, dirs_exist_ok=True)
    expected = outline(space)
    shutil.rmtree(space.root)
    shutil.copytree(fixture, space.root)
    old = re.search(r'"(http[^"]*flags\.md)"', space.sheet_path.read_text())[1]
    for path in space.root.rglob("*.json"):
        path.write_text(path.read_text().replace(f'"{old}"', f'"{old}{QUERY}"'))
    for side in Side:
        before, after = (
            space.root / "snapshots/kiln" / file_of(name, side, Format.MARKDOWN) for name in (old, old + QUERY)
        )
        before.rename(after)
    assert outline(space) == outline(space) == expected
    assert not any("sesame" in name or b"sesame" in data for name, data in space.files().items())


def test_a_change_a_decision_and_an_index_all_survive(space, monkeypatch):
    space.site.pages |= {"/gone.md": "Stir the glaze.", "/llms.txt": f"- [Glaze](/glaze.md{QUERY})"}
    space.write_sheet(sources=[f"/flags.md{QUERY}", f"/gone.md{QUERY}"])
    space.configure(tool={"index": space.site.url("/llms.txt")})
    with monkeypatch.context() as earlier:
        earlier.setattr(urls, "PLAIN_NAMES", {"ticket"})
        space.night()
        del space.site.pages["/gone.md"]
        [gone] = [finding for finding in space.night().findings if finding.kind == "source-gone"]
        assert "sesame" in gone.subject
        with space.opened() as opened:
            accept(opened, [next(each for each in opened.report.findings if each.id == gone.id)])
            opened.save()
    space.change("20m", "30m")
    report = space.night()
    assert (kinds(report), report.notes, report.notices) == (["default"], [], [])
    assert [finding.kind for finding in report.accepted] == ["source-gone"]
