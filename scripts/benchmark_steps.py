"""Times each step that a person waits for: every command, and every step of the review page.

    python scripts/benchmark_steps.py                       on invented sheets, small and ten times the size
    python scripts/benchmark_steps.py --beside PROGRAM      with another docfresh, such as the last release
    python scripts/benchmark_steps.py --workspace FOLDER    on a copy of a workspace that has findings, offline

A cell is CPU seconds and peak megabytes. docs/figures.md has the method and the results.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from typing import NamedTuple
from urllib.request import Request, urlopen

from invented import changelog, description, page


class Case(NamedTuple):
    rows: int = 120
    page_bytes: int = 450_000
    ending: str = "json"  # of the sheet
    releases: int = 0  # in a changelog; the sheet describes the middle one
    sheets: int = 1  # each with a page of its own, of which only the first changes


CASES = {
    "small": Case(),
    "rows": Case(rows=1200),
    "page": Case(page_bytes=4_500_000),
    "small-md": Case(ending="md"),
    "rows-md": Case(rows=1200, ending="md"),
    "changelog": Case(releases=300),
    "sheets": Case(page_bytes=45_000, sheets=30),
}
ROWS_A_SECTION = 40
CHANGED_EVERY = 20  # of so many rows, one gets another default and one another description
SENTENCES = 7  # of a paragraph; with fewer, the large page would pass the limit on elements
MANY_IDS = 60
NEW_DESC = "Limits the load of each shelf."
OURS = [sys.executable, "-m", "pipeline"]
CARD = re.compile(r'<article class="step[^>]*? data-step="(\w+)"(.*?)</article>', re.DOTALL)


class Cost(NamedTuple):
    cpu: float
    megabytes: float


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def run(command: list[str], folder: Path) -> Cost | None:
    """None if the program has no such command, or refuses it."""
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    is_done = child.returncode == 0 or (child.returncode == 1 and "check" in command)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024) if is_done else None


def write_workspace(folder: Path, site: str, case: Case) -> None:
    (folder / "data").mkdir(parents=True)
    tools = {}
    for number in range(case.sheets):
        name, url = f"kiln{number:02}", f"{site}/{number}.md"
        rows = [description(number, n) for n in range(case.rows)]
        parts = [rows[at : at + ROWS_A_SECTION] for at in range(0, case.rows, ROWS_A_SECTION)]
        head = {"lastVerified": str(date.today()), "version": f"1.{case.releases // 2}.0"}
        tools[name] = {"changelog": f"{site}/changelog.md"} if case.releases else {}
        if case.ending == "json":
            sections = [{"id": f"s{n}", "sources": [url], "groups": [{"rows": part}]} for n, part in enumerate(parts)]
            text = json.dumps({"id": name, **head, "sections": sections}, indent=2)
        else:
            tools[name] |= {"file": f"data/{name}.md", "sources": [url]}
            text = "---\n" + "".join(f"{key}: {value}\n" for key, value in head.items()) + "---\n# kiln\n"
            for n, part in enumerate(parts):
                text += f"\n## Part {n}\n\n| Flag | Meaning |\n|---|---|\n"
                text += "".join(f"| `{row['cmd']}` | {row['desc']} |\n" for row in part)
        (folder / f"data/{name}.{case.ending}").write_text(text)
    (folder / "config.yaml").write_text(json.dumps({"fetch": {"private_hosts": ["127.0.0.1"]}, "sheets": tools}))


def edited(text: str, rows: int) -> str:
    for n in range(0, rows, CHANGED_EVERY):
        text = re.sub(rf"(-0-{n}` \| )`\w+`", r"\1`99m`", text, count=1)
        text = re.sub(rf"(-0-{n + 1}` \| `\w+` \| )[^|]+", rf"\1Never runs on tray {n}. ", text, count=1)
    return text


def morning_after(program: list[str], folder: Path, case: Case) -> None:
    """Make a workspace whose page has changed since the baseline."""
    with tempfile.TemporaryDirectory() as site, HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        write_workspace(folder, f"http://127.0.0.1:{server.server_port}", case)
        Path(site, "changelog.md").write_text(changelog(case.releases))
        for number in range(case.sheets):
            Path(site, f"{number}.md").write_text(page(number, "md", case.page_bytes, sentences=SENTENCES))
        os.utime(first := Path(site, "0.md"), (0, 0))  # or its edit could fall in the same second
        run([*program, "check"], folder)
        first.write_text(edited(first.read_text(), case.rows))
        run([*program, "check"], folder)
        server.shutdown()


def commands(sheet: dict) -> Iterator[tuple[str, list[list[str]], list[str]]]:
    """Each step's title, the commands that must come before it, and its own."""
    findings = [each for each in sheet["findings"] if each["state"] == "open" and each["rows"]]
    findings = [each for each in findings if each["kind"] not in ("unconfirmed", "release-note")]
    first, ids = findings[0], [each["id"] for each in findings]
    fixes = [each["id"] for each in findings if each["edits"]]
    yield from ((name, [], [name]) for name in ("--help", "status", "next"))
    yield "show", [], ["show", first["id"]]
    yield "explain", [], ["explain", sheet["id"], "--", first["rows"][0]["cmd"]]
    yield "coverage", [], ["coverage", sheet["id"]]
    yield "check --offline", [], ["check", "--offline"]
    yield "accept", [], ["accept", ids[0]]
    yield f"accept, up to {MANY_IDS} ids", [], ["accept", *ids[:MANY_IDS]]
    if fixes:
        yield "fix", [], ["fix", fixes[0]]
        yield f"fix, up to {MANY_IDS} ids", [], ["fix", *fixes[:MANY_IDS]]
    yield "edit", [], ["edit", first["rows"][0]["id"], "--desc", NEW_DESC]
    yield "undo", [["accept", ids[0]]], ["undo"]
    sections = (f"--section={name}" for name in dict.fromkeys(row["section"] for row in sheet["rows"]))
    yield (
        "verify",
        [["fix", *fixes], ["accept", *sections], ["accept", "--kind", "unconfirmed"]],
        ["verify", sheet["id"]],
    )


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(folder, Path(scratch, "copy"))


