"""Workspaces in git."""

import copy
import subprocess
import tempfile
from pathlib import Path

from tests.support.space import program


def git(root, *arguments):
    who = ["-c", "user.name=Tests", "-c", "user.email=tests@example.test", "-c", "commit.gpgsign=false"]
    return subprocess.run([program("git"), *who, *arguments], cwd=root, capture_output=True, text=True, check=False)


def commit(space):
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Work"]):
        git(space.root, *arguments)


def clone(space):
    """Another copy of the workspace, on the same site."""
    commit(space)
    other = copy.copy(space)
    other.root = Path(tempfile.mkdtemp(dir=space.root.parent))
    other.sheet_path = other.root / "data/kiln.json"
    git(other.root, "clone", str(space.root), ".")
    return other


def merge(space, other):
    """Pulls the other's work. Returns the files in conflict."""
    commit(space)
    commit(other)
    pulled = git(space.root, "pull", "--no-rebase", "--no-edit", str(other.root))
    conflicts = git(space.root, "diff", "--name-only", "--diff-filter=U").stdout.split()
    assert conflicts or pulled.returncode == 0, pulled.stderr
    return conflicts
