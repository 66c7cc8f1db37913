"""Where `lint` finds a command, and what it leaves alone. A line that must get a finding ends in the rule's name."""

import json
import re

import pytest

from tests.support.lint_project import listing

MARK = re.compile(r" @([a-z-]+)$", re.MULTILINE)
OPTION, COMMAND = " @unknown-option", " @unknown-subcommand"
BAD = "kiln fire a --fast"
TABLE = "| Flag | Use |\n|---|---|\n| `--vent` | Air. |\n| `--terse` | Less. |{0}\n| `--tally` | Count. |{0}\n"
FOUND = {
    "prompt.md": f"Try this\n  $ {BAD}{OPTION}\n  kiln lit\n\n" + listing(f">>> kiln bake{COMMAND}", "kiln lit"),
    "odd.md": "".join(listing(f"{sign} kiln bake{COMMAND}", "kiln lit") for sign in ("λ", "pots$", "[shed]%")),
    "empty_word.md": listing(f'kiln ""{COMMAND}'),
    "pre.md": f"<pre>\n<b>kiln fire &quot;a b&quot; \\</b>\n<b>  --fast</b>{OPTION}\n</pre>\n",
    "page.html": f"<p>Run <code>kiln bake</code>.</p>{COMMAND}\n<pre><code>{BAD}</code></pre>{OPTION}\n",
    "marked.md": f"## `kiln bake`{COMMAND}\n\nSee [{BAD}](a.md).{OPTION}\n\nOr **{BAD}**.{OPTION}\n",
    "synopsis.md": listing(f"kiln [--vent] fire [--cone <N>] [--fast] LOAD{OPTION}"),
    "folded.md": listing("- run: >", "    kiln fire a", f"    --fast{OPTION}", language="yaml"),
    "tool.md": listing('{"command": "kiln",', f' "args": ["fire", "a", "--fast"]}}{OPTION}', language="json"),
    "unit.md": listing(f"ExecStart=/usr/bin/{BAD}{OPTION}", f"0 2 * * * {BAD}{OPTION}", language="ini"),
    "call.md": listing(f'run(["kiln", "fire", load, "--fast"]){OPTION}', 'print("kiln failed")', language="python"),
    "guide.rst": f"Use ``kiln bake``{COMMAND}\n================\n\n.. code:: sh\n\n   kiln bake{COMMAND}\n",
    "global.md": "## Global flags\n\n" + TABLE.format(OPTION),
    "alias.sh": f"cat <<E\n$ ls\nE\nalias k='{BAD}'{OPTION}\nyarn {BAD}{OPTION}\nkiln bake{COMMAND}\n",
    "Makefile": f"kiln: clay\n\t@{BAD} $(LOAD){OPTION}\n",
    "justfile": f"fire load:\n    kiln fire {{{{load}}}} --fast{OPTION}\n",
    "package.json": '{"description": "kiln recipes", "scripts": {\n'
    f'"a": "kiln fire \\"a b\\"",\n"b": "kiln bake"{COMMAND}\n}}}}',
    "tox.ini": f"[testenv]\ndeps = kiln\ncommands = {BAD}{OPTION}\n    kiln bake{COMMAND}\n",
    ".pre-commit-config.yaml": f"- name: kiln check\n  entry: kiln fire a\n  args: [--cone, '6', --fast]{OPTION}\n",
    "spaced.md": listing("kiln fire a \\  @broken-continuation", "  --cone 6"),
    "unjoined.md": listing("kiln fire a \\", "  --cone 6 @broken-continuation", "  --pyrometer"),
}
LEFT_ALONE = {
    "output.md": "It prints this:\n\n" + listing("kiln notice hot") + "\n" + listing("kiln ok", language="text output"),
    "wrapped.txt": "fire\n\n    Each firing is written down, and after a year the old\n    kiln records go\n",
    "sentence.md": listing("kiln keeps the heat in", "kiln cools slowly.", language=""),
    "names.md": "# kiln project notes\n\nSee [kiln docs](a.md), or [kiln fire –help](b.md).\n",
    "title.rst": "***********\n kiln basics\n***********\n\n-  kiln relies on clay\n",
    "dashed.md": "# kiln burner - the heat\n",
    "measure.sh": "pytest --cov=kiln --cov-report term\n",
    "link.rst": "See the `kiln home page <https://kiln.example>`_.\n",
    "absent.md": "Why no `kiln bake`?\n\nKiln does not have a `bake` command, so `kiln bake` fails.\n",
    "refused.md": listing("$ kiln bake", "error: unknown command bake"),
    "script.md": listing('warm = "echo hot"', language="toml") + "\nNow `kiln warm` works.\n",
    "plugin.md": "Put `kiln-wheel` on your PATH, and run `kiln wheel spin`.\n",
    "plugins/wheel.md": listing("kiln wheel spin"),
    "aside.md": "## Global options\n\n- `--vent (-v)`: Air.\n\n## global dry\n\n### Options\n\n- `--fan`: Blow.\n",
    "flags.md": "## Flags\n\n" + TABLE.format(""),
    "elsewhere.md": "## kiln glaze coat\n\n- `--pyrometer [thin|thick]`: How to dip.\n- `--dunk`: Dip it.\n",
    "old.md": "## Measuring\n\nThis way is deprecated.\n\n" + listing("kiln fire a --old"),
    "wrapped_synopsis.md": listing("kiln fire [--cone N]", "    --pyrometer LOAD"),
    "described.md": listing("kiln fire a", "    --pyrometer    Measure the heat"),
}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_each_marked_line_and_no_other_has_a_finding(project, saved):
    files = FOUND | LEFT_ALONE
    for name, text in files.items():
        project.write(name, saved(MARK.sub("", text)))
    sheets = json.loads(project.lint("--subcommands", "--json", "--exclude", "bin").stdout)["sheets"]
    found = {sheet["file"]: [(each["line"], each["rule"]) for each in sheet["findings"]] for sheet in sheets}
    assert found == {
        name: [(n, mark[1]) for n, line in enumerate(text.split("\n"), 1) if (mark := MARK.search(line))]
        for name, text in files.items()
    }


