"""Times docfresh beside urlwatch, on pages served from loopback.

    python scripts/benchmark.py --urlwatch PATH     three kinds of night, for Markdown and HTML
    python scripts/benchmark.py --urlwatch PATH --short --tries 1     the same with one sheet alone, in 90 seconds
    python scripts/benchmark.py --scaling           CPU for ten times the pages, the rows, or one page's size
    python scripts/benchmark.py --lint MDFORMAT     `docfresh lint` beside `mdformat --check`, on 100 files of 20 KB
    python scripts/benchmark.py --lint              `docfresh lint` alone, and on those files among 4,900 others

docs/figures.md has the method and the results.
"""

import argparse
import asyncio
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from invented import description, guide, help_script, page

import pipeline

PAGES, ROWS_A_PAGE, PAGE_BYTES = 1000, 10, 20_000
LAYOUTS = {"100 sheets": 10, "one sheet": PAGES}  # pages in a sheet
DELAY, AT_ONCE, TRIES = 0.05, 10, 3
LINT_FILES, LINT_SECONDS = 100, 2
REPOSITORY_FILES, REPOSITORY_SECONDS = 5000, 3
# The files that do not call the program: a name, and a piece of text to repeat
BYSTANDERS = {
    "notes.md": "## Glaze\n\nStir the bucket, and then run `wheel spin --rpm 80`.\n\n---\n\n",
    "job.yml": "- name: Spin\n  run: wheel spin --rpm 80\n",
    "spin.sh": "wheel spin --rpm 80 | tee log\n",
    "package.json": '{"scripts": {"spin": "wheel spin --rpm 80"}}\n',
    "glaze.py": "def stir(bucket):\n    return bucket\n",
}
NIGHTS = {"first": 1.8, "unchanged": 1.05, "5% changed": 1.25}  # with the aim for one sheet, in times of urlwatch
DOCFRESH = [sys.executable, "-m", "pipeline", "check", "--quiet"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def resident(pid: int) -> int:
    """Kilobytes held by a process and its children together, with shared pages counted once."""
    try:
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        return own + sum(map(resident, map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())))
    except (OSError, IndexError):
        return 0


