"""Fits the weights in pipeline/judge/drift/reworded.py, and scores them on each tool with that tool left out.

    python scripts/fit.py WORKSPACES LABELS

WORKSPACES/TOOL is a workspace that has had two nights. LABELS/TOOL/labels.json holds
{"rows": [{"section", "cmd", "label", "kind"}]}, where a label of "stale" or "contradicted" marks a wrong row.
"""

import json
import math
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.bind.binding import with_text
from pipeline.bind.row import Row
from pipeline.bind.ties import ties_of
from pipeline.diff.compare import diff_of
from pipeline.judge.drift import apply_rules
from pipeline.judge.drift.claims import bearing_ties
from pipeline.judge.drift.reworded import Signals, signals_of
from pipeline.judge.verdict import judge
from pipeline.model.finding import Verdict
from pipeline.read.sources import Sources
from pipeline.review.open_sheet import open_sheets
from pipeline.snapshots.then_and_now import compare
from pipeline.workspace.workspace import Workspace

STEPS, RATE = 1000, 2.0
RIDGE = 0.002  # keeps a rare signal from taking a huge weight
MARKS = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5)


class Example(NamedTuple):
    tool: str
    is_wrong: bool
    is_flagged: bool  # by a rule, whatever its score
    signals: Signals | None  # None if no change is left for the score to judge


def examples(root: Path, labels: Path) -> Iterator[Example]:
    known = {(row["section"], row["cmd"]): row for row in json.loads(labels.read_text())["rows"]}
    with open_sheets(Workspace.open(root / "config.yaml"), datetime.now(UTC)) as [sheet]:
        for watched, reported in zip(sheet.archive.rows, sheet.report.rows, strict=True):
            if (label := known.get((reported.section, reported.cmd))) and label["kind"] != "unsure":
                signs = signs_of(watched.row, *compare(sheet.archive, *watched[1:])[:2])
                yield Example(root.name, label["label"] in ("stale", "contradicted"), *signs)


def signs_of(row: Row, then: Sources, now: Sources) -> tuple[bool, Signals | None]:
    """Whether a rule flags the row; and if none does, its signals."""
    found = judge(row, then, now).findings
    flagged = (each for each in found if each.kind.verdict in (Verdict.STALE, Verdict.CONTRADICTED))
    if any(not each.changes or each.weight >= 1 for each in flagged):
        return True, None
    (before, after), diff = with_text(row, then, now), diff_of(then, now)
    _, unnamed = apply_rules(before, after, diff, ties_of(before, after, diff), now.gone)
    bearing = bearing_ties(before, after, diff, unnamed)
    return False, signals_of(before, after, bearing) if bearing else None


def chance(weights: list[float], signals: Signals) -> float:
    return 1 / (1 + math.exp(-sum(w * x for w, x in zip(weights, (1, *signals), strict=True))))


def fit(rows: list[Example]) -> list[float]:
    """Logistic regression by gradient descent: the bias, then the weights, none of them below zero."""
    scored = [(row.signals, row.is_wrong) for row in rows if row.signals]
    weights = [0.0] * (len(Signals._fields) + 1)
    for _ in range(STEPS):
        errors = [(chance(weights, signals) - is_wrong, (1, *signals)) for signals, is_wrong in scored]
        for n, weight in enumerate(weights):
            step = weight - RATE * (sum(error * x[n] for error, x in errors) / len(scored) + RIDGE * weight * bool(n))
            weights[n] = max(step, 0) if n else step
    return weights


def main(workspaces: str, labels: str) -> None:
    rows = [
        row
        for root in sorted(Path(workspaces).iterdir())
        for row in examples(root, Path(labels, root.name, "labels.json"))
    ]
    bias, *weights = fit(rows)
    print(f"{sum(bool(row.signals) for row in rows)} rows are left to the score")
    print(f"BIAS = {bias:.1f}\nWEIGHTS = {Signals(*(round(weight, 1) for weight in weights))}")
    without = {tool: fit([row for row in rows if row.tool != tool]) for tool in {row.tool for row in rows}}
    scores = [1 if row.is_flagged else chance(without[row.tool], row.signals) if row.signals else 0 for row in rows]
    for mark in MARKS:
        flagged = [row.is_wrong for row, score in zip(rows, scores, strict=True) if score >= mark]
        recall, precision = sum(flagged) / sum(row.is_wrong for row in rows), sum(flagged) / len(flagged)
        print(f"each tool left out, stale from {mark:.2f}: recall {recall:.1%}, precision {precision:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
