"""Each source's whole change since the baseline, as it reads rather than as it is marked up."""

from difflib import unified_diff
from typing import NamedTuple

from pipeline.snapshots.archive import Archive

LONGEST = 3000  # lines for one source; beyond that, `git diff` is the better tool


class SourceDiff(NamedTuple):
    source: str
    added: int
    removed: int
    lines: list[str]
    left_out: int


def diffs_of(archive: Archive) -> list[SourceDiff]:
    diffs = []
    for name, kept in archive.kept.items():
        if kept.verified and kept.latest and kept.verified != kept.latest:
            then, now = archive.page(name, kept.verified), archive.page(name, kept.latest)
            lines = list(unified_diff(then.texts, now.texts, n=1, lineterm=""))[2:]
            added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
            if lines:
                diffs.append(SourceDiff(name, added, removed, lines[:LONGEST], max(0, len(lines) - LONGEST)))
    return diffs
