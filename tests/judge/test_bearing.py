"""Whether a change bears on what a row says, and the edits that a change gives."""

import pytest

from pipeline.read.facts.values import value_of
from tests.support.judging import judged, kinds, listed, verdicts

VENT = "--vent :: Open the lid vent while drying."
ENTRY = "## `--vent`\n\nOpen the lid vent while the ware dries.\n\n{}"
LONG = ENTRY.format(" ".join(f"Shelf {number} holds mugs." for number in range(9)) + " {}")
GUIDE = "# Guide\n\nLoad the kiln the evening before.\n\n{}"


def in_guide(old, new, page=ENTRY):
    return [{"a.md": page.format(""), "b.md": GUIDE.format(text)} for text in (old, new)]


def in_page(page, old, new):
    return [page.format(old), page.format(new)]


LEFT_ALONE = {
    "an example": (VENT, *in_page(ENTRY, "```\nkiln fire jugs --vent\n```", "```\nkiln fire vases --vent\n```")),
    "an example in a sentence": (VENT, *in_page(ENTRY, "Example: `kiln --vent a`", "Example: `kiln --vent b`")),
    "words dropped that the row does not use": (VENT, *in_page(ENTRY, "It hums and clicks.", "It hums.")),
    "an aside in a long entry": (VENT, *in_page(LONG, "", "Potters write songs about it.")),
    "a story that names it": (VENT, *in_guide("We use `--vent` on Mondays.", "We use `--vent` on Sundays.")),
    "another sentence with two of its words": (VENT, *in_guide("Open the door while loading.", "Shut the door.")),
    "another heading": (
        VENT,
        "## Heat\n\n- `--cone`: Heat.\n- `--vent`: Open the lid vent.\n\n## Air\n\nText.",
        "## Heat\n\n- `--cone`: Heat.\n\n## Air\n\nText.\n\n- `--vent`: Open the lid vent.",
    ),
}
SHOWN = {
    "the row is the example": ("kiln fire jugs --vent :: Fire jugs.", *in_page(ENTRY, "```\nkiln fire jugs --vent\n```", "```\nkiln fire --vent jugs\n```")),
    "a limit in a long entry": (VENT, *in_page(LONG, "", "It does nothing unless the fan runs.")),
    "a limit on another page": (VENT, *in_guide("", "`--vent` has no effect on gas kilns.")),
    "an unbacked row, and any edit to its entry": ("--vent :: Lets steam out.", *in_page(ENTRY, "It hums and clicks.", "It hums.")),
    "all, and a new sentence on it": ("--vent :: Opens all flaps.", *in_guide("", "The roof flap stays shut with `--vent`.")),
    "only, and another way": ("--vent :: The only way to air a wet load.", *in_guide("", "A fan is a second way to air a wet load.")),
    "a second entry that says the opposite": (VENT, *in_guide("", "- `--vent`: Seal the lid vent for a reduction firing.")),
}  # fmt: skip


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_a_change_that_bears_on_no_claim_is_only_listed(name):
    report = judged(*LEFT_ALONE[name])
    assert verdicts(report) == ["fresh"] and listed(report)


@pytest.mark.parametrize("name", SHOWN)
def test_a_change_that_could_break_a_claim_shows_the_row(name):
    assert verdicts(judged(*SHOWN[name])) in (["touched"], ["stale"])


@pytest.mark.parametrize(
    "now", ["Choose how hot to fire.\n- `--cone`: Open the roof damper.", "No longer has any effect."]
)
def test_an_entry_that_now_means_something_else_is_stale(now):
    then = "- `--vent`: Open the roof damper.\n- `--cone`: Choose how hot to fire."
    assert verdicts(judged("--vent :: Open the damper.", then, f"- `--vent`: {now}")) == ["stale"]


