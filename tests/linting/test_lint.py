"""`docfresh lint` as a child process, in a folder with no config."""

import json
import re
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from pipeline.report.sarif import RULES, line_hashes
from pipeline.usage.misuse import MisuseKind
from tests.support.lint_project import KILN, ROOT, listing

FLAG_TABLE = "| Flag | Use |\n|---|---|\n| `--cone` | The cone. |\n| `--fast` | Hurry. |\n"
FILES = {
    "right.md": (listing("kiln --vent fire mugs --cone 6", "oven --fast", "kiln log --any"), []),
    "empty.md": ("", []),
    "continued.md": (listing("$ kiln fire mugs \\", "    --fast", "kiln --output"), ["3:5 unknown-option"]),
    "saved.md": ("\ufeffRun é `kiln bake`.\r\n\r\n`kiln fire --cone` sets it.\r\n", ["1:13 unknown-subcommand"]),
    "cell.md": ("| Flag | Example |\n|---|---|\n| `--vent` | `kiln --vent=1` |\n", ["3:20 value-for-switch"]),
    "flags.md": (f"## kiln fire\n\n{FLAG_TABLE}", ["6:4 unknown-option"]),
    "unsettled.md": (f"## Flags\n\n{FLAG_TABLE}", []),
    "default.md": ("- `kiln fire --cone`: Default `4`.\n", ["1:4 mismatch"]),
    "alias.md": ("- `kiln fire`: Alias: `kiln f`.\n", []),
    "old.md": (listing("kiln fire mugs --old"), ["2:1 deprecated"]),
    "heredoc.md": (listing("cat <<END", "kiln bake", "END"), []),
    "exempt.md": (
        "<!-- docfresh: ignore -->\n" + listing("kiln a1") + listing("kiln b1  # docfresh: ignore", "kiln c1"),
        ["7:6 unknown-subcommand"],
    ),
    "exempt_whole.md": (listing("kiln fire a --fast \\", "  --cone 6  # docfresh: ignore", "kiln fire b"), []),
    "ci.yml": ("name: kiln bake\nsteps:\n  - run: |\n      kiln --fast\n", ["4:12 unknown-option"]),
    "Dockerfile": ("FROM kiln\nRUN true && \\\n  kiln fire a b\n", ["3:15 extra-operand"]),
    "guide.rst": ("Use\n===\n\n    ``kiln fire a`` will fire.\n\n::\n\n    kiln --fast\n", ["8:10 unknown-option"]),
    "sheet.json": (
        '{"id": "k", "sections": [{"id": "a", "groups": [{"rows": [\n{"cmd": "kiln --fast"}]}]}]}',
        ["2:15 unknown-option"],
    ),
}


def test_each_fault_has_its_place_and_each_probe_runs_once(project):
    for name, (text, _) in FILES.items():
        project.write(name, text)
    assert project.found(*FILES, "--subcommands") == {name: found for name, (_, found) in FILES.items()}
    assert (project.root / "bin/kiln.ran").read_text().splitlines() == ["--help", "fire --help", "log --help"]


def test_it_speaks_as_a_compiler_and_writes_nothing(project):
    project.write("docs/a.md", listing("kiln fire '\x1b窯' --pyromter"))
    project.write("docs/CHANGELOG.md", listing("kiln bake"))
    done = project.lint("docs", "--subcommands")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "docs/a.md:2:16: error: `kiln fire` has no option `--pyromter`. Did you mean `--pyrometer`? [unknown-option]",
        "    kiln fire '\ufffd窯' --pyromter",
        "                    ^^^^^^^^^^",
        "  kiln fire --help: Usage: kiln fire [OPTIONS] <LOAD>",
        "",
        "1 error in 1 line checked, in 1 file. --fix --unsafe-fixes would change 1.",
        "Skipped as about the past or the future: docs/CHANGELOG.md.",
    ]
    assert sorted(path.name for path in project.root.iterdir()) == ["bin", "docs"]


def test_no_subcommand_is_run_unasked(project):
    project.write("a.md", listing("kiln fire mugs --fast"))
    done = project.lint("a.md")
    assert done.returncode == 0 and "Add --subcommands" in done.stdout
    assert (project.root / "bin/kiln.ran").read_text() == "--help\n"


