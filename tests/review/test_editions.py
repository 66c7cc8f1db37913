"""What a sheet's readers are told of its changes."""

import json

import feedparser
import pytest

from pipeline.model.review import RowRecord
from pipeline.review.editions import changes_between
from tests.support.clones import clone
from tests.support.reviewing import accept_all, sign_off
from tests.support.space import ROWS


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (
            ["--a <t> :: Hold. Default `20m`."],
            ["--a <t> :: Hold. Default `30m`."],
            ["`--a`: the default is now `30m` (was `20m`)"],
        ),
        (["--a :: Dry.", "--b :: After `--a`."], ["--c :: Dry.", "--b :: After `--c`."], ["`--a` is now `--c`"]),
        (
            ["--a :: Dry the ware first."],
            ["--c :: Dry the ware slowly."],
            ["`--a` is now `--c`: Dry the ware slowly. Before: Dry the ware first."],
        ),
        (["Ctrl+A :: Press <kbd>Y</kbd>."], ["F4 :: Press <kbd>Y</kbd>."], ["`Ctrl+A` is now `F4`: Press `Y`."]),
        (["--a :: Dry."], ["--fan :: Blow fumes out."], ["`--fan`: Blow fumes out.", "`--a`"]),
        (["--a :: Dry. It beeps."], ["--a :: Dry. It rings."], ["`--a`: It rings. Before: It beeps."]),
        (["--a :: Dry. It beeps."], ["--a :: Dry."], ["`--a`: this no longer holds: It beeps."]),
        (["--a :: Dry.", "--b :: Wet."], ["--b :: Wet.", "--a ::  Dry."], []),
    ],
)
def test_what_is_told(before, after, told):
    def records(rows):
        return [RowRecord(section="s", cmd=row.split(" :: ")[0], desc=row.split(" :: ")[1]) for row in rows]

    assert [change.text for change in changes_between(records(before), records(after))] == told


def test_edits_by_hand_reach_the_list_and_the_feed_as_text(space):
    space.night()
    space.write_sheet([ROWS[0], "--beep :: Buzz <script>x</script> & [go](http://x.test) \x1b."])
    space.run("check")
    assert "No verified changes" in space.run("changes", "kiln").stdout
    accept_all(space)
    assert sign_off(space) == []
    space.run("check")
    text = space.run("changes", "kiln").stdout
    assert "### Removed\n\n- `--candle`" in text and "\\<script" in text and "\x1b" not in text
    assert clone(space).run("changes", "kiln").stdout == text
    assert json.loads(space.run("changes", "kiln", "--since=2999-01-01", "--json").stdout)["editions"] == []
    feed = feedparser.parse(space.root / "reports/public/kiln.atom", sanitize_html=False)
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert "<li><code>--beep</code>: Buzz &lt;script&gt;" in feed.entries[0].content[0].value
