"""Judging without a disk or a network. A source called "help" or "help fire" is help output; the others are pages."""

import sqlite3
from datetime import date

from pipeline.model.config import Config
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Got, Snapshot, sources_of
from pipeline.read.sources import read_page
from pipeline.review.verdicts import report_of
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import Cache
from pipeline.snapshots.intake import take_in
from pipeline.snapshots.state import State

TODAY = date(2030, 5, 20)
SITE = "https://docs.test/"


def snapshot(name, text):
    form = {"md": Format.MARKDOWN, "html": Format.HTML}.get(name.rpartition(".")[2], Format.HELP)
    return Snapshot(form, text)


def page(text, name="a.md"):
    return read_page(snapshot(name, text))


def sheet_of(rows, sources, **fields):
    """A row is "cmd" or "cmd :: desc"."""
    rows = [dict(zip(("cmd", "desc"), row.split(" :: "), strict=False)) for row in rows]
    section = {"id": "main", "sources": sources, "groups": [{"rows": rows}], "lede": fields.pop("lede", None)}
    return {"id": "kiln", "lastVerified": str(TODAY), "sections": [section], **fields}


CACHE = Cache(sqlite3.connect(":memory:"))  # with no table, so it keeps parsed pages alone


def archive_of(rows, *nights, tool=None, **fields):
    """Each night is one page's text, or a mapping of source names to texts or to failed readings."""
    nights = [{"a.md": night} if isinstance(night, str) else night for night in nights]
    names = list(dict.fromkeys(name for night in nights for name in night))
    probes = {name: ["kiln", *name.split()[1:], "--help"] for name in names if name.split()[0] == "help"}
    tool = {"help": list(probes.values()), **(tool or {})}
    pages = [SITE + name for name in names if name not in probes and SITE + name != tool.get("changelog")]
    sheet = Sheet.model_validate(sheet_of([rows] if isinstance(rows, str) else rows, pages, **fields))
    config = Config.model_validate({"sheets": {"kiln": tool}})
    roles, state = sources_of(sheet, config.tool("kiln")), State("kiln")
    for night in nights:
        readings = {}
        for name, given in night.items():
            source = " ".join(probes[name]) if name in probes else SITE + name
            readings[source] = (
                roles[source],
                Got(snapshot(name, given)) if isinstance(given, str) else given,
            )
        take_in(state, sheet.version, readings, TODAY, lambda _, text: CACHE.page(text), trusted=readings)
    return Archive(sheet, state, config, CACHE)


def judged(rows, *nights, **options):
    return report_of(archive_of(rows, *nights, **options), TODAY)


def kinds(report):
    return sorted(finding.kind for finding in report.to_review)


def listed(report):
    """The changes that no row rests on, as quoted."""
    return [quote.quote for notice in report.findings if notice.is_unread for quote in notice.evidence]


def verdicts(report):
    return [row.verdict for row in report.rows]


def help_text(*entries, command="kiln"):
    return f"Usage: {command} [options]\n\nOptions:\n  --help  Show this help\n" + "".join(f"  {e}\n" for e in entries)
