"""The cache and the workers save time, and change no result."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pipeline.diff import alignment
from pipeline.nightly.gather import MANY_PAGES
from pipeline.publish import latest
from pipeline.publish.latest import publish_steps
from pipeline.report import view
from pipeline.review import judged
from pipeline.review.verdicts import report_of
from pipeline.snapshots import cache
from pipeline.snapshots.results import PAGES_AT_ONCE
from tests.support.judging import help_text, kinds
from tests.support.reviewing import take
from tests.support.site import reply
from tests.support.space import ROWS


@pytest.fixture
def judged_here(monkeypatch):
    """The cmds of the rows that this very process judges."""
    cmds, real = [], judged.judge
    monkeypatch.setattr(judged, "judge", lambda row, *sources: cmds.append(row.cmd) or real(row, *sources))
    return cmds


def cold(space, sheet="kiln"):
    with space.opened(sheet) as opened, cache.memory_cache() as empty:
        return report_of(replace(opened.archive, cache=empty), opened.today)


def said(report):
    return report.rows, [finding.model_copy(update={"new": False}) for finding in report.findings]


@pytest.mark.parametrize("harm", ["delete", "damage", "upgrade"])
def test_a_cached_run_equals_a_cold_one(space, harm, monkeypatch):
    space.night()
    space.change("Sound", "Ring")
    space.night()
    warm = space.check()
    if harm == "delete":
        shutil.rmtree(space.root / ".cache")
    elif harm == "damage":
        space.write(".cache/docfresh/cache.db", "not a database" * 100)
    else:
        monkeypatch.setattr(cache, "code_digest", lambda: "another release")
    assert space.check() == warm
    assert "if-none-match" not in space.site.asked("/flags.md")[-1].headers


def test_a_quiet_night_judges_nothing_though_the_date_moves_on(space, judged_here):
    space.night()
    assert space.night().age_days == 1 and len(judged_here) == 3
    space.change("20m", "30m")
    first, later = space.night(), space.night()
    assert said(first) == said(later) and len(later.to_review) == 1 and len(judged_here) == 6


def test_a_step_judges_only_the_row_that_it_changes(space, judged_here):
    space.night()
    space.change("20m", "30m")
    [finding] = space.night().to_review
    judged_here.clear()
    with space.opened() as opened:
        take(opened, "fix", [finding])
    assert set(judged_here) == {"--soak <time>"}


def test_a_step_aligns_no_page_again(space, monkeypatch):
    space.night()
    space.change("20m", "30m")
    space.change("buzzer", "bell")
    finding = space.night().to_review[0]
    monkeypatch.setattr(alignment, "Pairing", lambda *_: pytest.fail("aligned again"))
    with space.opened() as opened:
        take(opened, "fix", [finding])
        warm = opened.report
    monkeypatch.undo()
    assert said(warm) == said(cold(space))


def test_a_new_flag_in_one_row_has_no_other_judged_again(space, judged_here):
    space.night()
    space.change("--candle", "--preheat")
    [finding] = space.night().to_review
    judged_here.clear()
    with space.opened() as opened:
        take(opened, "fix", [finding])
    assert set(judged_here) == {"--preheat"}


def test_a_new_flag_can_show_that_a_page_writes_flags_as_words(space):
    space.site.pages["/flags.md"] = "# Options\n\n- `max-cone`: The hottest cone.\n- `vent`: Open the lid."
    space.write_sheet(["--max-cone :: The hottest cone."])
    assert space.night().rows[0].verdict == "unsupported"
    space.write_sheet(["--max-cone :: The hottest cone.", "--vent :: Open the lid."])
    assert space.night().rows[0].verdict == "fresh"


def test_a_step_renders_only_what_it_changes(space, monkeypatch):
    space.write("data/other.json", json.dumps({**space.sheet, "id": "other"}).replace("--beep", "--candle "))
    space.night()
    space.change("buzzer", "bell")
    space.change("Dry the load", "Soak the load")
    space.night()
    html, viewed, real = space.root / "reports/latest.html", [], view._finding
    monkeypatch.setattr(view, "_finding", lambda *given: viewed.append(given[0].state) or real(*given))
    monkeypatch.setattr(latest, "render_markdown", lambda _: "# docfresh report, 2")
    with space.opened() as opened:
        take(opened, "accept", [each for each in opened.report.to_review if each.subject == "--beep"])
    for _ in ("with the cache", "without"):
        with cache.open_cache(space.root) as own:
            publish_steps(space.workspace, space.now, own, ["kiln"])
        viewed.append(html.read_text("utf-8"))
        shutil.rmtree(space.root / ".cache")
    assert viewed[0] == "accepted" and viewed[1] == viewed[-1] and "open" in viewed


def edit(space, change):
    sheet = space.sheet
    change(sheet)
    space.sheet_path.write_text(json.dumps(sheet))


CHANGES = {
    "a page": lambda space: space.change("20m", "30m"),
    "an outage": lambda space: space.site.pages.update({"/flags.md": reply(500)}),
    "help": lambda space: space.install(help_text("--soak <time>  Hold (default 9m)"), "2.0.0"),
    "a row": lambda space: edit(space, lambda s: s["sections"][0]["groups"][0]["rows"][0].update(desc="Default `1m`.")),
    "a lede": lambda space: edit(space, lambda sheet: sheet["sections"][0].update(lede="Pass `--gone` too.")),
    "a note": lambda space: edit(space, lambda sheet: sheet.update(footerNote="Pass `--gone` too.")),
    "the version": lambda space: edit(space, lambda sheet: sheet.update(version="9.0.0")),
    "a pin": lambda space: space.configure(tool={"pins": [{"cmd": "--beep", "exempt": "Known."}]}),
    "another section's page": lambda space: space.site.pages.update({"/news.md": "# 1.0.0\n\n- Added KILN_FUEL."}),
    "a changelog that is a page too": lambda space: space.change("Added", "Removed `--beep`.\n- Added", "/news.md"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_whatever_bears_on_a_result_is_in_its_key(space, change):
    space.site.pages["/news.md"] = "# 1.0.0\n\n- Added a lid."
    space.write_sheet([*ROWS[:2], "--candle :: Dry first, with `KILN_FUEL`.", "--vent :: Open it."], version="1.0.0")
    news = {"id": "news", "sources": [space.site.url("/news.md")], "groups": []}
    edit(space, lambda sheet: sheet["sections"].append(news))
    space.install(help_text("--vent  Open the lid"))
    space.configure(tool={"changelog": space.site.url("/news.md")})
    before = space.night()
    change(space)
    after = space.night()
    assert said(after) != said(before)
    assert said(after) == said(cold(space))


@pytest.mark.parametrize("pages_a_sheet", [10, MANY_PAGES + 10])
def test_in_a_large_workspace_other_processes_do_the_judging(space, judged_here, pages_a_sheet):
    numbers = range(MANY_PAGES + 10)
    space.site.pages |= {f"/{n}.md": f"# Flags\n\n- `--soak-{n}`: Hold it. Default: `5m`." for n in numbers}
    space.sheet_path.unlink()
    for first in numbers[::pages_a_sheet]:
        sections = [
            {
                "id": f"s{n}",
                "sources": [space.site.url(f"/{n}.md")],
                "groups": [{"rows": [{"cmd": f"--soak-{n}", "desc": "Hold. Default `5m`."}]}],
            }
            for n in numbers[first : first + pages_a_sheet]
        ]
        sheet = {"id": f"kiln{first}", "lastVerified": str(space.now.date()), "sections": sections}
        space.write(f"data/{first:03}.json", json.dumps(sheet))
    space.night(), space.night()
    space.change("5m", "9m", "/3.md")
    space.change("# Flags", "# Flags\n\nMind the heat.\n\n- `--vent`: Open it.", "/7.md")
    report = space.night()
    assert judged_here == []
    assert [(finding.kind, finding.subject) for finding in report.to_review] == [("default", "--soak-3")]
    assert [finding.kind for finding in report.notices] == ["new", "other-change"]
    assert report.to_review[0].id in (space.root / "reports/latest.html").read_text("utf-8")  # not the presumed page
    assert said(report) == said(cold(space, "kiln0"))


def test_a_sheet_that_cannot_be_checked_costs_no_other_its_reading(space):
    space.site.pages |= {f"/{n}.md": f"- `--flag-{n}`: Does it." for n in range(PAGES_AT_ONCE + 1)}
    space.night()
    pages = [f"/{n}.md" for n in range(PAGES_AT_ONCE + 1)] + ["/flags.md"]
    sections = [{"id": page, "sources": [space.site.url(page)], "groups": []} for page in pages]
    space.write("data/a.json", json.dumps({"id": "a", "sections": sections}))
    space.check()
    next((space.root / "snapshots/a/verified").iterdir()).write_text("edited")
    changed = reply(200, space.site.pages["/flags.md"].replace("20m", "30m"))
    space.site.pages["/flags.md"] = lambda handler: time.sleep(0.3) or changed(handler)
    report = space.check()
    assert len(report.errors) == 1 and kinds(report.sheets[0]) == ["default"]


def test_threads_get_their_own_results():
    with cache.memory_cache() as shared, ThreadPoolExecutor(4) as pool:
        numbers = list(range(50)) * 40
        assert list(pool.map(lambda n: shared.results(int, str(n), {"": lambda: n})[""], numbers)) == numbers
