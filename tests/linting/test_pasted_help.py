"""A copy of --help in a page, against today's."""

from textwrap import indent

import pytest

from tests.support.lint_project import listing

TOP = "Usage: kiln <COMMAND>\n\nCommands:\n  fire  Fire\n  dry   Dry\n\nOptions:\n  -h, --help  Help"
FIRE = (
    "Fire a load\n\nUsage: kiln fire [OPTIONS]\n\nOptions:\n  --cone <N>  Cone\n  --vent      Air\n  --slow      Gently"
)
OLD = FIRE.replace("--slow      Gently", "--fan       Blow")
PAGES = {
    "asked": lambda text: listing("$ kiln fire --help", text, "$ kiln fire --vent", language="console"),
    "alone": lambda text: "## Usage\n\n" + listing(text, language=""),
    "nested": lambda text: "- Help:\n\n" + indent(listing(text), "  "),
    "windows": lambda text: "\ufeff" + listing(text).replace("\n", "\r\n"),
}


@pytest.fixture
def kiln(project):
    project.install({"": TOP, "fire": FIRE + "\n"})
    return project


def rules(project):
    return [each.split()[1] for each in project.found("a.md", "--subcommands")["a.md"]]


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_an_old_copy_is_named_and_rewritten(kiln, page):
    kiln.write("a.md", page(OLD))
    done = kiln.lint("a.md", "--subcommands", "--fix")
    assert "warning: This copy of `kiln fire --help` lacks --slow, and still has --fan." in done.stdout
    assert "error: `kiln fire` has no option `--fan`." in done.stdout and kiln.read("a.md") == page(OLD)
    assert kiln.lint("a.md", "--subcommands", "--fix", "--unsafe-fixes").returncode == 0
    assert (kiln.read("a.md"), rules(kiln)) == (page(FIRE), [])


def test_a_listed_subcommand_is_checked_and_not_run(kiln):
    kiln.write("a.md", listing(TOP.replace("dry ", "bake")))
    assert rules(kiln) == ["outdated-help", "unknown-subcommand"]
    assert kiln.read("bin/kiln.ran") == "--help\n"


@pytest.mark.parametrize("page", [listing(OLD, "  ..."), listing("$ kiln fire -h", OLD)])
def test_an_excerpt_may_lack_names(kiln, page):
    kiln.write("a.md", page)
    assert rules(kiln) == ["unknown-option"]


@pytest.mark.parametrize(("page", "today"), [(OLD + "\n\nkiln fire --vent", FIRE), (OLD, FIRE + "\n```\n<b>")])
def test_no_rewrite_takes_other_text_or_ends_the_listing(kiln, page, today):
    kiln.install({"fire": today})
    kiln.write("a.md", listing(page))
    assert "[outdated-help]" in kiln.lint("a.md", "--subcommands", "--fix", "--unsafe-fixes").stdout
    assert kiln.read("a.md") == listing(page)
