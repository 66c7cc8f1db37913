"""The row's description names a flag, a variable, a setting or a path that no source of the sheet has."""

import re
from collections.abc import Callable, Iterator

from pipeline.bind.binding import Binding
from pipeline.bind.subjects import names_in_prose
from pipeline.judge.finding import QUOTED, Finding
from pipeline.model.finding import Kind
from pipeline.read.definitions import definitions_in
from pipeline.read.mentions import mentions_in, quoting
from pipeline.read.names import Name, Type, names_in
from pipeline.read.sources import Source, Sources

FIXED_PLACE = re.compile(r"(?:~|\$\w+|%\w+%)[/\\]|/etc/")  # any other path may be the reader's own
SETTING = re.compile(r"[a-z]\w*(?:\.[a-z][\w-]*)*\.[a-z][\w-]{4,}")  # ui.theme, but not plan.toml
NAMED = ("named",)  # the basis of these findings


def unknown_names(binding: Binding, now: Sources) -> Iterator[Finding]:
    row, programs = binding.row, now.program.names
    is_backed = binding.subjects and not any(subject.is_missing for subject in binding.subjects)
    if row.is_prose or row.is_note or not is_backed or now.is_blind:
        return
    own = {text for subject in row.subjects for text in (subject.name.text, *row.facts(subject).aliases)}
    for subject in names_in_prose(row.desc, programs):
        name, is_ours = subject.name, subject.scope.partition(" ")[0] in ("", *programs)
        if is_ours and _must_be_documented(name) and name.text not in own and not any(_has(s, name) for s in now):
            message = f"The row for {binding.subjects[0].title} names {name.text}, but no source has that."
            hint = "Check its spelling, or add a source that documents it."
            yield Finding(Kind.MISMATCH, name.text, NAMED, message, binding.subjects[0].cite(QUOTED), hint=hint)


def is_known_elsewhere(finding: Finding, others: Callable[[], Sources]) -> bool:
    """Whether the finding is from `unknown_names`, and the sources of other sections have that name, or may have."""
    if finding.basis != NAMED:
        return False
    sources = others()
    return sources.is_blind or any(_has(source, name) for name in names_in(finding.subject) for source in sources)


def _must_be_documented(name: Name) -> bool:
    if name.type is Type.PATH:
        return bool(FIXED_PLACE.match(name.text))
    if name.type is Type.WORD:
        return bool(SETTING.fullmatch(name.text))
    return name.type is Type.VARIABLE or (name.type is Type.FLAG and name.text.startswith("--"))


def _has(source: Source, name: Name) -> bool:
    """Whether the source has the name anywhere.

    `--x` counts for `--no-x`. A path counts without its home folder, which has many spellings.
    """
    return bool(
        (name.type is Type.PATH and source.page.holding(FIXED_PLACE.sub("", name.text).rstrip("/")))
        or quoting(source, name.text.replace("--no-", "--", 1))
        or quoting(source, name.text)
        or definitions_in(source, name)
        or mentions_in(source, name)
    )
