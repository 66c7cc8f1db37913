"""One run of `lint`: read the files, ask the programs, judge, and make the sure edits."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from pipeline.collect.orphans import ending_orphans
from pipeline.errors import DocfreshError
from pipeline.files import read_text, write_atomically
from pipeline.linting.documents import Document, files_in, load_document, read_document
from pipeline.linting.faults import FEWEST_LEFT_OUT, lint_document, with_partial_help
from pipeline.linting.sources import Gathered, LintedProgram, read_helps, read_pages
from pipeline.model.finding import Verdict
from pipeline.model.lint import LintReport, LintSheet
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import Sentence
from pipeline.model.splices import Splice, spliced
from pipeline.read.source import Sources
from pipeline.read.usages import usages_of
from pipeline.usage.misuse import MisuseKind

PARTIAL_HELP = (
    "The help of {} lacks most of the options that these files pass to it, so those are not reported. "
    "Is it the right program, and the right version?"
)
P = ParamSpec("P")
T = TypeVar("T")


class LintOptions(NamedTuple):
    programs: Sequence[str]
    subcommands: bool = False
    docs: Sequence[str] = ()
    fix: bool = False
    progress: Progress | None = None


def lint_files(paths: Sequence[str], options: LintOptions) -> LintReport:
    """Lint these files, folders and globs. What cannot be read or run is an error, and hides no other fault."""
    programs = list({program.name: program for program in map(LintedProgram.of, options.programs)}.values())
    names, report, gathered = [program.name for program in programs], LintReport(), Gathered()
    labels = list(dict.fromkeys(label for path in paths for label in _or_nothing(report, files_in, path) or ()))
    reading = Tally("Reading files", options.progress).counting(labels)
    documents = [document for label in reading if (document := _or_nothing(report, load_document, label, names))]
    if options.docs:
        asyncio.run(read_pages(options.docs, gathered, options.progress))
    with ending_orphans():
        lines = list(_lines(documents, names)) if options.subcommands else []
        asyncio.run(read_helps(programs, lines, gathered, options.progress))
    now = gathered.sources(names)
    judging = Tally("Checking files", options.progress)
    report.sheets = [lint_document(document, now) for document in judging.counting(documents)]
    unknown = sum(finding.rule == MisuseKind.UNKNOWN_OPTION for _, finding in report.open)
    if partial := with_partial_help(documents, now) if unknown >= FEWEST_LEFT_OUT else []:
        report.sheets = [lint_document(document, now, partial) for document in judging.counting(documents)]
        report.notes += (PARTIAL_HELP.format(program) for program in partial)
    for number, (document, sheet) in enumerate(zip(documents, report.sheets, strict=True)):
        if options.fix and any(finding.fix for finding in sheet.findings):
            report.sheets[number] = _or_nothing(report, _fixed, document, sheet, now, partial) or sheet
    report.errors += gathered.errors
    report.notes += gathered.notes
    if not options.subcommands and _would_settle_more(report, now):
        report.notes.append("Add --subcommands to check what follows a subcommand.")
    return report


def _would_settle_more(report: LintReport, now: Sources) -> bool:
    has_subcommands = any(usage.subcommands for usages in usages_of(now).values() for usage in usages.values())
    return has_subcommands and any(row.verdict is Verdict.UNCHECKED for sheet in report.sheets for row in sheet.rows)


def _or_nothing(report: LintReport, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
    try:
        return work(*args, **kwargs)
    except DocfreshError as error:
        report.errors.append(str(error))
        return None


def _lines(documents: Sequence[Document], programs: Sequence[str]) -> Iterator[str]:
    """The texts that may use a subcommand: command lines, code in sentences, and headings over flags."""
    for row in (placed.row for document in documents for placed in document.rows):
        if row.is_prose:
            yield from (name for name in row.cmd.split(Sentence.JOINT) if f"`{name}`" in row.desc)
        elif row.cmd.startswith("-"):
            yield from (
                title.strip() for title in row.titles.split(" / ") if title.lstrip().startswith(tuple(programs))
            )
        else:
            yield row.cmd


def _fixed(document: Document, sheet: LintSheet, now: Sources, partial: Sequence[str]) -> LintSheet:
    """Makes the sure edits, if the new text reads back with the same rows. A mended word may uncover another fault."""
    made = [finding for finding in sheet.findings if finding.fix]
    starts = (document.offset(finding.line, finding.column) for finding in made)
    splices = (Splice(at, at + f.end_column - f.column, f.fix or "") for at, f in zip(starts, made, strict=True))
    text, path = spliced(document.text, splices), Path(document.label)
    after = lint_document(read_document(document.label, text, now.program.names), now, partial)
    if [row.line for row in after.rows] != [row.line for row in sheet.rows]:
        raise DocfreshError(f"{document.label} was not changed: read back, it would hold other rows.")
    if read_text(path, document.label) != document.text:
        raise DocfreshError(f"{document.label} changed while docfresh was working, so it was left alone. Try again.")
    write_atomically(path.resolve(), text)
    for finding in made:
        finding.fixed = True
    after.findings = sorted([*made, *after.findings], key=lambda finding: (finding.line, finding.column))
    return after
