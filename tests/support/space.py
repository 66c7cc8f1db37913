"""A workspace for one test, with a site and a `kiln` program behind it."""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from pipeline.nightly.check import Options, check
from pipeline.review.open_sheet import open_sheet
from pipeline.workspace.workspace import Workspace
from tests.support.judging import sheet_of
from tests.support.systems import ON_WINDOWS

FLAGS = """# Flags

| Flag | Default | Description |
|---|---|---|
| `--soak` | `20m` | Time to hold the peak temperature. |
| `--beep` | | Sound the buzzer when a segment ends. |
| `--candle` | | Dry the load overnight before firing. |
"""
ROWS = ["--soak <time> :: Hold the peak. Default `20m`.", "--beep :: Buzz.", "--candle :: Dry first."]
DOCFRESH = [sys.executable, "-m", "pipeline"]


def program(name):
    """A program that a test needs. CI installs them all, so there a missing one is a failure."""
    if not (found := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


class Space:
    def __init__(self, root, site):
        self.root, self.site = root, site
        self.now = datetime.now(UTC)
        self.sheet_path = root / "data/kiln.json"
        self.config = {"fetch": {"private_hosts": ["127.0.0.1"], "retries": 0}}
        site.pages["/flags.md"] = FLAGS
        self.configure()
        self.write_sheet()

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def configure(self, fetch=None, tool=None, **keys):
        self.config |= keys
        self.config["fetch"] |= fetch or {}
        if tool:
            self.config.setdefault("sheets", {}).setdefault("kiln", {}).update(tool)
        self.write("config.yaml", json.dumps(self.config, indent=2))

    def write_sheet(self, rows=ROWS, sources=("/flags.md",), **fields):
        urls = [self.site.url(source) if source.startswith("/") else source for source in sources]
        fields = {"lastVerified": str(self.now.date()), "stale": False, **fields}
        sheet = sheet_of(rows, urls, **fields)
        self.write(f"data/{sheet['id']}.json", json.dumps(sheet, indent=2) + "\n")

    def install(self, help_text, version="1.0.0"):
        self.write("help.txt", help_text)
        if ON_WINDOWS:
            self.write("bin/kiln.cmd", f'@if "%1"=="--version" (echo kiln {version}) else (type help.txt 1>&2)\r\n')
        else:
            self.script(f'if [ "$1" = --version ]; then echo "kiln {version}"; else cat "{self.root}/help.txt" >&2; fi')
        self.configure(tool={"version": ["bin/kiln", "--version"], "help": [["bin/kiln", "--help"]]})

    def script(self, body):
        if ON_WINDOWS:
            pytest.skip("needs a POSIX shell")
        self.write("bin/kiln", f"#!/bin/sh\n{body}\n").chmod(0o755)

    def change(self, old, new, page="/flags.md"):
        assert old in self.site.pages[page]
        self.site.pages[page] = self.site.pages[page].replace(old, new)

    @property
    def workspace(self):
        return Workspace.open(self.root / "config.yaml")

    @property
    def sheet(self):
        return json.loads(self.sheet_path.read_text("utf-8-sig"))

    @property
    def rows(self):
        return [f"{row['cmd']} :: {row['desc']}" for row in self.sheet["sections"][0]["groups"][0]["rows"]]

    def check(self, **options):
        return check(self.workspace, Options(**options), self.now)

    def night(self, **options):
        """The next night's report on the first sheet. The first night is the day of the sheet's date."""
        self.now += timedelta(days=(self.root / "snapshots").exists())
        report = self.check(**options)
        assert report.errors == []
        return report.sheets[0]

    def opened(self, sheet="kiln"):
        return open_sheet(self.workspace, self.now, sheet, "test")

    def run(self, *arguments, **options):
        options = {"cwd": self.root, "stdin": subprocess.DEVNULL, "timeout": 60, **options}
        done = subprocess.run([*DOCFRESH, *arguments], capture_output=True, encoding="utf-8", check=False, **options)
        assert "Traceback" not in done.stderr and "fault in docfresh" not in done.stderr
        return done

    def files(self, folder="snapshots"):
        paths = sorted(path for path in (self.root / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}
