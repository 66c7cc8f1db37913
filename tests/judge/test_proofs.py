"""A change is hidden only if it is proved a matter of looks. Any other is in a finding or a notice."""

# ruff: noqa: E501  (tables, one case a line)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.diff.compare import diff_of
from pipeline.snapshots.then_and_now import compare_all
from tests.support.judging import archive_of, help_text, judged, listed, verdicts

ROW = "--soak :: Hold the peak."
SOAK = "- `--soak`: Hold the peak."
WARM, LOAD, SEAL = "Warm the shelves for an hour.", "Load the mugs from the back.", "Seal the door with wet clay."


def entry(text):
    return f"# Flags\n\n## `--soak`\n\nHold the peak.\n\n## `--vent`\n\n{text}\n"


def guide(*blocks):
    return "\n\n".join(["# Guide", SOAK, "## Notes", *blocks])


def heads(*signatures):
    return tuple({"help": help_text("--soak  Hold the peak", f"{each}  Open the lid")} for each in signatures)


def entries(*texts):
    return tuple(map(entry, texts))


def fuels(gas, wood):
    return guide(f"| Fuel of the kiln | Default |\n|-|-|\n| Bottled gas | {gas} |\n| Split wood | {wood} |")


def real(then, now):
    return diff_of(*compare_all(archive_of(ROW, then, now))[:2]).real


HIDDEN = {
    "wrapping and markup": entries("Open the lid for `ten` mugs.", "Open *the*\nlid for [ten](x) mugs."),
    "capitals and stops": entries("Open the Roof Flap", "Open the roof flap."),
    "a sentence parted in two": entries("Open the lid; ring the bell.", "Open the lid. Ring the bell."),
    "a paragraph parted in two": entries(f"{WARM} {LOAD}", f"{WARM}\n\n{LOAD}"),
    "a quantity": entries("Waits `5m` for 24,000 points.", "Waits five minutes for 24000 points."),
    "the spacing of a key": entries("Press `Ctrl+V`.", "Press Ctrl + V."),
    "the label of a default": entries("Default: `slow`", "Defaults to `slow`."),
    "a prompt": entries("```\n$ kiln  --vent\n```", "```\nkiln --vent\n```"),
    "a build date": entries("Last updated on Mar 3, 2030", "Last updated on Mar 4, 2030"),
    "the order of entries": (f"{SOAK}\n- `--vent`: Open it.", f"- `--vent`: Open it.\n{SOAK}"),
    "a heading's capitals": (f"# Kiln Flags\n\n{SOAK}", f"# Kiln flags\n\n{SOAK}"),
}
READ = {
    "an entry on another page": ({"a.md": f"{SOAK}\n\n{WARM}", "b.md": LOAD}, {"a.md": WARM, "b.md": f"{SOAK}\n\n{LOAD}"}),
    "sentences swapped": (guide(f"{WARM} {LOAD}"), guide(f"{LOAD} {WARM}")),
    "paragraphs swapped": (guide(WARM, LOAD), guide(LOAD, WARM)),
    "paragraphs of an entry swapped": entries(f"{WARM}\n\n{LOAD}", f"{LOAD}\n\n{WARM}"),
    "bullets swapped": (guide(f"- {WARM}\n- {LOAD}"), guide(f"- {LOAD}\n- {WARM}")),
    "chapters swapped": (guide("## Warm", WARM, "## Load", LOAD), guide("## Load", LOAD, "## Warm", WARM)),
    "an item under another lead-in": (guide("Safe:", f"- {WARM}\n- {LOAD}", "Risky:", f"- {SEAL}"), guide("Safe:", f"- {WARM}", "Risky:", f"- {LOAD}\n- {SEAL}")),
    "an entry under another lead-in": (guide("Safe:", "- `--fan`: Blow.", "Risky:"), guide("Safe:", "Risky:", "- `--fan`: Blow.")),
    "cells swapped between rows": (fuels(5, 7), fuels(7, 5)),
    "a sentence under another parent heading": (guide("## Gas", "### Steps", WARM, LOAD, "## Wood", "### Steps", SEAL), guide("## Gas", "### Steps", WARM, "## Wood", "### Steps", LOAD, SEAL)),
    "a sentence under another page's heading": ({"a.md": guide(WARM, LOAD), "b.md": f"# Never\n\n{SEAL}"}, {"a.md": guide(WARM), "b.md": f"# Never\n\n{SEAL}\n\n{LOAD}"}),
    "a sentence that enters an entry": (guide(WARM, "- `--fan`: Blow."), guide(f"- `--fan`: Blow. {WARM}")),
    "the order of a list in a sentence": entries("Burns gas, wood or oil.", "Burns oil, wood or gas."),
    "brackets": entries("Needs gas and (air or draught).", "Needs (gas and air) or draught."),
    "an article": entries("Wipes a shelf.", "Wipes the shelf."),
    "a modal": entries("It will crack.", "It crack."),
    "a picture sign": entries("For raku: 👍", "For raku: 👎"),
    "a sign between words": entries("Set mode = slow.", "Set mode / slow."),
    "a dot that is a path": entries("Run kiln . here.", "Run kiln here."),
    "a space in code": entries("```\nrm -r /tmp/kiln\n```", "```\nrm -r / tmp/kiln\n```"),
    "quotes in code": entries('```\necho "$CONE"\n```', "```\necho '$CONE'\n```"),
    "the case of a default": entries("Default: Slow", "Default: slow"),
    "a pointer": entries("Open it. See Airing.", "Open it. See Recalls."),
    "the release that brought it": entries("Open it.", "Open it. Added in 3.1."),
    "a placeholder": heads("--vent <name>", "--vent <id>"),
    "an aside in a head": (guide("| Key | Action |\n|-|-|\n| `Ctrl+N (no Shift)` | Next |"), guide("| Key | Action |\n|-|-|\n| `Ctrl+N` | Next |")),
    "a copy of an entry on another page": ({"a.md": SOAK, "b.md": "# Unsafe"}, {"a.md": SOAK, "b.md": f"# Unsafe\n\n{SOAK}"}),
    "a default for every entry": tuple({"help": help_text("--soak  Hold the peak", *(f"--{x}{x}  Blow{end}" for x in "abc"))} for end in ("", " (default 3)")),
}  # fmt: skip