def time_page(program: list[str], folder: Path, sheet: dict) -> Iterator[tuple[str, Cost]]:
    """What the server spends on loading the page, and then on one step after another."""
    command = [*program, "review", "--web", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:

        def spent() -> float:
            """By its main thread. Another writes the reports after each reply."""
            return int(Path(f"/proc/{server.pid}/schedstat").read_text().split()[0]) / 1e9

        def ask(request: dict | None, since: float) -> tuple[str, Cost]:
            body = request and json.dumps({"sheet": sheet["id"], **request}).encode()
            with urlopen(Request(address, body, {"Origin": address.rsplit("/", 2)[0]})) as reply:
                text = reply.read().decode()
            peak = Path(f"/proc/{server.pid}/status").read_text().split("VmHWM:")[1].split()[0]
            return text, Cost(spent() - since, int(peak) / 1024)

        try:
            address = server.stdout.readline().strip()
            html, cost = ask(None, 0)
            yield "page: start and load", cost
            cards = [(step, body) for step, body in CARD.findall(html) if ">Edit</button>" in body]
            cards = [(step, body) for step, body in cards if 'data-kinds="unconfirmed"' not in body]
            fixes = [{"action": "fix", "step": step} for step, body in cards if 'data-action="fix"' in body]
            step, body = cards[-1]
            row = next(row for row in sheet["rows"] if f'data-row="{row["id"]}"' in body)
            requests = {
                "accept": {"action": "accept", "step": step},
                "undo": {"action": "undo"},
                **dict(zip(("first fix", "next fix"), fixes, strict=False)),
                "edit": {"action": "edit", "step": step, "row": row["id"], "cmd": row["cmd"], "desc": NEW_DESC},
            }
            for title, request in requests.items():
                text, cost = ask(request, spent())
                if json.loads(text)["done"]:
                    yield f"page: {title}", cost
                ask(None, 0)  # it waits for the reports, which the next step must not be timed beside
        finally:
            server.kill()


def time_steps(program: list[str], folder: Path, only: str) -> Iterator[tuple[str, Cost]]:
    """Each command gets a copy of the workspace as the check left it, so that none profits from another."""
    sheet = json.loads((folder / "reports/latest.json").read_bytes())["sheets"][0]
    for title, before, command in commands(sheet):
        if re.search(only, title):
            with copy_of(folder) as copy:
                for each in before:
                    run([*program, *each], copy)
                if cost := run([*program, *command], copy):
                    yield title, cost
    if re.search(only, "page"):
        with copy_of(folder) as copy:
            yield from time_page(program, copy, sheet)


def best_of(tries: int, program: list[str], case: str | Path, only: str) -> dict[str, Cost]:
    best: dict[str, Cost] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "workspace")
        if isinstance(case, Path):
            run([*program, "check", "--offline"], shutil.copytree(case, folder))
        else:
            morning_after(program, folder, CASES[case])
        for _ in range(tries):
            for title, cost in time_steps(program, folder, only):
                best[title] = min(cost, best.get(title, cost))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--beside", metavar="PROGRAM", help="its figures follow in brackets")
    parser.add_argument("--case", action="append", choices=CASES, default=[])
    parser.add_argument("--workspace", action="append", type=Path, default=[], metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the steps whose titles match")
    parser.add_argument("--tries", type=int, default=3)
    options = parser.parse_args()
    programs, cases = [OURS, *[[options.beside]] * bool(options.beside)], options.case + options.workspace or [*CASES]
    with tempfile.TemporaryDirectory() as bytecode:  # as an installed program has it
        os.environ |= {"no_proxy": "127.0.0.1", "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        columns = [[best_of(options.tries, program, case, options.only) for program in programs] for case in cases]
    print("| step |", " | ".join(Path(case).name for case in cases), f"|\n|---{'|---' * len(cases)}|")
    for title in dict.fromkeys(title for column in columns for title in column[0]):
        print(f"| {title} |", " | ".join(cell([costs.get(title) for costs in column]) for column in columns), "|")


def cell(costs: list[Cost | None]) -> str:
    ours, *others = (f"{cost.cpu:.2f} s, {cost.megabytes:.0f} MB" if cost else "none" for cost in costs)
    return ours + "".join(f" ({other})" for other in others)


if __name__ == "__main__":
    main()