def test_one_cause_is_one_message_with_all_its_places(project):
    project.write("a.md", listing("kiln wheel spin --rpm 1", "kiln wheel stop"))
    project.write("b.md", "Run `kiln wheel`.\n")
    lines = project.lint("a.md", "b.md").stdout.splitlines()
    assert lines[0].startswith("a.md:2:6: error: `kiln` has no subcommand `wheel`.")
    assert lines[4:] == ["  also at a.md:3:6", "  also at b.md:1:11", "", "1 error in 3 lines checked, in 2 files."]


def test_a_banner_about_something_else_deprecates_no_command(project):
    banner = "DEPRECATED: The gas burner is deprecated. Fit elements.\n\nUsage: kiln fire [OPTIONS]\n\n  --hot  Hot\n"
    project.install({"": "Usage: kiln <COMMAND>\n\nCommands:\n  fire  Fire\n", "fire": banner})
    project.write("a.md", listing("kiln fire --hot"))
    assert project.found("a.md", "--subcommands") == {"a.md": []}


def test_many_operands_that_help_lacks_are_one_note(project):
    project.install({"": "Usage: kiln [OPTIONS]\n\nOptions:\n  --hot  Hot\n"})
    project.write("a.md", listing("kiln --hot", *(f"kiln mug{n} --rpm" for n in range(5))))
    done = project.lint("a.md")
    assert done.returncode == 0 and "Help lacks too many names" in done.stdout


def test_a_variable_is_a_warning_only_where_help_lists_some(project):
    project.write("a.md", listing("export KILN_CONES=6", "KILN_SITE=a kiln --vent", "KILN_LID_TOP=1 KILN_AT=b kiln"))
    assert project.found("a.md") == {"a.md": []}
    listed = "  --vent  Open [env: KILN_SITE=]\n  --cone <N>  Cone [env: KILN_CONE=]\n\nSet KILN_LID_<NAME> too.\n"
    project.install({"": f"Usage: kiln [OPTIONS]\n\nOptions:\n{listed}"})
    assert project.found("a.md") == {"a.md": ["2:8 unknown-variable", "4:16 unknown-variable"]}
    done = project.lint("a.md")
    assert done.returncode == 0 and "Did you mean `KILN_CONE`?" in done.stdout


def test_a_setting_is_a_warning_where_a_page_lists_them(project):
    project.write("keys.md", "# Settings\n\n- `soak_time`: The hold.\n- `lid.gap`: The gap.\n")
    project.write("a.md", "In `kiln.toml`:\n\n" + listing("soak_time = 1", "soak_span = 2", language="toml"))
    assert project.found("a.md") == {"a.md": []}
    assert project.found("a.md", "--docs", "keys.md") == {"a.md": ["5:1 unknown-setting"]}
