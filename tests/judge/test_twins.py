"""Setting identical passages aside saves time, and changes no diff."""

import random

import pytest

from pipeline.diff import align, compare
from pipeline.diff.compare import diff_of
from pipeline.snapshots.choice import compare_all
from tests.support.judging import archive_of

LINES = [
    *(f"\n## {title}\n" for title in ("Firing", "Cooling", "Deprecated", "`kiln fire`")),
    *(f"\n{text}\n" for text in ("Mind the heat.", "Open the lid slowly, and stand well back.", "Do this:")),
    *(f"- `--{flag}`: {text}" for flag in ("soak", "vent", "cone") for text in ("Hold the peak.", "Default: `5m`.")),
    *(f"1. {item}" for item in ("Load the shelves.", "Shut the door.", "`--beep`: Ring the bell.", "`--dry`: Dry it.")),
    "\n```sh\nkiln fire --soak 5m\nkiln cool\n```\n",
]


def diff(before, after):
    return diff_of(*compare_all(archive_of("--soak", before, after))[:2])


def told(found):
    def place(statement):
        return statement and (statement.origin.side, statement.line, statement.text)

    changes = [(c.event, c.cosmetic, [*map(place, c.then)], [*map(place, c.now)]) for c in found.changes]
    return changes, [place(found.successor(each)) for source in found.then for each in source.statements]


@pytest.mark.parametrize("seed", range(10))
def test_the_diff_is_the_same_with_none_set_aside(seed, monkeypatch):
    dice = random.Random(seed)
    for _ in range(20):
        before = dice.choices(LINES, k=25)
        after = before.copy()
        moved = after.pop(dice.randrange(len(after)))
        after.insert(dice.randrange(len(after)), dice.choice([moved, dice.choice(LINES), ""]))
        pages = "\n".join(before), "\n".join(after)
        quick = told(diff(*pages))
        with monkeypatch.context() as patched:
            for module in (align, compare):
                patched.setattr(module, "twins_of", lambda *_: {})
            assert quick == told(diff(*pages))


def test_no_statement_is_made_of_a_chapter_that_has_not_changed():
    page = "## Firing\n\nMind the heat.\n\n- `--vent`: Open it.\n\n## Cooling\n\nWait an hour."
    found = diff(page, page.replace("an hour", "a day"))
    [now] = found.now
    assert len(found.real) == 1
    assert [each.text for each in now.page.passages if each in now.indexes] == ["Wait a day."]
