"""A folder with no config and an invented program, for `docfresh lint` as a child process."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
KILN = """#!/bin/sh
echo "$*" >> "$0.ran"
case "$*" in
--help) printf 'Usage: kiln [OPTIONS] <COMMAND>\\n\\nCommands:\\n  fire  Fire\\n  log  Read\\n\\n'
  printf 'Options:\\n  --vent  Open\\n';;
"fire --help") printf 'Usage: kiln fire [OPTIONS] <LOAD>\\n\\nOptions:\\n  --cone <N>  Cone [default: 6]\\n'
  printf '  --pyrometer  Measure\\n  --old  Deprecated: use --cone\\n';;
esac
"""


class Project:
    def __init__(self, root):
        self.root = root
        self.write("bin/kiln", KILN)
        (root / "bin/kiln").chmod(0o755)
        self.env = {"PATH": f"{root}/bin:{os.defpath}", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def command(self, *words):
        return [sys.executable, "-m", "pipeline", "lint", "--program", "kiln", *words]

    def lint(self, *words):
        command = self.command(*words)
        return subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, encoding="utf-8", check=False)

    def found(self, *words):
        sheets = json.loads(self.lint("--json", *words).stdout)["sheets"]
        return {s["file"]: [f"{f['line']}:{f['column']} {f['rule']}" for f in s["findings"]] for s in sheets}

    def install(self, helps, version="2.0.0"):
        """Make kiln print these texts, each under the words that come before --help."""
        for words, text in helps.items():
            self.write(f"bin/help/{words} --help".replace("/ ", "/"), text)
        self.write("bin/help/--version", f"kiln {version}\n")
        self.write("bin/kiln", '#!/bin/sh\necho "$*" >> "$0.ran"\ncat "${0%/*}/help/$*"\n')


def listing(*lines, language="sh"):
    return f"```{language}\n" + "\n".join(lines) + "\n```\n"
