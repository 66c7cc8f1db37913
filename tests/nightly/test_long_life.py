"""What would grow for ever is bounded."""

from datetime import timedelta

import pytest

from pipeline.snapshots import cache


@pytest.mark.parametrize(("days", "kept"), [(None, [0, 30, 31, 400]), (30, [0, 30]), (0, [0])])
def test_dated_reports_are_deleted_only_when_asked(space, days, kept):
    space.configure(keep_reports_days=days)
    days_ago = {age: space.now.date() - timedelta(days=age) for age in (0, 30, 31, 400)}
    dated = {age: space.write(f"reports/{day}-2.md", f"# docfresh report, {day}") for age, day in days_ago.items()}
    others = [space.write(f"reports/{name}", "") for name in ("2020-01-01-notes.md", "2020-01-01.pdf", "2020-01-02.md")]
    space.check()
    assert [age for age, path in dated.items() if path.exists()] == kept and all(path.exists() for path in others)


def test_the_cache_drops_its_oldest_entries_and_gives_the_space_back(space, monkeypatch):
    space.night()
    monkeypatch.setattr(cache, "MOST_BYTES", 500_000)
    with cache.open_cache(space.root) as opened:
        for number in range(50):
            opened.results(str, str(number), {"": lambda: "x" * 100_000})
        opened.prune()
    with cache.open_cache(space.root) as opened:
        assert opened.get(cache.Run, "kiln")
        assert [bool(opened.results(str, key, {"": str})[""]) for key in ("49", "0")] == [True, False]
    assert sum(map(len, space.files(".cache").values())) < 600_000
