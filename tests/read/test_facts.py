import pytest

from pipeline.model.versions import find_version, is_older
from pipeline.read.facts.choices import choices_in
from pipeline.read.facts.defaults import default_in
from pipeline.read.facts.deprecation import standing_in
from pipeline.read.facts.values import agree
from pipeline.read.words import words


@pytest.mark.parametrize(
    ("sentence", "default"),
    [
        ("Hold time (default 5m0s)", "5m0s"),
        ('Mode [default: "a b"]', "a b"),
        ("Defaults to five minutes.", "five minutes"),
        ("The default value is 24,000.", "24,000"),
        ("One of `slow` (default) or `fast`.", "slow"),
        ("It is enabled by default.", "enabled"),
        ("By default, it waits up to 90 seconds.", "90 seconds"),
        ("Default keybindings", None),
        ("Defaults to the current folder.", None),
        ("Use colour (default)", None),
        ("Zero means no limit (this is the default).", None),
        ("Before 2.0, the default is 10.", None),
        ("Restores the default profile.", None),
    ],
)
def test_defaults(sentence, default):
    found = default_in(sentence)
    assert (found and found.written) == default


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("Speed (slow, medium, fast)", "slow medium fast"),
        ("Speed: slow or fast.", "slow fast"),
        ("[possible values: slow]", "slow"),
        ("Must be one of `slow` (for thick pots, or wet ones), `fast`.", "slow fast"),
        ("A speed, such as `slow` or `fast`.", None),
        ("Speed (e.g., slow, fast)", None),
        ("Speed: `slow`, `fast`, or any number.", None),
        ("Speed (slow, fast, etc.)", None),
        ("Name (string, optional)", None),
        ("Use `--slow` or `--fast`.", None),
    ],
)
def test_choices(sentence, values):
    found = choices_in(sentence)
    assert (found and " ".join(found.values)) == values


@pytest.mark.parametrize(
    ("sentence", "standing"),
    [
        ("Deprecated: use `--preheat`.", "deprecated"),
        ("Dry the load (deprecated)", "deprecated"),
        ("This flag is now deprecated.", "deprecated"),
        ("It will be removed in 3.0.", "deprecated"),
        ("`--candle` was removed in 2.0.", "removed"),
        ("This option is no longer supported.", "removed"),
        ("Warn about deprecated programs.", None),
        ("An old log will be removed and made anew.", None),
        ("Lists the files that were removed.", None),
    ],
)
def test_standing(sentence, standing):
    found = standing_in(sentence)
    assert (found and found.standing) == standing


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("5m0s", "five minutes", True),
        ("1h30m", "90m", True),
        ("24,000", "24000", True),
        ("true", "enabled", True),
        ("0", "0s", True),
        ("30", "30s", True),
        ("$HOME/.kiln/", "~/.kiln", True),
        ("5m", "5s", False),
        ("1.10", "1.1", False),
    ],
)
def test_values(one, other, same):
    assert agree(one, other) is same


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Press `Ctrl+C` (e.g. twice).", "Press ctrl + c, for example, twice", True),
        ("It can't take `b`, `a` or `c`.", "It cannot take a, b, or c.", True),
        ("Tried in order: env, file", "Tried in order: file, env", False),
        ("Use -v.", "Use -V.", False),
        ("At least >= 3", "At least <= 3", False),
        ("Keeps 1.5 days", "Keeps 15 days", False),
    ],
)
def test_sameness_of_words(one, other, same):
    assert (words(one) == words(other)) is same


def test_versions_are_compared_as_versions():
    assert find_version("kiln v1.4.11 (linux)") == "1.4.11"
    assert is_older("1.9.0", "1.10.0") and is_older("2.0.0-beta.1", "2.0")
    assert not is_older("1.10", "1.10.0") and not is_older("latest", "1.0")
