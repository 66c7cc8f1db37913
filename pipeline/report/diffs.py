"""Each source's whole change since the baseline, as it reads rather than as it is marked up."""

from difflib import unified_diff
from functools import partial
from typing import NamedTuple

from pipeline.read.sources import Source
from pipeline.snapshots.archive import Archive

LONGEST = 3000  # lines for one source; beyond that, `git diff` is the better tool


class SourceDiff(NamedTuple):
    source: str
    added: int
    removed: int
    lines: list[str]
    left_out: int


def diffs_of(archive: Archive) -> list[SourceDiff]:
    changed = (name for name, kept in archive.kept.items() if kept.latest and kept.verified != kept.latest)
    sides = ((then, now) for name in changed if (then := archive.baseline(name)) and (now := archive.latest(name)))
    diffs = (then.keep(SourceDiff, partial(_diff, then, now), [then, now]) for then, now in sides)
    return [diff for diff in diffs if diff.lines]


def _diff(then: Source, now: Source) -> SourceDiff:
    lines = list(unified_diff(then.page.texts, now.page.texts, n=1, lineterm=""))[2:]
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    return SourceDiff(now.name, added, removed, lines[:LONGEST], max(0, len(lines) - LONGEST))
