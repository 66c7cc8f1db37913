"""Kills `check` and `verify` with SIGKILL at random points, and shows that nothing is lost.

    python scripts/kills.py [KILLS]

Half of the kills come at a random time. The others come just before a random one of the run's file operations,
since a clock seldom hits the few milliseconds in which files change.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from pipeline.demo.stage import staged

# Runs docfresh, and dies before its n-th change to a file; with n = -1, prints how many there were.
DYING = """
import atexit, os, sys
from pipeline.cli.app import main
fatal, seen = int(sys.argv.pop(1)), 0
def watch(event, arguments):
    global seen
    writes = event == "open" and isinstance(arguments[2], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "sqlite3.connect"):
        if seen == fatal:
            os.kill(os.getpid(), 9)
        seen += 1
sys.addaudithook(watch)
atexit.register(lambda: print(seen, file=sys.stderr))
main()
"""


def start(root: Path, words: list[str], fatal: int = -1) -> subprocess.Popen[str]:
    command = [sys.executable, "-B", "-c", DYING, str(fatal), *words]
    return subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run(root: Path, *words: str) -> tuple[int, str, int]:
    """The exit code, the output, and the number of file operations."""
    child = start(root, list(words))
    output, errors = child.communicate()
    return child.returncode, output, int(errors.split()[-1])


def outcome(root: Path) -> tuple[object, ...]:
    code, output, _ = run(root, "check", "--json")
    assert code in (0, 1), f"check exited with {code}"
    findings = [(finding["id"], finding["state"]) for finding in json.loads(output)["sheets"][0]["findings"]]
    stored = {path.name: path.read_bytes() for path in root.glob("snapshots/kiln/verified/*")}
    reviews = len(list(root.glob("snapshots/kiln/reviews/*-verify-*.json")))
    return code, findings, stored, reviews, (root / "data/kiln.json").read_bytes()


def torment(before: Path, words: list[str], kills: int, dice: random.Random) -> Counter[str]:
    def copy() -> Path:
        shutil.rmtree(before.with_name("copy"), ignore_errors=True)
        return shutil.copytree(before, before.with_name("copy"))

    root, started = copy(), time.monotonic()
    operations, seconds = run(root, *words)[2], time.monotonic() - started
    expected, tally = outcome(root), Counter[str]()
    while tally.total() < kills:
        root, by_clock = copy(), tally.total() % 2
        child = start(root, words, -1 if by_clock else dice.randrange(operations))
        if by_clock:
            time.sleep(dice.uniform(0.4, 1) * seconds)  # the first part is Python starting
            child.kill()
        child.communicate()
        if child.returncode != -9:
            continue
        tally["by the clock" if by_clock else "at a file operation"] += 1
        if words[0] == "verify":
            if (root / "data/kiln.json").read_bytes() != (before / "data/kiln.json").read_bytes():
                assert run(root, "check", "--offline")[0] == 0, "the sheet is signed, but has findings"
            assert run(root, *words)[0] == 0, "verify could not be finished"
        assert outcome(root) == expected, f"something was lost; see {root}"
    return tally


def main() -> None:
    kills, dice = int(sys.argv[1]) if sys.argv[1:] else 240, random.Random(1)
    root = Path(tempfile.mkdtemp()) / "workspace"
    with staged(root, date.today() - timedelta(days=30)) as release:
        release("before")
        print("first check:", dict(torment(root, ["check"], kills // 3, dice)), flush=True)
        run(root, "check")
        release("after")
        print("later check:", dict(torment(root, ["check"], kills // 3, dice)), flush=True)
        run(root, "check")
        run(root, "accept", "--section", "flags", "--section", "commands")
        run(root, "accept", "--kind", "unconfirmed", "--kind", "other-change")
        print("verify:", dict(torment(root, ["verify", "kiln"], kills // 3, dice)))
    shutil.rmtree(root.parent)
    print("Nothing was lost.")


if __name__ == "__main__":
    main()
