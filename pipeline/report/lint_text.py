"""What `lint` found, as a compiler would print it, as a diff, and as GitHub's annotations."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from difflib import unified_diff
from unicodedata import combining, east_asian_width

from pipeline.model.lint_report import Doubt, FileTexts, LintFinding, LintReport
from pipeline.report.annotations import Annotation
from pipeline.report.phrases import count, first_few, one_line, printable

COLOURS = {"error": 31, "warning": 33, "fixed": 32}
LINE = re.compile(r".*\n|.+")  # as `patch` counts them: "kiln fire\r\n"
WIDEST = 110  # characters of a line or of its evidence that are shown
SKIPPED_SHOWN = 3
ADVICE: dict[Doubt | None, str] = {
    Doubt.UNPROBED: "a subcommand's help was not read. Add --subcommands, if its --help works.",
    Doubt.PARTIAL_HELP: "the help may leave a name out. With --baseline, a name that it loses is still an error.",
    Doubt.NO_COMMAND: "a flag has no command. Name the command in the heading above it.",
    Doubt.MAY_BE_TEXT: "the words may be mere text, or a plugin's. A command is surest in a code block.",
}


def as_text(report: LintReport) -> str:
    """The report for a terminal, with colour codes that the console takes out where they are not wanted."""
    causes = defaultdict[tuple[str, bool], list[tuple[str, LintFinding]]](list)
    for sheet in report.sheets:
        for finding in sheet.findings:
            place = f"{printable(sheet.file)}:{finding.line}:{finding.column}"
            causes[finding.id, finding.fixed].append((place, finding))
    found = (_explained(*first) + "".join(f"\n  also at {at}" for at, _ in rest) for first, *rest in causes.values())
    unnamed = "\n".join(f"\x1b[{COLOURS['warning']}mwarning:\x1b[0m {one_line(each)}" for each in never_named(report))
    return "\n\n".join(filter(None, [*found, unnamed, summary_of_lint(report)]))


def never_named(report: LintReport) -> list[str]:
    return [f"No file names `{name}`. [undocumented]" for name in report.undocumented]


def _explained(place: str, finding: LintFinding) -> str:
    level, is_a_word = "fixed" if finding.fixed else finding.level, finding.end_line == finding.line
    colour, outcome = f"\x1b[{COLOURS[level]}m", f"`{finding.fix}`" if is_a_word else "rewritten"
    said = f"{finding.message} It is now {outcome}." if finding.fixed else finding.explanation
    skipped = max(0, min(finding.column, finding.end_column - WIDEST + WIDEST // 4) - 1)
    text = printable(finding.text.replace("\t", " "))
    before, word = text[skipped : finding.column - 1], text[finding.column - 1 : finding.end_column - 1][:WIDEST]
    lines = [
        f"\x1b[1m{place}:\x1b[0m {colour}{level}:\x1b[0m {one_line(said)} [{finding.rule}]",
        f"    {text[skipped : skipped + WIDEST]}",
        f"    {' ' * _width(before)}{colour}{'^' * _width(word)}\x1b[0m",
        *(f"  {one_line(each.source)}: {_cut(one_line(each.quote))}" for each in finding.evidence),
    ]
    return "\n".join(lines if is_a_word and not finding.fixed else lines[:1])


def _width(text: str) -> int:
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)


def _cut(text: str) -> str:
    return text if len(text) <= WIDEST else f"{text[: WIDEST - 3]}..."


def summary_of_lint(report: LintReport) -> str:
    reasons = Counter(row.reason for sheet in report.sheets for row in sheet.rows)
    checked, known = reasons.pop(None, 0), reasons.pop(Doubt.IN_BASELINE, 0)
    levels = Counter({finding.id: finding.level for _, finding in report.open}.values())
    levels += Counter(warning=len(report.undocumented))
    fixed = sum(finding.fixed for sheet in report.sheets for finding in sheet.findings)
    fixable = sum(bool(finding.fix) for _, finding in report.open)
    unsafe = sum(bool(finding.unsafe_fix) for _, finding in report.open)
    found = ", ".join(count(number, level) for level, number in sorted(levels.items())) or "No errors"
    found = "Not all was checked. No errors" if report.errors and not levels else found
    read = count(sum(bool(sheet.rows) for sheet in report.sheets), "file")
    sentences = {
        f"{found} in {count(checked, 'line')} checked, in {read}.": checked or known,
        "Nothing was checked.": not (checked or known),
        f"The baseline excuses {count(known, 'line')}.": known,
        f"Fixed {fixed:,}.": fixed,
        f"--fix corrects {fixable:,}.": fixable,
        f"--fix --unsafe-fixes would change {unsafe:,}{' more' * bool(fixable)}.": unsafe,
    }
    lines = [" ".join(sentence for sentence, applies in sentences.items() if applies)]
    lines += (f"{count(reasons.total(), 'line')} unchecked. In {n:,}, {ADVICE[by]}" for by, n in reasons.most_common(1))
    lines += (f"Skipped as {why}: {first_few(files, SKIPPED_SHOWN)}." for why, files in report.skipped.items())
    return "\n".join(map(one_line, [*lines, *report.notes]))


def as_diff(texts: Mapping[str, FileTexts]) -> str:
    """The edits as a unified diff, with each file's own line ends."""
    files = ((file, *map(LINE.findall, each)) for file, each in texts.items() if each.read != each.mended)
    lines = (line for file, old, new in files for line in unified_diff(old, new, f"{file}\t", f"{file}\t"))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def as_annotations(report: LintReport) -> list[Annotation]:
    found = [Annotation(each.level, each.rule, each.explanation, file, each.line) for file, each in report.open]
    found += (Annotation("warning", "undocumented", each) for each in never_named(report))
    return [*(Annotation("error", "failed", error) for error in report.errors), *found]
