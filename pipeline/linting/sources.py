"""What `lint` judges on: the help of the programs named, and any pages."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pipeline.collect.probe import FIXED, Prober
from pipeline.collect.programs import words_of
from pipeline.collect.subcommands import probe_subcommands
from pipeline.errors import UsageError
from pipeline.model.config import Fetch, Tool
from pipeline.model.progress import Progress, Tally
from pipeline.model.sheet import LocalFile
from pipeline.model.source import Got, Reading, Side, Unreadable, help_name
from pipeline.model.urls import check_url
from pipeline.read.page import read_page
from pipeline.read.source import Program, Source, Sources
from pipeline.read.statements import Origin
from pipeline.secrets import Secrets
from pipeline.usage.grammar import CommandPath
from pipeline.usage.launchers import program_named
from pipeline.usage.shell import find_commands


class LintedProgram(NamedTuple):
    """A program as `--program` gives it."""

    name: str  # "kiln"
    argv: list[str]  # ["uv", "run", "kiln"]

    @classmethod
    def of(cls, written: str) -> "LintedProgram":
        try:
            argv = [written] if os.path.isfile(written) else words_of(written)  # noqa: PTH113 - never raises
        except ValueError as error:
            raise UsageError(f"--program {written}: {str(error).lower()}.") from error
        commands = find_commands(shlex.join([*argv, "--help"]), roughly=True)
        if not argv or not commands:
            raise UsageError("--program needs the name or the path of a program.")
        if len(commands[-1].arguments) > 1:
            raise UsageError(f'--program {written}: give a program without arguments, such as kiln or "uv run kiln".')
        return cls(program_named(commands[-1].name.text), argv)


@dataclass
class Gathered:
    texts: list[tuple[str, Got, str]] = field(default_factory=list)  # its name, its text, and whose help it is
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def take(self, name: str, reading: Reading, command: Sequence[str] = ()) -> None:
        """Keep a reading, or say why it failed.

        A failure is an error, but only a note for a subcommand's help, without which just its own lines go unchecked.
        """
        if isinstance(reading, Got):
            self.texts.append((name, reading, " ".join(command)))
        else:
            detail = f" ({reading.detail})" if isinstance(reading, Unreadable) and reading.detail else ""
            (self.notes if command[1:] else self.errors).append(f"{name} could not be read: {reading.reason}{detail}.")

    def sources(self, programs: Sequence[str]) -> Sources:
        subcommands = frozenset(word for _, _, command in self.texts for word in command.split()[1:2])
        program, found = Program(tuple(programs), subcommands), []
        for name, got, command in self.texts:
            origin, text = Origin(name, Side.LATEST, "", bool(command)), got.snapshot
            found.append(Source(origin, partial(read_page, text), program, command, "", text.text if command else ""))
        return Sources(program, found)


async def read_helps(
    programs: Sequence[LintedProgram], lines: Sequence[str], into: Gathered, progress: Progress | None
) -> None:
    """Each program's help, and that of the listed subcommands which `lines` use. They get the caller's environment."""
    prober, tally = Prober(Path.cwd(), Secrets()), Tally("Reading help", progress)
    env = {name: value for name, value in os.environ.items() if name not in FIXED and "${" not in value}

    async def ask(program: LintedProgram, path: CommandPath) -> Reading:
        argv = [*program.argv, *path, "--help"]
        tally.expect()
        [reading] = (await prober.readings(Tool(help=[argv], env=env))).values()
        into.take(help_name(argv), reading, (program.name, *path))
        tally.advance()
        return reading

    for program in programs:
        await probe_subcommands(program.name, lines, partial(ask, program))


async def read_pages(docs: Sequence[str], into: Gathered, progress: Progress | None) -> None:
    """Each of `docs` is a URL, or a local file, folder or glob. A host that is named here may be a private one."""
    from pipeline.collect.collector import Collector
    from pipeline.collect.local import read_local
    from pipeline.snapshots.cache import memory_cache

    urls = [each for each in docs if "://" in each]
    for path in (each for each in docs if each not in urls):
        into.take(path, read_local(Path.cwd(), LocalFile(path), Secrets()))
    try:
        hosts = [urlsplit(check_url(url)).hostname or "" for url in urls]
    except ValueError as error:
        raise UsageError(f"--docs {error}.") from error
    with memory_cache() as cache:
        async with Collector(Fetch(private_hosts=hosts), Path.cwd(), cache, progress) as collector:
            for name, reading in (await collector.pages(list(urls))).items():
                into.take(name, reading)
