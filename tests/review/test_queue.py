"""A new subject waits until it gets a row or is declined."""

import json
import shlex

import pytest

from tests.support.clones import clone
from tests.support.judging import judged
from tests.support.reviewing import sign_off
from tests.support.served import answered, press, served
from tests.support.space import ROWS

FAN = "| `--fan <SPEED>` | | blow the fumes out, `$(id)` or 'not' |\n"
LIDS = "\n## Lids\n\n- `--lift`: Lift the lid.\n- `--drop`: Drop the lid.\n"


def ask(space, *arguments):
    return json.loads(space.run(*arguments, "--json").stdout)


def follow(space, command):
    return ask(space, *shlex.split(command)[1:], "--brief")["next"]


@pytest.fixture
def waiting(space):
    space.night()
    space.site.pages["/flags.md"] += FAN + LIDS + "\n## Tips\n\n- `--dry`: Dry.\n"
    space.run("check")
    space.run("accept", "--kind", "other-change")
    assert sign_off(space) == []


def test_new_subjects_outlive_verify_under_their_ids_and_the_best_comes_first(space, waiting):
    queue = space.night().queue
    assert [each.subject for each in queue] == ["--fan", "--lift", "--drop", "--dry"]
    assert sign_off(space) == [] and [each.id for each in clone(space).night().queue] == [each.id for each in queue]


def test_a_script_adds_one_and_declines_all_under_a_heading(space, waiting):
    step = follow(space, follow(space, ask(space, "next")["commands"]["add"])["commands"]["verify"])
    assert space.rows[3] == "--fan <speed> :: Blow the fumes out, `$(id)` or 'not'."
    assert (step["do"], step["heading"]["title"], step["heading"]["subjects"]) == ("add", "Lids", 2)
    step = follow(space, step["heading"]["decline"])
    assert ask(space, "next", "--skip", step["findings"][0]["id"])["do"] == "nothing"
    assert follow(space, step["commands"]["decline"])["do"] == "nothing"


def test_the_page_offers_the_best_and_declines_many(space, waiting):
    with served(space) as page:
        page.locator("summary", has_text="Lids").click()
        page.get_by_role("button", name="Decline all 2").click()
        answered(page, "Declined a row for 2 new subjects.")
        page.locator(".step:visible", has_text="--fan").get_by_role("button", name="Draft a row").click()
        press(page, "Control+Enter", "Added the row --fan")
    assert [each.subject for each in space.night().queue] == ["--dry"]


def test_a_row_in_ones_own_words_can_be_undone_and_has_no_twin(space):
    space.night()
    assert space.run("add", "kiln", "--cmd=--beep", "--desc", "Again.").returncode == 2
    assert "no section" in space.run("add", "kiln", "--cmd=-x", "--desc=y", "--section=z").stderr
    assert "Now open" in space.run("add", "kiln", "--cmd=--invented", "--desc", "Mine.").stdout
    assert space.rows == [*ROWS, "--invented :: Mine."] and space.run("undo").returncode == 0 and space.rows == ROWS


def test_a_word_that_is_no_name_of_the_program_is_left_out():
    page = "# Flags\n\n- `--a`: Heat it.\n\n# Paying\n\n- `--b`: Cool it.\n"
    more = "- `PayPal`: One way to pay.\n- `pay.limit`: The most to spend.\n- `payDay`: When. Default: `1`.\n"
    assert {each.subject for each in judged("--a", page, page + more).queue} == {"pay.limit", "payDay"}


@pytest.mark.parametrize(
    ("neighbour", "says", "cmd"),
    [
        ("--out-format text|json", "Read one of: `cone`, `ramp`.", "--in-format cone|ramp"),
        ("--out-format <fmt>", "Read it so. Default: `cone`.", "--in-format <fmt>"),
        ("--out=FILE", "Read it so. Default: `cone`.", "--in-format=FORMAT"),
        ("--out <file>", "Read it so. Default: `false`.", "--in-format"),
    ],
)
def test_a_draft_has_the_placeholder_that_its_neighbours_would_have(neighbour, says, cmd):
    page = "- `--out`: Write it.\n- `--out-format`: Write it so.\n"
    assert judged(neighbour, page, f"{page}- `--in-format`: {says}\n").queue[0].edits[0].value["cmd"] == cmd


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (
            "| Flag | What |\n|---|---|\n| `--soak` | Hold. |\n\nRun `kiln --beep` first.\n",
            "Hold. |\n| `--fan` | Blow. |\n",
        ),
        ("```sh\nkiln --soak 5m  # Hold.\n```\n", "```\n\n- `--fan`: Blow.\n"),
    ],
    ids=["beside a sentence", "a flag is no line of code"],
)
def test_where_a_row_goes_in_a_mixed_section(space, text, added):
    sheet = space.write("guide.md", f"# kiln\n\n{text}")
    space.configure(sheets={"guide": {"file": "guide.md", "sources": [space.site.url("/flags.md")]}})
    space.run("check")
    assert space.run("add", "guide", "--cmd=--fan", "--desc=Blow.").returncode == 0 and added in sheet.read_text()
