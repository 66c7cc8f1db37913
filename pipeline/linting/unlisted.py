"""A variable or a setting that a row uses, and that the sources lack though they list such names."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pipeline.bind.row import Row
from pipeline.judge.lint.absence import _has
from pipeline.judge.lint.command_lines import matched_lines
from pipeline.judge.rule_findings import Finding, places
from pipeline.model.finding import Kind
from pipeline.read.definitions import entries_by_name
from pipeline.read.names import PLACEHOLDER, Name, Type, is_distinctive, names_in, variables_in
from pipeline.read.sources import Sources, indexed
from pipeline.usage.misuse import nearest

FEWEST_LISTED = 2  # one name is no list
SETS_A_KEY = re.compile(r"(?:config|settings?) (?:set|get|unset)$")  # "config set"
OF_SETTINGS = re.compile(r"config|setting|option|preference", re.IGNORECASE)  # in a heading over them


def unlisted_names(row: Row, now: Sources) -> Iterator[tuple[Finding, Name]]:
    def is_set(name: str) -> bool:
        return bool(re.search(rf"(?:ENV|setx) {name}\b|\b{name} ?[=:]", row.cmd))

    variables = [Name(Type.VARIABLE, name) for name in variables_in(row.cmd, now.program.names) if is_set(name)]
    for name in dict.fromkeys([*variables, *_settings_in(row, now)]) if not now.is_blind else ():
        listed = _listed(now, name.type)
        if len(listed) >= FEWEST_LISTED and not any(fnmatchcase(name.text, each) for each in listed):
            if not any(_has(source, name) for source in now):
                meant = nearest(name.text, listed)
                message = f"`{name.text}` is none of the {'variables' if name in variables else 'settings'} in {places(listed.values())}."
                hint = meant and f"Did you mean `{meant.text}`?"
                yield Finding(Kind.UNSUPPORTED, name.text, (), message, hint=hint), name


def _settings_in(row: Row, now: Sources) -> Iterator[Name]:
    """The key of a line in a sample, or the one that `config set` is given."""
    is_a_sample = row.is_prose and re.match(rf"""["']?{re.escape(row.cmd)}["']? ?[:=]""", row.desc)
    setting = (line.match for line in matched_lines(row, now) if SETS_A_KEY.search(" ".join(line.match.path)))
    given = [word.text.partition("=")[0] for found in setting for word in found.operands[:1] if word.is_literal]
    keys = [row.cmd] if is_a_sample else [key for key in given if not key.isupper() and key not in ("key", "name")]
    return (name for key in keys for name in names_in(key) if name.type is Type.WORD)


@indexed
def _listed(now: Sources, kind: Type) -> dict[str, str]:
    """The source of each variable or setting that the sources list. A `*` in a name stands for any part."""
    if kind is Type.VARIABLE:
        texts = ((source.name, source.help_text or source.page.text) for source in now)
        return {
            PLACEHOLDER.sub("*", name): where for where, text in texts for name in variables_in(text, now.program.names)
        }
    return {
        name.text: source.name
        for source in now
        for name, [(passage, _), *_] in entries_by_name(source).items()
        if name.type is kind
        and is_distinctive(name)
        and not source.is_help
        and OF_SETTINGS.search(" ".join(passage.trail))
    }
