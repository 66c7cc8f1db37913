"""Findings as GitHub Actions commands, which mark the sheet's lines in a pull request."""

import posixpath
from collections.abc import Iterator

from pipeline.model.finding import Verdict
from pipeline.model.report import Report
from pipeline.report.phrases import one_line


def _escaped(text: str, in_a_property: bool = False) -> str:
    text = one_line(text).replace("%", "%25")
    return text.replace(":", "%3A").replace(",", "%2C") if in_a_property else text


def annotations(report: Report, folder: str) -> Iterator[str]:
    """`folder` leads from where the check was started to the workspace."""
    for sheet in report.sheets:
        file = _escaped(posixpath.normpath(posixpath.join(folder, sheet.file)), True)
        for finding in sheet.to_review:
            level = "error" if finding.kind.verdict in (Verdict.STALE, Verdict.CONTRADICTED) else "warning"
            place = f"file={file},title=docfresh {finding.kind} {finding.id}"
            for line in dict.fromkeys(row.line for row in finding.rows) or [1]:
                yield f"::{level} {place},line={line}::{_escaped(finding.message)}"
