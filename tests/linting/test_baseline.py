"""`lint --baseline`: only what has gone wrong since then fails."""

import json

import pytest

from tests.support.lint_project import listing

TOP = "Usage: kiln [OPTIONS] <COMMAND>\n\nCommands:\n  fire  Fire\n  {}  Read\n\nOptions:\n  --vent  Open\n"
FIRE = "Usage: kiln fire [OPTIONS]\n\nOptions:\n  --ramp <R>  Climb [possible values: {}]\n{}"
OLD = {"": TOP.format("log"), "fire": FIRE.format("low, high", "  --slow  Gently\n"), "log": "Usage: kiln log\n"}
NEW = {"": TOP.format("logbook"), "fire": FIRE.format("low", "\nThe switch --slow has gone.\n")}
LINES = ["kiln reline", "kiln fire --eager --ramp mid", "kiln fire --slow", "kiln log", "kiln fire --ramp high"]
WORDS = ("--subcommands", "--baseline", ".known.json")


@pytest.fixture
def known(project):
    project.install(OLD)
    project.write("a.md", listing(*LINES))
    assert project.lint(*WORDS, "--update-baseline").returncode == 0
    return project


def test_the_file_is_sorted_and_holds_no_places(known):
    text = known.read(".known.json")
    assert list(json.loads(text)["names"].items()) == [
        ("kiln fire", True),
        ("kiln fire --eager", False),
        ("kiln fire --ramp", True),
        ("kiln fire --slow", True),
        ("kiln fire mid (bad-choice)", False),
        ("kiln log", True),
        ("kiln reline", False),
    ]
    assert json.loads(text)["versions"] == {"kiln": "2.0.0"}
    known.write("a.md", "# Moved\n\n" + listing(*reversed(LINES)))
    known.lint(*WORDS, "--update-baseline")
    assert known.read(".known.json") == text


def test_old_faults_pass_and_a_new_one_fails(known):
    known.write(".known.json", "\ufeff" + known.read(".known.json").replace("\n", "\r\n"))
    done = known.lint(*WORDS)
    assert done.returncode == 0 and "The baseline excuses 2 lines." in done.stdout
    known.write("b.md", listing("kiln reline", "kiln rebrick"))
    assert known.found(*WORDS)["b.md"] == ["3:6 unknown-subcommand"]


def test_a_bump_names_only_what_it_broke(known):
    known.install(NEW, "3.0.0")
    assert [line for line in known.lint(*WORDS).stdout.splitlines() if line.startswith("a.md")] == [
        "a.md:4:11: error: `--slow` was in kiln 2.0.0. [unknown-option]",
        "a.md:5:6: error: `log` was in kiln 2.0.0. Did you mean `logbook`? [unknown-subcommand]",
        "a.md:6:18: error: `high` is no choice for `--ramp`; choose from low. [bad-choice]",
    ]


def test_a_dotted_option_is_lost_alone_or_with_its_parent(project):
    project.install({"": "Usage: kiln [options]\n\n  --lid  Shut\n  --lid.gap  Ajar\n"})
    project.write("a.md", listing("kiln --lid.gap --lid.other"))
    project.lint(*WORDS, "--update-baseline")
    project.install({"": "Usage: kiln [options]\n\n  --lid  Shut\n"})
    assert project.found(*WORDS) == {".known.json": [], "a.md": ["2:6 unknown-option"]}
    project.install({"": "Usage: kiln [options]\n\n  --vent  Open\n"})
    project.write("a.md", listing("kiln --lid.other"))
    assert "`--lid` was in kiln 2.0.0." in project.lint(*WORDS).stdout


def test_a_name_is_not_lost_because_its_help_was_not_read(known):
    assert known.found("--baseline", ".known.json")["a.md"] == []


def test_another_programs_names_are_kept(known):
    baseline = json.loads(known.read(".known.json"))
    baseline["versions"]["wheel"], baseline["names"]["wheel spin"] = "1.0", True
    known.write(".known.json", json.dumps(baseline))
    known.lint(*WORDS, "--update-baseline")
    assert json.loads(known.read(".known.json")) == baseline


@pytest.mark.parametrize("text", ["{}", "", "# Notes\n", '{"name": "pots"}', '{"docfresh_baseline": 1, "names": []}'])
def test_a_file_that_is_no_baseline_is_not_overwritten(project, text):
    project.write("a.md", listing("kiln --vent"))
    project.write(".known.json", text)
    done = project.lint(*WORDS, "--update-baseline")
    assert done.returncode == 2 and ".known.json is no baseline that docfresh wrote" in done.stderr
    assert project.read(".known.json") == text


def test_a_failed_run_writes_no_baseline(known):
    text = known.read(".known.json")
    known.write("a.md", listing("kiln --vent"))
    assert known.lint("a.md", "missing.md", *WORDS, "--update-baseline").returncode == 2
    assert known.read(".known.json") == text


def test_a_baseline_must_be_named_and_must_exist(project):
    assert "needs --baseline FILE" in project.lint("--update-baseline").stderr
    assert "Add --update-baseline" in project.lint(*WORDS).stderr


def test_what_it_will_excuse_is_named(project):
    project.install(OLD)
    project.write("a.yml", "steps:\n  - run: kiln reline\n  - run: kiln fire --ramp mid\n")
    project.write("package.json", '{"scripts": {"a": "kiln fire --ramp top"}}')
    named = "kiln fire mid (bad-choice), kiln fire top (bad-choice), kiln reline."
    assert named in project.lint(*WORDS, "--update-baseline").stdout
