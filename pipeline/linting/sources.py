"""What `lint` judges on: the help of the programs named, and any pages."""

import os
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from pipeline.collect.probe import FIXED, Prober
from pipeline.collect.programs import words_of
from pipeline.errors import UsageError
from pipeline.model.config import Fetch, Tool
from pipeline.model.lint import LintReport
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Gone, Got, Reading, Side, Unreadable
from pipeline.model.urls import check_url
from pipeline.read.page import read_page
from pipeline.read.source import Program, Source, Sources
from pipeline.read.statements import Origin
from pipeline.secrets import Secrets
from pipeline.sheets.program import probed_commands, programs_probed
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.usage.help_commands import command_asked
from pipeline.usage.launchers import program_named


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


def why_unread(name: str, reading: Gone | Unreadable) -> str:
    detail = f" ({reading.detail})" if isinstance(reading, Unreadable) and reading.detail else ""
    return f"{name} could not be read: {reading.reason}{detail}."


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
