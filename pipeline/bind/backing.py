"""A subject's backing: what the sources say of it at one time."""

from dataclasses import dataclass, field, replace

from pipeline.bind import concepts
from pipeline.bind.row import Row
from pipeline.bind.scopes import definitions_for, is_refused
from pipeline.bind.subjects import Subject
from pipeline.diff.compare import Diff, diff_of
from pipeline.model.finding import Evidence
from pipeline.read.commands import are_related, scope_of
from pipeline.read.definitions import Definition, all_definitions, nested_definitions
from pipeline.read.lazy import lazy
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement


@dataclass
class Backing:
    subject: Subject
    definitions: list[Definition] = field(default_factory=list)
    mentions: list[Statement] = field(default_factory=list)  # outside those definitions
    elsewhere: list[Definition] = field(default_factory=list)  # under another command or parent than the row's
    title: str = ""  # the subject under its main name, so that rows for `-o` and for `--out` share a finding
    is_missing: bool = False  # nothing backs it, or only a passing mention is left of its entry

    @lazy
    def tombstones(self) -> list[Definition]:
        return [definition for definition in self.definitions if definition.is_tombstone]

    @lazy
    def live(self) -> list[Definition]:
        """The definitions that have entries, in sources that do not also say that the subject is gone."""
        buried = {definition.source for definition in self.tombstones}
        found = [
            definition for definition in self.definitions if definition.entries and definition.source not in buried
        ]
        return sorted(found, key=lambda definition: definition.is_weak)

    @property
    def described(self) -> list[Definition]:
        return [definition for definition in self.live if not definition.is_weak]

    @property
    def is_deprecated(self) -> bool:
        return any(definition.is_deprecated for definition in self.definitions)

    @property
    def heads(self) -> list[Statement]:
        """One statement for each place that speaks of the subject."""
        return [definition.head for definition in self.live] or ([] if self.tombstones else self.mentions)

    def cite(self, most: int) -> list[Evidence]:
        if self.live:
            return [definition.cite() for definition in self.live[:most]]
        return [statement.cite_with_head() for statement in self.heads[:most]]


def look_up(subject: Subject, row: Row, then: Sources, now: Sources) -> tuple[Backing, Backing]:
    """The subject's backing then and now. They are one object if the sources are."""
    name = subject.name
    new = _backing(subject, row, now, then, now)
    old = new if then is now else _backing(subject, row, then, then, now)
    is_plain_words = name.type is Type.CONCEPT or (name.type is Type.WORD and name.text.isalpha())
    if is_plain_words and not (row.pin or old.heads or new.heads or new.tombstones or new.elsewhere):
        old.mentions = concepts.by_title(subject, row, then) or concepts.by_description(subject, row, then)
        if old is not new:
            successors = filter(None, map(diff_of(then, now).successor, old.mentions))
            new.mentions = list(dict.fromkeys([*successors, *concepts.by_title(subject, row, now)]))
    if name.is_short_flag and (entries := old.live or new.live):
        name = next((other for other in entries[0].names if other.text.startswith("--")), name)
    old.title = new.title = str(subject._replace(name=name))
    old.is_missing = not old.heads
    new.is_missing = not new.heads or (old is not new and _is_only_passing(old, new, diff_of(then, now)))
    return old, new


def _backing(subject: Subject, row: Row, sources: Sources, then: Sources, now: Sources) -> Backing:
    """The subject's backing in `sources`, which is either `then` or `now`."""
    if row.pin and subject.name.type is Type.CONCEPT:
        return Backing(subject, mentions=concepts.pinned(sources, row.pin))
    found = Backing(subject, definitions_for(subject, sources, then, now))
    if not (then is now and found.described):  # most nights, for most rows, the mentions would go unused
        in_entries = {s for definition in found.definitions for said in definition.entries.values() for s in said}
        found.mentions = [s for s in _mentions(subject, sources) if s not in in_entries]
    found.mentions.sort(key=lambda statement: (not statement.prose, -len(statement.stems & row.stems)))
    return _applicable(found, sources)


def _applicable(found: Backing, sources: Sources) -> Backing:
    """The backing less what does not apply to the subject as the row writes it.

    That is a flag which its command's help rules out, or a nested setting which is set without its parent.
    """
    subject, name = found.subject, found.subject.name
    if name.type is Type.FLAG and is_refused(subject, sources):
        elsewhere = [each for each in all_definitions((s for s in sources if s.is_help), name) if each.entries]
        in_prose = [s for s in found.mentions if not (s.is_code or s.origin.is_help)]
        if elsewhere:
            return Backing(subject, [], [s for s in in_prose if subject.scope in s.passage.text], elsewhere)
        return replace(found, mentions=in_prose)
    at_top_level = [s for s in found.mentions if s.is_code and s.lead and s.lead.text == "{" and not s.lead.lead]
    if name.type is Type.WORD and at_top_level and not found.definitions:
        elsewhere = [each for source in sources for each in nested_definitions(source, name)]
        if elsewhere and all(s in at_top_level or f".{name.text}" in s.text for s in found.mentions):
            return Backing(subject, elsewhere=elsewhere)
    return found


def _is_only_passing(then: Backing, now: Backing, diff: Diff) -> bool:
    """Whether a subject that had an entry has only mentions left, and the entry's words live on beside none."""
    if now.live or not then.described or now.subject.name.type in (Type.PATH, Type.KEY):
        return False
    if any(map(diff.new_name, then.described)):
        return True
    heirs = (diff.successor(s) for found in then.described for s in found.statements if s.prose)
    return {heir.passage for heir in heirs if heir}.isdisjoint(mention.passage for mention in now.mentions)


def _mentions(subject: Subject, sources: Sources) -> list[Statement]:
    name, scope = subject.name, subject.scope
    if name.type is Type.CONCEPT:
        return []
    found = []
    for source in sources:
        for statement in mentions_in(source, name, scope.partition(" ")[0]):
            under = scope_of(source, statement.passage) if name.type is Type.FLAG and scope else ""
            if not under or are_related(under, scope) or scope in statement.passage.text:
                found.append(statement)  # and not where another command is being described
    if not found and name.type is Type.PATH and "*/" in name.text:
        return _folder_and_file(name, sources)
    return found


def _folder_and_file(path: Name, sources: Sources) -> list[Statement]:
    """The mentions of a path's folder, in sources that also mention its file's name.

    For "jobs/<name>/job.toml", a page may give the folder in one place and the file's name in another.
    """
    folder, _, file = (Name(Type.PATH, part) for part in path.text.rpartition("/"))
    return [statement for source in sources if mentions_in(source, file) for statement in mentions_in(source, folder)]
