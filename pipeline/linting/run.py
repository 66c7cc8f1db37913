"""One run of `lint`: read the files, ask the programs, judge, and make the edits that were asked for."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pipeline.collect.orphans import ending_orphans
from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.linting.documents import Document, files_in, read_document
from pipeline.linting.faults import faults_in, lint_document, with_partial_help
from pipeline.linting.sources import read_sources, tool_of
from pipeline.model.finding import Verdict
from pipeline.model.lint import FileTexts, LintReport, LintRun, LintSheet
from pipeline.model.progress import Progress, Tally
from pipeline.read.source import Sources
from pipeline.read.usages import usages_of
from pipeline.sheets.program import programs_probed
from pipeline.sheets.spans import Splice, spliced

PARTIAL_HELP = (
    "The help of {} lacks most of the options that these files pass to it, so those are not reported. "
    "Is it the right program, and the right version?"
)


class LintOptions(NamedTuple):
    programs: Sequence[str]
    subcommands: bool = False
    docs: Sequence[str] = ()
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False  # work out the edits, and write none
    progress: Progress | None = None


def lint_files(paths: Sequence[str], options: LintOptions) -> LintRun:
    """Lint these files, folders and globs. What cannot be read or run is an error, and hides no other fault."""
    tool, report = tool_of(options.programs, options.subcommands), LintReport()
    labels, documents, texts = list[str](), [], {}
    for path in paths:
        with _noting_errors(report):
            labels += files_in(path)
    for label in Tally("Reading files", options.progress).counting(list(dict.fromkeys(labels))):
        with _noting_errors(report):
            documents.append(read_document(label, read_text(Path(label), label), programs_probed(tool)))
    lines = [line for document in documents for line in document.lines_to_follow]
    with ending_orphans():
        now = asyncio.run(read_sources(tool, lines, options.docs, report, options.progress))
    faults = [faults_in(each, now) for each in Tally("Checking files", options.progress).counting(documents)]
    partial = with_partial_help(chain(*faults), now)
    report.notes += map(PARTIAL_HELP.format, partial)
    for document, rows in zip(documents, faults, strict=True):
        report.sheets.append(sheet := lint_document(document, rows, partial))
        for finding in (each for each in sheet.findings if options.unsafe_fixes and each.unsafe_fix):
            finding.fix, finding.unsafe_fix = finding.unsafe_fix, None
        texts[document.label] = FileTexts(document.text, document.text)
        if (options.fix or options.diff) and any(finding.fix for finding in sheet.findings):
            with _noting_errors(report):
                text, after = _mended(document, sheet, now, partial)
                report.sheets[-1] = sheet if options.diff else _written(document, text, sheet, after)
                texts[document.label] = FileTexts(document.text, text)
    if not options.subcommands and _would_settle_more(report, now):
        report.notes.append("Add --subcommands to check what follows a subcommand.")
    return LintRun(report, texts)


def _would_settle_more(report: LintReport, now: Sources) -> bool:
    has_subcommands = any(usage.subcommands for usages in usages_of(now).values() for usage in usages.values())
    return has_subcommands and any(row.verdict is Verdict.UNCHECKED for sheet in report.sheets for row in sheet.rows)


@contextmanager
def _noting_errors(report: LintReport) -> Iterator[None]:
    try:
        yield
    except DocfreshError as error:
        report.errors.append(str(error))


def _mended(document: Document, sheet: LintSheet, now: Sources, partial: Sequence[str]) -> tuple[str, LintSheet]:
    """The text with its edits, and what `lint` finds in that, as a mended word may uncover another fault."""
    at = document.offset
    splices = (Splice(at(f.line, f.column), at(f.line, f.end_column), f.fix) for f in sheet.findings if f.fix)
    mended = read_document(document.label, spliced(document.text, splices), now.program.names)
    after = lint_document(mended, faults_in(mended, now), partial)
    if [row.line for row in after.rows] != [row.line for row in sheet.rows]:
        raise DocfreshError(f"{document.label} was not changed: read back, it would hold other rows.")
    return mended.text, after


def _written(document: Document, text: str, before: LintSheet, after: LintSheet) -> LintSheet:
    """Replace the file. Returns what is found in it now, with the findings that were mended."""
    if read_text(Path(document.label), document.label) != document.text:
        raise DocfreshError(f"{document.label} changed while docfresh was working, so it was left alone. Try again.")
    write_atomically(Path(document.label).resolve(), text)
    made = (replace(finding, fixed=True) for finding in before.findings if finding.fix)
    return replace(after, findings=sorted([*made, *after.findings], key=lambda finding: (finding.line, finding.column)))
