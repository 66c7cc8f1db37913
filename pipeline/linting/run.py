"""One run of `lint`: read the files, ask the programs, judge, and make the edits that were asked for."""

import asyncio
import os
import shlex
import shutil
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from pipeline.collect.probe import FIXED, Prober, why_unread
from pipeline.errors import DocfreshError, UsageError
from pipeline.files import replace_text, write_atomically
from pipeline.linting.baseline import KnownNames
from pipeline.linting.documents import Document, body_of, texts_in
from pipeline.linting.placed_findings import faults_in, left_out_of_help, lint_document
from pipeline.model.config import Fetch, Tool
from pipeline.model.lint_report import Doubt, FileTexts, LintReport, LintRun, LintSheet
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Got, Reading, Side
from pipeline.model.splices import Splice, spliced
from pipeline.model.urls import check_url
from pipeline.processes.programs import ending_orphans, words_of
from pipeline.read.commands import usages_of
from pipeline.read.sources import Program, Source, Sources, read_page
from pipeline.read.statements import Origin
from pipeline.read.words import word_set
from pipeline.report.phrases import count, first_few
from pipeline.secrets import Secrets
from pipeline.sheets.form import Setting
from pipeline.sheets.program import EVERYDAY, probed_commands, programs_probed
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.usage.grammar import EVERY_TOOL_HAS, Usage, usage_at
from pipeline.usage.help_text import OPTION_IN_TEXT
from pipeline.usage.shell import command_asked, program_named
from pipeline.workspace.matches import is_many

PARTIAL_HELP = "Help lacks too many names to report them, such as {}. Is it the right program and version?"
PROPOSED, EXCUSED = 3, 20  # programs, and names, that a message gives
UTILITIES = word_set("cut date diff dirname false head install ln printf sleep sort tail tee test touch tr true wc")


class LintOptions(NamedTuple):
    programs: Sequence[str]
    subcommands: bool = False
    docs: Sequence[str] = ()
    exclude: Sequence[str] = ()
    baseline: Path | None = None
    update_baseline: bool = False
    undocumented: bool = False
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False  # work out the edits, and write none


def lint_files(paths: Sequence[str], options: LintOptions, progress: Progress | None = None) -> LintRun:
    """Lint these files, folders and globs. What cannot be read or run is an error, and hides no other fault."""
    tool, report = tool_of(options.programs, options.subcommands), LintReport()
    programs, read, documents, texts = programs_probed(tool), dict[str, str](), [], {}
    baseline = KnownNames.load(options.baseline, options.update_baseline) if options.baseline else KnownNames()
    for path in paths:
        with _noting_errors(report):
            read.update(texts_in(path, options.exclude, programs, report))
    if not programs:
        raise UsageError(_proposal(read, paths))
    for label in Tally("Reading files", progress).counting(list(read)):
        with _noting_errors(report):
            documents.append(Document(label, read[label], programs))
    lines = [line for document in documents for line in document.lines_to_follow]
    with ending_orphans():
        now = asyncio.run(read_sources(tool, lines, options.docs, report, progress))
        versions = asyncio.run(_versions(tool)) if options.update_baseline else {}
    since = KnownNames() if options.update_baseline else baseline
    faults = [faults_in(each, now, since) for each in Tally("Checking files", progress).counting(documents)]
    partial = set() if options.baseline else left_out_of_help([*chain(*faults)], now)
    report.notes += [PARTIAL_HELP.format(first_few(sorted(partial), 2))] if partial else []
    names = {name: is_known for row in chain(*faults) for name, is_known in row.names.items() if name}
    if options.baseline and options.update_baseline and names and not report.errors:
        baseline = baseline.updated(names, versions)
        write_atomically(options.baseline.resolve(), baseline.model_dump_json(indent=1) + "\n")
        report.notes.append(f"Wrote {options.baseline}, with {count(len(names), 'name')}.")
        if lacking := sorted(name for name, is_known in names.items() if not is_known):
            report.notes.append(f"From now on it excuses these, so mend any real error: {first_few(lacking, EXCUSED)}.")
    for document, rows in zip(documents, faults, strict=True):
        report.sheets.append(sheet := lint_document(document, rows, partial, baseline))
        for finding in (each for each in sheet.findings if options.unsafe_fixes and each.unsafe_fix):
            finding.fix, finding.unsafe_fix = finding.unsafe_fix, None
        text = document.text
        with _noting_errors(report):
            if options.fix or options.diff:
                text = _mend(document, sheet, now, partial, baseline, not options.diff)
        texts[document.label] = FileTexts(document.text, text)
    report.undocumented += _undocumented(now, names, "\n".join(read.values())) if options.undocumented else ()
    reasons = {row.reason for sheet in report.sheets for row in sheet.rows}
    if not report.errors and reasons.isdisjoint({None, Doubt.IN_BASELINE}) and any(is_many(Path(), p) for p in paths):
        report.errors.append(f"No line of {' or '.join(programs)} could be checked in {', '.join(paths)}.")
    return LintRun(report, texts)