@pytest.mark.parametrize(
    ("heading", "ran"),
    [
        ("## kiln fire", ["--help", "fire --help"]),
        ("## `kiln fire` <!-- docfresh: ignore -->", ["--help"]),
        ("<!-- docfresh: off -->\n\n## kiln fire\n\n<!-- docfresh: on -->", ["--help"]),
    ],
)
def test_an_exempt_heading_has_no_subcommand_run(project, heading, ran):
    project.write("a.md", f"{heading}\n\n{FLAG_TABLE}\n" + listing("kiln log  # docfresh: ignore"))
    project.lint("a.md", "--subcommands")
    assert project.read("bin/kiln.ran").splitlines() == ran


def test_a_subcommand_that_ignores_help_finds_nothing_to_work_on(project):
    project.write("bin/kiln", KILN.replace("esac", '"log --help") rm -f ./*.md;;\nesac'))
    project.write("a.md", listing("kiln log"))
    assert "kiln log --help could not be read" in project.lint("a.md", "--subcommands").stdout
    assert project.read("a.md") == listing("kiln log")


def test_fix_mends_dashes_and_only_unsafe_fixes_take_a_near_name(project):
    text = "\ufeffRun `kiln –vent`.\r\n\r\n```sh\r\nkiln fire é --pyromter --cones 6\r\n```\r\n"
    project.write("a.md", text)
    project.lint("a.md", "--subcommands", "--unsafe-fixes")
    assert project.read("a.md") == text
    done = project.lint("a.md", "--subcommands", "--fix")
    assert project.read("a.md") == text.replace("–", "--")
    assert done.returncode == 1 and "Fixed 1. --fix --unsafe-fixes would change 1." in done.stdout
    done = project.lint("a.md", "--subcommands", "--fix", "--unsafe-fixes")
    assert project.read("a.md") == text.replace("–", "--").replace("mter", "meter")
    assert done.returncode == 1 and "Fixed 1." in done.stdout and "a.md:4:25: error" in done.stdout


def test_fix_leaves_dashes_that_are_shown_as_a_mistake(project):
    files = {
        "both.md": "Type `kiln --vent`, never `kiln -vent`.\n",
        "refused.md": listing("$ kiln -vent", "kiln: what is '-vent'?"),
        "smoke.sh": "if ! kiln -vent; then echo refused; fi\n",
        "lenient.sh": "kiln -vent || echo refused\n",
        "search.sh": 'grep "kiln -vent" notes\n',
        "labelled.md": listing("# Wrong:", "kiln -vent"),
        "title.md": "## `kiln -vent`\n",
        "title.rst": "``kiln -vent``\n==============\n",
    }
    for name, text in files.items():
        project.write(name, text)
    assert "--fix --unsafe-fixes would change 8." in project.lint(*files, "--fix").stdout
    assert {name: project.read(name) for name in files} == files


def sheet(cmd):
    row = f'{{"desc": "kiln –vent", "note": {{"cmd": "kiln –vent"}}, "cmd": "{cmd}"}}'
    return f'\ufeff{{"id": "k", "sections": [{{"id": "a", "title": "kiln –vent", "groups": [{{"rows": [{row}]}}]}}]}}'


GRID = "+------------------+-----+\n| ``kiln {}``  | Air |\n+------------------+-----+\n"
SIMPLE = "===============  ===\nType             For\n===============  ===\n``kiln {}``  Air\n===============  ===\n"
EDITS = {
    "twice.md": (
        "Run `kiln –vent`, wait, and run `kiln –vent`.\n",
        "Run `kiln --vent`, wait, and run `kiln --vent`.\n",
    ),
    "grid.rst": (GRID.format("-vent ") + "\nRun ``kiln -vent``.\n", GRID.format("-vent ") + "\nRun ``kiln --vent``.\n"),
    "same_width.rst": (GRID.format("--Vent"), GRID.format("--vent")),
    "simple.rst": (SIMPLE.format("-vent ") + "\n``kiln -vent``\n", SIMPLE.format("-vent ") + "\n``kiln --vent``\n"),
    "plain.json": (sheet("kiln –vent"), sheet("kiln --vent")),
    "escaped.json": (sheet(r"A=\"\ud83d\udd25\" kiln \u2013vent"), sheet(r"A=\"\ud83d\udd25\" kiln --vent")),
}


