"""Feeds the readers and rules long runs of awkward text, under a cap on memory, and reports any that is not linear.

python scripts/hostile.py
"""

import multiprocessing
import resource
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from pipeline.read.releases import releases_in
from pipeline.read.site_index import links_in
from tests.support.judging import judged, page

UNITS = [
    *" a-`|[(<{\"'*#/.,:\\_>1A=$+\t", "a ", "a, ", "a|", "-a ", "--a", "`a` ", "`a`, ", "a.", "a/",
    "1,", "1.", "1m", "[a", "[-a ", "(a", "<a ", "<Ab ", "<p ", "<b>", "<li>", "<td>", "<dt>a",
    "](", "Ctrl+", "default ", "(default ", "one of ", " or ", "A_",
    "a: ", "a. B", "\n", "\n- a", "\n-a", "\n  -a  b", "\n  x", "\n# a", "\n|a|",
    "\n- `--soak`: b", "├── ", "\x1b[", "alias ",
]  # fmt: skip
FRAMES = {
    "a.md": ("- `--soak`: ", "", "```\nkiln "),
    "a.html": ("<dt>--soak<dd>", "<table><tr>"),
    "help": ("Usage: kiln\n  --soak  ", "Usage: kiln "),
}
SMALL, TIMES = 25_000, 4
SLOW = 0.25  # seconds; below this, noise says more than growth does
MEMORY = 1 << 30


def seconds(name: str, text: str) -> float:
    started = time.process_time()
    releases_in(page(text, name), None)
    links_in(text, "https://docs.test/")
    rows = [
        "--soak :: Default `5m`.",
        "~/a/b",
        "Ctrl+A",
        "a.b",
        "kiln a",
        "some words",
        f"x {text[-1500:]}".replace("::", ""),
    ]
    judged(rows, {name: text}, {name: text + "b"})
    return time.process_time() - started


def at_both_sizes(case: tuple[str, str, str]) -> list[float]:
    name, frame, unit = case
    return [seconds(name, frame + unit * (size // len(unit)) + "!") for size in (SMALL, SMALL * TIMES)]


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    cases, failures = [(name, frame, unit) for name in FRAMES for frame in FRAMES[name] for unit in UNITS], 0
    for name in FRAMES:  # so that no case pays for loading code
        seconds(name, "--soak")
    # A process for each, or it would pay for Python's searches through what the earlier ones left in caches
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        for (name, frame, unit), (small, large) in zip(cases, pool.imap(at_both_sizes, cases), strict=True):
            if large > SLOW and large > 2 * TIMES * small:
                failures += 1
                print(f"{name} {frame!r} + {unit!r}: {small:.2f} s, then {large:.2f} s", flush=True)
    print(f"{len(cases)} inputs, {failures} worse than linear")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
