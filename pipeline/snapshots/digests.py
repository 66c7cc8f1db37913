"""The digests under which results are cached: of the running code, and of their inputs."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic_core import to_json

LIBRARIES = ("comrak", "deepdiff", "docutils", "packaging", "pydantic", "selectolax")  # that reading and judging use


@cache
def code_digest() -> str:
    digest = hashlib.sha256(" ".join([sys.version, *map(version, LIBRARIES)]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def digest_of(*values: object) -> str:
    """Of plain data. A set has no order, so it must come sorted."""
    return hashlib.sha256(to_json(values)).hexdigest()
