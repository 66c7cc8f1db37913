"""Versions as tools print them, compared as versions."""

import re

from packaging.version import InvalidVersion, Version

EARLY = "nightly|canary|next|snapshot|insiders?|experimental|unstable|edge|daily"  # builds that come before any alpha
# 1.4.11 in "tool v1.4.11 (linux)", with a pre-release tag: 2.0.0-beta.1, 3.13.0rc2, 2.0.0-RC1, 2.0.0-canary.12
VERSION = re.compile(
    rf"(?<![\d.])\d{{1,9}}(?:\.\d{{1,9}}){{1,3}}"
    rf"(?:[-.]?(?:alpha|beta|preview|pre|rc|dev|a|b|{EARLY})\.?\d{{1,14}}|-(?:alpha|beta|preview|pre|rc|dev|{EARLY})\b)?",
    re.IGNORECASE,
)
EARLY_TAG = re.compile(EARLY, re.IGNORECASE)  # the "canary" of "2.0.0-canary.12"
DATED = re.compile(r"(?<![\d.])((?:19|20)\d\d-[01]\d-[0-3]\d)(?!\d)")  # 2025-09-12
# A date that stands where a version would outranks a later number: "tool 2025-09-12 (go1.22)", not "Built 2025-09-12"
DATED_FIRST = re.compile(
    rf"\s*(?!buil|date|released)(?:[^\s\d]+ )?(?:version:? |v)?{DATED.pattern}(?=\s*(?:\(|$))", re.I
)
# A version with no dots counts only at the end of the first line: "tool 590"
BUILD_NUMBER = re.compile(r"\A[^\d\n]{0,80}(?<![^\sv])(\d{1,9})[ \t]*$", re.MULTILINE)


def find_version(text: str) -> str | None:
    if found := DATED_FIRST.match(text):
        return found[1]
    if found := VERSION.search(text):
        return found[0]
    return found[1] if (found := BUILD_NUMBER.match(text) or DATED.search(text)) else None


def parse_version(text: str | None) -> Version | None:
    found = find_version(text or "") or ""
    try:
        return Version(found.replace("-", ".") if DATED.fullmatch(found) else EARLY_TAG.sub("dev", found))
    except InvalidVersion:
        return None


def is_older(one: str | None, other: str | None) -> bool:
    """Whether version `one` comes before `other`.

    False if either is no version, or if a date is set against a number that is no date.
    """
    first, second = parse_version(one), parse_version(other)
    if first is None or second is None:
        return False
    has_a_date = any(DATED.fullmatch(find_version(text or "") or "") for text in (one, other))
    return first < second and not (has_a_date and len(str(first.major)) != len(str(second.major)))
