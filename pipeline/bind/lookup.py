"""What the sources say of one subject, then and now."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from pipeline.bind import concepts
from pipeline.bind.claims import Claim
from pipeline.bind.scopes import is_refused, scope_test
from pipeline.bind.sources import Sources
from pipeline.bind.subjects import Subject
from pipeline.diff.compare import Diff
from pipeline.model.config import Pin
from pipeline.model.finding import Evidence
from pipeline.read.commands import are_related
from pipeline.read.definitions import Definition
from pipeline.read.document import Document
from pipeline.read.names import PLACEHOLDER, Name, Type, is_distinctive, names_in
from pipeline.read.statements import Statement
from pipeline.read.words import stems

IS_SYNTAX = re.compile(r"\w[:(=]|[#{}$+*].*\w|\{.+\}")  # "# skip: all", "{env:KEY}", but not "exit codes"
REFERS_BACK = re.compile(r"(?:It|Its|This|They|Defaults?|The default|By default)\b")  # "It is on by default."


@dataclass
class Matches:
    """One side of a lookup."""

    definitions: list[Definition] = field(default_factory=list)
    mentions: list[Statement] = field(default_factory=list)  # outside those definitions
    searched: frozenset[str] = frozenset()
    elsewhere: list[Definition] = field(default_factory=list)  # under another command or parent than the row's
    set_aside: list[Statement] = field(default_factory=list)  # prose that names a flag which help refuses

    @cached_property
    def tombstones(self) -> list[Definition]:
        return [definition for definition in self.definitions if definition.is_tombstone]

    @cached_property
    def live(self) -> list[Definition]:
        """Those with entries, in sources that do not also say that the subject is gone."""
        buried = {definition.source for definition in self.tombstones}
        found = [
            definition for definition in self.definitions if definition.entries and definition.source not in buried
        ]
        return sorted(found, key=lambda definition: definition.is_weak)

    @property
    def in_passing(self) -> list[Statement]:
        return self.mentions or self.set_aside

    @property
    def described(self) -> list[Definition]:
        return [definition for definition in self.live if not definition.is_weak]

    @property
    def backing(self) -> list[Statement]:
        """One statement for each place that speaks of the subject."""
        return [definition.head for definition in self.live] or ([] if self.tombstones else self.mentions)

    def cite(self, most: int) -> list[Evidence]:
        if self.live:
            return [definition.cite() for definition in self.live[:most]]
        return [statement.cite_with_head() for statement in self.backing[:most]]


@dataclass
class Lookup:
    subject: Subject
    then: Matches
    now: Matches
    is_missing: bool  # no source backs it now
    is_pinned: bool = False

    @cached_property
    def title(self) -> str:
        """The subject under its main name, so that rows for `-o` and for `--out` share a finding."""
        name = self.subject.name
        definitions = self.then.live or self.now.live
        if name.is_short_flag and definitions:
            name = next((other for other in definitions[0].names if other.text.startswith("--")), name)
        return str(self.subject._replace(name=name))


def look_up(subject: Subject, claim: Claim, sources: Sources, pin: Pin | None = None) -> Lookup:
    def side(documents: list[Document]) -> Matches:
        found = Matches(searched=frozenset(document.source for document in documents))
        if pin:
            found.mentions = concepts.pinned(documents, pin)
            return found
        found.definitions = definitions_of(subject, documents, sources)
        if not (sources.is_unchanged and found.described):  # most nights, for most rows, they would go unused
            in_entries = {s for definition in found.definitions for said in definition.entries.values() for s in said}
            found.mentions = [s for s in _mentions(subject, documents) if s not in in_entries]
        found.mentions.sort(key=lambda statement: (not statement.prose, -len(statement.stems & claim.stems)))
        return _applicable(found, subject, documents)

    now = side(sources.now)
    then = now if sources.is_unchanged else side(sources.then)
    name = subject.name
    is_plain_words = name.type is Type.CONCEPT or (name.type is Type.WORD and name.text.isalpha())
    if is_plain_words and not (pin or then.backing or now.backing or now.tombstones or now.elsewhere):
        then.mentions = _by_words(subject, claim, sources, sources.then)
        if then is not now:
            successors = filter(None, map(sources.diff.successor, then.mentions))
            now.mentions = list(dict.fromkeys([*successors, *_by_words(subject, claim, sources, sources.now)]))
    is_missing = not now.backing or (then is not now and _is_only_passing(name, then, now, sources.diff))
    return Lookup(subject, then, now, is_missing, bool(pin))


def _applicable(found: Matches, subject: Subject, documents: list[Document]) -> Matches:
    """A command's help lists the flags that it takes, and a setting that has a parent is not set without it."""
    name, scope = subject.name, subject.scope
    if name.type is Type.FLAG and is_refused(subject, documents):
        in_help = (each for document in documents if document.is_help for each in document.definitions(name))
        elsewhere = [each for each in in_help if each.entries]
        in_prose = [s for s in found.mentions if not (s.is_code or s.origin.is_help)]
        if elsewhere:
            return Matches([], [s for s in in_prose if scope in s.passage.text], found.searched, elsewhere, in_prose)
        return replace(found, mentions=in_prose)
    if name.type is Type.WORD and not found.definitions and any(map(_is_top_level, found.mentions)):
        elsewhere = [each for document in documents for each in document.nested_definitions(name)]
        if elsewhere and all(_is_top_level(s) or f".{name.text}" in s.text for s in found.mentions):
            return Matches([], [], found.searched, elsewhere)
    return found


