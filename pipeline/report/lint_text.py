"""What `lint` found, as a compiler would print it, as a diff, and as GitHub's annotations."""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import unified_diff
from unicodedata import combining, east_asian_width

from pipeline.model.finding import Verdict
from pipeline.model.lint_report import FileTexts, LintFinding, LintReport
from pipeline.report.annotations import Annotation
from pipeline.report.phrases import count, one_line, printable

COLOURS = {"error": 31, "warning": 33, "fixed": 32}
LINE = re.compile(r".*\n|.+")  # as `patch` counts them: "kiln fire\r\n"
WIDEST = 110  # characters of a line or of its evidence that are shown


def as_text(report: LintReport) -> str:
    """The report for a terminal, with colour codes that the console takes out where they are not wanted."""
    found = [_explained(sheet.file, finding) for sheet in report.sheets for finding in sheet.findings]
    return "\n\n".join([*found, summary_of_lint(report)])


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


def summary_of_lint(report: LintReport) -> str:
    rows = Counter(row.verdict for sheet in report.sheets for row in sheet.rows)
    levels = Counter(finding.level for _, finding in report.open)
    fixed = sum(finding.fixed for sheet in report.sheets for finding in sheet.findings)
    fixable = sum(bool(finding.fix) for _, finding in report.open)
    unsafe = sum(bool(finding.unsafe_fix) for _, finding in report.open)
    found = ", ".join(count(number, level) for level, number in sorted(levels.items())) or "No errors"
    found = "Not all was checked. No errors" if report.errors and not levels else found
    checked = count(rows.total() - rows[Verdict.UNCHECKED], "line")
    sentences = {
        f"{found} in {checked} checked, in {count(len(report.sheets), 'file')}.": True,
        f"The help does not say enough to check {rows[Verdict.UNCHECKED]:,} more.": rows[Verdict.UNCHECKED],
        f"Fixed {fixed:,}.": fixed,
        f"--fix corrects {fixable:,}.": fixable,
        f"--fix --unsafe-fixes would change {unsafe:,}{' more' * bool(fixable)}.": unsafe,
    }
    summary = " ".join(sentence for sentence, applies in sentences.items() if applies)
    return "\n".join([summary, *map(one_line, report.notes)])


def as_diff(texts: Mapping[str, FileTexts]) -> str:
    """The edits as a unified diff, with each file's own line ends."""
    files = ((file, *map(LINE.findall, each)) for file, each in texts.items() if each.read != each.mended)
    lines = (line for file, old, new in files for line in unified_diff(old, new, f"{file}\t", f"{file}\t"))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def as_annotations(report: LintReport) -> list[Annotation]:
    found = [Annotation(each.level, each.rule, each.explanation, file, each.line) for file, each in report.open]
    return [*(Annotation("error", "failed", error) for error in report.errors), *found]
