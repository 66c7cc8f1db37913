"""A variable or a setting that a row uses, and that the sources lack though they list such names."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pipeline.bind.row import Row
from pipeline.judge.lint.absence import NAMED, has_anywhere
from pipeline.judge.lint.command_lines import matched_lines
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.finding import Kind
from pipeline.patterns import regex
from pipeline.read.lazy import indexed
from pipeline.read.names import PLACEHOLDER, Name, Type, is_distinctive, names_in, variables_in
from pipeline.read.sources import Sources
from pipeline.usage.misuse import nearest

FEWEST_LISTED = 2  # one name is no list
IS_SET = regex(r"(?<=^ENV )\w+|(?<=^setx )\w+|\b\w++(?= ?[=:])")  # the name in "ENV A 1", "A=1", "A: 1"
SETS_A_KEY = regex(r"(?:config|settings?) (?:set|get|unset)$")  # "config set"
OF_SETTINGS = regex(r"config|setting|option|preference", re.IGNORECASE)  # in a heading over them


def unlisted_names(row: Row, now: Sources) -> Iterator[tuple[Finding, str]]:
    """Each finding, and whether it is of a "variable" or a "setting"."""
    assigned = " ".join(IS_SET.findall(row.cmd))
    variables = [Name(Type.VARIABLE, name) for name in variables_in(assigned, now.program.names)]
    for name in () if now.is_blind or row.pin else dict.fromkeys([*variables, *_settings_in(row, now)]):
        noun, listed = ("variable", _variables(now)) if name in variables else ("setting", _settings(now))
        is_listed = any(fnmatchcase(name.text, each) for each in listed)
        if len(listed) >= FEWEST_LISTED and not is_listed and not any(has_anywhere(source, name) for source in now):
            meant = nearest(name.text, (each for each in listed if "*" not in each))
            message = f"`{name.text}` is none of the {noun}s in {places(listed.values())}."
            hint = meant and f"Did you mean `{meant.text}`?"
            yield Finding(Kind.MISMATCH, name.text, NAMED, message, hint=hint), noun


def _settings_in(row: Row, now: Sources) -> Iterator[Name]:
    """The key of a line in a sample, or the one that `config set` is given."""
    is_a_sample = row.is_prose and re.match(rf"""["']?{re.escape(row.cmd)}["']? ?[:=]""", row.desc)
    setting = (line.match for line in matched_lines(row, now) if SETS_A_KEY.search(" ".join(line.match.path)))
    given = [word.text.partition("=")[0] for found in setting for word in found.operands[:1] if word.is_literal]
    keys = [row.cmd] if is_a_sample else [key for key in given if not key.isupper() and key not in ("key", "name")]
    return (name for key in keys for name in names_in(key) if name.type is Type.WORD)


@indexed
def _variables(now: Sources) -> dict[str, str]:
    """The source of each variable with the program's prefix. A `*` in a name stands for any part."""
    found = ((name, each) for each in now for name in variables_in(each.help_text or each.page.text, now.program.names))
    return {PLACEHOLDER.sub("*", name): source.name for name, source in found}


@indexed
def _settings(now: Sources) -> dict[str, str]:
    """The page of each setting that has an entry, under a heading that speaks of settings."""
    pages = (source for source in now if not source.is_help)
    entries = (
        (each, page) for page in pages for each in page.page.passages if OF_SETTINGS.search(" ".join(each.trail))
    )
    names = ((name, page) for entry, page in entries for name in entry.names)
    return {name.text: page.name for name, page in names if name.type is Type.WORD and is_distinctive(name)}
