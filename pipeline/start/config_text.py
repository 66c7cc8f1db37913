"""The text of config.yaml with new entries in it. What it held stays, comments included."""

import io
import json
import re
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from pipeline.collect.fetcher import LINE_END

Probe = list[str] | dict[str, str]  # a command, or {"man": NAME}
PLAIN_WORD = re.compile(r"(?!(?i:null)$)(?:--)?[\w./][\w./-]*(?: [\w./-]+)*")  # needs no quotes in YAML
PLACE = "docfresh-entry"  # holds an entry's place while the rest is written
HEAD = """\
# Every key is optional. `docfresh schema config` lists them all.
schedule: "17 3 * * *"  # for `docfresh schedule`, as cron reads it
timezone: UTC
max_age_days: 90        # an older lastVerified is overdue
notify: []              # Apprise URLs; ${VAR} comes from the environment

"""


@dataclass
class NewEntry:
    """What `init` has to say under one key of `sheets`."""

    key: str
    file: str = ""
    sources: list[str] = field(default_factory=list)
    changelog: str = ""
    version: list[str] = field(default_factory=list)
    help: list[Probe] = field(default_factory=list)
    subcommands: bool = False
    # These are written as comments. They come from a sheet's words, which are data and are never switched on.
    links: list[str] = field(default_factory=list)
    guessed: str = ""  # its program
    proposed: list[list[str]] = field(default_factory=list)  # probes of subcommands

    @property
    def settings(self) -> dict[str, Any]:
        keys = ("file", "sources", "changelog", "version", "help", "subcommands")
        return {key: value for key in keys if (value := getattr(self, key))}

    @property
    def text(self) -> str:
        lines = [f"file: {flow(self.file)}"] if self.file else []
        if self.sources or self.links:
            lines += ["sources:", *(f"  - {flow(each)}" for each in self.sources)]
            lines += [f"  # - {flow(url)}" for url in self.links]
        lines += [f"{key}: {flow(value)}" for key in ("changelog", "version") if (value := getattr(self, key))]
        lines += ["help:", *(f"  - {flow(probe)}" for probe in self.help)] if self.help else []
        if self.proposed:
            lines.append("  # Try each by hand before you uncomment it: some programs run a subcommand despite --help.")
            lines += [f"  # - {flow(probe)}" for probe in self.proposed]
        lines += ["subcommands: true"] if self.subcommands else []
        if self.guessed:
            lines.append("# To check the rows against the program's help too, uncomment these:")
            lines += [f"# version: {flow([self.guessed, '--version'])}", "# help:"]
            lines.append(f"#   - {flow([self.guessed, '--help'])}")
        return "\n".join([f"{flow(self.key)}:", *(f"  {line}" for line in lines)])


def flow(value: str | Probe) -> str:
    if isinstance(value, str):
        return value if PLAIN_WORD.fullmatch(value) else json.dumps(value, ensure_ascii=not value.isprintable())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(flow, value)) + "]"


def with_entries(old: str, entries: list[NewEntry], private_hosts: list[str], reader: list[str] | None = None) -> str:
    """The text of config.yaml with these entries, private hosts and proofreader's command added.

    An entry whose key is there already gains the sources and probes that it lacks, and keeps all that it has.
    """
    text = LINE_END.sub("\n", old.removeprefix("\ufeff")).expandtabs(2)
    yaml = _yaml_like(text)
    data = yaml.load(text)
    kept, data = (text.removesuffix("\n") + "\n" if text else "", CommentedMap()) if data is None else ("", data)
    if private_hosts:
        _add(data, "fetch", {"private_hosts": private_hosts})
    if reader:
        _add(data, "proofreader", {"command": reader, "clears": False})
    sheets = _add(data, "sheets", {})
    is_inline = bool(data.fa.flow_style() or (sheets and sheets.fa.flow_style()))  # as JSON is; it has no comments
    new = [entry for entry in entries if entry.key not in sheets and not is_inline]
    if new:
        sheets.fa.set_block_style()
    sheets.update({f"{PLACE}-{number}": PLACE for number in range(len(new))})
    for entry in (entry for entry in entries if entry not in new):
        _add(sheets, entry.key, entry.settings)
    yaml.dump(data, written := io.StringIO())
    place = re.compile(rf"^( *){PLACE}-(\d+): {PLACE}", re.MULTILINE)
    text = kept + place.sub(lambda found: indent(new[int(found[2])].text, found[1]), written.getvalue())
    return "\ufeff" * old.startswith("\ufeff") + text.replace("\n", end[0] if (end := LINE_END.search(old)) else "\n")


def _yaml_like(text: str) -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.explicit_start = True, 4096, text.startswith("---") or None
    yaml.composer.warn_double_anchors = False
    step = len(found[1]) if (found := re.search(r"^\w+:.*\n(?:\s*(?:#.*)?\n)*?( +)\w", text, re.MULTILINE)) else 2
    is_flush = re.search(r"^( *)\w+: *\n\1- ", text, re.MULTILINE)  # a list's dashes stand under its key
    yaml.indent(mapping=step, sequence=2 if is_flush else step + 2, offset=0 if is_flush else step)
    return yaml


def _add(parent: CommentedMap, key: str, settings: dict[str, Any]) -> CommentedMap:
    """Add the settings to the mapping at `key`, which is made if need be, and return that mapping.

    What a YAML alias shares with another key is copied first.
    """
    own: CommentedMap = _unshared(parent, key, CommentedMap)
    for name, value in settings.items():
        if name in ("sources", "help", "private_hosts"):
            if more := [each for each in value if each not in (own.get(name) or ())]:
                _unshared(own, name, CommentedSeq).extend(map(_inline, more))
        elif name == "subcommands" or own.get(name) is None:
            own[name] = _inline(value)
    return own


def _inline(value: Any) -> Any:
    return YAML().load(flow(value)) if isinstance(value, list | dict) else value


def _unshared(parent: CommentedMap, key: str, kind: type[CommentedMap | CommentedSeq]) -> Any:
    if parent.get(key) is None or parent[key].anchor.value:
        parent[key] = kind(parent.get(key) or ())
    return parent[key]
