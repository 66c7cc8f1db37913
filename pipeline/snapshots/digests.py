"""The digests under which results are cached: of the running code, and of their inputs."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from pydantic_core import to_json

from pipeline.read.sources import Program, Source


@cache
def code_digest() -> str:
    """A digest of docfresh, of Python, and of the name and version of every library that is installed beside them."""
    folders = (folder for folder in map(Path, sys.path) if folder.is_dir())
    libraries = sorted(path.name for folder in folders for path in folder.glob("*-info"))  # "comrak-0.0.16.dist-info"
    digest = hashlib.sha256(" ".join([sys.version, *libraries]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        digest.update(path.read_bytes() if path.suffix in (".py", ".html") else b"")
    return digest.hexdigest()[:16]


def digest_of(*values: object) -> str:
    """A digest of plain data. A set has no order, so it must come sorted."""
    return hashlib.sha256(to_json(values)).hexdigest()


def digest_of_sources(*groups: Iterable[Source]) -> str:
    """A digest of all that judging can see in these groups of sources."""
    return digest_of([[(s.origin, s.digest, s.probed, digest_of_program(s.program)) for s in each] for each in groups])


@lru_cache(256)
def digest_of_program(program: Program) -> str:
    return digest_of(program.names, sorted(program.subcommands), sorted(program.flags), program.heading)
