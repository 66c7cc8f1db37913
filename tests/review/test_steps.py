"""A whole review by command, as a script or an agent would do it."""

import json

import pytest

from pipeline.model.steps import steps_of
from tests.support.clones import clone
from tests.support.judging import help_text, judged, kinds
from tests.support.reviewing import accept_all, sign_off


def ask(space, *arguments):
    return json.loads(space.run(*arguments, "--json").stdout)


def test_a_row_is_one_step_and_touched_rows_are_one_more():
    then = "- `--a`: Hold the peak. Default: `5m`.\n- `--b`: Buzz.\n- `--c`: Dry."
    now = "- `--a`: Drop the heat. Default: `9m`.\n- `--b`: Buzz. Mind it.\n- `--c`: Dry. Bring tea."
    steps = steps_of(judged(["--a :: Hold the peak. Default `5m`.", "--b", "--c"], then, now))
    assert [([f.kind for f in step.findings], len(step.rows)) for step in steps] == [
        (["default", "reworded"], 1),
        (["touched", "touched"], 2),
    ]


def test_a_review_in_json(space):
    space.night()
    space.change("buzzer", "bell")
    space.change("20m", "30m")
    space.run("check")
    default, reworded = (finding["id"] for finding in ask(space, "status")["sheets"][0]["findings"])
    assert ask(space, "show", reworded)["rows"][0]["line"] == 18
    assert ask(space, "explain", "kiln", "--beep")[0]["subjects"][0]["then"][0]["quote"].count("buzzer") == 1
    assert ask(space, "coverage", "kiln")["uncovered"] == {}
    after = ask(space, "edit", reworded, "--desc", "Ring the bell.")["sheets"][0]
    assert [finding["id"] for finding in after["findings"]] == [default] and space.rows[1] == "--beep :: Ring the bell."
    [left] = json.loads((space.root / "reports/latest.json").read_text())["sheets"][0]["findings"]
    assert (left["id"], left["new"]) == (default, True)
    assert "was not verified" in ask(space, "verify", "kiln")["said"][0]
    assert ask(space, "fix", default)["sheets"][0]["findings"] == []
    assert space.run("verify", "kiln", "--json").returncode == 0


def test_an_edit_that_the_sources_refute_stays_open(space):
    row = space.night().rows[0]
    assert "Now open" in space.run("edit", row.id, "--desc", "Default `99m`.").stdout
    assert kinds(space.night()) == ["mismatch"]


@pytest.mark.parametrize(
    ("desc", "left"), [("Hold. Default `20m`.", []), ("Default `20m`, which suits thin ware.", ["unconfirmed"])]
)
def test_a_fix_leaves_no_false_sentence_unflagged(space, desc, left):
    space.write_sheet([f"--soak :: {desc}"])
    space.night()
    space.change("20m", "90m")
    space.run("fix", space.night().to_review[0].id)
    assert "90m" in space.rows[0] and kinds(space.night()) == left


def test_a_conflict_offers_each_side(space):
    space.install(help_text("--soak <T>  Hold (default 9m)"))
    [conflict] = space.night().to_review
    assert "--take 9m or 20m" in space.run("fix", conflict.id).stderr
    space.run("fix", conflict.id, "--take", "9m")
    assert space.rows[0].endswith("Default `9m`.") and space.night().to_review == []
    public = json.loads((space.root / "reports/public/kiln.json").read_text())
    assert (public["state"], public["sections"][0]["caveats"]) == ("verified", [conflict.message])
    assert "verified" in (space.root / "reports/public/kiln.svg").read_text()


def test_new_subjects_are_drafted_like_their_neighbours_or_declined_for_good(space):
    space.install(help_text("--beep  Buzz"))
    space.night()
    space.install(help_text("--beep  Buzz", "--fan <SPEED>  blow the fumes out (default 3)", "--lamp  Light it up"))
    notices = {notice.subject: notice.id for notice in space.night().notices}
    space.run("accept", notices["--lamp"])
    assert sign_off(space) == [] and ask(space, "coverage", "kiln")["uncovered"] == {"bin/kiln --help": ["--fan"]}
    space.run("coverage", "kiln", "--draft", "--fan")
    assert space.rows[-1] == "--fan <speed> :: Blow the fumes out." and kinds(space.night()) == ["unconfirmed"]


def test_a_fresh_clone_verifies_with_the_date_of_the_recorded_check(space):
    space.install(help_text("--beep  Buzz"))
    space.night()
    assert sign_off(clone(space)) == [[]]
    space.change("buzzer", "bell")
    space.night(record=True)
    laptop = clone(space)
    (laptop.root / "bin/kiln").unlink()
    laptop.now = laptop.now.replace(year=laptop.now.year + 1, day=1)
    accept_all(laptop)
    assert sign_off(laptop) == [] and laptop.sheet["lastVerified"] == str(space.now.date())


def test_annotations_mark_the_line_and_stay_one_command(space):
    space.write_sheet(["--soak :: Default `5%`.", "%0A::error::x --nope"])
    lines = [line for line in space.run("check", "--annotate").stdout.split("\n") if line.startswith("::")]
    assert lines and all("file=data/kiln.json," in line and ",line=" in line and "%0A" not in line for line in lines)


def test_a_shared_default_makes_no_successor():
    nights = ("- `--vent`: Let fumes out. Default: false.", "- `--log`: Keep a record. Default: false.")
    findings = judged("--vent :: Vent. Default false.", *nights).to_review
    assert not any("--log" in (finding.hint or "") for finding in findings) and findings
