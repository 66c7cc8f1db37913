"""One run of `lint`: read the files, ask the programs, judge, and make the edits that were asked for."""

import asyncio
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pipeline.collect.probe import FIXED, Prober, why_unread
from pipeline.errors import DocfreshError, UsageError
from pipeline.files import read_text, write_atomically
from pipeline.linting.documents import Document, files_in, read_document
from pipeline.linting.placed_findings import faults_in, lint_document, with_partial_help
from pipeline.model.config import Fetch, Tool
from pipeline.model.finding import Verdict
from pipeline.model.lint_report import FileTexts, LintReport, LintRun, LintSheet
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Got, Reading, Side
from pipeline.model.splices import Splice, spliced
from pipeline.model.urls import check_url
from pipeline.processes.programs import ending_orphans, words_of
from pipeline.read.commands import usages_of
from pipeline.read.sources import Program, Source, Sources, read_page
from pipeline.read.statements import Origin
from pipeline.secrets import Secrets
from pipeline.sheets.program import probed_commands, programs_probed
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.usage.shell import command_asked, program_named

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
        text = document.text
        with _noting_errors(report):
            text = _mend(document, sheet, now, partial, not options.diff) if options.fix or options.diff else text
        texts[document.label] = FileTexts(document.text, text)
    is_unchecked = any(row.verdict is Verdict.UNCHECKED for sheet in report.sheets for row in sheet.rows)
    has_subcommands = any(usage.subcommands for usages in usages_of(now).values() for usage in usages.values())
    if is_unchecked and has_subcommands and not options.subcommands:
        report.notes.append("Add --subcommands to check what follows a subcommand.")
    return LintRun(report, texts)


@contextmanager
def _noting_errors(report: LintReport) -> Iterator[None]:
    try:
        yield
    except DocfreshError as error:
        report.errors.append(str(error))


def _mend(document: Document, sheet: LintSheet, now: Sources, partial: Sequence[str], writes: bool) -> str:
    """The text with its edits. If it is written, the sheet is told what is left, as an edit may uncover a fault."""
    label, at = document.label, document.offset
    if not (made := [replace(finding, fixed=True) for finding in sheet.findings if finding.fix]):
        return document.text
    splices = (Splice(at(f.line, f.column), at(f.line, f.end_column), f.fix or "") for f in made)
    mended = read_document(label, spliced(document.text, splices), now.program.names)
    after = lint_document(mended, faults_in(mended, now), partial)
    if [row.line for row in after.rows] != [row.line for row in sheet.rows]:
        raise DocfreshError(f"{label} was not changed: read back, it would hold other rows.")
    if writes:
        if read_text(Path(label), label) != document.text:
            raise DocfreshError(f"{label} changed while docfresh was working, so it was left alone. Try again.")
        write_atomically(Path(label).resolve(), mended.text)
        sheet.rows, sheet.findings = after.rows, sorted([*made, *after.findings], key=attrgetter("line", "column"))
    return mended.text


def tool_of(programs: Sequence[str], subcommands: bool) -> Tool:
    """What config.yaml would say of the programs that `--program` names. They get the caller's environment."""
    helps = {}
    for written in programs:
        try:
            argv = [written] if os.path.isfile(written) else words_of(written)  # noqa: PTH113 - never raises
        except ValueError as error:
            raise UsageError(f"--program {written}: {str(error).lower()}.") from error
        if not argv or not (command := command_asked(shlex.join([*argv, "--help"]))):
            raise UsageError("--program needs the name or the path of a program.")
        if command != (program_named(argv[-1]),):
            raise UsageError(f'--program {written}: give a program without arguments, such as kiln or "uv run kiln".')
        helps[command] = [*argv, "--help"]
    env = {name: value for name, value in os.environ.items() if name not in (*FIXED, "PWD") and "${" not in value}
    return Tool(help=[*helps.values()], subcommands=subcommands, env=env)


async def read_sources(
    tool: Tool, lines: Sequence[str], docs: Sequence[str], report: LintReport, progress: Progress | None
) -> Sources:
    """The `docs`, each program's help, and that of the listed subcommands which `lines` use.

    A failure is an error, but only a note for a subcommand's help, without which just its own lines go unchecked.
    """
    readings = await _read_pages(docs, progress) if docs else {}
    readings |= await Prober(Path.cwd(), Secrets(), Tally("Reading help", progress)).readings(tool, lines=lines)
    texts = {name: got.snapshot for name, got in readings.items() if isinstance(got, Got)}
    commands = probed_commands(walk_subcommands(tool, lines, texts.get))
    subcommands = frozenset(word for name in texts for word in commands.get(name, "").split()[1:2])
    program, found = Program(programs_probed(tool), subcommands), []
    for name, reading in readings.items():
        command = commands.get(name, "")
        if isinstance(reading, Got):
            origin, text = Origin(name, Side.LATEST, "", bool(command)), reading.snapshot
            found.append(Source(origin, partial(read_page, text), program, command, "", text.text if command else ""))
        else:
            (report.notes if " " in command else report.errors).append(why_unread(name, reading))
    return Sources(program, found)


async def _read_pages(docs: Sequence[str], progress: Progress | None) -> dict[str, Reading]:
    """Each of `docs` is a URL, or a local file, folder or glob. A host that is named here may be a private one."""
    from pipeline.collect.collector import Collector
    from pipeline.snapshots.cache import memory_cache

    try:
        hosts = [urlsplit(check_url(url)).hostname or "" for url in docs if "://" in url]
    except ValueError as error:
        raise UsageError(f"--docs {error}.") from error
    with memory_cache() as cache:
        async with Collector(Fetch(private_hosts=hosts), Path.cwd(), cache, progress) as collector:
            return await collector.pages([each if "://" in each else LocalFile(each) for each in docs])
