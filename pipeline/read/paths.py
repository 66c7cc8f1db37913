"""The file paths that a passage names, written out or drawn as a tree."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pipeline.read.names import PATH_SHAPE, is_path, path_named
from pipeline.read.passages import CODE, Part, Passage

BRANCH = re.compile(r"[│| ]*(?:[├└][─-]+|[|`+]--+) ?")  # "│   ├── "


def paths_in(passage: Passage) -> Iterator[tuple[str, Part]]:
    folders: list[tuple[int, str]] = []  # the open branches of a tree, with their columns
    for part in passage.parts:
        if part.label == CODE:
            branch = BRANCH.match(part.text)
            column = branch.end() if branch else len(part.text) - len(part.text.lstrip())
            name = part.text[column:].partition(" ")[0]
            while folders and folders[-1][0] >= column:
                folders.pop()
            in_tree = branch or (folders and folders[-1][1].endswith("/"))
            path = f"{folders[-1][1].rstrip('/')}/{name}" if in_tree and folders else name
            folders.append((column, path[-500:]))
            if in_tree and name:
                yield path_named(path), part
        for word in PATH_SHAPE.findall(part.text):
            if is_path(word := word.rstrip(".:")):
                yield path_named(word), part


def names_path(wanted: str, found: str) -> bool:
    """Whether `found` is the wanted file or folder, or lies in it. `*` stands for any one name."""
    steps, others = wanted.split("/"), found.split("/")
    rooted = steps[0] in ("~", "")
    # ".tool/rules" in a project is not "~/.tool/rules"
    fixed_start = rooted or (others[0] in ("~", "") and len(steps) > 1 and steps[0].startswith("."))
    starts = range(1 if fixed_start else min(len(others), 50))
    return any(len(others) - start >= len(steps) and all(map(_same_step, steps, others[start:])) for start in starts)


def _same_step(wanted: str, found: str) -> bool:
    return wanted == found or ("*" in wanted and len(found) < 200 and fnmatchcase(found, wanted))
