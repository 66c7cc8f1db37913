"""Findings as GitHub Actions commands, which mark the sheet's lines in a pull request."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.model.finding import Verdict
from pipeline.model.report import Report
from pipeline.report.markdown import code, prose
from pipeline.report.phrases import one_line

SHOWN = 10  # GitHub shows so many errors for one step, and so many warnings
MOST_IN_SUMMARY = 900_000  # bytes; GitHub drops a summary of more than 1 MiB


class Annotation(NamedTuple):
    level: str
    title: str
    message: str
    file: str = ""
    line: int = 1

    @property
    def command(self) -> str:
        title = f"title=docfresh {self.title}"
        properties = f"file={_escaped(self.file, True)},{title},line={self.line}" if self.file else title
        return f"::{self.level} {properties}::{_escaped(self.message)}"

    @property
    def item(self) -> str:
        place = f"{code(f'{self.file}:{self.line}')}, " if self.file else ""
        return f"- {place}{self.title}: {prose(self.message)}\n"


def annotations(report: Report, folder: str) -> list[Annotation]:
    """The annotations for a report's errors and findings, worst first across all sheets.

    `folder` leads from where the check was started to the workspace.
    """
    ranked = sorted(_ranked(report, folder), key=lambda pair: pair[0])
    return [*(Annotation("error", "failed", error) for error in report.errors), *(each for _, each in ranked)]


def split_for_github(ordered: list[Annotation]) -> tuple[list[Annotation], str]:
    """The annotations that GitHub will show, and the rest as Markdown for the step's summary."""
    shown, items, counts, size = [], [], Counter[str](), 0
    for each in ordered:
        counts[each.level] += 1
        if counts[each.level] <= SHOWN:
            shown.append(each)
        elif (size := size + len(each.item.encode(errors="replace"))) <= MOST_IN_SUMMARY:
            items.append(each.item)
    rest = len(ordered) - len(shown)
    cut = f"\nThe last {rest - len(items):,} are only in the report.\n" if rest > len(items) else ""
    return shown, f"\n## docfresh: {rest:,} more to review\n\n{''.join(items)}{cut}" if rest else ""


def _ranked(report: Report, folder: str) -> Iterator[tuple[tuple[int, int], Annotation]]:
    """An annotation for each row of each finding to review, with its key for sorting.

    Within a kind, each finding has its first row marked before any has its second.
    """
    for sheet in report.sheets:
        file = posixpath.normpath(posixpath.join(folder, sheet.file))
        for finding in sheet.to_review:
            level = "error" if finding.verdict in (Verdict.STALE, Verdict.CONTRADICTED) else "warning"
            for number, line in enumerate(dict.fromkeys(row.line for row in finding.rows) or [1]):
                annotation = Annotation(level, f"{finding.kind} {finding.id}", finding.message, file, line or 1)
                yield (finding.urgency, number), annotation


def _escaped(text: str, in_a_property: bool = False) -> str:
    text = one_line(text).replace("%", "%25")
    return text.replace(":", "%3A").replace(",", "%2C") if in_a_property else text
