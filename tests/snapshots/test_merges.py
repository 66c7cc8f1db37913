import re

import pytest

from tests.support.clones import clone, git, merge
from tests.support.judging import kinds
from tests.support.reviewing import accept_all, sign_off


@pytest.fixture
def two(space):
    space.night()
    space.change("buzzer", "bell")
    space.change("Dry the load overnight", "Never dry the load")
    space.night()
    return space, clone(space)


def test_two_branches_settle_different_findings(two):
    for space, finding in zip(two, two[0].check().sheets[0].to_review, strict=True):
        space.run("accept", finding.id)
    assert merge(*two) == []
    report = two[0].night()
    assert (report.to_review, len(report.accepted)) == ([], 2)


def test_a_nightly_check_and_a_review(two):
    nightly, laptop = two
    laptop.check()
    accept_all(laptop)
    assert sign_off(laptop) == []
    nightly.change("20m", "30m")
    nightly.night()
    assert merge(nightly, laptop) == []
    assert kinds(nightly.check(offline=True).sheets[0]) == ["default"]


def test_two_checks_that_read_different_text_conflict_and_the_advice_works(two):
    for space, old, new in zip(two, ("20m", "30m"), ("30m", "40m"), strict=True):
        space.change(old, new)
        space.night()
    assert merge(*two)
    [error] = two[0].check().errors
    assert "sources.json has a merge conflict" in error
    assert git(two[0].root, *re.search("`git (.+?)`", error)[1].split()).returncode == 0
    assert any("to 40m" in finding.message for finding in two[0].night().to_review)
