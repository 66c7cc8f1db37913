"""The files that a path, a folder or a glob in config.yaml stands for."""

import os
import re
import subprocess
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from pipeline.errors import DocfreshError
from pipeline.processes.programs import invocation

SHEET_ENDINGS = (".md", ".mdx", ".markdown", ".mdc", ".txt", ".cheat", ".json")
SOURCE_ENDINGS = (".md", ".mdx", ".markdown", ".txt", ".rst", ".html", ".htm")
WILDCARD = re.compile(r"[*?\[{]")  # as in "docs/*.md" or "{a,b}.md"
OWN_FOLDERS = ("snapshots", "reports", ".cache/docfresh")  # what docfresh writes in a workspace
INSTALLED = frozenset({"node_modules", "site-packages"})  # other people's docs


def path_in(root: Path, written: str) -> Path:
    return root / os.path.expanduser(written)


def is_many(root: Path, written: str) -> bool:
    """Whether a path is a folder or a glob. A file that only looks like a glob, such as "[slug].md", is neither."""
    path = path_in(root, written)
    return os.path.isdir(path) or (bool(WILDCARD.search(written)) and not os.path.lexists(path))


def split(root: Path, written: str) -> tuple[PurePosixPath, str]:
    """A folder or a glob as its fixed start and the pattern below that: "docs" and "*.md"."""
    written = written.replace(os.sep, "/")
    steps = PurePosixPath(written).parts
    if os.path.isdir(path_in(root, written)):
        return PurePosixPath(written), "**/*"
    fixed = next(number for number, step in enumerate(steps) if WILDCARD.search(step))
    return PurePosixPath(*steps[:fixed]), "/".join(steps[fixed:])


def files_matching(root: Path, written: str, endings: Collection[str], with_links: bool = False) -> list[str]:
    """The files of a folder or a glob, in order, each written as the pattern is: "docs/a.md".

    Only those with one of `endings` count, unless the glob names an ending or a whole name. What git ignores is left
    out, as its text would be copied into snapshots/, and so into the repository.
    """
    base, pattern = split(root, written)
    folder, fits = path_in(root, str(base)), matcher(pattern)
    depth = None if "**" in pattern else pattern.count("/")
    names = [
        name
        for name in _names_below(folder, root, depth, hidden=bool(re.search(r"(?:^|[/{,])\.\w", pattern)))
        if fits(name) and (not pattern.endswith("*") or PurePosixPath(name).suffix.lower() in endings)
    ]
    by_target: dict[str, str] = {}
    for name in sorted(names, key=lambda name: ((folder / name).is_symlink(), name)):  # a file before a link to it
        is_wanted = os.path.isfile(folder / name) and (with_links or not os.path.islink(folder / name))
        if is_wanted and not refusal(root, str(base / name)):
            by_target.setdefault(os.path.realpath(folder / name), str(base / name))
    ignored = _ignored_by_git(folder, by_target)
    return sorted(name for target, name in by_target.items() if target not in ignored)


def files_below(written: str, is_wanted: Callable[[str], bool]) -> list[str]:
    """The wanted files of a folder or a glob, hidden ones too, less links, other repositories and what git ignores."""
    base, pattern = split(Path(), written)
    folder, fits = path_in(Path(), str(base)), matcher(pattern, hidden=True)
    below = _names_below(folder, Path(), None, hidden=True, with_repositories=False)
    names = [name for name in below if fits(name) and (not pattern.endswith("*") or is_wanted(str(base / name)))]
    files = {name for name in names if os.path.isfile(folder / name) and not os.path.islink(folder / name)}
    if not files and not os.path.isdir(path_in(Path(), written)):
        raise DocfreshError(f"{written}: no file matches.")
    return [(folder / name).as_posix() for name in sorted(files.difference(_ignored_by_git(folder, files)))]


def _ignored_by_git(folder: Path, paths: Collection[str]) -> Collection[str]:
    """Those of these paths that the repository of `folder` ignores. Outside one, and without git, there are none."""
    with suppress(OSError):
        asked = invocation(["git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"], folder)
        said = subprocess.run(**asked, input=b"\0".join(map(os.fsencode, paths)), capture_output=True, check=False)
        return set(map(os.fsdecode, said.stdout.split(b"\0")))
    return ()


def refusal(root: Path, written: str) -> str | None:
    """Why that file may not be read as a source or as one of many sheets, if it may not.

    A link can arrive by pull request, so it must not reach what config.yaml could not have meant.
    """
    path = Path(os.path.normpath(path_in(root, written)))
    target, home = Path(os.path.realpath(path)), Path(os.path.realpath(root))
    if is_our_own(root, target):
        return "it is a file that docfresh writes"
    bound = home
    with suppress(ValueError):
        path = home / path.relative_to(os.path.normpath(root))
    if not path.is_relative_to(home):  # elsewhere, only the file itself is in doubt
        bound = Path(os.path.realpath(path.parent))
        path = bound / path.name
    if not target.is_relative_to(bound):
        return "it is a link to a file elsewhere; name that file in config.yaml"
    hidden = {step for step in target.relative_to(bound).parts if step.startswith(".")}
    return "it is a link to a hidden file; name that file in config.yaml" if hidden - set(path.parts) else None


def is_our_own(root: Path, path: Path) -> bool:
    """Whether a path leads into a folder that docfresh writes."""
    target = Path(os.path.realpath(path))
    return any(target.is_relative_to(os.path.realpath(root / folder)) for folder in OWN_FOLDERS)


def _names_below(
    folder: Path, root: Path, depth: int | None, hidden: bool, with_repositories: bool = True
) -> Iterator[str]:
    """The paths of the files under a folder, from that folder, down to `depth`.

    Links to folders are not followed, and the output of this or any other workspace is passed over.
    """
    for place, folders, files in os.walk(folder):
        here = Path(place)
        steps = here.relative_to(folder).parts
        is_a_workspace = "snapshots" in folders and os.path.exists(here / "snapshots/index.json")
        skipped = {*INSTALLED, ".git", *(OWN_FOLDERS if is_a_workspace or here == root else ())}
        folders[:] = [n for n in folders if len(steps) != depth and n not in skipped and (hidden or n[0] != ".")]
        folders[:] = [n for n in folders if with_repositories or not os.path.lexists(here / n / ".git")]
        yield from ("/".join([*steps, name]) for name in files if name.isprintable())


@cache
def matcher(pattern: str, hidden: bool = False) -> Callable[[str], bool]:
    from wcmatch import glob  # slow to import

    return glob.compile(pattern, flags=glob.GLOBSTAR | glob.BRACE | glob.FORCEUNIX | glob.DOTGLOB * hidden).match
