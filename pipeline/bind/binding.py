"""A binding is a row with all that it rests on: its subjects' entries, its support, and the sentences that name it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from pipeline.bind.case import Case
from pipeline.bind.claims import Claim
from pipeline.bind.grounds import Grounds
from pipeline.bind.lookup import Lookup, Matches, look_up, with_context
from pipeline.bind.scopes import as_far_as_known, resolve
from pipeline.bind.sections import RowData, SectionData, sections_of
from pipeline.bind.sources import Sources, cited, compare
from pipeline.bind.subjects import EVERY_TOOL_HAS, Subject, is_surely_ours, names_in_prose, subjects_of
from pipeline.model.config import Pin
from pipeline.model.sheet import Prose, Sentence
from pipeline.read.names import Name, Type
from pipeline.read.statements import Statement

ON_TOPIC = 0.1  # the share of a row's words at which some words are about what the row says
MENTIONS_FOR_AN_ENTRY = 2  # a path may be named fifty times; the sentences most like the row stand for all


@dataclass(eq=False)
class Binding:
    claim: Claim
    section: str | None
    sources: Sources
    lookups: list[Lookup]
    pin: Pin | None = None
    is_confirmed: bool = False  # in its present words
    accepted: Mapping[str, list[str]] = field(default_factory=dict)  # changes, by the id of the decision on them

    @property
    def judged(self) -> list[Lookup]:
        """In `-o, --out`, what befalls -o is a change to the aliases of --out, not a finding of its own."""
        long = {
            d.head for lookup in self.lookups if lookup.subject.name.text.startswith("--") for d in lookup.then.live
        }
        return [
            lookup
            for lookup in self.lookups
            if not lookup.subject.name.is_short_flag or long.isdisjoint(d.head for d in lookup.then.live)
        ]

    def parents(self) -> Iterator[Lookup]:
        """The commands that the row's subjects belong to: `tool mcp` for `tool mcp add` and its flags."""
        for subject in self.claim.subjects:
            is_flag = subject.name.type not in (Type.COMMAND, Type.SLASH)
            path = subject.scope.split() if is_flag else subject.name.text.split()[:-1]
            kind = Type.COMMAND if is_flag else subject.name.type
            for length in range(1 if kind is Type.SLASH else 2, len(path) + 1):
                yield look_up(Subject(Name(kind, " ".join(path[:length]))), self.claim, self.sources)

    @property
    def is_backed(self) -> bool:
        return bool(self.lookups) and not any(lookup.is_missing for lookup in self.lookups)

    @property
    def backing_words(self) -> frozenset[str]:
        """The stems of what defines its subjects now, or mentions them."""
        sides = [lookup.now for lookup in self.lookups]
        said = (s for side in sides for s in ([s for d in side.described for s in d.statements] or side.mentions))
        return frozenset().union(*(statement.stems for statement in said))

    @cached_property
    def own_then(self) -> dict[Statement, None]:
        """Its subjects' entries, whole, with their subheadings. Where there is none, the mentions most like the row."""
        return dict.fromkeys(s for lookup in self.lookups for s in self._own(lookup, lookup.then))

    @cached_property
    def own_now(self) -> dict[Statement, None]:
        return dict.fromkeys(s for lookup in self.lookups for s in self._own(lookup, lookup.now))

    def _own(self, lookup: Lookup, side: Matches) -> Iterator[Statement]:
        document_of = self.sources.document_of
        is_the_program = lookup.subject.name.text in self.sources.program.names
        for definition in side.definitions:
            yield from definition.statements
            for passage in () if is_the_program else definition.entries:
                yield from () if passage.weak else document_of(definition.head).below(passage)
        if lookup.is_pinned:
            yield from side.mentions
        elif lookup.subject.name.type is Type.CONCEPT:
            for mention in side.mentions:
                yield from (s for s in document_of(mention).statements_of(mention.passage) if s.line == mention.line)
                yield from document_of(mention).listed_after(mention.passage)
        elif not lookup.then.described:
            watched = lookup.then.mentions[:MENTIONS_FOR_AN_ENTRY]
            for mention in watched if side is lookup.then else filter(None, map(self.sources.diff.successor, watched)):
                yield from with_context(mention, document_of(mention))

    @cached_property
    def support(self) -> list[Statement]:
        """As it was then."""
        naming = [mention for lookup in self.lookups for mention in lookup.then.mentions]
        near = dict.fromkeys(s for mention in naming for s in with_context(mention, self.sources.document_of(mention)))
        near |= dict.fromkeys(
            s for parent in self.parents() for found in parent.then.described for s in found.statements
        )
        return self.sources.words.support(self.claim, self.own_then, near)

    def is_on_topic(self, stems: frozenset[str]) -> bool:
        return self.sources.words.share(stems, self.claim.stems) > ON_TOPIC

    @cached_property
    def best_support(self) -> float:
        """The most weight of the row's words that one statement of its support has."""
        return max((self.sources.words.weight(s.stems & self.claim.stems) for s in self.support), default=0)