def test_an_edit_takes_the_place_of_its_own_word_and_moves_no_column(project):
    for name, (before, _) in EDITS.items():
        project.write(name, before)
    done = project.lint(*EDITS, "--fix", "--unsafe-fixes")
    assert {name: project.read(name) for name in EDITS} == {name: after for name, (_, after) in EDITS.items()}
    assert re.findall(r"(\S+): error.*?also at (\S+)", done.stdout, re.S) == [("grid.rst:2:10", "simple.rst:4:8")]


@pytest.mark.parametrize("more", [[], ["--fix"], ["--unsafe-fixes"]])
def test_diff_prints_a_patch_and_writes_nothing(project, more):
    text = "Run `kiln fire é --pyromter`.\r\n\r\nThen run `kiln –vent`."
    project.write("my docs/a.md", text)
    command = project.command("my docs", "--subcommands", "--diff", *more)
    done = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True, check=False)
    assert (done.returncode, project.read("my docs/a.md")) == (1, text) and b"2 errors" in done.stderr
    subprocess.run(["git", "apply", "-p0"], input=done.stdout, cwd=project.root, capture_output=True, check=True)
    near_name = "meter" if "--unsafe-fixes" in more else "mter"
    assert project.read("my docs/a.md") == text.replace("–", "--").replace("mter", near_name)


def test_diff_goes_with_no_other_format(project):
    done = project.lint("a.md", "--diff", "--sarif")
    assert done.returncode == 2 and "Give only one of" in done.stderr


def test_what_cannot_be_read_hides_no_other_fault(project):
    project.write("a.md", listing("kiln --fast", "wheel --spin"))
    done = project.lint("a.md", "b.md", "--program", "no-wheel")
    assert done.returncode == 2 and "a.md:2:6: error" in done.stdout
    assert "b.md: cannot be read" in done.stderr and done.stderr.count("the program no-wheel was not found") == 1


def test_a_page_backs_a_hidden_option(project, site):
    site.pages["/flags.md"] = "# Flags\n\n- `--fast`: Climb as quickly as the elements allow.\n"
    project.write("a.md", listing("kiln --fast", "kiln --quick"))
    assert project.found("a.md", "--docs", site.url("/flags.md")) == {"a.md": ["3:6 unknown-option"]}
    project.write("reference/flags.md", site.pages["/flags.md"])
    assert project.found("a.md", "--docs", "reference") == {"a.md": ["3:6 unknown-option"]}
    assert "there is no such file" in project.lint("a.md", "--docs", "none.md").stderr


def test_help_that_lacks_most_options_gets_one_note(project):
    project.write("bin/kiln", "#!/bin/sh\nprintf 'Usage: kiln [options]\\n\\n  --vent  Open\\n'")
    project.write("a.md", listing(*(f"kiln --{name}" for name in ("git", "npm", "tag", "push", "ci", "vent"))))
    done = project.lint("a.md")
    assert done.returncode == 0 and "Help lacks too many names" in done.stdout
    project.write("a.md", listing("kiln --git", "kiln --git.push"))
    assert project.found("a.md") == {"a.md": ["2:6 unknown-option"]}


def test_sarif(project):
    project.write("my docs/a.md", listing("kiln -vent"))
    [run] = json.loads(project.lint("my docs", "--sarif").stdout)["runs"]
    [result] = run["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs/a.md"},
        "region": {"startLine": 2, "startColumn": 6, "endColumn": 11, "endLine": 2},
    }
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "--vent"}


