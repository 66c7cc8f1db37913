"""A binding is a row with all that it rests on: its subjects' entries, its support, and the sentences that name it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from pipeline.bind.case import Case
from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup, Matches, look_up, with_context
from pipeline.bind.scopes import resolve
from pipeline.bind.sources import Sources, sources_of
from pipeline.bind.subjects import Subject, names_in_prose, subjects_of
from pipeline.diff.compare import Memo
from pipeline.model.config import Pin
from pipeline.model.sheet import Place, Row, Section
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
    return Binding(claim, section, sources, lookups, pin)


class Binder:
    """Binds one sheet. Sections that cite the same pages share their sources, and so one diff."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._memo: Memo = {}
        self._pins = {(pin.section, pin.cmd): pin for pin in case.tool.pins}
        self._sources: dict[tuple[frozenset[str], ...], Sources] = {}

    def _sources_for(self, sections: list[Section]) -> Sources:
        then = [name for section in sections for name in self._case.listed_then(section)]
        now = [name for section in sections for name in section.source_names]
        if (key := (frozenset(then), frozenset(now))) not in self._sources:
            self._sources[key] = sources_of(self._case, then, now, self._memo)
        return self._sources[key]

    @cached_property
    def all_sources(self) -> Sources:
        """For what belongs to no one section."""
        return self._sources_for(self._case.sheet.sections)

    def rows(self, only: Collection[str] | None = None) -> Iterator[Binding]:
        """With `only`, rows with any other cmd are left unbound."""
        sources = [self._sources_for([section]) for section in self._case.sheet.sections]
        for place, section, row in self._case.sheet.rows():
            if only is None or row.cmd in only:
                yield self._row(place, section, row, sources[place.section])
            else:
                yield Binding(Claim(row.cmd, row.desc, [], place), section.id, sources[place.section], [])

    def _row(self, place: Place, section: Section, row: Row, sources: Sources) -> Binding:
        pin = self._pins.get((section.id, row.cmd)) or self._pins.get((None, row.cmd))
        subjects = [Subject(Name(Type.CONCEPT, row.cmd))] if pin else subjects_of(row.cmd, self._case.program.names)
        titles = f" {section.title or ''} {section.groups[place.group].title or ''} ".replace("`", "").lower()
        claim = Claim(row.cmd, row.desc, subjects, place, titles)
        return bind(claim, section.id, sources, pin)

    def notes(self) -> Iterator[tuple[str, Binding]]:
        """Each name in a lede or a note, with what to call that text."""
        sheet = self._case.sheet
        ledes = [(f'the lede of "{section.id}"', section.id, section.lede or "") for section in sheet.sections]
        for label, section, text in (*ledes, *((key, None, note) for key, note in sheet.notes.items())):
            for subject in names_in_prose(text, self._case.program.names):
                yield label, bind(Claim(str(subject), text, [subject]), section, self.all_sources)