def bind(claim: Claim, section: str | None, sources: Sources, pin: Pin | None = None) -> Binding:
    claim.subjects = [each for subject in claim.subjects for each in resolve(subject, claim.titles, sources)]
    lookups = [] if pin and pin.exempt else [look_up(subject, claim, sources, pin) for subject in claim.subjects]
    # That a program's help does not list `--version` says nothing against it.
    lookups = [
        each
        for each in lookups
        if each.then.backing or not each.is_missing or each.subject.name.text not in EVERY_TOOL_HAS
    ]
    return Binding(claim, section, sources, lookups, pin)


def _bind_sentence(claim: Claim, section: str, sources: Sources) -> Binding:
    """A guide also names files, variables and settings that are not the tool's. Those count if a source has them."""
    programs = sources.program.names
    for name in claim.cmd.split(Sentence.JOINT):
        found = subjects_of(name if f"`{name}`" in claim.desc else as_far_as_known(name, sources), programs)
        claim.subjects += [each._replace(is_bare=False) for each in found if each.name.text not in programs]
    row = bind(claim, section, sources)
    row.lookups = [
        lookup
        for lookup in {lookup.subject: lookup for lookup in row.lookups}.values()
        if lookup.then.backing or lookup.now.backing or is_surely_ours(lookup.subject.name, programs)
    ]
    claim.subjects = [lookup.subject for lookup in row.lookups]
    return row


class Binder:
    """Rows with the same past and the same pages share their sources, and so one diff."""

    def __init__(self, grounds: Grounds) -> None:
        self._grounds = grounds
        self._pins = {(pin.section, pin.cmd): pin for pin in grounds.tool.pins}
        self._sources: dict[object, Sources] = {}

    def _sources_for(self, section: SectionData, past: int | None) -> Sources:
        grounds = self._grounds
        if (known := (section.id, past)) not in self._sources:
            readings = section.baseline(grounds) if past is None else section.pasts[past]
            if (key := (tuple(readings.items()), tuple(section.pages))) not in self._sources:
                then = {name: grounds.recall(name, digest) for name, digest in readings.items()}
                self._sources[key] = compare(grounds, then, cited(grounds, section.pages))
            self._sources[known] = self._sources[key]
        return self._sources[known]

    def row(self, section: SectionData, row: RowData) -> Binding:
        claim = Claim(row.wording.cmd, row.wording.desc, [], row.place, row.titles, row.is_prose)
        binding = self._bind(claim, section.id, self._sources_for(section, row.past))
        binding.is_confirmed, binding.accepted = row.wording.is_confirmed, row.wording.accepted
        return binding

    def _bind(self, claim: Claim, section: str, sources: Sources) -> Binding:
        pin = self._pins.get((section, claim.cmd)) or self._pins.get((None, claim.cmd))
        if claim.is_prose and not pin:
            return _bind_sentence(claim, section, sources)
        claim.subjects = (
            [Subject(Name(Type.CONCEPT, claim.cmd))] if pin else subjects_of(claim.cmd, self._grounds.program.names)
        )
        return bind(claim, section, sources, pin)

    def since_baseline(self, row: Binding, section: SectionData) -> Binding | None:
        """The same row as if it had not been confirmed since the last `verify`, where that makes a difference."""
        sources = self._sources_for(section, None)
        if sources is row.sources or not sources.diff.real:
            return None
        return bind(replace(row.claim), row.section, sources, row.pin)


def bindings_of(case: Case) -> list[Binding]:
    binder = Binder(case)
    return [binder.row(section, row) for section in sections_of(case) for row in section.rows]


def notes_of(prose: Iterable[Prose], sources: Sources) -> Iterator[tuple[str, Binding]]:
    """Each name in a lede or a note, with what to call that text."""
    for label, section, text in prose:
        for subject in names_in_prose(text, sources.program.names):
            yield label, bind(Claim(str(subject), text, [subject]), section, sources)
