"""The text of a new config.yaml. Pure."""

import json
import re
from dataclasses import dataclass, field

PLAIN_WORD = re.compile(r"(?!null$)(?:--)?[\w./][\w./-]*")  # needs no quotes in YAML
HEAD = """\
# Every key is optional. `docfresh schema config` lists them all.
schedule: "17 3 * * *"  # for `docfresh schedule`, as cron reads it
timezone: UTC
max_age_days: 90        # an older lastVerified is overdue
notify: []              # Apprise URLs; ${VAR} comes from the environment
"""


@dataclass
class SheetSettings:
    sheet_id: str
    program: str
    is_named: bool  # by the user. A name that was only found in a sheet is data, and is never switched on.
    has_version: bool = True
    subcommands: list[str] = field(default_factory=list)
    file: str = ""
    sources: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # that might be sources too


def flow(words: list[str]) -> str:
    return "[" + ", ".join(word if PLAIN_WORD.fullmatch(word) else json.dumps(word) for word in words) + "]"


def entry_text(entry: SheetSettings) -> str:
    off = "" if entry.is_named else "# "
    lines = [f"file: {flow([entry.file])[1:-1]}"] if entry.file else []
    if entry.file:
        lines.append("sources:" if entry.sources else "# sources:  # pages that back the sheet")
        lines += [f"  - {json.dumps(url)}" for url in entry.sources]
        lines += [f"  # - {json.dumps(url)}" for url in entry.links]
    lines += [] if entry.is_named else ["# To check the rows against the CLI's own help too, uncomment these:"]
    lines.append(f"{off if entry.has_version else '# '}version: {flow([entry.program, '--version'])}")
    lines += [f"{off}help:", f"{off}  - {flow([entry.program, '--help'])}"]
    if entry.subcommands:
        lines.append("  # Try each by hand before you uncomment it: some programs run a subcommand in spite of --help.")
        lines += [f"  # - {flow([entry.program, *words.split(), '--help'])}" for words in entry.subcommands]
    lines += [
        "# index: https://example.com/llms.txt  # or a sitemap",
        "# changelog: https://example.com/changelog.md",
    ]
    return "\n".join([f"  {flow([entry.sheet_id])[1:-1]}:", *(f"    {line}" for line in lines)]) + "\n"


def config_text(entries: list[SheetSettings], private_hosts: list[str]) -> str:
    fetch = f"\nfetch:\n  private_hosts: {flow(private_hosts)}  # loopback or private hosts that may be fetched\n"
    return f"{HEAD}{fetch}\nsheets:\n" + "".join(map(entry_text, entries))