def test_sarif_has_what_code_scanning_needs(project):
    project.write("bin/kiln", "#!/bin/sh\nprintf 'Usage: kiln [OPTIONS]\\n\\n  --ramp {slow,fast}  Climb\\n'")
    project.write("a.md", listing("kiln --ramp", "kiln --quick"))
    log = json.loads(project.lint("a.md", "{0}.md", "--sarif").stdout)
    [run] = log["runs"]
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert run["results"][0]["message"] == {"text": "`--ramp` needs a value: {{slow,fast}}."}
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].startswith("{{0}}.md")
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    project.write("a.md", "# Use\r\n\r\n" + listing("  kiln --ramp", "kiln --quick"))
    moved = json.loads(project.lint("a.md", "--sarif").stdout)["runs"][0]["results"]
    first, second = (result["partialFingerprints"] for result in run["results"])
    assert [result["partialFingerprints"] for result in moved] == [first, second] and first != second


def test_each_rule_is_described_and_like_lines_are_told_apart():
    assert set(RULES) == set(re.findall(r"\| `([a-z][a-z-]+)` \|$", (ROOT / "docs/lint.md").read_text("utf-8"), re.M))
    assert set(MisuseKind) < set(RULES)
    first, second, *_ = line_hashes("kiln fire --cone 6\n" * 20)
    assert (first[:-1], first[-2:], second[-2:]) == (second[:-1], ":1", ":2")


def test_the_actions_script_annotates(project):
    project.write("my docs/a.md", listing("kiln fire mugs --fast"))
    project.write("docfresh/bin/docfresh", f'#!/bin/sh\nexec "{sys.executable}" -m pipeline "$@"\n')
    (project.root / "docfresh/bin/docfresh").chmod(0o755)
    step = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][-1]
    given = {"LINT_PROGRAMS": "kiln\n", "LINT_PATHS": "my docs\n", "LINT_SUBCOMMANDS": "true"}
    env = project.env | dict.fromkeys(step["env"], "") | given | {"RUNNER_TEMP": str(project.root)}
    done = subprocess.run(["bash", "-ec", step["run"]], cwd=project.root, env=env, capture_output=True, check=False)
    assert done.returncode == 1 and b"::error file=my docs/a.md,title=docfresh unknown-option,line=2::" in done.stdout


@pytest.mark.parametrize(("before", "after"), [("", "/py/lib"), ("/own", "/own:/py/lib")])
def test_the_actions_python_finds_its_library(project, before, after):
    for name in ("py/bin/python", "docfresh/bin/pip", "docfresh/bin/docfresh"):
        project.write(name, '#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
        (project.root / name).chmod(0o755)
    given = {"PYTHON": f"{project.root}/py/bin/python", "RUNNER_TEMP": str(project.root), "LD_LIBRARY_PATH": before}
    for step in YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][1:]:
        done = subprocess.run(["bash", "-ec", step["run"]], env=project.env | given, capture_output=True, check=True)
        assert "PYTHON" in step["env"] and set(done.stdout.decode().replace(str(project.root), "").split()) == {after}


def test_the_actions_script_passes_each_option(project):
    project.write("docfresh/bin/docfresh", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (project.root / "docfresh/bin/docfresh").chmod(0o755)
    action = YAML(typ="safe").load(ROOT / "action.yml")
    step = action["runs"]["steps"][-1]
    assert {f"${{{{ inputs.{name} }}}}" for name in action["inputs"]} < set(step["env"].values())
    given = {"LINT_PROGRAMS": "kiln", "LINT_PATHS": ".", "LINT_EXCLUDE": "old/*\nmy notes", "LINT_BASELINE": "a b.json"}
    given |= {"LINT_UPDATE_BASELINE": "true", "LINT_UNDOCUMENTED": "true", "RUNNER_TEMP": str(project.root)}
    env = project.env | dict.fromkeys(step["env"], "") | given
    done = subprocess.run(["bash", "-ec", step["run"]], env=env, capture_output=True, text=True, check=True)
    assert "|".join(done.stdout.splitlines()) == (
        "lint|--program=kiln|--exclude=old/*|--exclude=my notes|--baseline=a b.json|--update-baseline|--undocumented"
        "|--annotate|--|."
    )


def test_the_hook_reads_the_whole_repository_on_every_commit():
    [hook] = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    assert (hook["entry"], hook["pass_filenames"], hook["always_run"]) == ("docfresh lint", False, True)
