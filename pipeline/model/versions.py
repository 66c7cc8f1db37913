"""Versions as tools print them, compared as versions."""

import re

from packaging.version import InvalidVersion, Version

# 1.4.11 in "tool v1.4.11 (linux)", with a pre-release tag: 2.0.0-beta.1, 3.13.0rc2
VERSION = re.compile(
    r"(?<![\d.])\d{1,9}(?:\.\d{1,9}){1,3}(?:[-.]?(?:alpha|beta|preview|pre|rc|dev|a|b)\.?\d{1,9})?"
    r"(?:-(?:alpha|beta|preview|nightly|rc|dev)\b)?"
)
# A version with no dots counts only at the end of the first line: "tool 590"
BUILD_NUMBER = re.compile(r"\A[^\d\n]{0,80}(?<![^\sv])(\d{1,9})[ \t]*$", re.MULTILINE)


def find_version(text: str) -> str | None:
    if found := VERSION.search(text):
        return found[0]
    return found[1] if (found := BUILD_NUMBER.match(text)) else None


def parse_version(text: str | None) -> Version | None:
    try:
        return Version((find_version(text or "") or "").replace("nightly", "dev"))
    except InvalidVersion:
        return None


def is_older(one: str | None, other: str | None) -> bool:
    """False when either is no version: nothing is known then."""
    first, second = parse_version(one), parse_version(other)
    return first is not None and second is not None and first < second
