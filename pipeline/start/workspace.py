"""`docfresh init`. All is read before anything is written, and no file is overwritten."""

import asyncio
import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from pipeline.collect import guard
from pipeline.collect.collector import Collector
from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.model.config import Config, Tool
from pipeline.model.sheet import slug
from pipeline.model.source import Format, Got, Reading, Side, Unreadable, name_of
from pipeline.model.urls import check_url, secrets_in, source_name
from pipeline.read.doubt import stands_in
from pipeline.read.page import read_page
from pipeline.read.source import Program, Source
from pipeline.read.statements import Origin
from pipeline.sheets.file import SheetFile
from pipeline.sheets.program import programs_in
from pipeline.sheets.setting import Setting
from pipeline.snapshots.cache import memory_cache
from pipeline.start.config_text import SheetSettings, config_text, entry_text, flow
from pipeline.start.draft import draft_sheet, subcommands
from pipeline.start.proposal import proposal
from pipeline.workspace.folder import Workspace


def start(config_path: Path, sheet: Path | None, program: str | None, docs: list[str], now: datetime) -> list[str]:
    """Returns what to tell the user."""
    is_text = sheet is not None and sheet.suffix.lower() != ".json"
    if docs and not is_text and (sheet or not program):
        raise DocfreshError("--docs goes with a Markdown or text sheet, or with --program to draft a new sheet.")
    root, existing = config_path.parent, Workspace.open(config_path).config if config_path.exists() else None
    if program and "/" in program:
        program = str(Path(program).absolute())  # probes run in the workspace, wherever this was typed
    new_files: dict[Path, str] = {}
    private: list[str] = []
    if sheet and is_text:
        entries, private = [proposal(sheet, root, program, _checked(docs))], asyncio.run(_private_hosts(docs))
    elif program and not sheet:
        entry, text, private = asyncio.run(_draft(program, docs, existing or Config(), now))
        entries, new_files[root / "data" / f"{entry.sheet_id}.json"] = [entry], text
    else:
        files = [
            SheetFile.load(path, Setting(str(path)))
            for path in ([sheet] if sheet else sorted(root.glob("data/*.json")))
        ]
        entries = [
            SheetSettings(f.sheet.id, program or next(iter(programs_in(f.sheet)), "tool"), bool(program)) for f in files
        ]
        outside = [file for file in files if file.path.absolute().parent.resolve() != (root / "data").resolve()]
        new_files |= {root / "data" / f"{file.sheet.id}.json": file.text for file in outside}
    if existing is None:
        new_files[config_path] = config_text(entries, private)
    if taken := [str(path) for path in new_files if os.path.lexists(path)]:
        raise DocfreshError(f"{taken[0]} exists already, and init overwrites nothing.")
    (root if is_text else root / "data").mkdir(parents=True, exist_ok=True)
    for path, text in new_files.items():
        write_atomically(path, text)
    return [*(f"Wrote {path}." for path in new_files), *_next_steps(config_path, existing, entries, private)]


def _next_steps(
    config_path: Path, existing: Config | None, entries: list[SheetSettings], private: list[str]
) -> list[str]:
    if not entries:
        return ["Next: put a sheet in data/, or draft one with `docfresh init --program NAME --docs URL`."]
    steps = [
        f"Its program seems to be {entry.program}. To run that for its help, uncomment the lines in {config_path}."
        for entry in entries
        if entry.file and not entry.is_named
    ]
    if existing:
        missing = [entry for entry in entries if entry.sheet_id not in existing.sheets]
        hosts = [host for host in private if host not in existing.fetch.private_hosts]
        steps.append(f"{config_path} was left as it is.")
        steps += ["Add this under its `sheets`:\n", *map(entry_text, missing)] if missing else []
        steps += [f"Add {flow(hosts)} to its fetch.private_hosts."] if hosts else []
    return [*steps, f"Next: look over {config_path} and the sheet, then run `docfresh check`."]


def _checked(docs: list[str]) -> list[str]:
    for url in docs:
        try:
            if secrets_in(check_url(url)):
                raise ValueError("must not hold a password or token; use fetch.headers in config.yaml")
        except ValueError as error:
            raise DocfreshError(f"--docs {error}.") from error
    return docs


async def _draft(program: str, docs: list[str], config: Config, now: datetime) -> tuple[SheetSettings, str, list[str]]:
    private = await _private_hosts(_checked(docs))  # the user typed these, which no sheet can do
    fetch = config.fetch.model_copy(update={"private_hosts": [*config.fetch.private_hosts, *private]})
    with memory_cache() as cache:
        async with Collector(fetch, Path.cwd(), cache) as collector:
            probed = await collector.commands(Tool(version=[program, "--version"], help=[[program, "--help"]]))
            fetched = await collector.pages(docs)
    (_, printed_version), (help_source, printed_help) = probed.items()
    name = Path(program).name
    help_text = _source(help_source, printed_help, name)
    pages = [_source(url, fetched[source], name) for source, url in {source_name(url): url for url in docs}.items()]
    version = printed_version.snapshot.text.strip() if isinstance(printed_version, Got) else None
    sheet = draft_sheet(slug(name), name, version, now.astimezone(config.zone).date(), help_text, pages)
    entry = SheetSettings(slug(name), program, True, version is not None, subcommands(name, help_text))
    return entry, json.dumps(sheet, indent=2, ensure_ascii=False) + "\n", private


def _source(source: str, reading: Reading, program: str) -> Source:
    if not isinstance(reading, Got):
        detail = f" ({reading.detail})" if isinstance(reading, Unreadable) and reading.detail else ""
        raise DocfreshError(f"{name_of(source)} could not be read: {reading.reason}{detail}. Nothing was written.")
    page = read_page(reading.snapshot)
    if why := stands_in(page, None):
        raise DocfreshError(f"{name_of(source)} could not be read: {why}. Nothing was written.")
    is_help = reading.snapshot.format is Format.HELP
    return Source(
        Origin(source, Side.LATEST, "", is_help), lambda: page, Program((program,)), program if is_help else ""
    )


async def _private_hosts(urls: list[str]) -> list[str]:
    private = []
    for host in dict.fromkeys(urlsplit(url).hostname or "" for url in urls):
        with suppress(OSError, UnicodeError):
            private += [] if all(map(guard.is_public, await guard.system_resolver(host))) else [host]
    return private