@pytest.mark.parametrize("name", HIDDEN)
def test_looks_are_hidden(name):
    assert real(*HIDDEN[name]) == []


@pytest.mark.parametrize("name", READ)
def test_what_has_no_proof_is_listed_and_leaves_a_bystander_fresh(name):
    report = judged(ROW, *READ[name])
    assert listed(report) and verdicts(report) == ["fresh"]


def test_a_page_at_a_new_address_needs_no_reading(space):
    space.night()
    space.site.pages["/new.md"] = space.site.pages["/flags.md"]
    space.write_sheet(sources=["/new.md"])
    assert space.night().findings == []


def test_a_renamed_heading_is_read_without_its_chapter():
    assert listed(judged(ROW, guide("## Before", WARM, LOAD), guide("## First", WARM, LOAD))) == ["Before", "First"]


def test_text_that_changes_places_is_not_hidden_by_renamed_headings():
    then, now = guide("## Gas kilns", WARM, "## Wood kilns", LOAD), guide("## Gas ovens", LOAD, "## Wood ovens", WARM)
    assert WARM in listed(judged(ROW, then, now))


def test_a_swap_is_not_hidden_by_an_edit():
    events = {change.event for change in real(guide(f"{WARM} {LOAD}"), guide(f"{LOAD[:-1]} wall. {WARM}"))}
    assert events == {"edited", "reordered"}


def test_a_removed_row_takes_no_other_change_with_it():
    row, page = (
        "--soak :: Its log is wiped after 30 days.",
        "{}\n- `--fan`: Blow.\n\n# Logs\n\nA log is wiped after {} days.",
    )
    assert "A log is wiped after 14 days." in listed(judged(row, page.format(SOAK, 30), page.format("", 14)))


BLOCKS = [
    WARM,
    LOAD,
    f"{SEAL} Stand back.",
    "Mind these:",
    "## Cooling",
    "### Cracks",
    "```\nkiln cool\n```",
    "- Wear gloves.",
]


@given(st.permutations(BLOCKS))
def test_any_other_order_of_prose_is_read(blocks):
    assert bool(real(guide(*BLOCKS), guide(*blocks))) == (blocks != BLOCKS)


def test_a_statement_has_its_successor_wherever_nothing_happened_to_it():
    then, now = (guide(WARM, f"- `--fan`: Blow. {LOAD} Runs {n} hours.", "## Doors", SEAL) for n in (2, 3))
    diff = diff_of(*compare_all(archive_of(ROW, then, now))[:2])
    [old], [new] = diff.old, diff.new
    assert [diff.successor(statement) for statement in old.statements] == new.statements


def test_sentences_of_an_entry_that_swap_places_are_read():
    assert [change.event for change in real(*entries(f"{WARM} {LOAD}", f"{LOAD} {WARM}"))] == ["reordered"]