def _is_top_level(line: Statement) -> bool:
    return line.is_code and line.lead is not None and line.lead.text == "{" and not line.lead.lead


def _by_words(subject: Subject, claim: Claim, sources: Sources, side: list[Document]) -> list[Statement]:
    """Text that has a concept's title letter for letter, or its title and some of its words, or most of its words."""
    title = PLACEHOLDER.sub("", subject.name.text).strip() or subject.name.text
    if IS_SYNTAX.search(title) and (found := [s for document in side for s in document.quoting(title)]):
        return sorted(found, key=lambda statement: -len(statement.stems & claim.stems))[: concepts.TAKEN]
    found = concepts.by_words(sources.chapters(side), subject, stems(claim.prose))
    if found or side is not sources.then or " " not in subject.name.text:
        return found
    support = sources.words.support(claim, (), ())
    covered = frozenset().union(*(statement.stems for statement in support))
    is_enough = len(covered & claim.stems) >= concepts.LONG_ENOUGH
    if is_enough and sources.words.share(covered, claim.stems) >= concepts.DESCRIBED:
        return support
    quoted = (text for text in claim.literals if any(map(is_distinctive, names_in(text))))
    found = [s for text in quoted for document in side for s in document.quoting(text)]
    return sorted(found, key=lambda statement: -len(statement.stems & claim.stems))[: concepts.TAKEN]


def definitions_of(subject: Subject, documents: list[Document], sources: Sources) -> list[Definition]:
    """A flag's scopes are those that spoke for it then, unless it had none or none is left."""
    then, found = (
        [d for document in side for d in document.definitions(subject.name)] for side in (sources.then, documents)
    )
    if subject.name.type is not Type.FLAG:
        return found
    for judged_by in (then, found) if any(definition.entries for definition in then) else (found,):
        fits = scope_test(subject, sources, judged_by)
        fitting = [definition for definition in found if fits(definition.scope)]
        if any(definition.entries for definition in fitting):
            break
    return fitting


def _is_only_passing(name: Name, then: Matches, now: Matches, diff: Diff) -> bool:
    """After an entry, a mention backs the subject only as a heading or a lead, or where the entry's words live on."""
    if now.live or not then.described or name.type in (Type.PATH, Type.KEY):
        return False
    if any(map(diff.new_name, then.described)):
        return True
    heirs = {
        heir.passage for found in then.described for s in found.statements if s.prose and (heir := diff.successor(s))
    }
    leads = (
        mention.passage.is_title or mention.passage.text.lstrip("`").startswith(name.text) for mention in now.mentions
    )
    return not any(leads) and heirs.isdisjoint(mention.passage for mention in now.mentions)


def _mentions(subject: Subject, documents: list[Document]) -> list[Statement]:
    name, scope = subject.name, subject.scope
    if name.type is Type.CONCEPT:
        return []
    found = []
    for document in documents:
        for statement in document.mentions(name, scope.partition(" ")[0]):
            under = document.scope_of(statement.passage) if name.type is Type.FLAG and scope else ""
            if not under or are_related(under, scope) or scope in statement.passage.text:
                found.append(statement)  # and not where another command is being described
    if not found and name.type is Type.PATH and "*/" in name.text:
        return _folder_and_file(name, documents)
    if not found and name.type in (Type.COMMAND, Type.SLASH) and " " in name.text:
        return _named_by_parent(name, documents)
    return found


def _folder_and_file(path: Name, documents: list[Document]) -> list[Statement]:
    """For "jobs/<name>/job.toml", a page may give the folder in one place and the file's name in another."""
    folder, _, file = (Name(Type.PATH, part) for part in path.text.rpartition("/"))
    return [statement for document in documents if document.mentions(file) for statement in document.mentions(folder)]


def _named_by_parent(command: Name, documents: list[Document]) -> list[Statement]:
    """A subcommand may appear only in its parent's entry, as in "Manage logs (list, clear)", or as an alias."""
    parent, _, word = command.text.rpartition(" ")
    as_an_item = re.compile(rf"(?:^|[`(|\[<]|, ){re.escape(word)}(?:$|[`)|\],>]| <)")
    definitions = (found for document in documents for found in document.definitions(Name(command.type, parent)))
    listed = [s for found in definitions for s in found.statements if as_an_item.search(s.text)]
    near_aliases = (s for d in documents for p in d.page.holding("lias") for s in d.statements_of(p))
    return listed or [statement for statement in near_aliases if word in statement.aliases]


def with_context(mention: Statement, document: Document) -> list[Statement]:
    """A mention goes on in the sentences that refer back to it, in its comment, or in the list that it leads in to."""
    statements = document.statements_of(mention.passage)
    at = end = statements.index(mention)
    while end + 1 < len(statements) and (after := statements[end + 1]).line == mention.line:
        if not (REFERS_BACK.match(after.text) or mention.is_head):
            break
        end += 1
    has_comment = at and mention.is_code and statements[at - 1].is_code and statements[at - 1].text.startswith("# ")
    listed = document.listed_after(mention.passage) if end + 1 == len(statements) else []
    return [*statements[at - bool(has_comment) : end + 1], *listed]
