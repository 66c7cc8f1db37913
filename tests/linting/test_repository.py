"""`lint` on a whole folder: which files it reads, and what it says of the rest."""

import json
import subprocess
import sys

from tests.support.lint_project import listing

BAD = listing("kiln --fast")
READ = {
    ".agents/skills/kiln/SKILL.md": BAD,
    ".github/workflows/release.yml": "steps:\n  - run: kiln --fast\n",
    "Dockerfile.dev": "RUN kiln --fast\n",
    "docs/commands/history.md": "## Since 2.0\n\n" + BAD,
    "docs/news.md": BAD,
    "scripts/fire": "#!/bin/bash\nkiln --fast\n",
}
PAST = {"CHANGELOG.md": BAD, "HISTORY.md": "## 1.0.0\n\n" + BAD, "blog/hot.md": BAD, "rfcs/7.md": BAD}
UNSEEN = {
    ".gitignore": "build/\nbin/\n",
    "build/a.md": BAD,
    "node_modules/a/README.md": BAD,
    "vendored/.git": "gitdir: elsewhere\n",
    "vendored/a.md": BAD,
    "scripts/glaze": "#!/usr/bin/python\nkiln --fast\n",
    "fire.py": "kiln --fast\n",
    "about.md": "Nothing of note.\n",
}


def test_a_folder_is_all_that_git_does_not_ignore(project):
    subprocess.run(["git", "init", "--quiet"], cwd=project.root, check=True)
    for name, text in (READ | PAST | UNSEEN | {"old/a.md": BAD, "docs/a.draft.md": BAD}).items():
        project.write(name, text)
    (project.root / "latin.txt").write_bytes(b"kiln \xe9")
    (project.root / "link.md").symlink_to("CHANGELOG.md")
    report = json.loads(project.lint("--json", "--exclude", "old", "--exclude", "*.draft.md").stdout)
    assert {sheet["file"]: len(sheet["findings"]) for sheet in report["sheets"]} == dict.fromkeys(READ, 1)
    assert report["skipped"] == {
        "about the past or the future": sorted(PAST),
        "excluded": ["docs/a.draft.md", "old/a.md"],
        "unreadable, too large or not UTF-8": ["latin.txt"],
    }
    assert project.found("CHANGELOG.md", ".github/**/*.yml").keys() == {"CHANGELOG.md", ".github/workflows/release.yml"}
    assert "none/*.md: no file matches." in project.lint("none/*.md").stderr


def test_with_no_program_nothing_is_run_and_the_commonest_are_proposed(project):
    project.write("a.md", listing("kiln --vent", "kiln fire a", "wheel spin", "wheel stop", "wheel dry", "ls -l"))
    command = [sys.executable, "-m", "pipeline", "lint", "a.md"]
    done = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and not (project.root / "bin/kiln.ran").exists()
    assert done.stderr.splitlines()[1:] == ["  docfresh lint a.md --program kiln --subcommands  # 2 lines"]


def test_nothing_checked_does_not_look_green(project):
    project.write("docs/a.md", listing("kiln fire a --fast", "kiln log list"))
    done = project.lint("docs")
    assert done.returncode == 2 and "No line of kiln could be checked in docs." in done.stderr
    assert done.stdout.splitlines() == [
        "Nothing was checked.",
        "2 lines unchecked. In 2, a subcommand's help was not read. Add --subcommands, if its --help works.",
    ]


def test_mere_text_has_no_subcommand_run(project):
    project.write("a.md", "See [kiln log](log.md).\n\n" + listing("kiln --vent"))
    project.lint("a.md", "--subcommands")
    assert project.read("bin/kiln.ran") == "--help\n"


def test_undocumented_names_are_warnings(project):
    project.write("a.md", listing("kiln fire a --cone 6") + "\nThere is also `--old`.\n")
    done = project.lint("a.md", "--subcommands", "--undocumented")
    assert done.returncode == 0
    assert done.stdout.splitlines()[:3] == [
        f"warning: No file names `kiln {name}`. [undocumented]" for name in ("log", "--vent", "fire --pyrometer")
    ]
    assert "3 warnings in" in done.stdout
    assert project.lint("a.md", "--subcommands", "--undocumented", "--sarif").stdout.count("No file names") == 3
