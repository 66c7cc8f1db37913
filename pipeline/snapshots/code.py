"""Which code is running. What other code has cached is not to be trusted."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("comrak", "deepdiff", "docutils", "packaging", "pydantic", "selectolax")  # that reading and judging use


@cache
def code_digest() -> str:
    digest = hashlib.sha256(" ".join([sys.version, *map(version, LIBRARIES)]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
