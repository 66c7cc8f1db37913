"""Each source's whole change since the baseline, as it reads rather than as it is marked up."""

from difflib import unified_diff
from typing import NamedTuple

from pipeline.bind.case import Case

LONGEST = 3000  # lines for one source; beyond that, `git diff` is the better tool


class SourceDiff(NamedTuple):
    source: str
    added: int
    removed: int
    lines: list[str]
    left_out: int


def diffs_of(case: Case) -> list[SourceDiff]:
    diffs = []
    for source in case.sources.values():
        if source.then and source.now and source.then is not source.now:
            lines = list(unified_diff(source.then.page.texts, source.now.page.texts, n=1, lineterm=""))[2:]
            added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
            if lines:
                diffs.append(SourceDiff(source.name, added, removed, lines[:LONGEST], max(0, len(lines) - LONGEST)))
    return diffs