def measure(command: list[str], folder: Path) -> Cost:
    started, done, samples = time.perf_counter(), threading.Event(), []
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)

    def sample() -> None:
        while not done.wait(0.2):
            samples.append(resident(child.pid))

    threading.Thread(target=sample).start()
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - started
    done.set()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode > 1:
        sys.exit(f"{command} exited with {child.returncode}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max([usage.ru_maxrss, *samples]) / 1024)


async def serve(ending: str, pages: int, size: int, delay: float) -> None:
    """/night/1 edits every twentieth page, in an entry that a row rests on; /night/0 undoes that."""
    bodies = {(n, 0): page(n, ending, size).encode() for n in range(pages)}
    bodies |= {(n, 1): page(n, ending, size, edition=1).encode() for n in range(0, pages, 20)}
    kind, night = {"md": "text/markdown", "html": "text/html"}[ending], 0

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal night
        while not reader.at_eof():
            try:
                request = (await reader.readuntil(b"\r\n\r\n")).decode()
            except (asyncio.IncompleteReadError, ConnectionError):
                break
            _, folder, name = (request.split()[1] + "/").split("/")[:3]
            status, headers, body = "404 Not Found", "", b""
            if folder == "night":
                status, night = "200 OK", int(name)
            elif folder == "docs":
                await asyncio.sleep(delay)
                number = int(name.partition(".")[0])
                key = (number, night if (number, night) in bodies else 0)
                etag = f'"{key[0]}-{key[1]}"'
                status, body = ("304 Not Modified", b"") if etag in request else ("200 OK", bodies[key])
                headers = f"ETag: {etag}\r\nContent-Type: {kind}; charset=utf-8\r\n"
            writer.write(f"HTTP/1.1 {status}\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1")
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


@contextmanager
def served(ending: str, pages: int, size: int = PAGE_BYTES, delay: float = DELAY) -> Iterator[list[str]]:
    command = [sys.executable, __file__, "--serve", json.dumps([ending, pages, size, delay])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline())
            yield [f"http://127.0.0.1:{port}/docs/{n}.{ending}" for n in range(pages)]
        finally:
            server.terminate()


def set_up_docfresh(folder: Path, urls: list[str], rows: int = ROWS_A_PAGE, pages_a_sheet: int = 10) -> list[str]:
    (folder / "data").mkdir()
    (folder / "config.yaml").write_text(f"fetch: {{per_host: {AT_ONCE}, private_hosts: [127.0.0.1]}}")
    for first in range(0, len(urls), pages_a_sheet):
        sections = [
            {
                "id": f"s{n}",
                "sources": [url],
                "groups": [{"rows": [description(n, row) for row in range(rows)]}],
            }
            for n, url in enumerate(urls[first : first + pages_a_sheet], first)
        ]
        sheet = {"id": f"tool-{first}", "lastVerified": str(date.today()), "sections": sections}
        (folder / f"data/{first:05}.json").write_text(json.dumps(sheet))
    return DOCFRESH


def set_up_urlwatch(folder: Path, urls: list[str], program: str) -> list[str]:
    (folder / "urls.yaml").write_text("\n---\n".join(f"url: {url}" for url in urls))
    return [program, "--urls", "urls.yaml", "--config", "urlwatch.yaml", "--cache", str(folder / "cache.db")]


def three_nights(count: int, set_up, urls: list[str], *arguments) -> list[Cost]:
    """The best of several tries at each night."""
    tries = []
    for _ in range(count):
        with tempfile.TemporaryDirectory() as folder:
            command, costs = set_up(Path(folder), urls, *arguments), []
            for edition in (0, 0, 1):
                urlopen(f"{urls[0].partition('/docs')[0]}/night/{edition}").close()
                costs.append(measure(command, Path(folder)))
            tries.append(costs)
    return [min(costs) for costs in zip(*tries, strict=True)]


def compare(urlwatch: str, tries: int, layouts: list[str]) -> None:
    print("| pages | layout | night | urlwatch | docfresh | ratio | aim | CPU | urlwatch's CPU | peak memory |")
    for ending in ("md", "html"):
        with served(ending, PAGES) as urls:
            others = three_nights(tries, set_up_urlwatch, urls, urlwatch)
            for layout in layouts:
                costs = three_nights(tries, set_up_docfresh, urls, ROWS_A_PAGE, LAYOUTS[layout])
                for night, theirs, ours in zip(NIGHTS, others, costs, strict=True):
                    times = " | ".join(f"{cost.wall:.1f} s" for cost in (theirs, ours))
                    print(
                        f"| {ending} | {layout} | {night} | {times} | {ours.wall / theirs.wall:.2f} | {NIGHTS[night]} "
                        f"| {ours.cpu:.1f} s | {theirs.cpu:.1f} s | {ours.megabytes:.0f} MB |",
                        flush=True,
                    )


def scaling(tries: int) -> None:
    print("| ten times the | CPU, first night | unchanged | 5% changed |")
    for what, small, large in (
        ("pages", (100, PAGE_BYTES, 10), (1000, PAGE_BYTES, 10)),
        ("rows", (200, PAGE_BYTES, 5), (200, PAGE_BYTES, 50)),
        ("size of one page", (1, 200_000, 50), (1, 2_000_000, 50)),
    ):
        costs = []
        for pages, size, rows in (small, large):
            with served("md", pages, size, delay=0) as urls:
                costs.append(three_nights(tries, set_up_docfresh, urls, rows))
        print(
            f"| {what} |",
            " | ".join(f"{b.cpu / a.cpu:.1f}" for a, b in zip(*costs, strict=True)),
            "|",
            flush=True,
        )


def lint(mdformat: str, tries: int) -> None:
    """lint's time includes its 13 probes."""
    command = [sys.executable, "-m", "pipeline", "lint", "--program", "./kiln", "--subcommands"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "docs").mkdir()
        for number in range(LINT_FILES):
            (folder / f"docs/{number}.md").write_text(guide(number, PAGE_BYTES))
        (folder / "kiln").write_text(help_script())
        (folder / "kiln").chmod(0o755)
        for number, (file, text) in zip(range(REPOSITORY_FILES - LINT_FILES), cycle(BYSTANDERS.items()), strict=False):
            (place := folder / f"src/{number // 100}/{number // len(BYSTANDERS)}").mkdir(parents=True, exist_ok=True)
            (place / file).write_text(text * (PAGE_BYTES // 4 // len(text)))
        subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
        subprocess.run(["git", "add", "."], cwd=folder, check=True)
        commands = {"docfresh lint docs": [*command, "docs"], f"docfresh lint, {REPOSITORY_FILES:,} files": command}
        commands |= {"mdformat --check docs": [mdformat, "--check", "docs"]} if mdformat else {}
        costs = {title: min(measure(words, folder) for _ in range(tries)) for title, words in commands.items()}
    print("| | wall | CPU | peak memory |")
    for title, cost in costs.items():
        print(f"| {title} | {cost.wall:.2f} s | {cost.cpu:.2f} s | {cost.megabytes:.0f} MB |")
    print(f"\nThe aims are {LINT_SECONDS} s and half of mdformat's time for docs, and {REPOSITORY_SECONDS} s for all.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--urlwatch", default=shutil.which("urlwatch"), metavar="PATH")
    parser.add_argument("--tries", type=int, default=TRIES)
    parser.add_argument("--short", action="store_true", help="only the layout with one sheet")
    parser.add_argument("--scaling", action="store_true")
    parser.add_argument("--lint", nargs="?", const="", metavar="MDFORMAT", help="the path of mdformat")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    os.environ["no_proxy"] = "127.0.0.1"
    if options.serve:
        asyncio.run(serve(*json.loads(options.serve)))
    else:
        compileall.compile_dir(pipeline.__path__[0], quiet=1)  # as pip does, and has done for the other programs
        print(f"{os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f} before the start.\n")
        run(options, parser)


def run(options: argparse.Namespace, parser: argparse.ArgumentParser) -> None:
    if options.lint is not None:
        lint(options.lint, options.tries)
    elif options.scaling:
        scaling(options.tries)
    elif options.urlwatch:
        compare(options.urlwatch, options.tries, ["one sheet"] if options.short else list(LAYOUTS))
    else:
        parser.error("install urlwatch, or name it with --urlwatch")


if __name__ == "__main__":
    main()