def _proposal(texts: Mapping[str, str], paths: Sequence[str]) -> str:
    """What to run, for the programs on PATH that the files call most. None of them is run."""
    runs = Counter[str]()
    for label, text in texts.items():
        runs.update(body_of(text, Setting(label, programs=("",))).owners.runs)
    names = [name for name, _ in runs.most_common() if name not in EVERYDAY | UTILITIES and shutil.which(name)]
    command = shlex.join(["docfresh", "lint", *paths])
    lines = [f"  {command} --program {name} --subcommands  # {count(runs[name], 'line')}" for name in names[:PROPOSED]]
    lead = "These are on PATH, and the files call them most:" if lines else "The files call none that is on PATH."
    return "\n".join([f"Name a program with --program. {lead}", *lines])


def _undocumented(now: Sources, used: Collection[str], text: str) -> Iterator[str]:
    """The subcommands that no line uses, and the options that the text does not name, of each help that was read."""
    written = {*OPTION_IN_TEXT.findall(text), *EVERY_TOOL_HAS}
    for program, usages in usages_of(now).items():
        for path in sorted(usages):
            command, usage = " ".join([program, *path]), usage_at(usages, path) or Usage()
            known = {name for word, name in usage.subcommands.items() if f"{command} {word}" in used} | {"help"}
            yield from (f"{command} {name}" for name in dict.fromkeys(usage.subcommands.values()) if name not in known)
            missing = [each for each in usage.options if written.isdisjoint(each.names)]
            yield from (f"{command} {each.name}" for each in missing)
            written.update(each.name for each in missing if each.is_inherited or not path)  # once is enough


@contextmanager
def _noting_errors(report: LintReport) -> Iterator[None]:
    try:
        yield
    except DocfreshError as error:
        report.errors.append(str(error))


def _mend(
    document: Document, sheet: LintSheet, now: Sources, partial: set[str], baseline: KnownNames, writes: bool
) -> str:
    """The text with its edits. If it is written, the sheet is told what is left, as an edit may uncover a fault."""
    label, at = document.label, document.offset
    if not (made := [replace(finding, fixed=True) for finding in sheet.findings if finding.fix]):
        return document.text
    splices = [Splice(at(f.line, f.column), at(f.end_line, f.end_column), f.fix or "") for f in made]
    outer = (each for each in splices if not any(other.start < each.start < other.end for other in splices))
    mended = Document(label, spliced(document.text, outer), now.program.names)
    after = lint_document(mended, faults_in(mended, now, baseline), partial, baseline)
    if mended.outline != document.outline:
        raise DocfreshError(f"{label} was not changed: read back, it would hold other rows.")
    if writes:
        replace_text(Path(label), label, document.text, mended.text)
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
        elif not command.endswith(" help"):  # which has none of its own
            (report.notes if " " in command else report.errors).append(why_unread(name, reading))
    return Sources(program, found)


async def _versions(tool: Tool) -> dict[str, str | None]:
    """What each program prints for --version, if that is a version."""
    versions = {}
    for program, probe in zip(programs_probed(tool), tool.help, strict=True):
        asking = tool.model_copy(update={"help": [], "version": [*cast(list[str], probe)[:-1], "--version"]})
        [reading] = (await Prober(Path.cwd(), Secrets()).readings(asking)).values()
        versions[program] = reading.snapshot.text.strip() if isinstance(reading, Got) else None
    return versions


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
