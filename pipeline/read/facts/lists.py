"""Lists in running text whose members are set in code type: "`a`, `b` (the default) or `c`"."""

import re

from pipeline.read.facts.choices import is_open
from pipeline.read.facts.values import unquote

_MEMBER = r"`[^`]+`(?: \([^()]*\))?"
RUN = re.compile(rf"{_MEMBER}(?:(?:, (?:(?:or|and) )?| (?:or|and) ){_MEMBER})++")  # "`a`, `b` or `c`"
MEMBER = re.compile(r"`([^`]+)`(?: \([^()]*\))?")  # with its gloss


def runs_in(text: str) -> list[re.Match[str]]:
    return list(RUN.finditer(text)) if "`" in text else []


def members_of(run: re.Match[str]) -> list[str]:
    return [unquote(member) for member in MEMBER.findall(run[0])]


def whole_lists(text: str) -> list[list[str]]:
    """The members of each list that does not say "such as" or "and more"."""
    return [members_of(run) for run in runs_in(text) if not is_open(text, *run.span())]
