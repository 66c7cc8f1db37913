from itertools import pairwise

import pytest

from pipeline.model.versions import find_version, is_older


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("kiln 2031-04-09", "2031-04-09"),
        ("kiln version 2031-04-09 (go1.30.2)", "2031-04-09"),
        ("The kiln tool, release 2031-04-09T10:00Z", "2031-04-09"),
        ("kiln 1.4.0 (2031-04-09)", "1.4.0"),
        ("Built 2031-04-09\nkiln 1.4.0", "1.4.0"),
        ("kiln/3.0.0-canary.7 linux", "3.0.0-canary.7"),
        ("3.0.0-RC2", "3.0.0-RC2"),
        ("3.0.0-SNAPSHOT", "3.0.0-SNAPSHOT"),
        ("3.0.0-linux-x64", "3.0.0"),
    ],
)
def test_finding_a_version(text, version):
    assert find_version(text) == version


@pytest.mark.parametrize(
    "in_order",
    [
        ["2.9.9", "3.0.0-canary.9", "3.0.0-canary.10", "3.0.0-Beta.1", "3.0.0-RC1", "3.0.0-rc.2", "3.0.0"],
        ["3.0.0-next", "3.0.0-next.4", "3.0.0"],
        ["3.0.0-nightly.20310409", "3.0.0-nightly.20310410", "3.0.0"],
        ["2030-12-31", "2031-04-09", "2031.4.10"],
    ],
)
def test_order(in_order):
    assert all(is_older(one, other) and not is_older(other, one) for one, other in pairwise(in_order))


def test_a_date_is_not_set_against_a_number():
    assert not is_older("1.4.0", "2031-04-09") and not is_older("2031-04-09", "1.4.0")
