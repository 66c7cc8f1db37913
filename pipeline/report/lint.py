"""What `lint` found, as a compiler would print it, as SARIF, and as GitHub's annotations."""

from collections import Counter
from unicodedata import combining, east_asian_width
from urllib.parse import quote

from pipeline import __version__
from pipeline.model.finding import Verdict
from pipeline.model.lint import LintFinding, LintReport
from pipeline.report.annotations import Annotation
from pipeline.report.phrases import count, one_line, printable

COLOURS = {"error": 31, "warning": 33, "fixed": 32}
WIDEST = 110  # characters of a line or of its evidence that are shown


def as_text(report: LintReport) -> str:
    """The report for a terminal, with colour codes that the console takes out where they are not wanted."""
    found = [_explained(sheet.file, finding) for sheet in report.sheets for finding in sheet.findings]
    return "\n\n".join([*found, "\n".join([_summary(report), *map(one_line, report.notes)])])


def _explained(file: str, finding: LintFinding) -> str:
    level = "fixed" if finding.fixed else finding.level
    place, colour = f"{printable(file)}:{finding.line}:{finding.column}", f"\x1b[{COLOURS[level]}m"
    said = f"{finding.message} It is now `{finding.fix}`." if finding.fixed else finding.explanation
    skipped = max(0, min(finding.column, finding.end_column - WIDEST + WIDEST // 4) - 1)
    text = printable(finding.text.replace("\t", " "))
    before, word = text[skipped : finding.column - 1], text[finding.column - 1 : finding.end_column - 1][:WIDEST]
    lines = [
        f"\x1b[1m{place}:\x1b[0m {colour}{level}:\x1b[0m {one_line(said)} [{finding.rule}]",
        f"    {text[skipped : skipped + WIDEST]}",
        f"    {' ' * _width(before)}{colour}{'^' * _width(word)}\x1b[0m",
        *(f"  {one_line(each.source)}: {_cut(one_line(each.quote))}" for each in finding.evidence),
    ]
    return "\n".join(lines[:1] if finding.fixed else lines)


def _width(text: str) -> int:
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)


def _cut(text: str) -> str:
    return text if len(text) <= WIDEST else f"{text[: WIDEST - 3]}..."


def _summary(report: LintReport) -> str:
    rows = Counter(row.verdict for sheet in report.sheets for row in sheet.rows)
    levels = Counter(finding.level for _, finding in report.open)
    fixed = sum(finding.fixed for sheet in report.sheets for finding in sheet.findings)
    fixable = sum(bool(finding.fix) for _, finding in report.open)
    found = ", ".join(count(number, level) for level, number in sorted(levels.items())) or "No errors"
    found = "Not all was checked. No errors" if report.errors and not levels else found
    checked = count(rows.total() - rows[Verdict.UNCHECKED], "line")
    sentences = {
        f"{found} in {checked} checked, in {count(len(report.sheets), 'file')}.": True,
        f"The help does not say enough to check {rows[Verdict.UNCHECKED]:,} more.": rows[Verdict.UNCHECKED],
        f"Fixed {fixed:,}.": fixed,
        f"--fix corrects {fixable:,}.": fixable,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def as_annotations(report: LintReport) -> list[Annotation]:
    found = [Annotation(each.level, each.rule, each.explanation, file, each.line) for file, each in report.open]
    return [*(Annotation("error", "failed", error) for error in report.errors), *found]


def as_sarif(report: LintReport) -> dict[str, object]:
    rules = [{"id": rule} for rule in sorted({finding.rule for _, finding in report.open})]
    failures = [{"level": "error", "message": {"text": error}} for error in report.errors]
    run = {
        "tool": {"driver": {"name": "docfresh", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(file, finding) for file, finding in report.open],
    }
    return {"version": "2.1.0", "runs": [run]}


def _result(file: str, finding: LintFinding) -> dict[str, object]:
    artifact = {"uri": quote(file, errors="surrogateescape")}
    region = {"startLine": finding.line, "startColumn": finding.column, "endColumn": finding.end_column}
    replacement = {"deletedRegion": region, "insertedContent": {"text": finding.fix}}
    fixes = [{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]
    return {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": {"text": finding.explanation.replace("[", "\\[").replace("]", "\\]")},  # [a](b) would be a link
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "fixes": fixes if finding.fix else [],
    }