SOAK = "- `--soak`: Hold the peak. {}"
EDITS = [
    ("Hold. Unset by default.", *in_page(SOAK, "Default: `unset`.", "Default: `5m`."), "Hold. Default `5m`."),
    ("Hold. Short form `-s`.", "- `-s`, `--soak`: Hold.", "- `--soak`: Hold.", "Hold."),
    ("Hold (alias `-s`) at the top.", "- `-s`, `--soak`: Hold.", "- `--soak`: Hold.", "Hold at the top."),
    ("Hold. Short form `-s`.", "- `-s`, `--soak`: Hold.", "- `-S`, `--soak`: Hold.", "Hold. Short form `-S`."),
    ("Hold.", *in_page(SOAK, "", "Deprecated: use `--dwell`."), "Hold. Deprecated: use `--dwell`."),
    ("Hold", *in_page(SOAK, "", "Deprecated."), "Hold. Deprecated"),
    ("Hold. Deprecated.", *in_page(SOAK, "Deprecated.", "Much loved."), "Hold."),
    ("Logs to `~/a.log`.", *in_page(SOAK, "It logs to `~/a.log`.", "It logs to `~/b.log`."), "Logs to `~/b.log`."),
    ("Needs firmware 3.7.", *in_page(SOAK, "It needs firmware 3.7.", "It needs firmware 3.9."), "Needs firmware 3.9."),
    (
        "For three clays: `red` (cheap), `white`, and `black`.",
        *in_page(SOAK, "For `red`, `white` and `black` clay.", "For `red`, `grey`, `white` and `black` clay."),
        "For four clays: `red` (cheap), `grey`, `white`, and `black`.",
    ),
    ("`low`, `mid` or `top`.", *in_page(SOAK, "One of `low`, `mid`, `top`.", "One of `low`, `top`."), "`low` or `top`."),
]  # fmt: skip


@pytest.mark.parametrize(("desc", "then", "now", "mended"), EDITS)
def test_a_change_gives_an_edit_in_the_rows_own_style(desc, then, now, mended):
    report = judged(f"--soak :: {desc}", then, now)
    assert [edit.value for finding in report.to_review for edit in finding.edits] == [mended]
    assert verdicts(judged(f"--soak :: {mended}", then, now)) in (["fresh"], ["touched"])


def test_a_row_that_has_the_new_value_already_is_not_shown():
    nights = in_page(SOAK, "It logs to `~/a.log`.", "It logs to `~/b.log`.")
    assert kinds(judged("--soak :: Logs to `~/b.log`.", *nights)) == []


def test_an_unsure_rename_is_offered_and_never_made_in_bulk():
    then, now = "- `--soak-secs`: How long to hold the peak.", "- `--soak-ms`: How long to hold the peak."
    [finding] = judged("--soak-secs", then, now).to_review
    assert finding.edits == [] and [edit.needs_reading for edit in finding.options["--soak-ms"]] == [True]


STALE = {
    "the sentence that it copies has other words": ("--vent :: Raise the flap.", *in_page("- `--vent`: {} the flap.", "Raise", "Bolt")),
    "its list has grown": ("--ramp :: Any of `slow`, `fast`.", *in_page("- `--ramp`: Climb. One of `slow`, `fast`{}.", "", ", `cone`")),
    "its key does something else": (
        "Ctrl+G :: Show the glaze chart.",
        "| Action | Keys |\n|---|---|\n| Show the glaze chart. | `Ctrl+G` |",
        "| Action | Keys |\n|---|---|\n| Show the glaze chart. | `F4` |\n| Start the fan. | `Ctrl+G` |",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", STALE)
def test_a_change_to_what_the_row_states_makes_it_stale(name):
    assert verdicts(judged(*STALE[name])) == ["stale"]


def test_a_row_with_no_backing_is_shown_when_text_on_it_arrives():
    row = "comparison signs :: Use `==` or `!=`."
    assert verdicts(judged(row, *in_page(GUIDE, "", "The comparison signs are `==`, `!=` and `<`."))) != ["fresh"]


def test_a_row_that_starts_with_deprecated_has_said_so():
    nights = in_page(SOAK, "", "Deprecated: use `--dwell`.")
    assert "deprecated" not in kinds(judged("--soak :: Deprecated spellings of `--dwell`.", *nights))


@pytest.mark.parametrize(("then", "now"), [("[a:80]", "a:80"), ('"`date`,`time`"', '"date,time"')])
def test_another_spelling_of_a_default_is_no_new_default(then, now):
    assert value_of(then) == value_of(now)


def test_a_file_is_not_deprecated_with_the_keys_in_it():
    nights = in_guide("", "Old keys in `kiln.json` are deprecated.", "- `kiln.json`: The settings.{}")
    assert "deprecated" not in kinds(judged("kiln.json :: The settings.", *nights))


def test_a_list_with_an_entry_in_it_is_not_reordered_by_a_change_elsewhere():
    page = "# Order\n\nThe first that is set wins:\n\n1. `kiln --soak <T>`\n2. the job\n3. the default\n\n# More\n\n{}"
    report = judged("kiln --soak <T> :: Wins over the job.", *in_page(page, "Wear gloves.", "Wear thick mitts."))
    assert verdicts(report) == ["fresh"] and "the job" not in str([finding.evidence for finding in report.findings])
