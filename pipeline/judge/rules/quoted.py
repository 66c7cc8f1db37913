"""The row's description names a flag, a variable, a setting or a path that no source of the sheet has."""

import re
from collections.abc import Iterator

from pipeline.bind.binding import Binding
from pipeline.bind.grounds import Grounds
from pipeline.bind.subjects import names_in_prose
from pipeline.judge.drafts import QUOTED, Draft
from pipeline.model.finding import Kind
from pipeline.model.source import Role, Status
from pipeline.read.document import Document
from pipeline.read.names import Name, Type

FIXED_PLACE = re.compile(r"(?:~|\$\w+|%\w+%)[/\\]|/etc/")  # any other path may be the reader's own
SETTING = re.compile(r"[a-z]\w*(?:\.[a-z][\w-]*)*\.[a-z][\w-]{4,}")  # ui.theme, but not plan.toml


def unknown_names(row: Binding) -> Iterator[Draft]:
    """A name that a source used to have is a change, and is tied to the row as one."""
    if row.claim.is_prose or not row.is_backed or row.sources.is_blind:
        return
    documents, programs = [*row.sources.now, *row.sources.then], row.sources.program.names
    for subject in names_in_prose(row.claim.desc, programs):
        name, is_ours = subject.name, subject.scope.partition(" ")[0] in ("", *programs)
        if is_ours and _must_be_documented(name) and not (_is_own(name, row) or any(_has(d, name) for d in documents)):
            message = f"The row for {row.lookups[0].title} names {name.text}, but no source has that."
            hint = "Check its spelling, or add a source that documents it."
            evidence = row.lookups[0].now.cite(QUOTED)
            yield Draft(Kind.MISMATCH, name.text, ("named",), message, evidence, hint=hint, unless_known=name)


def standing(drafts: list[Draft], grounds: Grounds) -> list[Draft]:
    """Less those for a name that a page of another section has, or may have."""
    return [draft for draft in drafts if not (draft.unless_known and _may_be_known(draft.unless_known, grounds))]


def _may_be_known(name: Name, grounds: Grounds) -> bool:
    sources = (source for source in grounds.sources.values() if source.role in (Role.PAGE, Role.HELP))
    return any(_has(source.now, name) if source.now else source.status is Status.UNREADABLE for source in sources)


def _is_own(name: Name, row: Binding) -> bool:
    """Its subjects and their aliases are judged elsewhere."""
    return any(name.text in (subject.name.text, *row.claim.facts(subject).aliases) for subject in row.claim.subjects)


def _must_be_documented(name: Name) -> bool:
    if name.type is Type.PATH:
        return bool(FIXED_PLACE.match(name.text))
    if name.type is Type.WORD:
        return bool(SETTING.fullmatch(name.text))
    return name.type is Type.VARIABLE or (name.type is Type.FLAG and name.text.startswith("--"))


def _has(document: Document, name: Name) -> bool:
    """`--no-x` may be implied by `--x`, and a home folder has many names."""
    return bool(
        (name.type is Type.PATH and document.page.holding(FIXED_PLACE.sub("", name.text).rstrip("/")))
        or document.quoting(name.text.replace("--no-", "--", 1))
        or document.quoting(name.text)
        or document.definitions(name)
        or document.mentions(name)
    )
