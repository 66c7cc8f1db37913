"""The demo's workspace: a `kiln` program, and its docs on loopback, as they were on one of two nights."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from string import Template

from pipeline.files import write_atomically

BUNDLED = files("pipeline.demo")
SCRIPT = '#!/bin/sh\nif [ "$1" = --version ]; then cat site/version.txt; else cat site/help.txt; fi\n'
BATCH_FILE = '@if "%1"=="--version" (type site\\version.txt) else (type site\\help.txt)\r\n'


class _Site(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, as the demo prints its own account."""

    def send_header(self, keyword: str, value: str) -> None:
        if keyword != "Last-Modified":  # it counts in seconds, and both nights pass within one
            super().send_header(keyword, value)


def _install(root: Path) -> str:
    """Writes the program, and returns the PATH that it needs."""
    if sys.platform == "win32":
        write_atomically(root / "bin/kiln.cmd", BATCH_FILE)
        return "bin"
    write_atomically(root / "bin/kiln", SCRIPT)
    (root / "bin/kiln").chmod(0o755)
    return "bin:/usr/bin:/bin"


@contextmanager
def staged(root: Path, verified: date) -> Iterator[Callable[[str], None]]:
    """Gives a function that puts the "before" or the "after" release in place."""

    def release(name: str) -> None:
        for file in BUNDLED.joinpath(name).iterdir():
            write_atomically(root / "site" / file.name, file.read_text("utf-8"))

    os.environ["no_proxy"] = "127.0.0.1"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Site, directory=root / "site")) as server:
        sheet = Template(BUNDLED.joinpath("kiln.json").read_text("utf-8"))
        site = f"http://127.0.0.1:{server.server_port}"
        write_atomically(root / "data/kiln.json", sheet.substitute(site=site, verified=verified))
        config = Template(BUNDLED.joinpath("config.yaml").read_text("utf-8"))
        write_atomically(root / "config.yaml", config.substitute(path=_install(root)))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield release
        finally:
            server.shutdown()
